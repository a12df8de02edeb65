"""Checks on a class's hooks, made when it is defined, since a wrong one would silently never run."""

import inspect
from collections.abc import Mapping
from types import FunctionType

from pyengine._core.support.errors import ArgumentError

# One slip away from a hook, but meant.
_WORDS = {"star", "stat", "tart", "top", "sop", "stoop", "updated", "updates", "updater", "remove", "remover"}


def check_hooks(cls: type, hooks: Mapping[str, tuple[str, ...]]) -> None:
    """Raise for a misspelt hook or a wrong signature. `hooks` gives each one's parameters after `self`."""
    for name, value in vars(cls).items():
        if name in hooks:
            _check_signature(cls, name, value, hooks[name])
        elif isinstance(value, FunctionType) and name not in _WORDS and not hasattr(value, "__topics__"):
            for hook in hooks:
                if hook not in vars(cls) and _is_slip(name, hook):
                    raise ArgumentError(f"{cls.__name__} defines {name!r}; did you mean {hook!r}?")


def accepts(function: FunctionType, count: int) -> bool:
    """Whether it can be called with this many positional arguments."""
    try:
        inspect.signature(function, follow_wrapped=False).bind(*range(count))
    except TypeError:
        return False
    return True


def check_runs_when_called(cls: type, name: str, function: FunctionType) -> None:
    """Raise for a coroutine or generator function, whose body a call does not run."""
    if function.__code__.co_flags & (
        inspect.CO_COROUTINE | inspect.CO_GENERATOR | inspect.CO_ASYNC_GENERATOR
    ):
        raise ArgumentError(f"{cls.__name__}.{name} would never run; make it a plain def, with no yield")


def _check_signature(cls: type, name: str, value: object, parameters: tuple[str, ...]) -> None:
    form = f"def {name}({', '.join(('self', *parameters))})"
    if isinstance(value, FunctionType):
        check_runs_when_called(cls, name, value)
        if not accepts(value, len(parameters) + 1):
            raise ArgumentError(f"{cls.__name__}.{name} has the wrong parameters; write '{form}'")
    elif not callable(value) and not hasattr(value, "__get__"):
        raise ArgumentError(f"{cls.__name__}.{name} is a hook, so it must be '{form}'; use another name")


def _is_slip(name: str, hook: str) -> bool:
    """A wrong case, or one letter swapped, dropped or doubled; in a long word, any one wrong letter."""
    if name.startswith("_") or name.endswith("_") or name[-1].isdigit():
        return False
    name = name.lower()
    for at in range(len(hook) + 1):
        head, tail = hook[:at], hook[at:]
        if name in (head + tail[1:], head + tail[:1] + tail, head + tail[1:2] + tail[:1] + tail[2:]):
            return True
        if len(hook) > 5 and at > 0 and name[:at] == head and name[at + 1 :] in (tail, tail[1:]):
            return True
    return False
