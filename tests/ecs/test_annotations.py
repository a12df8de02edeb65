"""Fields whose annotations are strings, on classes at module level and inside functions."""

from __future__ import annotations

from dataclasses import KW_ONLY
from typing import TYPE_CHECKING, ClassVar

import pytest

import pyengine as pe

if TYPE_CHECKING:
    from decimal import Decimal


class Rider(pe.Component):
    horse: Horse = pe.sibling()
    hat: Hat | None = pe.sibling()
    count: ClassVar[int] = 0
    speed: float = 1
    _: KW_ONLY
    purse: Decimal | None = None


class Horse(pe.Component):
    rider: Rider = pe.sibling()


class Hat(pe.Component):
    pass


def test_string_annotations_mean_what_they_name():
    assert repr(Rider(2, purse=None)) == "Rider(speed=2.0, purse=None)"
    with pytest.raises(TypeError, match=r"Rider\.speed"):
        Rider("fast")
    with pytest.raises(TypeError, match="at most 1"):
        Rider(1, None)


def test_siblings_may_name_each_other(world):
    entity = world.spawn(Rider(), Horse())
    assert entity[Rider].horse.rider is entity[Rider]
    assert entity[Rider].hat is None


def make_pair():
    Metres = float

    class Cart(pe.Component):
        wheel: Wheel = pe.sibling()
        length: Metres = 2

    class Wheel(pe.Component):
        pass

    return Cart, Wheel


def test_local_classes_see_the_names_of_their_own_call(world):
    (Cart, Wheel), (_, OtherWheel) = make_pair(), make_pair()
    cart = world.spawn(Cart(), Wheel())[Cart]
    assert type(cart.wheel) is Wheel and repr(cart.length) == "2.0"
    with pytest.raises(pe.MissingComponentError):
        world.spawn(Cart(), OtherWheel())


def test_a_sibling_that_names_nothing_is_reported_at_spawn(world):
    class Lost(pe.Component):
        friend: Nobody = pe.sibling()  # noqa: F821

    with pytest.raises(pe.EngineError, match=r"Lost\.friend.*Nobody"):
        world.spawn(Lost())
    assert len(world) == 0
