"""Moving and drawing sprites, against pygame-ce. Each contender has a process, since each has its own SDL.

A contender has `move_and_submit`, `present`, `positions` and `pixels`.
"""

import importlib
import multiprocessing
import os
import random
import struct
import tempfile
import time
import zlib
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.contest import Target, record

SIZE = WIDTH, HEIGHT = 1280, 720
COUNT = 10_000
UNSEEN = 100_000
_ROUNDS = 15

_contender: Any = None  # in a contender's process


class Entry(NamedTuple):
    """A contender, and what it is to draw besides the sprites that move."""

    module: str
    name: str
    driver: str
    still: int = 0
    away: float = 0.0  # how far to the right of the screen the still ones are


class NoRenderer(Exception):
    """This machine cannot draw that way."""


def starts(count: int) -> list[tuple[float, float, float, float]]:
    """Each sprite's x and y, and its step in a frame. They are whole, so all round them alike."""
    dice = random.Random(count)
    ranges = (WIDTH, HEIGHT, 4, 4)
    return [tuple(float(dice.randrange(end)) for end in ranges) for _ in range(count)]  # type: ignore[misc]


def run() -> bool:
    ours, theirs = "sprites_pyengine", "sprites_pygame"
    met = True
    for driver, rivals, factor, whole in (
        ("software", {"pygame-ce Group": "Group", "pygame-ce _sdl2": "Textures"}, 2, True),
        ("opengl", {"pygame-ce _sdl2": "Textures"}, 3, False),
    ):
        entries = {
            "pyengine": Entry(ours, "Sprites", driver),
            **{title: Entry(theirs, name, driver) for title, name in rivals.items()},
            "off screen": Entry(ours, "Sprites", driver, UNSEEN, 2 * WIDTH),
            "on screen": Entry(ours, "Sprites", driver, UNSEEN),
        }
        try:
            times = _race(entries, whole)
        except NoRenderer as error:
            print(f"\nSprites on {driver} were not measured: {error}")
            met = False
            continue
        measure = "a whole frame in software" if whole else "CPU time to move and submit on OpenGL"
        added = {name: times.pop(name) - times["pyengine"] for name in ("off screen", "on screen")}
        target = Target("pyengine", next(iter(rivals)), factor)
        met &= record(f"{COUNT:,} moving sprites: {measure}", "ms", times, [target])
        target = Target("off screen", "on screen", 10)
        met &= record(f"What {UNSEEN:,} more sprites add to {measure}", "ms", added, [target])
    return met


def _race(entries: Mapping[str, Entry], whole: bool) -> dict[str, float]:
    """Each one's best frame in milliseconds. They take turns, and must end with the same picture."""
    with ExitStack() as owned:
        image = Path(owned.enter_context(tempfile.TemporaryDirectory()), "ball.png")
        image.write_bytes(_ball())
        context = multiprocessing.get_context("spawn")
        processes = {name: owned.enter_context(ProcessPoolExecutor(1, context)) for name in entries}
        for name, process in processes.items():
            process.submit(_open, entries[name], image).result()
        best = dict.fromkeys(entries, float("inf"))
        for _ in range(_ROUNDS):
            for name, process in processes.items():
                best[name] = min(best[name], process.submit(_time, whole).result())
        results = {name: process.submit(_result).result() for name, process in processes.items()}
    positions, lit = results["pyengine"]
    for name, result in results.items():
        if result[0] != positions or (name != "on screen" and result[1] != lit):
            raise SystemExit(f"sprites: the results of {name} differ from those of pyengine")
    return best


def _open(entry: Entry, image: Path) -> None:
    global _contender
    os.environ.update(
        SDL_VIDEODRIVER="offscreen" if entry.driver == "opengl" else "dummy",
        SDL_RENDER_DRIVER=entry.driver,
        SDL_RENDER_BATCHING="1",
        SDL_RENDER_VSYNC="0",
        SDL_AUDIODRIVER="dummy",
        PYGAME_HIDE_SUPPORT_PROMPT="1",
    )
    _contender = getattr(importlib.import_module(f"benchmarks.{entry.module}"), entry.name)(entry, image)


def _time(whole: bool) -> float:
    """The faster of two frames, since the first follows a pause. Drawing threads of a driver are left out."""
    times = []
    for _ in range(2):
        start = time.thread_time()
        _contender.move_and_submit()
        submitted = time.thread_time()
        _contender.present()
        times.append((time.thread_time() if whole else submitted) - start)
    return 1000 * min(times)


def _result() -> tuple[list[tuple[float, float]], bytes]:
    """Where the sprites are, and which pixels they cover. Renderers blend a level or two differently."""
    _contender.move_and_submit()
    reds = _contender.pixels()[::3]
    return _contender.positions(), reds.translate(bytes([0] + [1] * 255))


def _ball() -> bytes:
    """A PNG of 16 x 16 pixels: opaque in the middle, half so at the rim, and clear in the corners."""

    def chunk(data: bytes) -> bytes:
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    def dot(x: int, y: int) -> bytes:
        distance = abs(complex(x - 7.5, y - 7.5))
        return bytes((250, 16 * x, 16 * y, 255 if distance < 6 else 128 if distance < 8 else 0))

    rows = b"".join(b"\0" + b"".join(dot(x, y) for x in range(16)) for y in range(16))
    header = struct.pack(">IIBBBBB", 16, 16, 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        map(chunk, (b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND"))
    )
