"""Cubes that each move and spin, against Panda3D: its usual way, and numpy with an instancing shader.

Each contender has a process, since each has its own OpenGL context. It has `frame`, `poses` and `pixels`.
"""

import importlib
import math
import multiprocessing
import os
import random
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from typing import Any, NamedTuple

from benchmarks.contest import Target, record
from benchmarks.sprites import NoRenderer

SIZE = 1280, 720
COUNT = 10_000
DT = 1 / 60
FOV, DISTANCE = 60, 160  # of the camera, which looks along -z and sees every cube
USUAL = "Panda3D"
MATRICES = "Panda3D with numpy and an instancing shader, a matrix a cube"
ANGLES = "the same with only a position and one angle a cube"
CONTENDERS = {
    "pyengine": ("cubes_pyengine", "Cubes"),
    USUAL: ("cubes_panda", "Nodes"),
    MATRICES: ("cubes_panda", "Matrices"),
    ANGLES: ("cubes_panda", "Angles"),
}
_FRAMES = 5  # in a turn

_contender: Any = None  # in a contender's process


class Cube(NamedTuple):
    position: tuple[float, ...]
    velocity: tuple[float, ...]
    spin: float  # degrees a second, about y


def cubes(count: int) -> list[Cube]:
    dice = random.Random(count)

    def within(reach: float) -> tuple[float, ...]:
        return tuple(dice.uniform(-reach, reach) for _ in range(3))

    return [Cube(within(50), within(2), dice.uniform(-180, 180)) for _ in range(count)]


def run() -> bool:
    """Timed with the driver's work switched off. The pictures are compared with it on, on fewer cubes."""
    try:
        _race(1000, rounds=2, is_dry=False)
        times = _race(COUNT, rounds=15, is_dry=True)
    except NoRenderer as error:
        print(f"\nCubes were not measured: {error}")
        return False
    targets = [
        Target("pyengine", USUAL, 50),
        *(Target("pyengine", name, 1 / 1.5) for name in (MATRICES, ANGLES)),
    ]
    return record(f"{COUNT:,} moving, spinning cubes: CPU time of a frame", "ms", times, targets)


def _race(count: int, *, rounds: int, is_dry: bool) -> dict[str, float]:
    """Each one's best frame in milliseconds. They take turns, and must end with the same scene."""
    with ExitStack() as owned:
        context = multiprocessing.get_context("spawn")
        processes = {name: owned.enter_context(ProcessPoolExecutor(1, context)) for name in CONTENDERS}
        for name, process in processes.items():
            process.submit(_open, name, count, is_dry).result()
        best = dict.fromkeys(CONTENDERS, math.inf)
        for _ in range(rounds):
            for name, process in processes.items():
                best[name] = min(best[name], process.submit(_time).result())
        results = {name: process.submit(_result, is_dry).result() for name, process in processes.items()}
    poses, covered = results["pyengine"]
    if not is_dry and not any(covered):
        raise SystemExit("cubes: pyengine drew nothing")
    for name, (other_poses, other_covered) in results.items():
        furthest = max(math.dist(*pair) for pair in zip(poses, other_poses, strict=True))
        differing = (int.from_bytes(covered) ^ int.from_bytes(other_covered)).bit_count()
        if furthest > 1e-3 or differing > 0.01 * sum(covered):  # Panda3D has single precision
            raise SystemExit(f"cubes: the results of {name} differ from those of pyengine")
    return best


def _open(name: str, count: int, is_dry: bool) -> None:
    global _contender
    os.environ.update(SDL_VIDEODRIVER="offscreen", SDL_AUDIODRIVER="dummy", GALLIUM_NOOP=str(int(is_dry)))
    module, cls = CONTENDERS[name]
    _contender = getattr(importlib.import_module(f"benchmarks.{module}"), cls)(cubes(count))


def _time() -> float:
    """The fastest of a few frames, since the first follows a pause. A driver's own threads are left out."""
    times = []
    for _ in range(_FRAMES):
        start = time.thread_time()
        _contender.frame()
        times.append(time.thread_time() - start)
    return 1000 * min(times)


def _result(is_dry: bool) -> tuple[list[tuple[float, ...]], bytes]:
    """Each cube's position and forward direction, and which pixels they cover. Their shading differs."""
    reds = b"" if is_dry else _contender.pixels()[::3]
    return _contender.poses(), reds.translate(bytes([0] + [1] * 255))
