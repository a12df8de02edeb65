"""`Element`: one part of a map file, with typed accessors whose errors name the file, line and element."""

from __future__ import annotations

import math
import re
import reprlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pyengine._core.support.errors import BadValueError, EngineError, LimitError, suggest
from pyengine.tilemap.tiled import limits
from pyengine.values.color import RGBA, pack_color, unpack_color

LINE = "@line"  # the key under which an XML element keeps its line

_TRUTHS = {"true": True, "1": True, "false": False, "0": False}
_PLACING = frozenset({"x", "y", "offsetx", "offsety", "rotation"})
_HEX = re.compile(r"#?([0-9a-fA-F]{3}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})")


class MapError(EngineError):
    """A Tiled map cannot be used. The message names the file, the element and the cause."""


class MapLimitError(MapError, LimitError):
    """A map is past a stated limit."""


def as_truth(value: object) -> bool | None:
    """True or false in any of Tiled's spellings, or else None."""
    return _TRUTHS.get(str(value).strip().lower()) if isinstance(value, str | int) else None


def as_number(value: object) -> float | None:
    """A finite number, or else None."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    try:
        number = float(value)
    except (ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def as_integer(value: object) -> int | None:
    """A whole number, or else None."""
    number = as_number(value)
    if number is None or not number.is_integer():
        return None
    try:
        return int(value)  # type: ignore[call-overload,no-any-return]  # exact, even beyond 2**53
    except ValueError:
        return int(number)


class Element:
    """A node of a map file. Its keys are those of Tiled's JSON format, even if the file was XML."""

    def __init__(self, values: object, file: Path, title: str, warnings: list[str]) -> None:
        self.file = file
        self.title = title
        self.warnings = warnings
        self.values: dict[str, Any] = values if isinstance(values, dict) else {}
        if not isinstance(values, dict):
            raise self.error(f"it is {reprlib.repr(values)}, but must be a JSON object")

    @property
    def place(self) -> str:
        line = self.values.get(LINE)
        return f"{self.file}{f', line {line}' if isinstance(line, int) else ''}: {self.title}"

    def error(self, problem: str, kind: type[MapError] = MapError) -> MapError:
        return kind(f"{self.place}: {problem}")

    def warn(self, problem: str) -> None:
        self.warnings.append(f"{self.place}: {problem}")

    def has(self, key: str) -> bool:
        return self.values.get(key) not in (None, "")

    def part(self, values: object, kind: str) -> Element:
        """An element inside this one."""
        title = kind
        if isinstance(values, dict):
            if kind in ("object", "tile") and values.get("id") is not None:
                title += f" {str(values['id'])[:20]}"
            if values.get("name"):
                title += f" {str(values['name'])[:80]!r}"
        is_outermost = self.title == "map" or kind in ("layer", "group")
        return Element(values, self.file, title if is_outermost else f"{self.title}, {title}", self.warnings)

    def items(self, key: str) -> list[Any]:
        values = self.values.get(key)
        if values and not isinstance(values, list):
            raise self._wrong(key, "a list")
        return values or []

    def parts(self, key: str, kind: str) -> list[Element]:
        return [self.part(values, kind) for values in self.items(key)]

    def text(self, key: str, default: str = "") -> str:
        value = self.values.get(key)
        if isinstance(value, list | dict):
            raise self._wrong(key, "text")
        return default if value is None else str(value).lower() if isinstance(value, bool) else str(value)

    def choice(self, key: str, names: Sequence[str]) -> str:
        """One of `names`; by default, the first."""
        name = self.text(key).strip().lower() or names[0]
        if name not in names:
            raise self.error(f"its {key} {reprlib.repr(name)} is not supported; {suggest(name[:80], names)}")
        return name

    def style(self, key: str, names: Sequence[str]) -> str:
        """As `choice`, for cosmetic settings: an unknown name is a warning, and counts as the first."""
        try:
            return self.choice(key, names)
        except MapError as error:
            self.warnings.append(str(error))
            return names[0]

    def number(self, key: str, default: float = 0.0, most: float = limits.MAGNITUDE) -> float:
        number = as_number(self.values[key]) if self._has_number(key) else default
        if number is None:
            raise self._wrong(key, "a number, such as 1.5")
        if abs(number) > most:
            raise self._wrong(key, f"within {most:.0e} of 0", MapLimitError)
        return number

    def integer(self, key: str, default: int | None = 0, low: int = -(2**63), high: int = 2**63 - 1) -> int:
        """A whole number from `low` to `high`. The key is required if `default` is None."""
        number = as_integer(self.values[key]) if self._has_number(key) else default
        if number is None:
            raise self._wrong(key, "a whole number")
        if not low <= number <= high:
            kind = MapError if low >= 0 and number < low else MapLimitError
            raise self._wrong(key, f"at least {low:,}" if number < low else f"at most {high:,}", kind)
        return number

    def truth(self, key: str, default: bool = False) -> bool:
        truth = as_truth(self.values[key]) if self.has(key) else default
        if truth is None:
            raise self._wrong(key, "true or false")
        return truth

    def color(self, key: str) -> RGBA | None:
        """A color as Tiled reads it: #aarrggbb, #rrggbb, #rgb or a name. Anything else is a warning."""
        if not self.has(key):
            return None
        text = self.text(key).strip()
        match = _HEX.fullmatch(text)
        if match is None:
            with suppress(BadValueError):
                if text.isalpha():
                    return unpack_color(pack_color(text[:80]))
            self.warn(f"its {key} {reprlib.repr(text)} is ignored; write a color as #rrggbb or #aarrggbb")
            return None
        digits = "".join(digit * 2 for digit in match[1]) if len(match[1]) == 3 else match[1]
        alpha, red, green, blue = bytes.fromhex(digits.rjust(8, "f"))
        return red, green, blue, alpha

    def _has_number(self, key: str) -> bool:
        """JSON has null for a script's NaN. For a position or an angle, no default would be right."""
        if key in self.values and key in _PLACING and not self.has(key):
            raise self.error(
                f"its {key} is {'empty' if self.values[key] == '' else 'null'}, but must be a number"
            )
        return self.has(key)

    def _wrong(self, key: str, wanted: str, kind: type[MapError] = MapError) -> MapError:
        found = reprlib.repr(self.values[key]) if self.has(key) else "missing"
        return self.error(f"its {key} is {found}, but must be {wanted}", kind)
