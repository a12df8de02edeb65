"""The pixels of rasterized text, and combining, cropping and outlining them."""

from collections.abc import Sequence
from math import isqrt
from typing import NamedTuple

CLEAR = b"\xff\xff\xff\x00"  # white, so that filtering does not darken a letter's edge


class Bitmap(NamedTuple):
    """RGBA pixels, and where their top left corner lies."""

    left: int
    top: int
    width: int
    height: int
    data: bytes

    def moved(self, x: int, y: int) -> "Bitmap":
        return Bitmap(self.left + x, self.top + y, self.width, self.height, self.data)

    def columns(self, left: int, right: int) -> "Bitmap":
        """The part between two x, which may have no width."""
        start, end = (min(max(x - self.left, 0), self.width) for x in (left, max(left, right)))
        if end - start == self.width:
            return self
        rows = range(0, len(self.data), 4 * self.width)
        data = b"".join(self.data[row + 4 * start : row + 4 * end] for row in rows)
        return Bitmap(self.left + start, self.top, end - start, self.height, data)


def combine(parts: Sequence[Bitmap]) -> Bitmap:
    """One bitmap that holds them all. Where they overlap, the more opaque pixel is kept."""
    if len(parts) == 1:
        return parts[0]
    left, top = min(part.left for part in parts), min(part.top for part in parts)
    width = max(part.left + part.width for part in parts) - left
    height = max(part.top + part.height for part in parts) - top
    data = bytearray(CLEAR) * (width * height)
    for part in parts:
        size, blank = 4 * part.width, bytes(part.width)
        for y in range(part.height):
            row = part.data[y * size : (y + 1) * size]
            at = 4 * ((part.top - top + y) * width + part.left - left)
            if data[at + 3 : at + size : 4] == blank:
                data[at : at + size] = row
            elif row[3::4] != blank:
                for x in range(0, size, 4):
                    if row[x + 3] > data[at + x + 3]:
                        data[at + x : at + x + 4] = row[x : x + 4]
    return Bitmap(left, top, width, height, bytes(data))


def silhouette(bitmap: Bitmap, scale: int, radius: int, color: int, *, hollow: bool) -> Bitmap:
    """Its shape in one color, `scale` times as large and then grown by `radius` pixels on every side.

    If `hollow`, the pixels that the bitmap covers fully are left out, so that they do not show through it.
    """
    width, height = bitmap.width * scale + 2 * radius, bitmap.height * scale + 2 * radius
    margin, side = bytes(radius * width), bytes(radius)
    wide = bytearray(bitmap.width * bitmap.height * scale)
    for copy in range(scale):
        wide[copy::scale] = bitmap.data[3::4]
    step = bitmap.width * scale
    rows = ((side + wide[at : at + step] + side) * scale for at in range(0, len(wide), step))
    alpha = b"".join((margin, *rows, margin))
    grown = _dilate(alpha, width, radius) if radius else alpha
    if hollow:
        kept = int.from_bytes(alpha.translate(b"\xff" * 255 + b"\0"))
        grown = (int.from_bytes(grown) & kept).to_bytes(len(alpha))
    data = bytearray(color.to_bytes(4)) * len(alpha)
    data[3::4] = grown.translate(bytes(level * (color & 255) // 255 for level in range(256)))
    return Bitmap(bitmap.left * scale - radius, bitmap.top * scale - radius, width, height, bytes(data))


def _dilate(alpha: bytes, width: int, radius: int) -> bytes:
    """Give each pixel the greatest value within a disc. The image must have a blank margin of that radius.

    The image is held in one integer, 16 bits a pixel, so that each step works on every pixel at C's speed.
    """
    spread = bytearray(2 * len(alpha))
    spread[1::2] = alpha
    carries = int.from_bytes(b"\1\0" * len(alpha))

    def greater(a: int, b: int) -> int:
        a_wins = ((a | carries) - b) & carries
        return b ^ ((a ^ b) & (a_wins - (a_wins >> 8)))

    widened, reach, result = int.from_bytes(spread), 0, 0
    for rise in range(radius, -1, -1):  # the disc's rows, from the narrowest
        while reach < isqrt(radius * (radius + 1) - rise * rise):
            widened, reach = greater(widened, greater(widened << 16, widened >> 16)), reach + 1
        shift = 16 * width * rise
        result = greater(result, greater(widened << shift, widened >> shift))
    return result.to_bytes(len(spread))[1::2]
