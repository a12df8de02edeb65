"""Replacing a file whole or not at all, by writing a hidden draft beside it and renaming that.

A writer locks its draft until the rename. The system drops the lock if the writer is killed, so a draft that
can be locked is a leftover, and the next write in that folder removes it.
"""

import os
import re
import stat
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from pyengine.saves.routing import Access, routed

SAVE_PREFIX = b"\x89PE"  # how a save or a data file begins
RECORDING_MAGIC = b"PYEN.REC"

_DRAFT = re.compile(r"\.(.{1,40})\.[0-9a-f]{8}\.tmp", re.DOTALL)
_LONGEST_WRITE = 600  # seconds; where there are no locks, an older draft is a leftover


def write_atomically(path: Path, data: bytes) -> None:
    """Replace the file, making its folder if need be. Raises `OSError`."""
    with routed(path, Access.SAVE) as actual:
        file = Path(os.path.realpath(actual))  # so that a link goes on pointing at it
        if file.exists() and not file.is_file():
            raise OSError("it is a folder or a device, not a file")
        file.parent.mkdir(parents=True, exist_ok=True)
        _clear_leftovers(file)  # first, since they may be what fills the disk
        while not _write_through_draft(file, data):
            pass
        with suppress(OSError):  # Windows cannot open a folder
            folder = os.open(file.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)


def _write_through_draft(file: Path, data: bytes) -> bool:
    """False if another writer took the draft for a leftover, in the moment before it was locked."""
    draft = file.with_name(f".{file.name[:40]}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            if _lock(stream) is False or not draft.exists():
                draft.unlink(missing_ok=True)
                return False
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
            with suppress(OSError):
                os.chmod(draft, stat.S_IMODE(file.stat().st_mode))
            if sys.platform == "win32":
                stream.close()  # Windows cannot rename an open file
            os.replace(draft, file)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise
    return True


def _lock(stream: BinaryIO) -> bool | None:
    """False if someone else has the lock, and None if there are no locks here."""
    if sys.platform == "win32" or sys.platform == "emscripten":
        return None
    import fcntl

    try:
        fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except OSError:
        return None
    return True


def _clear_leftovers(file: Path) -> None:
    """Remove this file's abandoned drafts, and any others in its folder that are plainly the engine's."""
    with suppress(OSError):
        for name in os.listdir(file.parent):
            if match := _DRAFT.fullmatch(name):
                with suppress(OSError):
                    _clear(file.with_name(name), is_ours=match[1] == file.name[:40])


def _clear(draft: Path, *, is_ours: bool) -> None:
    status = draft.lstat()
    if not stat.S_ISREG(status.st_mode):
        return
    with draft.open("rb") as stream:
        if not is_ours and not stream.read(8).startswith((SAVE_PREFIX, RECORDING_MAGIC)):
            return
        if (locked := _lock(stream)) is True:
            draft.unlink()  # while it is locked, so that a writer who has just made it will notice
    if locked is None and time.time() - status.st_mtime > _LONGEST_WRITE:
        draft.unlink()
