"""Pictures as rows of colors. A color is a letter of the palette, or six hexadecimal digits."""

import math
import struct
import zlib
from collections.abc import Sequence

PALETTE = {
    ".": "000000",  # transparent
    "k": "1a1028",  # outline
    "w": "fff4e6",
    "s": "b9b4d0",  # steel
    "S": "6f6a94",
    "D": "403a60",
    "y": "ffd95a",
    "o": "f58a34",
    "O": "b8502a",
    "r": "e83b55",
    "R": "8f2247",
    "c": "7ff0ff",
    "C": "2f9fd0",
    "B": "24579a",
    "l": "b4e84c",  # lime
    "L": "5aa832",
    "g": "6fe3b4",  # moss
    "G": "2fa58f",
    "t": "1f6670",
    "p": "f7a1e0",  # pink
    "P": "c55ad0",
    "v": "7d37a8",
}

Picture = list[list[str]]


def drawn(text: str) -> Picture:
    return [list(row) for row in text.split()]


def blank(width: int, height: int, color: str = ".") -> Picture:
    return [[color] * width for _ in range(height)]


def dot(picture: Picture, x: int, y: int, color: str) -> None:
    if 0 <= y < len(picture) and 0 <= x < len(picture[0]):
        picture[y][x] = color


def box(picture: Picture, left: int, top: int, width: int, height: int, color: str) -> None:
    for y in range(top, top + height):
        for x in range(left, left + width):
            dot(picture, x, y, color)


def oval(picture: Picture, x: float, y: float, across: float, down: float, color: str) -> None:
    for row in range(math.floor(y - down), int(y + down) + 1):
        for column in range(math.floor(x - across), int(x + across) + 1):
            if ((column + 0.5 - x) / across) ** 2 + ((row + 0.5 - y) / down) ** 2 <= 1:
                dot(picture, column, row, color)


def disc(picture: Picture, x: float, y: float, radius: float, color: str) -> None:
    oval(picture, x, y, radius, radius, color)


def paste(picture: Picture, part: Picture, left: int, top: int) -> Picture:
    for y, row in enumerate(part, top):
        for x, color in enumerate(row, left):
            if color != ".":
                dot(picture, x, y, color)
    return picture


def outlined(picture: Picture) -> Picture:
    """With a dark line around it, where there is room."""
    shadow = [["." if color == "." else "k" for color in row] for row in picture]
    result = blank(len(picture[0]), len(picture))
    for x, y in ((-1, 0), (1, 0), (0, -1), (0, 1)):
        paste(result, shadow, x, y)
    return paste(result, picture, 0, 0)


def recolored(picture: Picture, old: Sequence[str], new: Sequence[str]) -> Picture:
    changes = dict(zip(old, new, strict=True))
    return [[changes.get(color, color) for color in row] for row in picture]


def sheet(frames: Sequence[Picture], columns: int) -> Picture:
    width, height = len(frames[0][0]), len(frames[0])
    result = blank(width * columns, height * math.ceil(len(frames) / columns))
    for number, frame in enumerate(frames):
        paste(result, frame, number % columns * width, number // columns * height)
    return result


def png(picture: Picture) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    colors = [".", *sorted({color for row in picture for color in row} - {"."})]
    numbers = {color: number for number, color in enumerate(colors)}
    rows = b"".join(b"\0" + bytes(map(numbers.__getitem__, row)) for row in picture)
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">IIBBBBB", len(picture[0]), len(picture), 8, 3, 0, 0, 0))
        + chunk(b"PLTE", bytes.fromhex("".join(PALETTE.get(color, color) for color in colors)))
        + chunk(b"tRNS", b"\0")
        + chunk(b"IDAT", zlib.compress(rows, 9))
        + chunk(b"IEND", b"")
    )
