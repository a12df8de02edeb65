"""Makes every image and sound of the space sample. Run `python art/space.py` to write them again."""

import math
import struct
import sys
import wave
import zlib
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from random import Random

ASSETS = Path(__file__).parent.parent / "src/pyengine/samples/space/assets"
RATE = 22050

Dot = tuple[int, int, int, int]
Picture = list[list[Dot]]
Surface = Callable[[float, float, float], str]  # a point of the unit sphere -> its color

CLEAR = (0, 0, 0, 0)
NIGHT = "0a0a1f"
BAYER = ((0, 8, 2, 10), (12, 4, 14, 6), (3, 11, 1, 9), (15, 7, 13, 5))

SHIP = """
......ww......
......ww......
.....wwws.....
.....wccs.....
....wwcCss....
....wwCCss....
.r..wwwsss..r.
.r.wwwwssss.r.
.rwwwrwsRsssR.
.rwwwrwsRsssR.
.rww.wwss.ssR.
.r...SSSS...R.
"""
FLAME = """
yyyy
oyyo
oyyo
.oo.
.oo.
.rr.
"""
PALETTE = {
    "w": "fff4e6",
    "s": "b9b4d0",
    "S": "6f6a94",
    "c": "7ff0ff",
    "C": "2f9fd0",
    "r": "e83b55",
    "R": "8f2247",
    "y": "ffd95a",
    "o": "f58a34",
}


def dot(color: str, light: float = 1.0, alpha: float = 1.0) -> Dot:
    red, green, blue = (
        round(dark + (lit - dark) * light)
        for dark, lit in zip(bytes.fromhex(NIGHT), bytes.fromhex(color), strict=True)
    )
    return (red, green, blue, round(255 * alpha)) if alpha else CLEAR


def dithered(level: float, steps: int, x: int, y: int) -> float:
    return min(max(math.floor(level * steps + (BAYER[y % 4][x % 4] + 0.5) / 16) / steps, 0.0), 1.0)


def noise(seed: int, period: int = 8) -> Callable[[float, float, float], float]:
    """Smooth, about 0.5, and repeating every `period` along each axis."""
    random = Random(seed)
    lattice = {corner: random.random() for corner in product(range(period), repeat=3)}

    def octave(*point: float) -> float:
        total = 0.0
        for steps in product((0, 1), repeat=3):
            corner = [math.floor(at) + step for at, step in zip(point, steps, strict=True)]
            nearness = (1 - abs(at - edge) for at, edge in zip(point, corner, strict=True))
            weight = math.prod(near * near * (3 - 2 * near) for near in nearness)
            total += weight * lattice[tuple(edge % period for edge in corner)]
        return total

    return lambda x, y, z: sum(octave(x * n, y * n, z * n) / n for n in (1, 2, 4, 8)) / 1.875


def graded(level: float, colors: str, low: float, high: float) -> str:
    choices = colors.split()
    return choices[min(max(int((level - low) / (high - low) * len(choices)), 0), len(choices) - 1)]


def rocky(seed: int, colors: str, clouds: bool = False) -> Surface:
    height, weather = noise(seed), noise(seed + 1)

    def surface(x: float, y: float, z: float) -> str:
        if clouds and weather(2 * x, 4.5 * y, 2 * z) > 0.62:
            return "f4f6ff"
        return graded(height(2.2 * x, 2.2 * y, 2.2 * z), colors, 0.28, 0.72)

    return surface


def banded(seed: int, colors: str) -> Surface:
    swirl = noise(seed)
    return lambda x, y, z: graded(
        math.sin(7 * (y + 0.3 * z) + 5 * swirl(1.5 * x, 4 * y, 1.5 * z)), colors, -1, 1
    )


def planet(surface: Surface, air: str | None = None, ring: str | None = None) -> Picture:
    """100 pixels across, and lit from the left."""
    radius, half = 50, 92 if ring else 56

    def paint(column: int, row: int) -> Dot:
        x, y = (column + 0.5 - half) / radius, (row + 0.5 - half) / radius
        out = math.hypot(x, y)
        around = math.hypot(x, y / 0.3)
        if ring and 1.25 < around < 1.8 and not 1.55 < around < 1.61 and (y > 0 or out > 1):
            return dot(
                graded(math.sin(22 * around), ring, -1, 1), 1 - 0.5 * dithered(x - 0.3, 2, column, row)
            )
        if out <= 1:
            z = math.sqrt(1 - out * out)
            return dot(surface(x, y, z), 0.14 + 0.86 * dithered(0.2 - 0.8 * x + 0.6 * z, 4, column, row))
        if air and out < 1.11:
            return dot(air, alpha=0.6 * dithered((1.11 - out) * 9 * (0.55 - x / 2), 3, column, row))
        return CLEAR

    return [[paint(column, row) for column in range(2 * half)] for row in range(2 * half)]


def sun() -> Picture:
    radius, half, heat = 50, 90, noise(20)

    def paint(column: int, row: int) -> Dot:
        x, y = (column + 0.5 - half) / radius, (row + 0.5 - half) / radius
        out = math.hypot(x, y)
        if out <= 1:
            level = heat(4 * x, 4 * y, 0) + 0.5 * math.sqrt(1 - out * out)
            return dot(graded(level, "f58a34 ffb347 ffd95a fff0a0 fffbe0", 0.5, 1.1))
        glow = max(1 - (out - 1) / (0.2 + 0.8 * heat(3 * x / out, 3 * y / out, 2)), 0) ** 2
        return dot("ff9a3c", alpha=0.75 * dithered(glow, 6, column, row))

    return [[paint(column, row) for column in range(2 * half)] for row in range(2 * half)]


def nebula() -> Picture:
    side, cloud, hue = 384, noise(30, 4), noise(31, 4)

    def paint(column: int, row: int) -> Dot:
        x, y = 4 * column / side, 4 * row / side
        # Not dithered, which would shimmer as it turns.
        color = graded(hue(x, y, 0), "14386a 1a346a 21306a 272c69 2e2869 342468 3a2168", 0.4, 0.6)
        return dot(color, min(max(round((cloud(x, y, 0) - 0.42) * 38) / 16, 0), 1))

    return [[paint(column, row) for column in range(side)] for row in range(side)]


def stars() -> Picture:
    side, random = 320, Random(40)
    picture = [[CLEAR] * side for _ in range(side)]
    for number in range(130):
        x, y, color = (
            random.randrange(side),
            random.randrange(side),
            random.choice(("fff4e6", "a9d8ff", "ffd9a0")),
        )
        picture[y][x] = dot(color, alpha=1.0 if number < 25 else random.uniform(0.25, 0.7))
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)) if number < 10 else ():
            picture[(y + dy) % side][(x + dx) % side] = dot(color, alpha=0.4)
    return picture


def drawn(rows: str) -> Picture:
    return [[dot(PALETTE[letter]) if letter in PALETTE else CLEAR for letter in row] for row in rows.split()]


def outlined(picture: Picture) -> Picture:
    solid = {
        (x + 1, y + 1): color for y, row in enumerate(picture) for x, color in enumerate(row) if color[3]
    }

    def paint(x: int, y: int) -> Dot:
        touches = any(near in solid for near in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)))
        return solid.get((x, y), dot(NIGHT) if touches else CLEAR)

    return [[paint(x, y) for x in range(len(picture[0]) + 2)] for y in range(len(picture) + 2)]


def pictures() -> Iterator[tuple[str, Picture]]:
    yield "sun", sun()
    yield "lava", planet(rocky(2, "ffd95a f58a34 b8302a 4a2530 5e3640 3b2139 4a2530"), air="f5602a")
    yield "ocean", planet(rocky(4, "1b4a9a 1b4a9a 2569bd 2f9fd0 5aa832 2f7f4a 8a8450", True), air="7fd0ff")
    yield "desert", planet(rocky(6, "8f4a32 b8683a d68a4a e8b06a f5d08a"), air="f5b98a")
    yield "ringed", planet(banded(8, "b8784a d6a06a ecc890 f8e6bc"), ring="9a8a86 d8c4a4 efe0c0")
    yield "gas", planet(banded(10, "4b3aa0 6a58c8 8f86e8 c0b8ff"), air="a89cff")
    yield "ice", planet(rocky(12, "4a86b8 7ab8dc b8e4f4 f0fbff b8e4f4 f0fbff"), air="c8f4ff")
    yield "nebula", nebula()
    yield "stars", stars()
    yield "ship", outlined(drawn(SHIP))
    yield "flame", drawn(FLAME)


def chime(time: float) -> float:
    notes = ((0.0, 659.3), (0.08, 784.0), (0.16, 1046.5))
    rung = ((time - start, pitch) for start, pitch in notes if time >= start)
    return sum(0.25 * math.exp(-10 * age) * math.sin(math.tau * pitch * age) for age, pitch in rung)


def engine(time: float) -> float:
    """Each pitch fits a whole number of times in half a second, so that it loops."""
    return sum(
        4 / pitch * math.sin(math.tau * pitch * time + pitch**2) for pitch in (54, 56, 82, 110, 112, 164, 222)
    )


def png(picture: Picture) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    colors = {color: number for number, color in enumerate(sorted(set().union(*picture)))}
    rows = b"".join(b"\0" + bytes(map(colors.__getitem__, row)) for row in picture)
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">IIBBBBB", len(picture[0]), len(picture), 8, 3, 0, 0, 0))
        + chunk(b"PLTE", b"".join(bytes(color[:3]) for color in colors))
        + chunk(b"tRNS", bytes(color[3] for color in colors))
        + chunk(b"IDAT", zlib.compress(rows, 9))
        + chunk(b"IEND", b"")
    )


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else ASSETS
    for name, picture in pictures():
        (folder / f"{name}.png").write_bytes(png(picture))
    for sound, seconds in ((chime, 0.7), (engine, 0.5)):
        with wave.open(str(folder / f"{sound.__name__}.wav"), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            levels = (round(32767 * sound(at / RATE)) for at in range(round(seconds * RATE)))
            file.writeframes(b"".join(struct.pack("=h", level) for level in levels))
