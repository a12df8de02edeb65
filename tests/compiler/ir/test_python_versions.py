"""What differs between versions of CPython: the tier agrees with its own, and stays specialised."""

import importlib
import random
import sys

import pytest

import pyengine as pe
from pyengine._core.vm.ir.method import BUILD_REFUSAL, Method
from pyengine.compiler import reports

needs_tier = pytest.mark.skipif(BUILD_REFUSAL is not None, reason="the tier does not know this Python")


def specialised(function, *arguments):
    """Its result, having checked that it ran natively and left no operation to CPython."""
    method = Method(function, len(arguments))
    is_native, result = method(*arguments)
    assert is_native
    assert "GENERIC" not in [row[0] for row in method.routine.listing()]
    return result


@needs_tier
@pytest.mark.parametrize(
    "function",
    [
        lambda items: any(item > 2 for item in items),
        lambda items: all(item > 2 for item in items),
        lambda items: tuple(item * 2 for item in items),
        lambda items: list(item for item in items if item != -1),  # noqa: C400
        lambda items: [item * other for item in items for other in items if other],
        lambda items: (items[:], items[1:], items[::-1], items[:-2], "text"[1:3]),
        lambda items: f"{items[0]} {items[1]:.1f}",
    ],
    ids=["any", "all", "tuple", "list", "comprehension", "slices", "f-string"],
)
def test_what_each_version_compiles_in_its_own_way_is_specialised(function):
    assert specialised(function, [1, 2, 3, 4]) == function([1, 2, 3, 4])


@needs_tier
def test_a_sum_is_rounded_as_this_version_rounds_it():
    def total(items, start):
        return sum((item for item in items), start)

    method, dice = Method(total, 2), random.Random(1)
    values = [
        0.1,
        1e16,
        -1e16,
        1.0,
        -0.0,
        1e308,
        -1e308,
        float("inf"),
        3,
        True,
        2**31 - 1,
        -(2**31),
        2**53 + 1,
        2**62,
        -(2**63),
        2**70,
        0.1 + 1e16j,
        1j,
        -1e16j,
    ]
    for _ in range(3000):
        items, start = dice.choices(values, k=dice.randrange(7)), dice.choice([0, 0, 0.0, -0.0, 0.1, True])
        is_native, result = method(items, start)
        assert is_native
        assert repr(result) == repr(total(items, start)), (items, start)


@needs_tier
def test_a_class_is_still_watched_after_thousands_of_writes():
    """From 3.13 it has no version tag by then."""

    class Enemy(pe.Component):
        count, speed = 0, 1
        distance: int = 0

        def stride(self):
            return self.speed

        def update(self, dt):
            Enemy.count += 1
            self.distance += self.stride()

    world = pe.World()
    enemy = Enemy()
    world.spawn(enemy)
    for change, distance in [
        (lambda: None, 1500),
        (lambda: setattr(Enemy, "speed", 2), 4500),
        (lambda: setattr(Enemy, "stride", lambda self: 3), 9000),
        (lambda: setattr(enemy, "stride", lambda: 4), 15000),
    ]:
        change()
        world.wait_for_compiler()
        before = world.explain(Enemy).native_updates
        world.step(1500)
        assert enemy.distance == distance
        assert world.explain(Enemy).native_updates - before > 1000
    assert Enemy.count == 6000


class Plain:
    def __init__(self):
        self.level, self.items = 0.5, None


class Part(pe.Component):
    __init__ = Plain.__init__


class Listed(list):
    __init__ = Plain.__init__


def fill(owner, items):
    owner.level += 1.0
    owner.items = items
    return owner.level


@needs_tier
@pytest.mark.parametrize("cls", [Plain, Part])
def test_attributes_are_read_and_written_where_this_version_keeps_them(cls):
    owner = cls()
    method = Method(fill, 2)
    assert method(owner, "ab") == (True, 1.5)
    assert (owner.level, owner.items) == (1.5, "ab")
    operations = [row[0] for row in method.routine.listing()]
    assert "ATTRIBUTE_FLOAT" in operations and "GENERIC" not in operations


@needs_tier
@pytest.mark.parametrize("cls", [Plain, Part, Listed])
@pytest.mark.parametrize(
    "move",
    [
        vars,
        lambda owner: vars(owner).update({f"name{index}": index for index in range(40)}),
        lambda owner: vars(owner).update({1: 2}),
        lambda owner: setattr(owner, "__dict__", {"items": None, "level": owner.level}),
    ],
    ids=["vars", "many names", "a key that is no string", "another dict"],
)
def test_attributes_are_followed_into_a_dict(cls, move):
    owner, method = cls(), Method(fill, 2)
    assert method(owner, None) == (True, 1.5)
    move(owner)
    assert method(owner, "ab") == (True, 2.5)
    assert (vars(owner)["level"], vars(owner)["items"]) == (2.5, "ab")
    vars(owner)["level"] = 7.0
    assert method(owner, None) == (True, 8.0)


@needs_tier
def test_a_number_that_a_caller_holds_is_not_overwritten():
    """From 3.14 the caller's stack may hold it with no reference of its own."""

    def bump(owner, level, items):
        owner.level += 1.0
        owner.items += 1
        return level, items

    owner, method = Plain(), Method(bump, 3)
    owner.items = 5000
    for turn in range(200):
        level, items = owner.level, owner.items
        seen = level, method(owner, level, items)[1], items, owner.level, method(owner, 0.0, 0)[0]
        expected = 0.5 + 2 * turn, 5000 + 2 * turn
        assert seen == (expected[0], expected, expected[1], expected[0] + 1, True)


class Countdown:
    def __init__(self, log):
        self.log, self.left = log, 2

    def __iter__(self):
        self.log.append("iter")
        return self

    def __next__(self):
        self.log.append("next")
        self.left -= 1
        if self.left < 0:
            raise StopIteration
        return self.left


@needs_tier
@pytest.mark.parametrize("make", [Countdown, lambda log: log, lambda log: 7], ids=["own", "list", "int"])
@pytest.mark.parametrize("is_kept", [False, True])
def test_a_generator_expression_asks_for_its_iterator_at_once_and_as_often_as_python_does(make, is_kept):
    def run(make, is_kept):
        log = []
        try:
            if not is_kept:
                return sum(1 for _ in make(log)), log
            items = (item for item in make(log))
        except TypeError as error:
            return str(error)
        log.append("made")
        return list(items), log

    assert Method(run, 2)(make, is_kept) == (True, run(make, is_kept))


@pytest.mark.skipif(sys.version_info < (3, 15), reason="they are new in 3.15")
@pytest.mark.parametrize(
    "expression",
    [
        "[*row for row in rows]",
        "{*row for row in rows}",
        "sum(*row for row in rows)",
        "{**{row[0]: 1} for row in rows}",
        "{**frozendict(a=rows)} | frozendict(b=2)",
    ],
)
def test_unpacking_comprehensions_and_frozen_dicts(expression):
    function, rows = eval(f"lambda rows: {expression}"), [[1, 2], (3,)]
    assert Method(function, 1)(rows) == (True, function(rows))


LAZY_GAME = """
import pyengine as pe
lazy import lazy_tuning
lazy from lazy_tuning import IS_CALM

class Drift(pe.Component):
    x: float = 0.0

    def update(self, dt):
        if not IS_CALM:
            self.x += lazy_tuning.SPEED * lazy_tuning.GUST
"""


@pytest.mark.skipif(sys.version_info < (3, 15), reason="lazy imports are new in 3.15")
@pytest.mark.parametrize("count", [1, 600])
def test_a_lazy_import_is_done_when_native_code_first_reads_it(tmp_path, monkeypatch, no_hurry, count):
    (tmp_path / "lazy_game.py").write_text(LAZY_GAME)
    (tmp_path / "lazy_tuning.py").write_text("lazy from lazy_wind import GUST\nIS_CALM, SPEED = False, 2.0")
    (tmp_path / "lazy_wind.py").write_text("GUST = 1.5")
    monkeypatch.syspath_prepend(tmp_path)
    try:
        drift, world = importlib.import_module("lazy_game").Drift, pe.World()
        drifts = [world.spawn(drift())[drift] for _ in range(count)]
        world.wait_for_compiler()
        assert "lazy_tuning" not in sys.modules
        world.step(200)
        assert {item.x for item in drifts} == {600.0}
        explanation = world.explain(drift)
        assert explanation.tier == "blocks" if count > 1 else explanation.generic_share == 0
    finally:
        for name in ("lazy_game", "lazy_tuning", "lazy_wind"):
            sys.modules.pop(name, None)


def test_the_tier_knows_just_the_ordinary_builds_of_3_11_to_3_15():
    assert (BUILD_REFUSAL is None) == (sys.version_info < (3, 16) and not hasattr(sys, "gettotalrefcount"))


class Diary(pe.Component):
    def __init__(self):
        self.entries = []

    def update(self, dt):
        self.entries.append(len(self.entries))


def test_explain_names_an_unknown_python_as_the_reason(monkeypatch):
    monkeypatch.setattr(reports, "BUILD_REFUSAL", "of this build")
    explanation = pe.World().explain(Diary)
    assert not explanation.compiled
    assert "Diary.update: Python, because of this build" in str(explanation)


@pytest.mark.skipif(BUILD_REFUSAL is None, reason="the tier knows this Python")
def test_on_an_unknown_python_a_method_runs_in_python():
    world, diary = pe.World(), Diary()
    world.spawn(diary)
    world.wait_for_compiler()
    world.step(3)
    explanation = world.explain(Diary)
    assert diary.entries == [0, 1, 2]
    assert (explanation.compiled, explanation.native_updates, explanation.python_updates) == (False, 0, 3)
    assert "Python, because the specialising tier needs CPython 3.11 to 3.15" in str(explanation)
