"""Draws the pictures and synthesizes the sounds in assets/. It needs only the standard library."""

import math
import random
import struct
import wave
import zlib
from collections.abc import Callable
from pathlib import Path

ASSETS = Path(__file__).parent / "assets"
Pixel = tuple[int, ...]

PALETTE = {
    ".": "00000000", "k": "1b1226ff", "r": "c4403aff", "R": "862a3aff", "s": "f4c9a0ff", "y": "ffe9a0ff",
    "o": "f29a38ff", "w": "ffffffff", "g": "a8a8b8ff", "d": "5c5870ff",
}  # fmt: skip

KEEPER = """
....kkk...... ....kkk......
...krrrk..... ...krrrk.....
..krrrrrk.... ..krrrrrk....
..krRsssk.... ..krRsssk....
..krRsksk.... ..krRsksk....
..kRrsssk.kk. ..kRrsssk.kk.
.krrrrrrrkddk .krrrrrrrkddk
.krrrrrrrsyyk .krrrrrrrsyok
.kRrrrrRkkyok .kRrrrrRkkyyk
.kRRrrrRk.kk. .kRRrrrRk.kk.
kRRRRRRRk.... .kRRRRRRk....
.kdk.kdk..... ...kddk......
.kk...kk..... ....kk.......
"""
MOTH = """
.ww.... .......
gwww... .gg....
.gww..g gwww..g
dddddw. dddddw.
.gww..g gwww..g
gwww... .gg....
.ww.... .......
"""


def save_png(name: str, width: int, height: int, pixel: Callable[[int, int], Pixel]) -> None:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    rows = b"".join(b"\0" + b"".join(bytes(pixel(x, y)) for x in range(width)) for y in range(height))
    header = struct.pack(">2I5B", width, height, 8, 6, 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows, 9), b"IEND")
    (ASSETS / name).write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks)))


def save_sketch(name: str, sketch: str) -> None:
    rows = sketch.replace(" ", "").split()
    save_png(name, len(rows[0]), len(rows), lambda x, y: tuple(bytes.fromhex(PALETTE[rows[y][x]])))


def save_meadow() -> None:
    chance, marks = random.Random(1), dict[tuple[int, int], Pixel]()
    for _ in range(70):
        left, top = chance.randrange(128), chance.randrange(128)
        for dx, dy in ((0, 0), (0, -1), (0, -2), (-1, 0), (-2, -1), (2, -1), (2, 0)):
            marks[(left + dx) % 128, (top + dy) % 128] = (92, 142, 88, 255)
        if chance.random() < 0.15:
            marks[left, (top - 3) % 128] = (214, 206, 240, 255)
    save_png("meadow.png", 128, 128, lambda x, y: marks.get((x, y), (66, 104, 76, 255)))


def save_hedge() -> None:
    """Leaves in clumps, a little larger than a tile so that neighbours grow together."""
    chance = random.Random(2)
    clumps = [(x + chance.uniform(-1, 1), y + chance.uniform(-1, 1)) for y in (4, 9, 14) for x in (4, 9, 14)]

    def pixel(x: int, y: int) -> Pixel:
        for clump_x, clump_y in reversed(clumps):
            if math.hypot(x + 0.5 - clump_x, y + 0.5 - clump_y) < 4:
                shade = (x - clump_x) / 2 + y - clump_y + chance.uniform(-1, 1)
                greens = (128, 204, 104), (74, 156, 84), (36, 92, 62)
                return *greens[(shade >= -2) + (shade >= 1)], 255
        return 0, 0, 0, 0

    save_png("hedge.png", 18, 18, pixel)


def save_sound(name: str, seconds: float, pitch: Callable[[float], float], noise: float = 0.0) -> None:
    """A tone that dies away. `pitch` gives its frequency, for the share of its time that has passed."""
    chance, count, phase, samples = random.Random(1), round(22050 * seconds), 0.0, []
    for index in range(count):
        phase += math.tau * pitch(index / count) / 22050
        level = (1 - noise) * math.sin(phase) + noise * chance.uniform(-1, 1)
        samples.append(round(14000 * level * min(index / 60, 1) * (1 - index / count) ** 2))
    with wave.open(str(ASSETS / name), "wb") as file:
        file.setparams((1, 2, 22050, 0, "NONE", ""))
        file.writeframes(struct.pack(f"<{count}h", *samples))


if __name__ == "__main__":
    ASSETS.mkdir(exist_ok=True)
    save_sketch("keeper.png", KEEPER)
    save_sketch("moth.png", MOTH)
    save_meadow()
    save_hedge()
    save_sound("spark.wav", 0.07, lambda t: 700 - 400 * t, noise=0.3)
    save_sound("ember.wav", 0.06, lambda t: 1320 if t < 0.4 else 1760)
    save_sound("hurt.wav", 0.25, lambda t: 160 - 100 * t, noise=0.4)
    save_sound("level.wav", 0.5, lambda t: (523, 659, 784, 1047, 1047, 1047)[int(t * 6)])
