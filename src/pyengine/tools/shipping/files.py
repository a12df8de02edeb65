"""Which files of a game's folder its players are given."""

import os
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from itertools import islice
from pathlib import Path

from pyengine._core.support.errors import LimitError

MOST_FILES = 50_000
MANIFEST = "_internal/pyengine-files.json"
"""The file that lists a package's contents, and marks a folder as a package."""

_NEVER = (".*", "__pycache__", "node_modules", "*.egg-info", "*~", "Thumbs.db", "test_*.py", "conftest.py")
_NOT_AT_THE_TOP = ("build", "dist", "tests")
_FOREIGN_IF_IT_HAS = ("pyvenv.cfg", "conda-meta", MANIFEST)


def game_files(root: Path, exclude: Sequence[str] = (), out: Path | None = None) -> list[Path]:
    """The files to ship from `root`, following links. A pattern matches a name, or a path from `root`."""
    patterns = [pattern.replace("\\", "/").removeprefix("./").rstrip("/") for pattern in exclude]

    def walk(folder: Path, above: frozenset[str]) -> Iterator[Path]:
        if (real := os.path.realpath(folder)) in above:
            return
        for path in sorted(folder.iterdir()):
            relative = path.relative_to(root).as_posix()
            if relative in _NOT_AT_THE_TOP or any(fnmatch(path.name, name) for name in (*_NEVER, *patterns)):
                continue
            if path == out or any(fnmatch(relative, pattern) for pattern in patterns):
                continue
            if path.is_file():
                yield path
            elif path.is_dir() and not any((path / mark).exists() for mark in _FOREIGN_IF_IT_HAS):
                yield from walk(path, above | {real})

    files = list(islice(walk(root, frozenset()), MOST_FILES + 1)) if root.is_dir() else []
    if len(files) > MOST_FILES:
        raise LimitError(
            f"'{root}' has over {MOST_FILES:,} files; give the game a folder of its own, or use --exclude"
        )
    return files
