"""Removing debugging records from Linux libraries, but never at the cost of a game that does not start.

GNU strip corrupts a library that BOLT has optimized, as uv's Pythons are from 3.12, and may report success.
"""

import struct
import subprocess
from pathlib import Path

_HEADER = struct.Struct("<32xQ16xH6x")  # of a 64-bit ELF file: where its program headers are, and how many
_SEGMENT = struct.Struct("<IIQQ8xQQ8x")
_LOAD = 1


def strip(library: Path) -> None:
    """Replace the library with a stripped copy, if that loads exactly as it does."""
    copy = library.with_name(f"{library.name}.stripped")
    try:
        subprocess.run(["strip", "--strip-debug", "-o", copy, library], capture_output=True, check=True)
        if _loaded(copy) == _loaded(library):
            copy.replace(library)
    except (OSError, subprocess.CalledProcessError, struct.error):
        pass  # the game is only larger
    finally:
        copy.unlink(missing_ok=True)


def _loaded(library: Path) -> list[tuple[int, int, int, bytes]]:
    """The permissions, address, size and contents of each segment that is mapped into memory."""
    data = library.read_bytes()
    table, count = _HEADER.unpack_from(data)
    segments = _SEGMENT.iter_unpack(data[table : table + count * _SEGMENT.size])
    # The file's own header is in the first segment, and says where the sections are.
    return [
        (flags, address, size, data[max(start, _HEADER.size) : start + stored])
        for kind, flags, start, address, stored, size in segments
        if kind == _LOAD
    ]
