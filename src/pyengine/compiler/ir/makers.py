"""Constructors for the virtual objects that have no ordinary function to make them.

These run only when a state is rebuilt as generic frames. `builder` has instructions for each of them.
"""

import operator
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

from pyengine._core.intrinsics.engine import transform_of
from pyengine._core.intrinsics.primitives import put_own_attribute, sequence_iterator
from pyengine._core.values.box import Box

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    **{kind + name: getattr(operator, name.lower()) for kind in "FI" for name in ("LT", "LE", "EQ")},
    "SEQ": operator.eq,
    "SAME": operator.is_,
    "OVERLAP": Box.colliderect,
}


def test(operation: str, negated: bool, left: object, right: object) -> bool:
    return COMPARISONS[operation](left, right) != negated


def text(specs: tuple[str, ...], *values: object) -> str:
    return "".join(map(format, values, specs))


def new_tuple(cls: type[tuple[object, ...]], *items: object) -> tuple[object, ...]:
    return tuple.__new__(cls, items)


def new_instance(cls: type, places: tuple[Any, ...], *values: object) -> object:
    """Each place is an attribute's name, or the descriptor of a slot."""
    instance: object = object.__new__(cls)
    for place, value in zip(places, values, strict=True):
        if isinstance(place, str):
            put_own_attribute(instance, place, value)
        else:
            place.__set__(instance, value)
    return instance


def transform(component: object, row: int) -> object:
    """`component.transform`, whose fields are in that row of their pool until Python next runs."""
    return transform_of(component)


def unrolled_iterator(position: int, items: object) -> Iterator[object]:
    """An iterator whose loop is unrolled: compiled once for each item."""
    return sequence_iterator(items, position)


def running_generator() -> NoReturn:
    """Marks a generator that is being inlined, whose slots are in an activation. Never called."""
    raise AssertionError("a running generator is rebuilt from its activation")
