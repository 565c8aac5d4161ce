"""Which copy counts, where a student has handed in a file more than once."""

import re
import shutil
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from blackjack.testing.contracts import CONTRACTS
from blackjack.testing.exercise import exercise_files
from blackjack.testing.java_exercise import java_sources
from blackjack.testing.submissions.unpacking import ARCHIVE_SUFFIXES
from blackjack.testing.terms import Terms


@dataclass(frozen=True)
class Copies:
    folder: Path
    """A submission, whose archives are now folders of the same names."""
    order: Mapping[str, int]
    """For each of its entries, a number that is higher for a later upload. It may be empty."""

    def settle(self) -> list[str]:
        """Let the best copy of each source file stand for the others, and say what those were."""
        by_name = defaultdict(list)
        for file in source_files_in(self.folder):
            if file.stem not in ("__init__", "conftest"):
                by_name[file.name].append(file)
        notes = []
        for files in (files for files in by_name.values() if len(files) > 1):
            ranks = {file: self._rank(file) for file in files}
            best = max(files, key=ranks.__getitem__)
            for file in (file for file in files if ranks[file] < ranks[best]):
                if _code_of(file) != _code_of(best):
                    notes.append(f"{self._shown(best)} is marked, not {self._shown(file)}.")
                if is_test_file(file):
                    file.unlink()
                else:  # The files beside it may import it.
                    shutil.copyfile(best, file)
        return notes

    def likeliest(self, engines: list[Path]) -> list[Path]:
        """One of each text: the student's own work, and then what is outside any archive."""
        ranks = {e: (not _is_untouched(e), not self._is_in_an_archive(e)) for e in engines}
        highest = max(ranks.values())
        best = [engine for engine in engines if ranks[engine] == highest]
        copies = {(e.name, _code_of(e)): e for e in sorted(best, key=self._nearness)}
        return sorted(copies.values())

    def others_than(self, engine: Path, engines: list[Path]) -> list[str]:
        return [
            self._shown(each)
            for each in engines
            if (each.name, _code_of(each)) != (engine.name, _code_of(engine))
        ]

    def complete(self, engine: Path) -> None:
        """A Python engine that was sent again by itself still needs the modules of its project."""
        for copy in (file for file in source_files_in(self.folder) if file.name == engine.name):
            for module in filter(Path.is_file, copy.parent.glob("*.py")):
                if not (is_test_file(module) or engine.with_name(module.name).exists()):
                    shutil.copyfile(module, engine.with_name(module.name))

    def _rank(self, file: Path) -> tuple[bool, int, bool]:
        uploaded = self.order.get(file.relative_to(self.folder).parts[0], 0)
        return not _is_untouched(file), uploaded, not self._is_in_an_archive(file)

    def _nearness(self, file: Path) -> tuple[object, ...]:
        return self._rank(file), file.parts[-3:-1] == ("src", "blackjack"), -len(file.parts)

    def _is_in_an_archive(self, file: Path) -> bool:
        folders = file.relative_to(self.folder).parent.parts
        return any(name.lower().endswith(ARCHIVE_SUFFIXES) for name in folders)

    def _shown(self, file: Path) -> str:
        return file.relative_to(self.folder).as_posix()


def source_files_in(folder: Path) -> list[Path]:
    files = sorted(folder.rglob("*"))
    return [file for file in files if file.suffix in (".java", ".py") and file.is_file()]


def is_test_file(file: Path) -> bool:
    return bool(re.search(r"(^|[\W_])(test|Test|TEST)|Tests?$|tests$", file.stem))


def _is_untouched(file: Path) -> bool:
    return _code_of(file) in _files_to_finish()


def _code_of(file: Path) -> bytes:
    return b"".join(file.read_bytes().split())


@cache
def _files_to_finish() -> set[bytes]:
    """The skeletons and the shells for tests, as they are handed out."""
    texts = [s.text for s in java_sources() if s.type_name in ("Blackjack", "StudentTests")]
    for course in CONTRACTS:
        files = exercise_files(course, Terms())
        texts += [files["my_engine.py"], files["test_student.py"]]
    return {b"".join(text.encode().split()) for text in texts}
