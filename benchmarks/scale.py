"""The logic workload for 100,000 entities and for a million."""

from functools import partial

from benchmarks import keel_logic, logic
from benchmarks.contest import Contender, Target, race

TENTH = 100_000
MILLION = 1_000_000


def keelpy(start: logic.Start) -> Contender:
    world, _ = keel_logic.populate(start)
    return Contender(logic.repeated(partial(keel_logic.balls, world)), lambda: keel_logic.state(world))


def hundred_thousand(start: logic.Start) -> bool:
    contenders = {
        "pyengine": logic.engine(start, logic.Ball),
        "esper, one loop": logic.esper_loop(start),
        "keelpy": keelpy(start),
        "numpy by hand": logic.numpy_arrays(start),
        **logic.with_machine_code(start),
        **logic.c_loop(start),
    }
    targets = [Target("pyengine", "esper, one loop", 30), Target("pyengine", "numpy by hand", 1 / 2)]
    targets += logic.near_c(contenders)
    return race(
        f"Logic, {TENTH:,} entities, per entity and tick", contenders, TENTH * logic.TICKS, targets, 10
    )


def million(tenth: logic.Start) -> bool:
    start = tenth * 10
    smaller = logic.engine(tenth, logic.Ball)
    contenders = {
        "pyengine": logic.engine(start, logic.Ball),
        "pyengine at 100,000": Contender(
            smaller.run, lambda: smaller.result() * 10, units=TENTH * logic.TICKS
        ),
        "keelpy": keelpy(start),
        "numpy by hand": logic.numpy_arrays(start),
        **logic.c_loop(start),
    }
    targets = [Target("pyengine", "keelpy", 1), Target("pyengine", "pyengine at 100,000", 1 / 2)]
    title = f"Logic, {MILLION:,} entities, per entity and tick"
    return race(title, contenders, MILLION * logic.TICKS, targets, 10)


def run() -> bool:
    start = logic.starting_values(TENTH)
    return all([hundred_thousand(start), million(start)])
