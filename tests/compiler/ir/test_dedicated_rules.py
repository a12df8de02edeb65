"""Operations that have an instruction or a rule of their own give what Python gives, without calling it."""

import bisect
import enum
import itertools
import math

import pytest

import pyengine as pe
import pyengine.compiler.jobs
from pyengine._core.vm.ir.method import Method

NUMBERS = 0.0, -0.0, 1.0, -1.0, 2.5, 1e300, math.inf, -math.inf, math.nan


class Side(enum.IntEnum):
    LEFT, RIGHT, HUGE = 0, 1, 1 << 70


class Stubborn(enum.IntEnum):
    ONE = 1

    def __add__(self, other):
        return "added"

    def __gt__(self, other):
        return "compared"


def outcome(function, *arguments):
    try:
        return repr(function(*arguments))
    except Exception as error:
        return type(error), str(error)


def compare(function, *choices):
    """Try every combination, and return the operations of the path that the first one takes."""
    method, first = Method(function, len(choices)), None
    for arguments in itertools.product(*choices):
        assert outcome(lambda *given: method(*given)[1], *arguments) == outcome(function, *arguments)
        first = first or {row[0] for row in method.routine.listing()}
        assert method.routine.compiler.refusal is None
    return first


def boxes():
    spans = [
        (start, size) for start in (0.0, 1.0, -math.inf, math.nan) for size in (1.0, 2.5, -1.0, 0.0, math.inf)
    ]
    return [pe.Box(x, 0, w, 2) for x, w in spans] + [pe.Box(0, y, 2, h) for y, h in spans]


@pytest.mark.parametrize(
    "function",
    [
        lambda a, b: a.colliderect(b),
        lambda a, b: a.move(1, 0).colliderect(b),
        lambda a, b: a.contains(b),
        lambda a, b: a.collidepoint(b.x, b.h),
        lambda a, b: a.collidepoint(b.center),
        lambda a, b: a.collidelist([b, a]),
        lambda a, b: a.collidelist((b, (0, 0, 1, 1))),
    ],
)
def test_boxes_meet_as_they_do_in_python(function):
    assert "GENERIC" not in compare(function, boxes(), boxes())


def test_an_overlap_is_tested_again_after_a_move():
    def twice(a=pe.Box(0, 0, 2, 2), b=pe.Box(1, 1, 2, 2)):  # noqa: B008
        return a.colliderect(b), a.move_ip(9, 0), a.colliderect(b), a.move_ip(-9, 0)

    assert Method(twice, 0)() == Method(twice, 1)(pe.Box(0, 0, 2, 2)) == (True, (True, None, False, None))


@pytest.mark.parametrize(
    "function", [lambda a, x: bisect.bisect(a, x), lambda a, x: bisect.bisect_left(a, x)]
)
def test_bisection(function):
    lists = [1, 1.0, 2.5, 2.5, 7], (), (3, 1, 2), [math.nan, 1], [2**53, 2**53 + 1], [1, "a"], [True, 2]
    assert "GENERIC" not in compare(function, lists, (*NUMBERS, 1, 2**53, 2**53 + 1, 2**70, True, "a"))


@pytest.mark.parametrize(
    "function",
    [
        lambda a, b: a + b,
        lambda a, b: b + a,
        lambda a, b: a | b,
        lambda a, b: b / a,
        lambda a, b: (a == b, a != b, b < a),
        lambda a, b: [5, 6][a],
        lambda a, b: Side((a + 1) % 2),
    ],
)
def test_members_of_an_int_enum_are_numbers(function):
    assert "GENERIC" not in compare(function, [Side.RIGHT, *Side, Stubborn.ONE], [1, 2.5, True, *Side, "a"])


def test_an_enum_is_called_for_a_member():
    assert "GENERIC" not in compare(lambda value: Side(value), [1, 0, 1.0, 7, Side.LEFT, [], "a"])


@pytest.mark.parametrize(
    "function",
    [
        lambda a, b: "%d: %.1f" % (a, b),  # noqa: UP031
        lambda a, b: "%s" % a,  # noqa: UP031
        lambda a, b: "{} {:>4}".format(a, b),  # noqa: UP032
        lambda a, b: (math.log2(a), math.hypot(a, b, 1), math.log(a, b)),
        lambda a, b: (math.gcd(a, b), math.isclose(a, b)),
        lambda a, b: a in range(1, b),
    ],
)
def test_calls_on_numbers_and_strings(function):
    values = 3, 2, 0, -1, 2.5, math.nan, True, "a", (1, 2), None
    assert "GENERIC" not in compare(function, values, values)


def test_the_first_item_of_a_container():
    containers = [1, 2], [], (2.5,), {"a": 1}, {}, {7}, "ab", 5
    assert "GENERIC" not in compare(lambda items: next(iter(items)), containers)
    compare(lambda items: (rest := iter(items), next(rest, None), list(rest))[1:], containers)


def test_a_counter_in_a_class_is_seen_through_its_subclasses():
    class Base:
        count = 0

    class Derived(Base):
        def inherited(self):
            return super().count

    def count(instance):
        before = instance.count, Derived.count, instance.inherited()
        Base.count += 1
        return before, (instance.count, Derived.count, instance.inherited())

    method = Method(count, 1)
    for turn in range(8):
        is_native, counts = method(Derived())
        assert counts == ((turn,) * 3, (turn + 1,) * 3)
    assert is_native and "QUIET_EFFECT" in {row[0] for row in method.routine.listing()}


def test_a_table_in_a_class_can_be_replaced():
    class Table:
        prices = {"a": 1}

    method = Method(lambda: Table.prices["a"], 0)
    for prices in ({"a": 2}, {"b": 0, "a": 3}, {"a": 2.5}):
        assert method()[0]
        Table.prices = prices
        assert method() == (True, prices["a"])


def test_an_attribute_that_init_does_not_set_is_assigned_in_place():
    class Late:
        pass

    def assign(instance, value):
        instance.label = value

    method, instance = Method(assign, 2), Late()
    method(instance, 1.5)
    instance.first = 0
    assert method(instance, 2.5) == (True, None)
    assert [row[0] for row in method.routine.listing()][2] == "SET_ATTRIBUTE_FLOAT"
    assert list(vars(instance).items()) == [("label", 2.5), ("first", 0)]
