"""`@pe.on`, and finding the methods that it marks."""

from collections.abc import Callable
from enum import Enum
from types import FunctionType
from typing import Any, TypeVar

from pyengine._core.ecs.messages import check_topic
from pyengine._core.support.errors import ArgumentError
from pyengine.ecs.hooks import accepts, check_runs_when_called

_Method = TypeVar("_Method", bound=Callable[..., Any])


def on(topic: type | Enum, /) -> Callable[[_Method], _Method]:
    """Make a component's method handle the messages of this class, or this enum member, sent to its entity.

    A second parameter after the message is given the sending component, or None. It can be stacked.
    """
    check_topic(topic, "@pe.on(...)")

    def mark(method: _Method) -> _Method:
        if not isinstance(method, FunctionType):
            raise ArgumentError(f"@pe.on(...) goes on a plain method, not on {method!r}")
        vars(method)["__topics__"] = (*getattr(method, "__topics__", ()), topic)
        return method

    return mark


def collect_handlers(cls: type) -> tuple[tuple[tuple[type | Enum, ...], str, bool], ...]:
    """Each handler's topics, name, and whether it takes the sender. An override need not be marked again."""
    topics = {
        name: vars(value)["__topics__"]
        for base in reversed(cls.__mro__)
        for name, value in vars(base).items()
        if isinstance(value, FunctionType) and "__topics__" in vars(value)
    }
    return tuple(
        (heard, name, _takes_sender(cls, name))
        for name, heard in topics.items()
        if callable(getattr(cls, name))
    )


def _takes_sender(cls: type, name: str) -> bool:
    method = getattr(cls, name)
    if isinstance(method, FunctionType):
        check_runs_when_called(cls, name, method)
    # A wrapper that takes *args says nothing; the method inside it does.
    while hasattr(method, "__wrapped__") and accepts(method, 2) and accepts(method, 3):
        method = method.__wrapped__
    if not accepts(method, 2) and not accepts(method, 3):
        raise ArgumentError(
            f"{cls.__name__}.{name} has the wrong parameters; "
            f"write 'def {name}(self, message)' or 'def {name}(self, message, sender)'"
        )
    return accepts(method, 3)
