"""How large media may be. A small file can stand for gigabytes, so its header is read first."""

import os
import struct
from typing import BinaryIO

from pyengine.resources.resource import OversizedFile

FILE_BYTES = 1 << 30  # SDL counts a stream's bytes in an int
IMAGE_PIXELS = 1 << 28
SHEET_FILE_BYTES = 16 << 20
SHEET_FRAMES = 1 << 18
SHEET_IMAGES = 256
SOUND_SECONDS = 1800

_JPEG_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_TGA_KINDS = {(1, 1), (1, 9), *((has_palette, kind) for has_palette in (0, 1) for kind in (2, 3, 10, 11))}


def is_tga(data: bytes) -> bool:
    """The format has no signature, so this goes by whether it has a palette, and by its kind."""
    return tuple(data[1:3]) in _TGA_KINDS


def image_size(stream: BinaryIO) -> tuple[int, int] | None:
    """The width and height that a PNG, GIF, BMP, QOI, TGA, WebP or JPEG file states, or else None."""
    head = stream.read(30).ljust(30, b"\0")
    width = height = 0
    if head.startswith(b"\x89PNG") and head[12:16] == b"IHDR":
        width, height = struct.unpack_from(">II", head, 16)
    elif head.startswith(b"GIF8"):
        width, height = struct.unpack_from("<HH", head, 6)
    elif head.startswith(b"BM") and head[14] >= 40:
        width, height = map(abs, struct.unpack_from("<ii", head, 18))
    elif head.startswith(b"qoif"):
        width, height = struct.unpack_from(">II", head, 4)
    elif head[8:16] == b"WEBPVP8X":
        width, height = (1 + int.from_bytes(head[at : at + 3], "little") for at in (24, 27))
    elif head[8:16] == b"WEBPVP8L":
        width, height = (1 + (int.from_bytes(head[21:25], "little") >> shift & 0x3FFF) for shift in (0, 14))
    elif head[8:16] == b"WEBPVP8 ":
        width, height = (side & 0x3FFF for side in struct.unpack_from("<HH", head, 26))
    elif is_tga(head):
        width, height = struct.unpack_from("<HH", head, 12)
    elif head.startswith(b"\xff\xd8"):
        stream.seek(2)
        while len(segment := stream.read(9)) == 9 and segment[0] == 0xFF:
            if segment[1] in _JPEG_FRAMES:
                height, width = struct.unpack_from(">HH", segment, 5)
                break
            stream.seek(int.from_bytes(segment[2:4]) - 7, os.SEEK_CUR)
    return (width, height) if width and height else None


def check_pixels(width: int, height: int) -> None:
    """Raise for an image that is too large."""
    if width * height > IMAGE_PIXELS:
        raise OversizedFile(
            f"it is {width} x {height} pixels, over the limit of {IMAGE_PIXELS:,}; "
            "make it smaller, or split it"
        )


def check_seconds(seconds: float) -> None:
    """Raise for a sound that is too long to hold decoded."""
    if seconds > SOUND_SECONDS:
        raise OversizedFile(
            f"it lasts {seconds:,.0f} seconds, over the limit of {SOUND_SECONDS:,}; load it as pe.Music"
        )
