"""Marking the engine's methods that the block compiler may call once for a whole pass."""

from collections.abc import Callable
from typing import TypeVar

_F = TypeVar("_F", bound=Callable[..., object])

# A set and not an attribute, which `functools.wraps` would copy to a game's wrapper.
UNIFORM_METHODS: set[object] = set()


def uniform(method: _F) -> _F:
    """For a method of names that changes nothing. Its answer is read once a pass, and after each exit."""
    UNIFORM_METHODS.add(method)
    return method
