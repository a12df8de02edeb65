"""Moving and drawing sprites, against pygame-ce and Arcade.

Each contender has a process, since each has its own SDL. It has `move_and_submit`, `present`, `positions` and
`pixels`.
"""

import importlib
import multiprocessing
import os
import random
import struct
import sys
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
    count: int = COUNT
    turns: bool = False
    has_material: bool = False
    changes_one: bool = False  # whether one of the still sprites is flipped in each frame
    is_dry: bool = False  # whether Mesa is told to skip its own work
    source: str = ""  # the `src` folder of another version of the engine

    @staticmethod
    def spin(dx: float) -> float:
        """Degrees a frame."""
        return dx + 0.37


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
        measure = "a whole frame in software" if whole else "CPU time to move and submit, SDL back end"
        added = {name: times.pop(name) - times["pyengine"] for name in ("off screen", "on screen")}
        target = Target("pyengine", next(iter(rivals)), factor)
        met &= record(f"{COUNT:,} moving sprites: {measure}", "ms", times, [target])
        target = Target("off screen", "on screen", 10)
        met &= record(f"What {UNSEEN:,} more sprites add to {measure}", "ms", added, [target])
    return met & _race_on_opengl() & _change_one()


def _race_on_opengl() -> bool:
    """Timed with the driver's work switched off. The pictures are compared with it on, on fewer sprites."""
    met = True
    for turns in (False, True):
        entries = {
            "pyengine": Entry("sprites_pyengine", "Sprites", "zengl", turns=turns),
            "pygame-ce _sdl2": Entry("sprites_pygame", "Textures", "opengl", turns=turns),
            "Arcade": Entry("sprites_arcade", "Balls", "opengl", turns=turns),
            "with a material": Entry("sprites_pyengine", "Sprites", "zengl", turns=turns, has_material=True),
        }
        targets = [
            Target("pyengine", "pygame-ce _sdl2", 8),
            Target("pyengine", "Arcade", 20),
            Target("with a material", "pyengine", 1 / 1.5),
        ]
        try:
            _race({name: entry._replace(count=1000) for name, entry in entries.items()}, False, rounds=2)
        except NoRenderer as error:
            print(f"\nSprites on the OpenGL back end were not measured: {error}")
            return False
        for count in (10_000, 100_000):
            dry = {name: entry._replace(count=count, is_dry=True) for name, entry in entries.items()}
            title = f"{count:,} {'rotating' if turns else 'upright'} sprites: CPU time to move and submit"
            met &= record(f"{title}, OpenGL back end", "ms", _race(dry, False), targets)
    return met


def _change_one() -> bool:
    """Against another version of the engine, if PYENGINE_BASELINE names one."""
    still = Entry("sprites_pyengine", "Sprites", "software", UNSEEN, 2 * WIDTH, count=10)
    versions = {"pyengine": "", "the baseline": os.environ.get("PYENGINE_BASELINE")}
    entries = {
        name + " at rest" * (not changes): still._replace(changes_one=changes, source=source)
        for name, source in versions.items()
        for changes in (True, False)
        if source is not None
    }
    times = _race(entries, False, rounds=100)
    added = {
        name: max(1000 * (times[name] - times[f"{name} at rest"]), 1) for name in versions if name in times
    }
    targets = [Target("pyengine", "the baseline", 10)] * (len(added) > 1)
    return record(f"What changing one of {UNSEEN:,} sprites off screen adds to a frame", "µs", added, targets)


def _race(entries: Mapping[str, Entry], whole: bool, rounds: int = _ROUNDS) -> dict[str, float]:
    """Each one's best frame in milliseconds. They take turns, and must end with the same picture."""
    with ExitStack() as owned:
        image = Path(owned.enter_context(tempfile.TemporaryDirectory()), "ball.png")
        image.write_bytes(_ball())
        context = multiprocessing.get_context("spawn")
        processes = {name: owned.enter_context(ProcessPoolExecutor(1, context)) for name in entries}
        for name, process in processes.items():
            process.submit(_open, entries[name], image).result()
        best = dict.fromkeys(entries, float("inf"))
        for _ in range(rounds):
            for name, process in processes.items():
                best[name] = min(
                    best[name], process.submit(_time, whole, 5 if entries[name].is_dry else 2).result()
                )
        results = {
            name: process.submit(_result, entries[name].is_dry).result()
            for name, process in processes.items()
        }
    positions, lit = results["pyengine"]
    for name, result in results.items():
        # Renderers round the corners of a turned sprite differently.
        leeway = 0.01 * sum(lit) if entries[name].turns else 0
        differing = (int.from_bytes(result[1]) ^ int.from_bytes(lit)).bit_count()
        if result[0] != positions or (name != "on screen" and differing > leeway):
            raise SystemExit(f"sprites: the results of {name} differ from those of pyengine")
    return best


def _open(entry: Entry, image: Path) -> None:
    global _contender
    os.environ.update(
        SDL_VIDEODRIVER="dummy" if entry.driver == "software" else "offscreen",
        SDL_RENDER_DRIVER=entry.driver.replace("zengl", "opengl"),
        GALLIUM_NOOP=str(int(entry.is_dry)),
        SDL_RENDER_BATCHING="1",
        SDL_RENDER_VSYNC="0",
        SDL_AUDIODRIVER="dummy",
        PYGAME_HIDE_SUPPORT_PROMPT="1",
    )
    sys.path[:0] = [entry.source] * bool(entry.source)
    _contender = getattr(importlib.import_module(f"benchmarks.{entry.module}"), entry.name)(entry, image)


def _time(whole: bool, frames: int) -> float:
    """The fastest of a few frames, since the first follows a pause. A driver's own threads are left out."""
    times = []
    for _ in range(frames):
        start = time.thread_time()
        _contender.move_and_submit()
        submitted = time.thread_time()
        _contender.present()
        times.append((time.thread_time() if whole else submitted) - start)
    return 1000 * min(times)


def _result(is_dry: bool) -> tuple[list[tuple[float, float]], bytes]:
    """Where the sprites are, and which pixels they cover. Renderers blend a level or two differently."""
    _contender.move_and_submit()
    reds = b"" if is_dry else _contender.pixels()[::3]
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
