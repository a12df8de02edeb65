"""Decoding TGA images. SDL's decoder drops the alpha of most kinds of TGA, and refuses others."""

import struct
from typing import NamedTuple

from pyengine._core.render.opacity import unmultiply
from pyengine.resources.formats import _CUT_SHORT
from pyengine.resources.resource import UnusableFile
from pyengine.resources.sizes import check_pixels

_HEADER = struct.Struct("<3B2HB4x2H2B")
_INDEXED, _COLOR, _GRAY, _COMPRESSED = 1, 2, 3, 8
_DEPTHS = {_INDEXED: (8,), _COLOR: (15, 16, 24, 32), _GRAY: (1, 8, 16)}
_FOOTER = b"TRUEVISION-XFILE.\0"
_PREMULTIPLIED = b"\4"
_WIDENED = bytes((value & 31) * 255 // 31 for value in range(256))  # from five bits to eight


class _Header(NamedTuple):
    comment_size: int
    has_palette: int
    kind: int
    first_color: int
    colors: int
    color_bits: int
    width: int
    height: int
    bits: int
    flags: int  # the number of alpha bits, then whether it runs from the right, and from the top


def decode_tga(data: bytes) -> tuple[int, int, bytes, int]:
    """The width, the height, the RGBA rows as they are stored, and their order as an Exif orientation."""
    if len(data) < _HEADER.size:
        raise UnusableFile(_CUT_SHORT)
    header = _Header(*_HEADER.unpack_from(data))
    kind, width, height = header.kind & ~_COMPRESSED, header.width, header.height
    has_colors = kind != _INDEXED or header.color_bits in _DEPTHS[_COLOR]
    if header.bits not in _DEPTHS[kind] or not (has_colors and width and height) or header.flags >> 6:
        raise UnusableFile("the file is damaged, or is a rare kind of TGA; export it again as PNG")
    check_pixels(width, height)
    palette_start = _HEADER.size + header.comment_size
    start = palette_start + header.has_palette * header.colors * _bytes_in(header.color_bits)
    size = height * (_bytes_in(width) if header.bits == 1 else _bytes_in(header.bits) * width)
    stored = data[start : start + size]
    if header.kind & _COMPRESSED:
        stored = _expand(data, start, _bytes_in(header.bits), size)
    if len(stored) < size:
        raise UnusableFile(_CUT_SHORT)

    if kind == _INDEXED:
        palette = _channels(data[palette_start:start], header.color_bits, header.flags)
        unused = bytes(header.first_color)
        channels = [stored.translate((unused + each)[:256].ljust(256, b"\0")) for each in palette]
    elif kind == _GRAY:
        gray = _from_bits(stored, width) if header.bits == 1 else stored[:: header.bits // 8]
        channels = [gray, gray, gray, stored[1::2] if header.bits == 16 else b"\xff" * len(gray)]
    else:
        channels = _channels(stored, header.bits, header.flags)
    rgba = bytearray(4 * width * height)
    for index, channel in enumerate(channels):
        rgba[index::4] = channel
    pixels = unmultiply(bytes(rgba)) if _alpha_kind(data) == _PREMULTIPLIED else bytes(rgba)
    return width, height, pixels, (4, 3, 1, 2)[header.flags >> 4]


def _bytes_in(bits: int) -> int:
    return (bits + 7) // 8


def _expand(data: bytes, at: int, step: int, size: int) -> bytes:
    """Undo run-length encoding. The result is short if the data is."""
    expanded = bytearray()
    while len(expanded) < size and at + step < len(data):
        count, is_run = (data[at] & 0x7F) + 1, data[at] & 0x80
        start, at = at + 1, at + 1 + (step if is_run else step * count)
        expanded += data[start:at] * count if is_run else data[start:at]
    return bytes(expanded[:size])


def _channels(stored: bytes, bits: int, flags: int) -> list[bytes]:
    """Red, green, blue and alpha."""
    step = _bytes_in(bits)
    opaque = b"\xff" * (len(stored) // step)
    if step > 2:
        alpha = stored[3::4] if step == 4 else opaque
        # Some programs write a fourth byte of 0, and say in the flags that it is not alpha.
        is_padding = not flags & 15 and alpha.count(0) == len(alpha)
        return [stored[2::step], stored[1::step], stored[::step], opaque if is_padding else alpha]
    number = int.from_bytes(stored, "little")
    red, green, blue = (
        (number >> shift).to_bytes(len(stored), "little")[::2].translate(_WIDENED) for shift in (10, 5, 0)
    )
    alpha = stored[1::2].translate(bytes(128) + b"\xff" * 128)
    return [red, green, blue, alpha if bits == 16 and flags & 15 and 255 in alpha else opaque]


def _from_bits(stored: bytes, width: int) -> bytes:
    digits = f"{int.from_bytes(stored):0{8 * len(stored)}b}".encode()
    rows = (digits[at : at + width] for at in range(0, len(digits), 8 * _bytes_in(width)))
    return b"".join(rows).translate(bytes.maketrans(b"01", b"\0\xff"))


def _alpha_kind(data: bytes) -> bytes:
    """The last byte of the extension area, if there is one."""
    start = int.from_bytes(data[-26:-22], "little") if data.endswith(_FOOTER) else 0
    return data[start + 494 : start + 495] if start else b""
