"""What an image file says beyond one grid of pixels: which way is up, and where its first frame lies."""

import struct
from array import array
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from pyengine.resources.formats import _CUT_SHORT
from pyengine.resources.resource import UnusableFile

_EXIF = b"Exif\0\0"
_ORIENTATION_TAG = 0x112


class FirstFrame(NamedTuple):
    """Of an animation. A file stores only the part of it that is not transparent."""

    file: bytes  # that part, as a still image
    x: int
    y: int


def first_frame(data: bytes) -> FirstFrame | None:
    """None unless the file is an animated WebP."""
    frame = next((body for name, body in _webp_chunks(data) if name == b"ANMF"), None)
    if frame is None:
        return None
    if len(data) < 8 + int.from_bytes(data[4:8], "little"):
        raise UnusableFile(_CUT_SHORT)
    content = b"WEBPVP8X" + struct.pack("<2I", 10, 0x10) + frame[6:12] + frame[16:]  # 0x10: it may have alpha
    x, y = (2 * int.from_bytes(frame[at : at + 3], "little") for at in (0, 3))
    return FirstFrame(b"RIFF" + struct.pack("<I", len(content)) + content, x, y)


def on_canvas(rgba: bytes, width: int, x: int, y: int, size: tuple[int, int]) -> bytes:
    """Rows of `width` pixels, placed at (x, y) in a transparent picture of this size."""
    canvas, length = bytearray(4 * size[0] * size[1]), 4 * max(min(width, size[0] - x), 0)
    for row, start in zip(range(y, size[1]), range(0, len(rgba), 4 * width), strict=False):
        at = 4 * (row * size[0] + x)
        canvas[at : at + length] = rgba[start : start + length]
    return bytes(canvas)


def orientation_of(data: bytes) -> int:
    """The Exif orientation of a JPEG, PNG or WebP file, from 1 to 8. It is 1 if the rows are upright."""
    with suppress(IndexError, struct.error):
        exif = _exif_of(data).removeprefix(_EXIF)
        order = "<" if exif.startswith(b"II") else ">"
        (start,) = struct.unpack_from(f"{order}I", exif, 4)
        for index in range(struct.unpack_from(f"{order}H", exif, start)[0]):
            tag, value = struct.unpack_from(f"{order}H6xH", exif, start + 2 + 12 * index)
            if tag == _ORIENTATION_TAG and 1 <= value <= 8:
                return int(value)
    return 1


def upright(width: int, height: int, rgba: bytes, orientation: int) -> tuple[int, int, bytes]:
    """The size and the rows of a picture that was stored in an Exif orientation."""
    if orientation == 1:
        return width, height, rgba
    dots = array("I", rgba)
    if orientation in (2, 3, 6, 7):  # its rows run backwards
        dots.reverse()
    if orientation > 4:
        lines = [dots[column::width] for column in range(width)]
        width, height = height, width
    else:
        lines = [dots[start : start + width] for start in range(0, len(dots), width)]
    return width, height, b"".join(reversed(lines) if orientation in (2, 4, 6, 8) else lines)


def _exif_of(data: bytes) -> bytes:
    if data.startswith(b"\xff\xd8"):
        at = 2
        while data[at] == 0xFF and data[at + 1] != 0xDA:  # the first scan
            start, at = at + 4, at + 2 + int.from_bytes(data[at + 2 : at + 4])
            if data[start - 3] == 0xE1 and data.startswith(_EXIF, start):
                return data[start:at]
    elif data.startswith(b"\x89PNG"):
        at = 8
        while (name := data[at + 4 : at + 8]) not in (b"", b"IDAT"):
            start, at = at + 8, at + 12 + int.from_bytes(data[at : at + 4])
            if name == b"eXIf":
                return data[start:at]
    return next((body for name, body in _webp_chunks(data) if name == b"EXIF"), b"")


def _webp_chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    at = 12 if data[8:16] == b"WEBPVP8X" else len(data)
    while at + 8 <= len(data) and data[at : at + 4].isascii() and data[at]:
        name, size = struct.unpack_from("<4sI", data, at)
        yield name, data[at + 8 : at + 8 + size]
        at += 8 + size + size % 2
