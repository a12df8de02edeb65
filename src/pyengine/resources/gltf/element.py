"""`Element`: one object of a glTF file's JSON, with typed accessors whose errors say where it is."""

from __future__ import annotations

import reprlib
from collections.abc import Mapping
from typing import Any, TypeVar

from pyengine.resources.resource import UnusableFile

T = TypeVar("T")

AGAIN = "export the model again"
_LARGEST = 3.4e38  # a 32-bit float


def lacking(*extensions: str) -> UnusableFile:
    """The error for a file that cannot be shown without these."""
    names = ", ".join(
        name if name.isidentifier() and len(name) < 80 else reprlib.repr(name) for name in extensions
    )
    noun, pronoun = ("extension", "it") if len(extensions) == 1 else ("extensions", "them")
    return UnusableFile(
        f"it requires the glTF {noun} {names}, which pyengine does not have; export it without {pronoun}"
    )


class Element:
    """A key whose value is null counts as absent."""

    __slots__ = ("_place", "_root", "_values")

    def __init__(self, values: dict[str, Any], place: str = "", root: Element | None = None) -> None:
        self._values, self._place, self._root = values, place, root

    def __bool__(self) -> bool:
        return bool(self._values)

    def error(self, problem: str, key: str = "") -> UnusableFile:
        return UnusableFile(f"{self.place(key)} {problem}; {AGAIN}")

    def place(self, key: str = "") -> str:
        """Such as `meshes[0].primitives[2].mode`."""
        return ".".join(filter(None, (self._place, key)))

    def has(self, key: str) -> bool:
        return self._values.get(key) is not None

    def names(self) -> list[str]:
        return list(self._values)

    def child(self, key: str) -> Element:
        """An empty one if it is absent."""
        return Element(self._get(key, dict, "an object", {}), self.place(key), self._root or self)

    def extension(self, name: str) -> Element:
        return self.child("extensions").child(name)

    def has_extension(self, name: str) -> bool:
        return self.child("extensions").has(name)

    def count(self, key: str) -> int:
        """The length of an array."""
        return len(self._get(key, list, "an array", []))

    def item(self, key: str, index: int) -> Element:
        """One object of an array. The index is in range."""
        values = self._values[key][index]
        if not isinstance(values, dict):
            raise self._wrong(f"{key}[{index}]", values, "an object")
        return Element(values, f"{self.place(key)}[{index}]", self._root or self)

    def items(self, key: str) -> list[Element]:
        return [self.item(key, index) for index in range(self.count(key))]

    def reference(self, key: str, table: str) -> int:
        """An index into one of the file's top-level arrays."""
        return self._within(key, self.integer(key), (self._root or self).count(table), table)

    def references(self, key: str, table: str) -> list[int]:
        count, found = (self._root or self).count(table), self._get(key, list, "an array", [])
        return [self._within(key, self._whole(key, index), count, table) for index in found]

    def follow(self, key: str, table: str) -> Element:
        return (self._root or self).item(table, self.reference(key, table))

    def text(self, key: str, default: str | None = None) -> str:
        return self._get(key, str, "a string", default)

    def texts(self, key: str) -> list[str]:
        found = self._get(key, list, "an array", [])
        if not all(isinstance(value, str) for value in found):
            raise self._wrong(key, found, "strings")
        return found

    def flag(self, key: str) -> bool:
        return self._get(key, bool, "true or false", False)

    def integer(self, key: str, default: int | None = None) -> int:
        """One that is not negative."""
        value = self._values.get(key)
        return self._whole(key, default if value is None else value)

    def number(self, key: str, default: float) -> float:
        value = self._values.get(key)
        return default if value is None else self._finite(key, value)

    def numbers(self, key: str, default: tuple[float, ...]) -> Any:
        """A tuple as long as the default, if that is not empty."""
        if not self.has(key):
            return default
        found = self._get(key, list, "an array", None)
        if default and len(found) != len(default):
            raise self._wrong(key, found, f"{len(default)} numbers")
        return tuple(self._finite(key, value) for value in found)

    def choice(self, key: str, meanings: Mapping[Any, T], default: str | int | None = None) -> T:
        value = self._values.get(key)
        value = default if value is None else value
        if type(value) not in (str, int, float) or value not in meanings:
            raise self._wrong(key, value, f"one of {', '.join(map(str, meanings))}")
        return meanings[value]

    def _get(self, key: str, kind: type[T], wanted: str, default: T | None) -> T:
        value = self._values.get(key)
        value = default if value is None else value
        if not isinstance(value, kind):
            raise self._wrong(key, value, wanted)
        return value

    def _whole(self, key: str, value: Any) -> int:
        if type(value) not in (int, float) or not 0 <= value < 1 << 53 or value % 1:
            raise self._wrong(key, value, "a whole number, 0 or more")
        return int(value)

    def _finite(self, key: str, value: Any) -> float:
        if type(value) not in (int, float) or not -_LARGEST <= value <= _LARGEST:
            raise self._wrong(key, value, "a finite number")
        return float(value)

    def _within(self, key: str, index: int, count: int, table: str) -> int:
        if index >= count:
            raise self.error(f"refers to {table}[{index}], but the file has {count} {table}", key)
        return index

    def _wrong(self, key: str, value: object, wanted: str) -> UnusableFile:
        if value is None:
            return self.error("is missing", key)
        return self.error(f"has {reprlib.repr(value)}, where glTF has {wanted}", key)
