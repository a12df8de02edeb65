"""Encoding RGBA rows as an image file's content.

A canvas is used only for JPEG: it cannot write BMP, and some browsers add noise to what it encodes.
"""

import struct
import zlib

from pyengine.backends.web.browser import page, wait


def encode_screenshot(rgba: bytes, width: int, height: int, suffix: str) -> bytes:
    """An opaque picture, in the format that a file's suffix names."""
    pixels = bytearray(rgba)
    pixels[3::4] = b"\xff" * (width * height)
    match suffix.lower():
        case ".png":
            return encode_png(bytes(pixels), width, height)
        case ".bmp":
            pixels[0::4], pixels[2::4] = rgba[2::4], rgba[0::4]
            header = struct.pack("<2sI4xIIiiHH24x", b"BM", 54 + len(pixels), 54, 40, width, -height, 1, 32)
            return header + pixels
        case _:
            return bytes(wait(page().images.encodeJpeg(pixels, width, height)).to_bytes())


def encode_png(rgba: bytes, width: int, height: int) -> bytes:
    rows = b"".join(b"\0" + rgba[start : start + 4 * width] for start in range(0, len(rgba), 4 * width))
    chunks = (
        b"IHDR" + struct.pack(">2I5B", width, height, 8, 6, 0, 0, 0),
        b"IDAT" + zlib.compress(rows),
        b"IEND",
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) for chunk in chunks
    )
