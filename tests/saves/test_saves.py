"""A loaded world is the saved one, and goes on as that would."""

import collections
import datetime
import decimal
import errno
import fractions
import math
import os
import random
import subprocess
import sys
import threading
import types
import uuid
from array import array
from dataclasses import dataclass, field
from enum import Enum, Flag
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pytest

import pyengine as pe


class Mood(Enum):
    CALM = 1
    CROSS = 2


class Sides(Flag):
    LEFT = 1
    RIGHT = 2


@dataclass(frozen=True)
class Key:
    name: str


@dataclass(slots=True)
class Item:
    name: str
    uses: list = field(default_factory=list)
    cache: dict = pe.transient({})  # noqa: RUF009


class Spot(NamedTuple):
    x: int
    y: int


class Node:
    def __init__(self, next=None):
        self.next = next


class Purse(dict):
    pass


class Box(pe.Component):
    value: object = None
    count: int = 0
    scratch: list = pe.transient([])

    def add(self, amount):
        self.count += amount

    @pe.on(Key)
    def unlock(self, key):
        self.value = key


class Speed(pe.Component):
    dx: float = 1.0
    fast: bool = False

    def update(self, dt):
        self.transform.x += self.dx


class Tally(pe.Manager[Speed]):
    lock: object = pe.transient(default_factory=threading.Lock)

    def __init__(self):
        self.seen, self.keys = [], 0
        self.world.subscribe(Key, self.count)

    def added(self, component):
        self.seen.append(component)

    def count(self, key):
        self.keys += 1


@pe.prefab
def walker(dx, *, carrying=None):
    return [Speed(dx), Box(carrying)]


def grow(entity):
    entity.transform.scale_x += 1


@pytest.fixture
def reload(tmp_path):
    def through_a_file(world, **options):
        world.save(tmp_path / "game.sav", **options)
        loaded = pe.World.load(tmp_path / "game.sav", compile=not world.compile)
        assert options or loaded.digest() == world.digest()
        return loaded

    return through_a_file


VALUES = [
    *(
        None,
        True,
        -(2**63),
        7**5000,
        -0.0,
        math.inf,
        0.1,
        1 - 2j,
        "",
        'é\0\ud800"\\[🙂',
        b"\0\xff",
        bytearray(b"a"),
    ),
    *([1, [2, ()]], {(1, 2): {3}, Key("k"): frozenset({Key("f"), Spot(1, 2)})}, range(1, 9, 2)),
    *(Mood.CROSS, Sides.LEFT | Sides.RIGHT, pe.Phase.LATE, Item("axe", [1]), Spot(3, 4), Purse(gold=1)),
    *(collections.OrderedDict(b=1, a=2), collections.Counter("aab"), collections.defaultdict(list, a=[1])),
    *(collections.deque([1, 2], 2), types.SimpleNamespace(a=1), array("h", [1, -2]), Path("a/b")),
    *(fractions.Fraction(1, 3), decimal.Decimal("1.10"), uuid.UUID(int=5), datetime.timedelta(1, 2, 3)),
    *(datetime.datetime(2020, 1, 2, tzinfo=datetime.UTC), datetime.date(2020, 1, 2), pe.Bounds(0, 1, 2, 3)),
    *(Speed, grow, walker, pe.Clip([0, 1], messages={1: Key("step")}), pe.Quit()),
]


def test_ordinary_values_need_no_code(world, reload):
    world.spawn(Box(VALUES))
    loaded = reload(world).one(Box).value
    assert loaded == VALUES
    assert list(map(type, loaded)) == list(map(type, VALUES))
    assert math.copysign(1, loaded[4]) == -1


def test_nan_arrays_and_generators_of_random_numbers(world, reload):
    numpy = pytest.importorskip("numpy")
    dice, grid = random.Random(3), numpy.arange(6, dtype="f4").reshape(2, 3)
    world.spawn(Speed(math.nan), Box([math.nan, dice, grid, numpy.int16(4), world.random]))
    loaded, snapshot = reload(world), world.snapshot()
    nan, other_dice, other_grid, four, shared = loaded.one(Box).value
    roll, grid[0, 0] = dice.random(), 9
    world.restore(snapshot)
    assert math.isnan(nan + loaded.one(Speed).dx)
    assert dice.random() == other_dice.random() == roll
    assert grid.tolist() == other_grid.tolist() == [[0, 1, 2], [3, 4, 5]]
    assert (four, type(four), shared) == (4, numpy.int16, loaded.random)


def test_sharing_cycles_and_long_chains_are_kept(world, reload):
    shared, chain = [], None
    shared.append((shared,))
    for _ in range(5000):
        chain = Node(chain)
    first, second = world.add(Box(shared)), world.add(Box(shared))
    first.friend, second.chain = second, chain
    first, second = reload(world).query(Box)
    assert first.value is second.value is first.value[0][0]
    assert first.friend is second
    length, node = 0, second.chain
    while node is not None:
        length, node = length + 1, node.next
    assert length == 5000


LINKS = """
import sys, pyengine as pe

class Hunter(pe.Component):
    target: pe.Entity | None = None

    def start(self):
        print("start")

    @pe.on(pe.Restored)
    def look(self, message):
        target = self.target
        print(self.entity.name, target.name, target.alive and target[Hunter].target == self.entity)

if sys.argv[1] == "save":
    world = pe.World()
    a, b, c, corpse = (world.spawn(Hunter(), name=name) for name in ("a", "b", "c", "corpse"))
    a[Hunter].target, b[Hunter].target, c[Hunter].target = b, a, corpse
    corpse.destroy()
    world.step()
    world.save("game.sav")
else:
    world = pe.World.load("game.sav")
    world.spawn_many(10)
    world.step()
    corpse = world.find("c")[Hunter].target
    print(corpse.alive, corpse in list(world), len(world))
"""


def test_links_are_right_before_any_hook_runs_in_a_new_process_and_a_dead_link_stays_dead(tmp_path):
    (tmp_path / "game.py").write_text(LINKS)
    run = partial(subprocess.check_output, cwd=tmp_path, text=True, timeout=120)
    run([sys.executable, "game.py", "save"])
    # As an imported module this time, where it was __main__.
    printed = run([sys.executable, "-c", "import game", "load"])
    assert printed.splitlines() == ["a b True", "b a True", "c corpse False", "False False 13"]


def test_the_structure_of_a_world_is_kept(world, reload):
    world.spawn_many(20, Speed())[3].destroy()
    parent = world.spawn(pe.Transform(x=10), Box(), Speed(0), name=Mood.CALM, order=(Speed,))
    late = world.spawn(walker(2, carrying=[1]), Speed(5), name="late")
    early = world.spawn(walker(3), parent=parent)
    late.parent, early[Speed].enabled = parent, False
    late.unload()
    world.step(2)
    world.entity(5).destroy()
    world.time_scale = 0.5
    loaded = reload(world)
    parent = loaded.find(Mood.CALM)
    assert [child.id for child in parent.children] == [early.id, late.id]
    assert list(map(type, parent.components)) == [pe.Transform, Box, Speed]
    assert (parent.update_order, loaded.time_scale, loaded.entity(5).alive) == ((Speed,), 0.5, False)
    for each in (world, loaded):
        each.find("late").load()
        each.step(3)
    assert (loaded.find("late").world_transform.x, loaded.find("late")[Box].value) == (25, [1])
    assert (loaded.digest(), loaded.spawn().id) == (world.digest(), world.spawn().id)


def test_a_manager_is_made_afresh_and_then_given_its_attributes(world, reload):
    world.spawn_many(2, Speed())
    world.post(Key("queued"))
    loaded = reload(world)
    loaded.step()
    tally = loaded.manager(Tally)
    assert (tally.seen, tally.keys, tally.lock.locked()) == (list(loaded.query(Speed)), 1, False)


def test_transient_fields_have_their_defaults_and_a_subscription_can_still_be_cancelled(world, reload):
    box = world.add(Box(Item("axe")))
    box.scratch.append(threading.Lock())
    box.value.cache[1] = threading.Lock()
    box.subscription = world.subscribe(Key, box.unlock)
    loaded = reload(world)
    box = loaded.one(Box)
    box.subscription.cancel()
    loaded.post(Key("unheard"))
    loaded.step()
    assert (box.scratch, box.value, box.value.cache) == ([], Item("axe"), {})


def test_posts_timers_tweens_input_and_random_go_on(world, reload):
    entity = world.spawn(box := Box())
    world.input.bind("jump", "space")
    world.input.player(2).press_key("pad_a")
    world.input.press_key("space")
    world.post(Key("late"), to=entity, delay=5 / 60)
    box.timer = world.every(2 / 60, partial(box.add, 10), times=3)
    world.after(3 / 60, partial(grow, entity))
    world.after(9 / 60, entity.destroy)
    world.tween(entity, 8 / 60, x=80)
    world.step(2)
    loaded = reload(world)
    entity, box = loaded.entity(entity.id), loaded.one(Box)
    loaded.step(6)
    assert (box.value, box.count, box.timer.finished) == (Key("late"), 30, True)
    assert (entity.transform.x, entity.transform.scale_x, loaded.input.held("jump")) == (80, 2, True)
    assert loaded.random.random() == world.random.random()
    loaded.step()
    assert not entity.alive


def test_a_script_is_refused_unless_it_may_be_saved_as_ended(world, reload):
    async def patrol():
        await pe.until(lambda: False)

    box = world.add(Box())
    box.value = world.start_script(patrol(), entity=box.entity)
    with pytest.raises(pe.SaveError, match=r"patrol.*save\(exact=False\)"):
        reload(world)
    loaded = reload(world, exact=False)
    loaded.step(2)
    assert (box.value.active, loaded.one(Box).value.active) == (True, False)
    box.value.cancel()


@pytest.mark.parametrize(
    "value",
    [
        lambda: 0,
        threading.Lock(),
        os.system,
        os.getcwd,
        subprocess.Popen,
        sys,
        pe.World().spawn(),
        pe.World().save,
    ],
    ids=["lambda", "lock", "system", "getcwd", "class", "module", "stranger", "method"],
)
def test_a_value_that_cannot_be_saved_names_its_field_and_the_old_file_stays(world, tmp_path, value):
    box = world.spawn(Box(), name="chest")[Box]
    world.save(file := tmp_path / "game.sav")
    before, box.value = file.read_bytes(), {"deep": [Node(value)]}
    with pytest.raises(pe.SaveError, match=r"Box\.value on entity 'chest'"):
        world.save(file)
    assert (file.read_bytes(), os.listdir(tmp_path)) == (before, ["game.sav"])


def test_tuples_nest_to_a_stated_depth(world, reload):
    box = world.add(Box(()))
    for _ in range(98):
        box.value = (box.value,)
    assert reload(world).one(Box).value == box.value
    box.value = [box.value, ((box.value,),)]
    with pytest.raises(pe.SaveError, match=r"Box\.value.*100 deep"):
        reload(world)


def test_restoring_a_file_keeps_subscribers_and_newer_actions(world, tmp_path):
    old = world.spawn(walker(1))
    world.step(3)
    world.save(file := tmp_path / "game.sav")
    heard = []
    world.subscribe(pe.Restored, heard.append)
    world.input.bind("dash", "shift")
    world.step(5)
    world.restore(file)
    world.post(Key("once"))
    world.step()
    assert (heard, old.alive, world.find("walker").transform.x) == ([pe.Restored()], False, 4)
    assert (world.input.bindings, world.manager(Tally).keys) == ({"dash": world.input.bindings["dash"]}, 1)
    with pytest.raises(pe.SaveError, match="60 ticks a second"):
        pe.World(tick_rate=30).restore(file)


def test_a_full_disk_leaves_the_previous_save_whole(world, tmp_path, monkeypatch):
    world.save(file := tmp_path / "game.sav")
    world.step()

    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(pe.SaveError, match=r"game\.sav.*space") as caught:
        world.save(file)
    assert (caught.value.errno, os.listdir(tmp_path)) == (errno.ENOSPC, ["game.sav"])
    assert pe.World.load(file).tick == 0


KILLED = """
import resource, signal, pyengine as pe
world = pe.World()
world.save("game.sav")
for _ in range(3000):
    world.spawn(pe.Transform(world.random.random()))
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))
world.save("game.sav")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_kill_part_way_through_the_writing_leaves_the_previous_save_whole(tmp_path):
    assert subprocess.run([sys.executable, "-B", "-c", KILLED], cwd=tmp_path, timeout=120).returncode < 0
    assert [draft.stat().st_size for draft in tmp_path.glob(".*.tmp")] == [8000]
    assert len(pe.World.load(tmp_path / "game.sav")) == 0


@pytest.mark.parametrize(
    ("platform", "variable", "folder"),
    [
        ("linux", None, "home/.local/share"),
        ("linux", "XDG_DATA_HOME", "chosen"),
        ("darwin", None, "home/Library/Application Support"),
        ("win32", "APPDATA", "chosen"),
    ],
)
def test_the_user_folder_is_the_platforms(tmp_path, monkeypatch, platform, variable, folder):
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "home")
    monkeypatch.setenv("XDG_DATA_HOME", "")
    if variable:
        monkeypatch.setenv(variable, str(tmp_path / "chosen"))
    with monkeypatch.context() as patched:
        find = pe.user_folder
        patched.setattr(sys, "platform", platform)
        found = find("Café Quest")
    pe.World().save(found / "slot 1.sav")
    assert (tmp_path / folder / "Café Quest" / "slot 1.sav").is_file()
    with pytest.raises(ValueError, match="cannot name a folder"):
        pe.user_folder("../up")
