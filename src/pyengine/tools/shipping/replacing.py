"""Putting a new package in the place of an earlier one, without losing anything that was added or changed.

A package's manifest has a hash of each file. What differs from it is the work of the game or of a player, and
is neither dropped nor carried into a folder that is about to be given to other people.
"""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path

from pyengine._core.support.errors import BadValueError
from pyengine.tools.console import listed
from pyengine.tools.shipping.files import MANIFEST

_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")


def write_manifest(package: Path) -> None:
    hashes = {name: _hash_of(package / name) for name in contents_of(package)}
    (package / MANIFEST).parent.mkdir(exist_ok=True)
    (package / MANIFEST).write_text(json.dumps(hashes))


def check_replaceable(target: Path, sources: Mapping[str, Path]) -> None:
    """Raise unless the target is absent, or is an earlier package that holds nothing of its own.

    `sources` gives the file that each name in the new package is copied from.
    """
    if file := next((path for path in target.parents if path.exists() and not path.is_dir()), None):
        raise BadValueError(f"'{file}' is a file, where a folder is needed; give another --out")
    if not os.path.lexists(target):
        return
    if (made := _read_manifest(target)) is None:
        raise BadValueError(f"'{target}' exists, and is not an earlier package; give another --out or --name")
    if inside := [file for file in sources.values() if file.resolve().is_relative_to(target.resolve())]:
        raise BadValueError(
            f"the new package would replace '{inside[0]}', which it is made from; give another --out"
        )

    def would_be_lost(name: str) -> bool:
        if (
            name == MANIFEST
            or Path(name).name in _LITTER
            or (now := _hash_of(target / name)) == made.get(name)
        ):
            return False
        return name not in sources or now != _hash_of(sources[name].resolve())

    if own := list(filter(would_be_lost, contents_of(target))):
        raise BadValueError(
            f"'{target}' has files that were added or changed since it was made: {listed(own)}; "
            "move them away or delete them, or give another --out"
        )


def replace(target: Path, built: Path, backup: Path, sources: Mapping[str, Path]) -> None:
    check_replaceable(target, sources)  # again, since the old game may have been played during the build
    try:
        if target.exists():
            target.rename(backup)
        built.rename(target)
    except BaseException:
        if backup.exists() and not target.exists():
            backup.rename(target)
        raise


def contents_of(folder: Path) -> list[str]:
    paths = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def _read_manifest(package: Path) -> dict[str, str] | None:
    try:
        made = None if package.is_symlink() else json.loads((package / MANIFEST).read_bytes())
        if isinstance(made, list):  # version 1 lists only names, and was written last
            time = (package / MANIFEST).stat().st_mtime_ns
            older = (name for name in contents_of(package) if (package / name).lstat().st_mtime_ns <= time)
            return {name: _hash_of(package / name) for name in set(made).intersection(older)}
    except (OSError, ValueError, TypeError):
        return None
    return made if isinstance(made, dict) else None


def _hash_of(file: Path) -> str:
    if file.is_symlink():
        return f"link to {os.readlink(file)}"
    if not file.is_file():  # reading a pipe might never end
        return ""
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
