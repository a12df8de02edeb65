"""Memory over 1,000 recompilations to machine code, in the game's process and the compiler's."""

import gc
import os
import sys
from pathlib import Path

import pyengine as pe
from benchmarks.back_ends import MACHINE_CODE, available_back_ends, back_end
from benchmarks.contest import Target, record

WARM_UP, RECOMPILATIONS = 100, 1_000
SOURCE = """
def update(self, dt):
    self.heading = (self.heading + {turn} * dt) % 360
    for step in range({turn} % 5 + 1):
        self.transform.x += step * dt if self.heading < {turn} else -dt
"""


class Drifter(pe.Component):
    def __init__(self) -> None:
        self.heading = 0.0

    def update(self, dt: float) -> None:
        pass


def recompile(turns: range) -> None:
    """Each time as after a reload, with new code."""
    for turn in turns:

        class Reloaded(Drifter):
            pass

        namespace: dict[str, object] = {}
        exec(SOURCE.format(turn=turn), namespace)
        Reloaded.update = namespace["update"]
        world = pe.World()
        world.spawn_many(300, Reloaded())
        while not world.explain(Reloaded).machine_code:
            world.step()
            world.wait_for_compiler()
        world.step()


def megabytes() -> tuple[float, float]:
    """Resident in this process, and in its children."""
    gc.collect()
    children = [
        pid for file in Path("/proc/self/task").glob("*/children") for pid in file.read_text().split()
    ]
    own, *others = (int(Path("/proc", pid, "statm").read_text().split()[1]) for pid in ("self", *children))
    return own * os.sysconf("SC_PAGESIZE") / 1e6, sum(others) * os.sysconf("SC_PAGESIZE") / 1e6


def run() -> bool:
    if sys.platform != "linux" or MACHINE_CODE not in available_back_ends():
        return True
    with back_end(MACHINE_CODE):
        recompile(range(1, WARM_UP))
        before = megabytes()
        recompile(range(WARM_UP, WARM_UP + RECOMPILATIONS))
        after = megabytes()
    figures, targets = {}, []
    for process, first, last in zip(("the game", "the compiler"), before, after, strict=True):
        figures |= {f"{process}, before": first, f"{process}, after": last}
        targets.append(Target(f"{process}, after", f"{process}, before", 0.95))
    return record(f"Memory over {RECOMPILATIONS:,} recompilations to machine code", "MB", figures, targets)
