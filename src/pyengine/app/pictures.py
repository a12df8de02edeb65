"""Writing a screenshot or a map's picture."""

import errno
import os
from pathlib import Path

from pyengine.saves.atomic_write import write_atomically
from pyengine.saves.container import system_refusal
from pyengine.saves.routing import Access, routed


def write_picture(file: Path, data: bytes) -> None:
    """Replace the file, whole or not at all, or raise `SaveError`."""
    try:
        with routed(file, Access.REPLACE) as actual:  # a recording does not take it for a save
            if os.path.exists(actual) and not os.access(actual, os.W_OK):  # a rename would not ask
                raise PermissionError(errno.EACCES, "the file is read-only")
            write_atomically(Path(actual), data)
    except OSError as error:
        raise system_refusal(f"cannot save the picture '{file}'", error) from error
