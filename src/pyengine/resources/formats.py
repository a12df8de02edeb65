"""Checks on a file's bytes, for faults that a decoder would pass over or explain badly."""

import struct
from collections.abc import Callable

from pyengine.resources.resource import UnusableFile

_CUT_SHORT = "the file is cut short; copy or export it again"
_SFNT = (b"\0\1\0\0", b"OTTO", b"true")


def check_whole(data: bytes) -> None:
    """Raise for a file that is empty, a placeholder or plainly cut short."""
    if not data:
        raise UnusableFile("the file is empty; copy or export it again")
    if data.startswith(b"version https://git-lfs"):
        raise UnusableFile("the file is a Git LFS pointer; run 'git lfs pull'")
    signed = (test for signature, test in _TESTS.items() if data.startswith(signature))
    is_whole = next(signed, None)
    try:
        if is_whole is not None and not is_whole(data):
            raise UnusableFile(_CUT_SHORT)
    except (IndexError, struct.error):
        raise UnusableFile(_CUT_SHORT) from None


def check_font(data: bytes) -> None:
    """Raise unless it is a font with all of its tables.

    Not left to FreeType, which cannot open a font on one thread while another uses it.
    """
    try:
        start = struct.unpack_from(">I", data, 12)[0] if data.startswith(b"ttcf") else 0
        if data[start : start + 4] not in _SFNT:
            raise UnusableFile("the file is no TrueType or OpenType font; convert it to .ttf or .otf")
        (count,) = struct.unpack_from(">H", data, start + 4)
        tables = [struct.unpack_from(">4s4xII", data, start + 12 + 16 * index) for index in range(count)]
    except struct.error:
        raise UnusableFile(_CUT_SHORT) from None
    if any(offset + length > len(data) for _, offset, length in tables):
        raise UnusableFile(_CUT_SHORT)
    tags = {tag for tag, _, _ in tables}
    if not {b"cmap", b"maxp"} <= tags or tags.isdisjoint((b"head", b"bhed")):
        raise UnusableFile("the font is damaged; copy or export it again")


def _jpeg_is_whole(data: bytes) -> bool:
    at = 2
    while data[at] == 0xFF and data[at + 1] != 0xDA:  # to the first scan, past any thumbnail and its end mark
        at += 1 if data[at + 1] == 0xFF else 2 + struct.unpack_from(">H", data, at + 2)[0]
    return data.rfind(b"\xff\xd9") > at


def _qoi_is_whole(data: bytes) -> bool:
    return data.rfind(b"\0\0\0\0\0\0\0\1") >= 14


# SDL decodes a truncated file of these formats with no error. It refuses a truncated PNG, BMP or WebP itself.
_TESTS: dict[bytes, Callable[[bytes], bool]] = {
    b"\xff\xd8": _jpeg_is_whole,
    b"qoif": _qoi_is_whole,
}
