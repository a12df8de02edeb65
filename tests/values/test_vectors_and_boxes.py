"""What Vec2 and Box promise beyond agreeing with pygame."""

import copy
import gc
import math
import pickle
import struct
from types import SimpleNamespace

import numpy
import pytest

import pyengine as pe


class Heading(pe.Vec2):
    def __init__(self, name):
        super().__init__(3, 4)
        self.name = name


class Room(pe.Box):
    def __init__(self, name):
        super().__init__(1, 2, 3, 4)
        self.name = name


@pytest.mark.parametrize("value", [pe.Vec2(1, 2), pe.Box(1, 2, 3, 4)], ids=repr)
def test_they_are_a_header_and_their_doubles(value):
    assert type(value).__basicsize__ == object.__basicsize__ + struct.calcsize("d") * len(value)
    assert not gc.is_tracked(value) and not hasattr(value, "__dict__")


@pytest.mark.parametrize("value", [pe.Vec2(0.1, 1e-9), pe.Box(0.1, 2, 3, 1e300)], ids=repr)
def test_a_repr_loses_nothing(value):
    assert tuple(eval(repr(value), vars(pe))) == tuple(value)


@pytest.mark.parametrize(
    "value", [pe.Vec2(0.1, 2), pe.Box(0.1, 2, 3, 4), Heading("up"), Room("hall")], ids=repr
)
def test_they_can_be_copied_and_pickled(value):
    pickled = [pickle.loads(pickle.dumps(value, protocol)) for protocol in range(2, 6)]
    for twin in (copy.deepcopy(value), *pickled):
        assert twin is not value and type(twin) is type(value) and tuple(twin) == tuple(value)
        assert getattr(twin, "name", None) == getattr(value, "name", None)


def test_results_have_the_class_of_their_operand():
    heading = Heading("up")
    assert {type(v) for v in (heading * 2, (1, 1) + heading, heading.rotate(5), -heading)} == {Heading}  # noqa: RUF005
    assert type(Room("hall").move(1, 1)) is Room


def test_a_box_keeps_double_precision():
    assert pe.Box(1e9 + 0.1, 0, 1, 1).move(0.25, 0).x == 1e9 + 0.1 + 0.25


def test_a_box_reads_bounds_as_edges():
    bounds = pe.Bounds(100, 100, 116, 132)
    assert tuple(pe.Box(bounds)) == (100, 100, 16, 32) and pe.Box(bounds).bounds == bounds
    assert pe.Box(bounds) == bounds and bounds == pe.Box(bounds)
    assert not pe.Box(120, 100, 4, 4).colliderect(bounds)
    assert pe.Box(500, 500, 4, 4).clamp(bounds).bottomright == (116, 132)


def test_numpy_numbers_and_arrays_are_taken():
    vector = pe.Vec2(numpy.array([1, 2])) * numpy.float32(2) + numpy.array([1.0, 1.0])
    assert type(vector) is pe.Vec2 and tuple(vector) == (3, 5)
    assert numpy.array(pe.Box(numpy.arange(4))).tolist() == [0, 1, 2, 3]


def test_a_failed_assignment_changes_nothing():
    vector, box = pe.Vec2(1, 2), pe.Box(1, 2, 3, 4)
    for action in (
        "v[0] = ''",
        "v[:] = 5, ''",
        "v.update(5, '')",
        "b.center = 5, ''",
        "b.update(5, 5, 5, '')",
    ):
        with pytest.raises((TypeError, ValueError)):
            exec(action, {"v": vector, "b": box})
    assert (*vector, *box) == (1, 2, 1, 2, 3, 4)


def test_arguments_that_change_while_they_are_read_do_no_harm():
    class Emptying:
        def __float__(self):
            items.clear()
            return 1.0

    items = [Emptying(), 2]
    with pytest.raises(TypeError):
        pe.Vec2().dot(items)
    items = [(Emptying(), 0, 1, 1), pe.Box(0, 0, 5, 5)]
    assert pe.Box(0, 0, 5, 5).collidelistall(items) == [0]
    endless = SimpleNamespace()
    endless.rect = endless
    with pytest.raises(TypeError, match="expected a Box"):
        pe.Box(endless)


@pytest.mark.parametrize("box", [pe.Box(0, 0, 0.5, 0.5), pe.Box(0, 0, math.inf, math.nan)], ids=repr)
def test_clipping_a_line_always_ends(box):
    assert len(box.clipline(-3, -2, 3, 2.5)) in (0, 2)


def test_the_old_name_says_what_to_use():
    with pytest.raises(AttributeError, match=r"pe\.Box\(x, y, width, height\).*pe\.Bounds"):
        pe.Rect  # noqa: B018
