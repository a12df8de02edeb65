"""Decoding a GIF's first frame. SDL's decoder crops the picture to that frame, and crashes on some damage."""

import struct

from pyengine.resources.formats import _CUT_SHORT
from pyengine.resources.image_files import on_canvas
from pyengine.resources.resource import UnusableFile
from pyengine.resources.sizes import check_pixels

_DAMAGED = "the file is damaged; copy or export it again"
_CONTROL = 0xF9  # the extension that names the transparent color
_LONGEST_CODE = 12  # bits
_PASSES = ((0, 8), (4, 8), (2, 4), (1, 2))  # of an interlaced frame: the first row, and the step


def decode_gif(data: bytes) -> tuple[int, int, bytes]:
    """The width, the height and the RGBA rows."""
    try:
        return _first_frame(data)
    except (IndexError, struct.error):
        raise UnusableFile(_CUT_SHORT) from None


def _first_frame(data: bytes) -> tuple[int, int, bytes]:
    canvas_width, canvas_height, flags = struct.unpack_from("<2HB", data, 6)
    check_pixels(canvas_width, canvas_height)
    (palette, at), alphas = _palette(data, 13, flags), b"\xff" * 256
    while (introducer := data[at]) != ord(","):
        if introducer == ord(";"):
            raise UnusableFile(_DAMAGED)
        at += 1
        if introducer == ord("!"):
            label, (body, at) = data[at], _blocks(data, at + 1)
            if label == _CONTROL and body[0] & 1:
                alphas = bytes(0 if index == body[3] else 255 for index in range(256))
    x, y, width, height, flags = struct.unpack_from("<4HB", data, at + 1)
    size = max(canvas_width, x + width), max(canvas_height, y + height)
    check_pixels(*size)
    own, at = _palette(data, at + 10, flags)
    if not (width and height and 1 <= data[at] <= 8):
        raise UnusableFile(_DAMAGED)
    indexes = _expand(_blocks(data, at + 1)[0], data[at], width * height)
    if flags & 0x40:
        rows = [row for first, step in _PASSES for row in range(first, height, step)]
        stored = sorted(range(height), key=rows.__getitem__)
        indexes = b"".join(indexes[row * width : (row + 1) * width] for row in stored)
    rgba, palette = bytearray(4 * width * height), (own or palette).ljust(3 * 256, b"\0")
    for channel, table in enumerate((palette[::3], palette[1::3], palette[2::3], alphas)):
        rgba[channel::4] = indexes.translate(table)
    return *size, on_canvas(bytes(rgba), width, x, y, size)


def _palette(data: bytes, at: int, flags: int) -> tuple[bytes, int]:
    """The palette, which is empty if there is none, and where it ends."""
    end = at + (6 << (flags & 7) if flags & 0x80 else 0)
    return data[at:end], end


def _blocks(data: bytes, at: int) -> tuple[bytes, int]:
    """The joined contents of a chain of blocks, and where it ends."""
    parts = []
    while size := data[at]:
        parts.append(data[at + 1 : at + 1 + size])
        at += 1 + size
    return b"".join(parts), at + 1


def _expand(packed: bytes, bits: int, size: int) -> bytes:
    """Undo LZW compression, as far as `size` bytes."""
    clear = 1 << bits
    table = [bytes([index]) for index in range(clear)] + [b"", b""]  # the last two codes clear and end
    expanded, last = bytearray(), b""
    length, pending, count = bits + 1, 0, 0
    for byte in packed:
        pending, count = pending | byte << count, count + 8
        while count >= length:
            code, pending, count = pending & (1 << length) - 1, pending >> length, count - length
            if code == clear:
                del table[clear + 2 :]
                length, last = bits + 1, b""
                continue
            run = table[code] if code < len(table) else last + last[:1]
            if not run or code > len(table):
                raise UnusableFile(_DAMAGED)
            expanded += run
            if len(expanded) >= size:
                return bytes(expanded[:size])
            if last and len(table) < 1 << _LONGEST_CODE:
                table.append(last + run[:1])
            if len(table) >> length and length < _LONGEST_CODE:
                length += 1
            last = run
    raise UnusableFile(_DAMAGED)
