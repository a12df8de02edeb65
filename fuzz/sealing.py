"""Turning an input into a save or a recording whose checksum is right, so that its content gets read.

The input's first byte says whether the rest is such content, or the whole of a file.
"""

import hashlib
import struct
import zlib
from collections.abc import Callable
from pathlib import Path
from random import Random

from pyengine.saves.container import Container

CONTENT, WHOLE = b"C", b"W"
_HEADER, _CHECKSUM = 28, 32  # bytes


def write(container: Container, data: bytes, file: Path) -> None:
    file.write_bytes(data[1:] if data.startswith(WHOLE) else _sealed(container, data[1:]))


def mutate_envelope(
    container: Container, data: bytes, random: Random, mutate_bytes: Callable[[bytes], bytes]
) -> bytes:
    """Damage the header or the compressed stream, and usually make the checksum agree."""
    whole = mutate_bytes(data[1:] if data.startswith(WHOLE) else _sealed(container, data[1:]))
    return WHOLE + (_signed(whole[:_HEADER], whole[_HEADER + _CHECKSUM :]) if random.randrange(4) else whole)


def _sealed(container: Container, content: bytes) -> bytes:
    """As `container.write` does, without waiting for the disk."""
    stored = zlib.compress(content, 1)
    return _signed(
        struct.pack("<8sIQQ", container.magic, container.version, len(stored), len(content)), stored
    )


def _signed(header: bytes, stored: bytes) -> bytes:
    return header + hashlib.sha256(header + stored).digest() + stored
