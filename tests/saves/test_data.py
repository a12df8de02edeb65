"""`save_data`, a save's `info`, and large containers, which all must read back as they were written."""

import collections
import datetime
import enum
import math
from dataclasses import dataclass, field
from fractions import Fraction
from zoneinfo import ZoneInfo, available_timezones

import pytest

import pyengine as pe


class Ground(enum.Enum):
    GRASS = 1
    ROCK = 2


@dataclass
class Progress:
    stars: dict[str, int] = field(default_factory=dict)
    best: Ground = Ground.GRASS


class Holder(pe.Component):
    value: object = None


PROGRESS = Progress()
VALUES = [
    None,
    Progress({"caves": 3}, Ground.ROCK),
    collections.ChainMap({"hp": 1}, {"hp": 2, "mp": 3}),
    collections.UserList([collections.UserDict(a=collections.UserString("b"))]),
    collections.defaultdict(list, {(1, 2): [pe.Vec2(1, 2)]}),
    {(x, y): Ground(1 + x % 2) for x in range(-20, 20) for y in range(9)},
    {f"cell {n}": n / 3 for n in range(200)},
    [(n, str(n), n / 2, n > 9) for n in range(200)],
    [1, 1.0, True, "1", None, (1,), 2**70] * 30,
    [-(2**63), 2**63 - 1] * 70,
    [2**63, 0] * 70,
    [-0.0, math.inf] * 70,
    [()] * 200,
    [bytearray(1) for _ in range(50)],
    tuple(range(-129, 129)),
    collections.deque(range(300), 400),
    frozenset((n, n) for n in range(200)),
    "lone \ud800 surrogate",
]


@pytest.mark.parametrize("value", VALUES, ids=range(len(VALUES)))
def test_a_value_reads_back_from_data_and_from_a_world(value, tmp_path):
    pe.save_data(tmp_path / "new/a.dat", value)
    world = pe.World()
    world.add(Holder(value))
    world.save(tmp_path / "a.sav")
    for found in (pe.load_data(tmp_path / "new/a.dat"), pe.World.load(tmp_path / "a.sav").one(Holder).value):
        assert (found, repr(found)) == (value, repr(value))


def test_a_long_list_keeps_what_it_shares(tmp_path):
    row = [0]
    pe.save_data(tmp_path / "a.dat", [row] * 200 + [[0]])
    rows = pe.load_data(tmp_path / "a.dat")
    assert rows[0] is rows[199] is not rows[200]


@pytest.mark.skipif("Europe/Paris" not in available_timezones(), reason="no time zones")
def test_a_time_keeps_its_zone(tmp_path):
    time = datetime.datetime(2030, 10, 27, 2, 30, tzinfo=ZoneInfo("Europe/Paris"), fold=1)
    pe.save_data(tmp_path / "a.dat", time)
    assert repr(pe.load_data(tmp_path / "a.dat")) == repr(time)


def test_a_global_is_saved_by_its_contents(tmp_path, monkeypatch):
    pe.World()
    pe.save_data(tmp_path / "a.dat", PROGRESS)
    monkeypatch.setitem(PROGRESS.stars, "marsh", 1)
    assert pe.load_data(tmp_path / "a.dat") == Progress()


def test_entities_and_functions_are_no_data(world, tmp_path):
    pe.save_data(tmp_path / "a.dat", "kept")
    for value in (
        world.spawn(),
        Holder(),
        print,
        test_a_global_is_saved_by_its_contents,
        world,
        pe.Image("a.png"),
    ):
        with pytest.raises(pe.SaveError, match="The data holds"):
            pe.save_data(tmp_path / "a.dat", {"bad": [value]})
    assert pe.load_data(tmp_path / "a.dat") == "kept"


def test_each_kind_of_file_is_refused_as_the_other(world, tmp_path):
    pe.save_data(tmp_path / "a.dat", 1)
    world.save(tmp_path / "a.sav")
    with pytest.raises(pe.SaveError, match="not a pyengine data file"):
        pe.load_data(tmp_path / "a.sav")
    with pytest.raises(pe.SaveError, match="not a pyengine save"):
        pe.save_info(tmp_path / "a.dat")
    with pytest.raises(FileNotFoundError):
        pe.load_data(tmp_path / "none.dat")


def test_info_is_read_without_the_world(world, tmp_path):
    class Local(pe.Component):
        pass

    info = {"place": "Inn", "when": datetime.datetime(2030, 1, 2), "picture": b"\0\1", "ground": Ground.ROCK}
    world.add(Local())
    world.save(tmp_path / "a.sav", info=info)
    Local.__qualname__ = "Gone"
    assert pe.save_info(tmp_path / "a.sav") == info
    with pytest.raises(pe.SaveError, match="has not defined"):
        pe.World.load(tmp_path / "a.sav")
    world.save(tmp_path / "a.sav")
    assert pe.save_info(tmp_path / "a.sav") == {}


def doubled(times):
    key = ()
    for _ in range(times):
        key = key, key
    return key


@pytest.mark.parametrize(
    "make",
    [lambda: {doubled(18): 1}, lambda: {doubled(18), *range(200)}, lambda: Fraction(1, 2**70_000)],
    ids=["a heavy key", "one among many", "a long fraction"],
)
def test_what_a_load_would_refuse_is_not_written(make, tmp_path):
    world = pe.World()
    holder = world.add(Holder("kept"))
    world.save(tmp_path / "a.sav")
    holder.value = make()
    with pytest.raises(pe.LimitError, match=r"Holder\.value"):
        world.save(tmp_path / "a.sav")
    assert pe.World.load(tmp_path / "a.sav").one(Holder).value == "kept"


def test_private_state_that_a_load_would_refuse_is_not_written(world, tmp_path):
    world.add(pe.Camera())._bounds = "wide"
    with pytest.raises(pe.SaveError, match=r"Camera\._bounds.*a load would refuse"):
        world.save(tmp_path / "a.sav")
    assert list(tmp_path.iterdir()) == []
