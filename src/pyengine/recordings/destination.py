"""The file that `--record` writes. Nothing that was there is lost."""

import itertools
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pyengine._core.support.errors import SaveError
from pyengine.recordings.format import CONTAINER
from pyengine.saves.container import as_path, system_refusal
from pyengine.saves.routing import unrouted


class Destination:
    """Checks the path before play starts, and refuses one that holds anything but a recording."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.lock = threading.RLock()  # held during a write
        self._file = file = as_path(path).absolute()  # the game may change folder
        self._is_ours = False
        folder = next(parent for parent in file.parents if parent.exists())
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise SaveError(f"cannot record to '{file}': '{folder}' is not a folder that can be written to")
        if file.exists() and not _is_recording(file):
            raise SaveError(
                f"cannot record to '{file}': it exists, and is not a recording; name another file"
            )

    def write(self, content: Callable[[], bytes]) -> None:
        """The content is asked for under the lock, so that an older one never replaces a newer."""
        with self.lock, unrouted():
            data = content()
            file = Path(os.path.realpath(self._file))
            kept = None if self._is_ours else _keep_earlier(file)
            try:
                CONTAINER.write(self._file, data)
            except BaseException:
                if kept is not None and not file.exists():
                    with suppress(OSError):
                        kept.rename(file)
                raise
            self._is_ours = True
            if kept is not None:
                print(f"pyengine: the recording that was '{file.name}' is now '{kept}'", file=sys.stderr)


def _keep_earlier(file: Path) -> Path | None:
    """Give any earlier recording a name of its own, and return that."""
    try:
        if not file.is_file() or not file.stat().st_size:
            return None
        names = (file.with_name(f"{file.stem}.{n}{file.suffix}") for n in itertools.count(1))
        return file.rename(next(name for name in names if not os.path.lexists(name)))
    except OSError as error:
        raise system_refusal(f"cannot keep the earlier recording '{file}'", error) from error


def _is_recording(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as stream:
        start = stream.read(len(CONTAINER.magic))
    # An empty file may have been made to hold a recording, but not one such as `__init__.py`.
    return CONTAINER.magic.startswith(start) and (bool(start) or file.suffix not in (".py", ".pyw"))
