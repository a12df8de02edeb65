"""Long runs of values as columns in a save's blob, since a JSON entry for each would be slow.

A column is `["numbers", type code, span]`; `["tuples", columns]` for tuples of one length that hold only
numbers or strings; or `["table", values, type code, span]`, with an index into the values for each item.
"""

from array import array
from collections.abc import Callable, Container, Sequence
from itertools import chain, count
from operator import itemgetter
from typing import Any

from pyengine.saves.adapters import little_endian
from pyengine.saves.declarations import Unloadable

FEWEST = 128
"""Shorter runs are written value by value."""

_CODES = "bhiq"
_WIDEST_TUPLE = 8


class Packer:
    def __init__(
        self, value: Callable[[Any], Any], data: Callable[[bytes], list[int]], named: Container[int]
    ) -> None:
        """`named` has the ids of the tuples that must keep their identity."""
        self._value, self._data, self._named = value, data, named

    def pack(self, items: Sequence[Any], stride: int) -> dict[str, Any]:
        """`stride` is 2 where keys and values alternate."""
        return {"columns": [self._column(items[start::stride]) for start in range(stride)]}

    def _column(self, items: Sequence[Any]) -> list[Any]:
        kinds = set(map(type, items))
        if kinds == {float}:
            return ["numbers", *self._numbers("d", items)]
        if kinds == {int} and (code := _narrowest(min(items), max(items))):
            return ["numbers", *self._numbers(code, items)]
        if kinds == {tuple} and (columns := self._split(items)):
            return ["tuples", [self._column(column) for column in columns]]
        keys = items if kinds == {str} else list(map(id, items))
        distinct = dict(zip(keys, items, strict=True))
        indexes = list(map(dict(zip(distinct, count())).__getitem__, keys))
        code = _narrowest(0, len(distinct)) or "q"
        return ["table", list(map(self._value, distinct.values())), *self._numbers(code, indexes)]

    def _split(self, tuples: Sequence[Any]) -> list[list[Any]] | None:
        width = len(tuples[0])
        if width > _WIDEST_TUPLE or set(map(len, tuples)) != {width}:
            return None
        if any(map(self._named.__contains__, map(id, tuples))):
            return None
        columns = [list(map(itemgetter(at), tuples)) for at in range(width)]
        return columns if set(map(type, chain(*columns))) <= {int, float, str, bool} else None

    def _numbers(self, code: str, numbers: Sequence[Any]) -> list[Any]:
        return [code, self._data(little_endian(array(code, numbers)).tobytes())]


def _narrowest(low: int, high: int) -> str | None:
    bits = max(high, ~low, 0).bit_length()
    return next((code for code in _CODES if bits < 8 * array(code).itemsize), None)


class Unpacker:
    def __init__(self, value: Callable[[Any], Any], data: Callable[[Any], bytes]) -> None:
        self._value, self._data = value, data

    def unpack(self, packed: dict[str, Any], stride: int) -> tuple[list[Any], list[Any]]:
        """The items; and those of the first column that came from a table, which may be costly to hash."""
        tabled: list[Any] = []
        columns = [
            self._column(column, tabled if at == 0 else []) for at, column in enumerate(packed["columns"])
        ]
        if len(columns) != stride or len(set(map(len, columns))) != 1:
            raise Unloadable("it is malformed: the columns of a container do not agree")
        items: list[Any] = [None] * (stride * len(columns[0]))
        for start, column in enumerate(columns):
            items[start::stride] = column
        return items, tabled

    def _column(self, column: list[Any], tabled: list[Any], *, is_inner: bool = False) -> list[Any]:
        match column:
            case ["numbers", code, span]:
                return self._numbers(code, span)
            case ["tuples", list(parts)] if not is_inner and len(parts) <= _WIDEST_TUPLE:
                return list(zip(*[self._column(part, tabled, is_inner=True) for part in parts], strict=True))
            case ["table", list(encoded), code, span] if code != "d":
                values = list(map(self._value, encoded))
                if is_inner and not set(map(type, values)) <= {int, float, str, bool}:
                    raise Unloadable("it is malformed: a column of tuples holds more than numbers and text")
                tabled += values
                return list(map(values.__getitem__, self._numbers(code, span)))
        raise Unloadable("it is malformed: a column of a container is of no known kind")

    def _numbers(self, code: Any, span: Any) -> list[Any]:
        if code not in (*_CODES, "d"):
            raise Unloadable("it is malformed: a column of a container is of no known type")
        return little_endian(array(code, self._data(span))).tolist()
