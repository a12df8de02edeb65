"""Whether time and memory grow in line with the work: each operation at one size, and at ten times that."""

import gc
import time
import tracemalloc
from collections.abc import Callable

from benchmarks.contest import Target, record
from benchmarks.operations import OPERATIONS, Operation

ROUNDS = 3
# Of the cost for each item. 1 is linear and 10 quadratic; the processor's caches account for up to about 2.
MOST_TIME_GROWTH = 3.0
MOST_MEMORY_GROWTH = 1.5


def cpu_time(operation: Operation, size: int, repeats: int) -> int:
    runs = [operation(size) for _ in range(repeats)]
    gc.collect()
    gc.disable()  # whether a full collection falls within so short a run is chance
    try:
        start = time.process_time_ns()
        for run in runs:
            run()
        return time.process_time_ns() - start
    finally:
        gc.enable()


def peak_memory(operation: Operation, size: int) -> int:
    gc.collect()
    tracemalloc.start()
    try:
        operation(size)()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def time_growth(operation: Operation, size: int) -> float:
    """One run at ten times the size, against ten runs."""
    operation(size)()  # imports and compiles
    rounds = [(cpu_time(operation, size, 10), cpu_time(operation, 10 * size, 1)) for _ in range(ROUNDS)]
    return min(large for _, large in rounds) / min(small for small, _ in rounds)


def memory_growth(operation: Operation, size: int) -> float:
    return peak_memory(operation, 10 * size) / (10 * peak_memory(operation, size))


def judge(what: str, growth: Callable[[Operation, int], float], most: float) -> bool:
    figures = {f"{title} ({size:,})": growth(operation, size) for title, size, operation in OPERATIONS}
    worst = max(figures, key=figures.__getitem__)
    title = f"{what} for each item at ten times the size, the worst of {len(figures)} operations"
    return record(title, "times", figures, [Target(worst, most)])


def run() -> bool:
    return all(
        [judge("Time", time_growth, MOST_TIME_GROWTH), judge("Memory", memory_growth, MOST_MEMORY_GROWTH)]
    )
