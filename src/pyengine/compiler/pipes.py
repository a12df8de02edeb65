"""Messages between a game and its compiler's process.

The pipes are unbuffered, since a buffer has a lock that a fork or the interpreter's exit could find taken.
"""

import marshal
import os
from typing import Any

WORKER_OPTION = "--pyengine-compiler"  # makes a packaged game's program act as the compiler
program_is_worker = False  # whether this program knows that option, as one from `pyengine package` does
_HEADER = 4


def send(pipe: int, message: Any) -> None:
    data = marshal.dumps(message)
    rest = memoryview(len(data).to_bytes(_HEADER) + data)
    while rest:
        rest = rest[os.write(pipe, rest) :]


def receive(pipe: int) -> Any:
    """Raises EOFError if the other side has gone."""
    return marshal.loads(_read(pipe, int.from_bytes(_read(pipe, _HEADER))))


def _read(pipe: int, size: int) -> bytearray:
    data = bytearray()
    while len(data) < size:
        more = os.read(pipe, size - len(data))
        if not more:
            raise EOFError
        data += more
    return data
