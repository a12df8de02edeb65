"""Steps of the generic form that are always called, never inlined.

Where an error's wording differs between versions of CPython, these have CPython raise it.
"""

import builtins
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NoReturn

from pyengine._core.intrinsics.primitives import bind, handled_error
from pyengine._core.intrinsics.reflection import class_lookup, type_name
from pyengine._core.vm.ir.frames import HIDDEN_FILES, UNBOUND


def poll() -> None:
    """Calling any Python function handles signals, and lets other threads run."""


FILE = poll.__code__.co_filename
HIDDEN_FILES.add(FILE)


@lru_cache(256)
def generated(parameters: str, body: str, file: str = FILE) -> Any:
    """Compile a function that tracebacks hide. Identifiers are the only game text that may be in it."""
    namespace: dict[str, Any] = {}
    exec(compile(f"def generated({parameters}):\n {body}", file, "exec"), namespace)
    return namespace["generated"]


def unpacker(before: int, after: int | None) -> Any:
    """Does what assigning to this many targets does, around a starred one unless `after` is None."""
    names = [f"item{index}," for index in range(before + (0 if after is None else after + 1))]
    targets = [f"*{name}" if index == before else name for index, name in enumerate(names)]
    return generated("value", f"[{''.join(targets)}] = value; return ({''.join(names)})")


def unpack(value: object, before: int, after: int | None) -> Any:
    return unpacker(before, after)(value)


def raise_error(error: Any) -> NoReturn:
    raise error


def raise_from(error: Any, cause: Any) -> NoReturn:
    raise error from cause


def error_to_raise_again() -> BaseException:
    error = handled_error()
    if error is None:
        raise
    return error


def refuse_with(manager: Any) -> None:
    with manager:
        pass


def refuse_empty(is_max: bool) -> object:
    return max(()) if is_max else min(())


def set_through(descriptor: Any, owner: object, value: object) -> None:
    descriptor.__set__(owner, value)


def spread_into_list(target: list[object], items: Any) -> None:
    target += [*items]


def spread_into_dict(target: dict[object, object], items: Any) -> None:
    target.update({**items})


def spread_keywords(keywords: Any, target: dict[str, object], function: Any) -> None:
    """Merge `**keywords` into a call's dict. `function` is called only to have CPython raise its error."""
    if isinstance(keywords, dict) and class_lookup(type(keywords), "__iter__") is dict.__iter__:
        keywords = {**keywords}
    elif not hasattr(keywords, "keys"):
        function(**keywords)
    for key in list(keywords.keys()):  # a mapping may give one twice
        if key in target:
            function(**{key: None}, **{key: None})
        target[key] = keywords[key]


def import_name(level: int, names: object, name: str, namespace: dict[str, Any]) -> object:
    return builtins.__import__(name, namespace, None, names, level)  # type: ignore[arg-type]


def import_from(module: object, name: str) -> object:
    found = getattr(module, name, UNBOUND)
    if found is UNBOUND:
        namespace: dict[str, Any] = {"__builtins__": {"__import__": lambda *_: module}}
        exec(compile(f"from module import {name} as found", FILE, "exec"), namespace)
        return namespace["found"]
    return found


class _Iterated:
    """Gives an iterator to code that calls `iter`, without calling the iterator's own `__iter__`."""

    def __init__(self, iterator: Iterator[object]) -> None:
        self._iterator = iterator

    def __iter__(self) -> Iterator[object]:
        return self._iterator


def generator_over(expression: Callable[[object], object], iterator: Iterator[object]) -> object:
    return expression(_Iterated(iterator))


def has_type_flag(value: object, flag: int) -> bool:
    return type(value).__flags__ & flag != 0


def match_keys(subject: Any, keys: tuple[object, ...]) -> tuple[object, ...] | None:
    values, seen = [], set()
    for key in keys:
        if key in seen:
            raise ValueError(f"mapping pattern checks duplicate key ({key!r})")
        seen.add(key)
        values.append(subject.get(key, UNBOUND))
        if values[-1] is UNBOUND:
            return None
    return tuple(values)


def match_class(subject: object, cls: object, names: tuple[str, ...], positional: int) -> object:
    captures = [f"item{index}," for index in range(positional + len(names))]
    named = [f"{name}={capture}" for name, capture in zip(names, captures[positional:], strict=True)]
    pattern = "".join(captures[:positional] + named)
    text = f"match subject:\n  case cls({pattern}): return ({''.join(captures)})"
    return generated("subject, cls", text)(subject, cls)


def try_operators(left: object, right: object, steps: Sequence[tuple[str, bool]], symbol: str) -> object:
    """The rest of an operator's protocol. Each step is a method's name, and whether `right` provides it."""
    for name, reflected in steps:
        owner, other = (right, left) if reflected else (left, right)
        method = class_lookup(type(owner), name)
        result = NotImplemented if method is UNBOUND else bind(method, owner)(other)
        if result is not NotImplemented:
            return result
    if symbol in ("==", "!="):
        return (left is right) == (symbol == "==")
    names = f"'{type_name(type(left))}' and '{type_name(type(right))}'"
    if symbol in ("<", "<=", ">", ">="):
        raise TypeError(f"'{symbol}' not supported between instances of {names}")
    raise TypeError(f"unsupported operand type(s) for {symbol}: {names}")


def refuse_result(name: str, result: object) -> object:
    """Have CPython judge what a special method returned, since it is not what is usual."""
    stand_in = type("StandIn", (), {name: lambda self: result})
    return stand_in() if name == "__init__" else bool(stand_in()) if name == "__bool__" else len(stand_in())
