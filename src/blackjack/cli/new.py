"""`blackjack new`."""

from pathlib import Path
from typing import Annotated

import typer

from blackjack.cli.options.engine import ConfigOption, CourseOption
from blackjack.errors import InvalidValueError
from blackjack.plumbing.files import explaining_failure


def new(
    folder: Annotated[Path, typer.Argument(help="Where to write the exercise.")],
    course: CourseOption = None,
    config: ConfigOption = None,
) -> None:
    """Write an exercise: a skeleton engine, the public files and tests. The course is umd."""
    from blackjack.testing.exercise import exercise_files
    from blackjack.testing.grading.scheme import read_scheme

    scheme = read_scheme(config, course)
    texts = exercise_files(scheme.course or "umd", scheme.terms)
    files = {folder / name: text for name, text in texts.items()}
    with explaining_failure("write to", folder):
        for path in files:
            if path.exists() or path.is_symlink():
                raise InvalidValueError(f"{path} already exists: nothing was written")
        for path in files:
            path.parent.mkdir(parents=True, exist_ok=True)
        for path, text in files.items():
            with path.open("x", encoding="utf-8") as file:
                file.write(text)
    print(f"Wrote the exercise to {folder}. In that folder:")
    print("  1. fill in my_engine.py, and write your own tests in test_student.py")
    print("  2. blackjack check my_engine:MyEngine --expected expected")
    print("  3. blackjack play --engine my_engine:MyEngine")
