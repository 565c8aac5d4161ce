"""The folder that `blackjack export` writes to, where it replaces only its own files."""

import hashlib
from contextlib import suppress
from pathlib import Path

from blackjack.errors import InvalidValueError
from blackjack.plumbing.files import explaining_failure, read_text, write_atomically
from blackjack.storage.formats import EXPORT_LIST

MANIFEST = ".blackjack-export.json"


def exported_names(folder: Path) -> list[str]:
    """The files that exports have written there."""
    if not (names := list(_read_manifest(folder / MANIFEST))):
        raise InvalidValueError(f"{folder} is not a folder that `blackjack export` wrote")
    return names


def write_site(folder: Path, files: dict[str, bytes]) -> None:
    """Write all the files or, if one would replace a file that we did not write, none."""
    with explaining_failure("write to", folder):
        ours = _read_manifest(folder / MANIFEST)
        for name, content in files.items():
            _check_is_free(folder, name, {ours.get(name), _digest(content)})
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(folder / name, content)
    ours |= {name: _digest(content) for name, content in files.items()}
    write_atomically(folder / MANIFEST, EXPORT_LIST.write({"files": ours}))


def _check_is_free(folder: Path, name: str, our_digests: set[str | None]) -> None:
    path = folder / name
    is_free = not path.exists() or (path.is_file() and _digest(path.read_bytes()) in our_digests)
    if path.parent.is_file():
        path, is_free = path.parent, False
    if path.is_symlink() or not is_free:
        raise InvalidValueError(
            f"{path} was not written by export, or was changed since: "
            "move it, or choose another folder. Nothing was written"
        )


def _read_manifest(path: Path) -> dict[str, str]:
    if not path.exists() and not path.is_symlink():
        return {}
    with suppress(InvalidValueError), EXPORT_LIST.refusing_damage():
        manifest, _ = EXPORT_LIST.read(read_text(path))
        if not path.is_symlink():
            return {name: str(digest) for name, digest in manifest["files"].items()}
    raise InvalidValueError(f"{path} is not a list that this release wrote. Nothing was written")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
