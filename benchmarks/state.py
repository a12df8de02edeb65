"""Snapshots: of a large numeric world against copying and pickling it, and of the sample game. Also saves."""

import gc
import os
import pickle
import tempfile
import time
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

import pyengine as pe
from benchmarks import classic
from benchmarks.contest import Contender, Target, race, record
from pyengine.samples import shooter

COUNT = 100_000
FIELDS = 7  # a transform's and a velocity's
SAMPLE_TICKS = 300
CELLS = 200_000


class Velocity(pe.Component):
    dx: float = 1.0
    dy: float = 2.0

    def update(self, dt: float) -> None:
        self.dx += dt
        self.dy += dt
        self.transform.x += self.dx
        self.transform.y += self.dy
        self.transform.rotation += dt
        self.transform.scale_x += dt
        self.transform.scale_y += dt


class ClassicTransform:
    def __init__(self, x: float) -> None:
        self.x, self.y, self.rotation, self.scale_x, self.scale_y = x, 0.0, 0.0, 1.0, 1.0


class ClassicVelocity:
    def __init__(self) -> None:
        self.dx, self.dy = 1.0, 2.0


def engine(*, churn: bool) -> Contender:
    """Before each round a tick changes every number, so that the snapshot can share no column."""
    world = pe.World()
    world.spawn_many(COUNT, Velocity())
    digests: list[str] = []

    def prepare() -> None:
        if churn:
            world.spawn(Velocity()).destroy()
        world.step()
        digests[:] = [world.digest()]

    def run() -> None:
        snapshot = world.snapshot()
        if churn:
            world.entity(COUNT // 2).destroy()
            world.spawn(Velocity())
        world.restore(snapshot)

    return Contender(run, lambda: digests == [world.digest()], prepare)


def copying() -> Contender:
    """Out into a new buffer and back, keeping the latest copy as the engine does."""
    live, kept = bytearray(COUNT * FIELDS * 8), [b""]

    def prepare() -> None:
        live[::8] = bytes([live[0] + 1]) * (COUNT * FIELDS)

    def run() -> None:
        kept[0] = bytes(live)
        memoryview(live)[:] = kept[0]

    return Contender(run, lambda: live == kept[0], prepare)


def pickling() -> Contender:
    entities = [
        classic.Entity(("velocity",), transform=ClassicTransform(float(x)), velocity=ClassicVelocity())
        for x in range(COUNT)
    ]
    worlds = [classic.World(entities)]

    def run() -> None:
        gc.disable()  # as anyone would who cared how long it takes
        worlds.append(pickle.loads(pickle.dumps(worlds[0], pickle.HIGHEST_PROTOCOL)))
        gc.enable()

    def prepare() -> None:
        del worlds[1:]

    return Contender(run, lambda: worlds[1].entities[-1].components["transform"].x == COUNT - 1, prepare)


def sample() -> bool:
    world = pe.World(seed=1)
    shooter.setup(world, autoplay=True)
    world.step(SAMPLE_TICKS)
    snapshots = [world.snapshot()]
    seconds = dict.fromkeys(("a tick", "snapshot", "digest", "restore"), 0.0)

    def timed(name: str, action: Callable[[], object]) -> None:
        start = time.process_time()
        action()
        seconds[name] += time.process_time() - start

    for _ in range(SAMPLE_TICKS):
        timed("a tick", world.step)
        timed("snapshot", lambda: snapshots.append(world.snapshot()))
        timed("digest", world.digest)
    size = sum(snapshot.nbytes for snapshot in snapshots[1:]) / SAMPLE_TICKS
    for _ in range(SAMPLE_TICKS):
        timed("restore", lambda: world.restore(snapshots.pop()))
    title = f"The sample game, {len(world)} entities and a map, a snapshot each tick"
    means = {name: total / SAMPLE_TICKS * 1e6 for name, total in seconds.items()}
    return record(f"{title}: mean CPU time", "us", means, []) and record(
        f"{title}: Snapshot.nbytes", "kB", {"pyengine": size / 1000}, []
    )


class Field(pe.Component):
    cells: dict[tuple[int, int], object] = {}


def cells(kind: str, values: Sequence[object]) -> bool:
    """Both sides write a file and sync it, since a save must."""
    grid = {(x, y): values[(x * y + x) % len(values)] for x in range(500) for y in range(CELLS // 500)}
    world = pe.World()
    world.add(Field(grid))
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = Path(folder, "a.sav"), Path(folder, "a.pickle")
        loaded: dict[str, object] = {}

        def dump() -> None:
            with theirs.open("wb") as file:
                file.write(zlib.compress(pickle.dumps(grid), 1))
                os.fsync(file.fileno())

        def load() -> None:
            loaded["ours"] = pe.World.load(ours).one(Field).cells

        def unpickle() -> None:
            loaded["theirs"] = pickle.loads(zlib.decompress(theirs.read_bytes()))

        peer, title = "pickle with zlib", f"a dict of {CELLS:,} cells of {kind}, per cell"
        targets = [Target("pyengine", peer, 1 / 5)]
        saving = {
            "pyengine": Contender(lambda: world.save(ours), ours.exists),
            peer: Contender(dump, theirs.exists),
        }
        loading = {
            "pyengine": Contender(load, lambda: loaded["ours"]),
            peer: Contender(unpickle, lambda: loaded["theirs"]),
        }
        return race(f"Saving {title}", saving, CELLS, targets, rounds=5) & race(
            f"Loading {title}", loading, CELLS, targets, rounds=5
        )


def run() -> bool:
    contenders = {
        "pyengine": engine(churn=False),
        "pyengine, with spawns and deaths before and between": engine(churn=True),
        "copying the fields' bytes twice": copying(),
        "pickling the classic design": pickling(),
    }
    targets = [
        Target("pyengine", "copying the fields' bytes twice", 1 / 3),
        Target("pyengine", "pickling the classic design", 50),
    ]
    title = f"Snapshot and restore, {COUNT:,} entities of {FIELDS} floats, per entity"
    return (
        race(title, contenders, COUNT, targets, rounds=5)
        & sample()
        & cells("numbers", range(9))
        & cells("text", ("grass", "rock", "water"))
    )
