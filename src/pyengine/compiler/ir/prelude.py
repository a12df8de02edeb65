"""Python versions of what CPython does in C around a game's code, so that both can be inlined together.

The globals here count as constants. A function named `after_...` is a continuation: its last parameter
receives the result of another call, so it may have no other local.
"""

import sys
from collections.abc import Callable, Iterable, Iterator
from math import isfinite
from typing import Any

from pyengine._core.ecs.query import loop_at
from pyengine._core.ecs.world import WorldCore
from pyengine._core.intrinsics.engine import selection_of
from pyengine._core.intrinsics.primitives import fits_long, get_iterator, next_item, sort_by_keys
from pyengine._core.vm.ir.frames import ABSENT, HIDDEN_FILES
from pyengine.compiler.ir.runtime import (
    generator_over,
    refuse_empty,
    refuse_result,
    set_through,
    try_operators,
)

COMPENSATES_INTS = sys.version_info >= (3, 14)


def after_init(instance: object, result: object) -> object:
    if result is not None:
        refuse_result("__init__", result)
    return instance


FILE = after_init.__code__.co_filename
HIDDEN_FILES.add(FILE)


def after_operator(left: object, right: object, steps: Any, symbol: str, result: object) -> object:
    return try_operators(left, right, steps, symbol) if result is NotImplemented else result


def after_equal(left: object, right: object, steps: Any, symbol: str, result: object) -> object:
    """For `!=`, where a class has only `__eq__`."""
    return try_operators(left, right, steps, symbol) if result is NotImplemented else not result


def after_bool(result: object) -> object:
    return result if type(result) is bool else refuse_result("__bool__", result)


def after_len(result: Any) -> object:
    return result if type(result) is int and 0 <= result < 1 << 30 else refuse_result("__len__", result)


def after_len_as_bool(result: object) -> bool:
    return after_len(result) != 0


def after_contains(result: object) -> bool:
    return bool(result)


def after_truth(result: bool) -> bool:
    return not result


def after_setter(result: object) -> None:
    """Discard a setter's result."""


def after_write_through(descriptor: object, vector: object, value: float, result: object) -> None:
    set_through(descriptor, vector, value)


def after_iter(result: Iterator[object]) -> object:
    return get_iterator(result)


def generator_expression(expression: Callable[[object], object], items: object) -> object:
    return generator_over(expression, get_iterator(items))


def call_exit(leave: Callable[..., object], error: BaseException) -> object:
    return leave(type(error), error, error.__traceback__)


def any_of(items: Iterable[object]) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def all_of(items: Iterable[object]) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def first_of(items: Iterable[object], default: object) -> object:
    for item in items:
        return item
    return next(iter(())) if default is ABSENT else default


def list_of(items: Iterable[object]) -> list[object]:
    return extended([], items)


def extended(target: list[object], items: Iterable[object]) -> list[object]:
    for item in items:
        target.append(item)
    return target


def extend(target: list[object], items: Iterable[object]) -> None:
    extended(target, items)


def tuple_of(items: Iterable[object]) -> tuple[object, ...]:
    return tuple(list_of(items))


def join(separator: str, items: Iterable[Any]) -> str:
    return separator.join(list_of(items))  # type: ignore[arg-type]


def sorted_by(items: Iterable[object], key: Any, reverse: bool) -> list[object]:
    """`list.sort` asks for every key first, in order, so they can be worked out beforehand."""
    result, keys = list_of(items), []
    for item in result:
        keys.append(key(item))
    if len(result) > 1:
        sort_by_keys(result, keys, reverse)
    return result


def extreme(items: Any, key: Any, default: object, is_max: bool) -> object:
    items = get_iterator(items)
    best = next_item(items)
    if best is ABSENT:
        return refuse_empty(is_max) if default is ABSENT else default
    best_key = best if key is None else key(best)
    for item in items:
        item_key = item if key is None else key(item)
        if item_key > best_key if is_max else item_key < best_key:
            best, best_key = item, item_key
    return best


def plain_sum(items: Iterable[Any], total: Any) -> object:
    for item in items:
        total = total + item
    return total


def compensated_sum(items: Any, total: Any) -> object:
    """From CPython 3.12: a run of ints, then one of floats by Neumaier's method, then anything."""
    items = get_iterator(items)
    if type(total) is int and fits_long(total):
        for item in items:
            total = total + item
            if not ((type(item) is int or type(item) is bool) and fits_long(item) and fits_long(total)):
                break
        else:
            return total
    if type(total) is float:
        error = 0.0
        for item in items:
            if type(item) is not float:
                if not (isinstance(item, int) and (COMPENSATES_INTS or fits_long(item))):
                    total = (total + error if error and isfinite(error) else total) + item
                    break
                item = int.__float__(item)
                if not COMPENSATES_INTS:
                    total += item
                    continue
            rounded = total + item
            error += (total - rounded) + item if abs(total) >= abs(item) else (item - rounded) + total
            total = rounded
        else:
            return total + error if error and isfinite(error) else total
    if COMPENSATES_INTS and type(total) is complex:  # the same version compensates those
        return sum(items, total)
    return plain_sum(items, total)


def numbered(items: Iterable[object], number: int) -> Iterator[tuple[int, object]]:
    for item in items:
        yield number, item
        number += 1


def paired(firsts: Iterable[object], seconds: Iterator[object]) -> Iterator[tuple[object, object]]:
    for first in firsts:
        second = next_item(seconds)
        if second is ABSENT:
            return
        yield first, second


def shown(component: object, kept: str, show: Any) -> object:
    """Reading a field that converts its values."""
    value = getattr(component, kept)
    return value if show is None else show(value)


def loop_over(query: Any) -> object:
    return loop_at(selection_of(query), 0)


def one(world: Any, cls: type) -> object:
    query: Any = WorldCore.query(world, cls)
    if len(query) == 1:
        for component in query:
            return component
    return WorldCore.one(world, cls)
