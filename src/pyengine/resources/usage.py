"""Which files a game uses, for the tools that must not overwrite one, or miss an edit to one."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

_logs: dict[int, set[Path]] = {}  # for the whole process, since files load on worker threads


def note_use(file: Path) -> None:
    """A resource names this file. The path is absolute once loading begins, and may be relative before."""
    for log in tuple(_logs.values()):
        log.add(file)


@contextmanager
def files_used() -> Iterator[set[Path]]:
    """Gives a set that gains each file used inside the block. Copy it before looping over it."""
    log: set[Path] = set()
    _logs[id(log)] = log
    try:
        yield log
    finally:
        del _logs[id(log)]


def is_among(file: str | os.PathLike[str], others: Iterable[str | os.PathLike[str]]) -> bool:
    """Whether a path leads to the same existing file as any of the others, through links too."""
    identity = _identity(file)
    return identity is not None and any(_identity(other) == identity for other in others)


def _identity(file: str | os.PathLike[str]) -> object:
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return None
    # Some network drives give every file the number 0.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.normcase(os.path.realpath(file))
