"""Which copy counts, where a student has handed in a file more than once."""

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

    def preferred(self, files: list[Path]) -> list[Path]:
        """The student's own work, then the later upload, then what is outside an archive."""
        best = max(map(self._rank, files))
        return [file for file in files if self._rank(file) == best]

    def drop_the_rest(self) -> list[str]:
        """Leave the preferred sources of each name, and say what else there was."""
        by_name = defaultdict(list)
        for file in source_files_in(self.folder):
            if file.stem not in ("__init__", "conftest"):
                by_name[file.name].append(file)
        notes = []
        for files in (files for files in by_name.values() if len(files) > 1):
            kept, *as_good = self.preferred(files)
            dropped = [file for file in files if file not in (kept, *as_good)]
            for file in dropped:
                if _code_of(file) != _code_of(kept):
                    notes.append(f"{self._shown(kept)} is marked, not {self._shown(file)}.")
                file.unlink()
            if dropped and kept.parent == self.folder and self._is_in_an_archive(dropped[0]):
                kept.rename(dropped[0])  # It mends that project, and may need the rest of it.
        return notes

    def _rank(self, file: Path) -> tuple[bool, int, bool]:
        entry = file.relative_to(self.folder).parts[0]
        is_untouched = _code_of(file) in _files_to_finish()
        return not is_untouched, self.order.get(entry, 0), not self._is_in_an_archive(file)

    def _is_in_an_archive(self, file: Path) -> bool:
        folders = file.relative_to(self.folder).parent.parts
        return any(name.lower().endswith(ARCHIVE_SUFFIXES) for name in folders)

    def _shown(self, file: Path) -> str:
        return file.relative_to(self.folder).as_posix()


def source_files_in(folder: Path) -> list[Path]:
    files = sorted(folder.rglob("*"))
    return [file for file in files if file.suffix in (".java", ".py") and file.is_file()]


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
