"""Checking a value against a Gymnasium space, for `Environment`.

A space's own `contains` takes longer than a small game's tick, and refuses a list or an array of another
precision. These converters take those, give a new value of the space's own type, and raise `ValueError` or
`TypeError` for one that does not fit.
"""

import operator
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces

Converter: TypeAlias = Callable[[Any], Any]

_FEW = 24  # numbers, which Python compares sooner than numpy does


def converter_for(space: spaces.Space[Any]) -> Converter:
    if isinstance(space, spaces.Box):
        return _array(space.low, space.high)
    if isinstance(space, spaces.MultiBinary):
        return _array(np.zeros(space.shape, space.dtype), np.ones(space.shape, space.dtype))
    if isinstance(space, spaces.MultiDiscrete):
        return _array(space.start, space.start + space.nvec - 1)
    if isinstance(space, spaces.Discrete):
        return partial(_whole, range(space.start, space.start + space.n), np.dtype(space.dtype).type)
    if isinstance(space, spaces.Dict):
        return partial(_mapping, {key: converter_for(part) for key, part in space.items()})
    if isinstance(space, spaces.Tuple):
        return partial(_sequence, [converter_for(part) for part in space.spaces])
    return partial(_other, space)


def _array(low: Any, high: Any) -> Converter:
    dtype, shape, is_whole = low.dtype, low.shape, low.dtype.kind != "f"
    is_short = low.ndim == 1 and low.size <= _FEW
    lows, highs = (low.tolist(), high.tolist()) if is_short else ([], [])

    def convert(value: Any) -> Any:
        # Whole numbers are compared before the cast, which would wrap 256 and truncate 0.5.
        array = np.array(value) if is_whole else np.array(value, dtype)
        if array.shape != shape:
            raise ValueError(f"its shape is {array.shape}, not {shape}")
        if is_short:
            items = array.tolist()
            fits = all(map(operator.le, lows, items)) and all(map(operator.le, items, highs))
        else:
            fits = ((low <= array) & (array <= high)).all()
        if not fits:
            at = tuple(np.argwhere(~((low <= array) & (array <= high)))[0].tolist())
            raise ValueError(f"{array[at]} at {list(at)} is not from {low[at]} to {high[at]}")
        if array.dtype == dtype:
            return array
        if array.dtype.kind not in "biu" and (array % 1).any():
            raise ValueError("it takes whole numbers")
        return array.astype(dtype)

    return convert


def _whole(choices: range, kind: Converter, value: Any) -> Any:
    if (number := operator.index(value)) not in choices:
        raise ValueError(f"{number} is not from {choices[0]} to {choices[-1]}")
    return kind(number)


def _mapping(parts: dict[str, Converter], value: Any) -> dict[str, Any]:
    if not isinstance(value, dict) or value.keys() != parts.keys():
        raise ValueError(f"it takes a dict with the keys {list(parts)}")
    result = {}
    for key, convert in parts.items():
        try:
            result[key] = convert(value[key])
        except (TypeError, ValueError) as error:
            raise ValueError(f"under {key!r}, {error}") from None
    return result


def _sequence(parts: list[Converter], value: Any) -> tuple[Any, ...]:
    if len(value) != len(parts):
        raise ValueError(f"its length is {len(value)}, not {len(parts)}")
    return tuple(convert(item) for convert, item in zip(parts, value, strict=True))


def _other(space: spaces.Space[Any], value: Any) -> Any:
    if not space.contains(value):
        raise ValueError("the space does not contain it")
    return deepcopy(value)
