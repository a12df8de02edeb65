"""A recording's content: lines of JSON, as docs/replay.md sets out."""

import json
import os
import reprlib
import sys
from collections.abc import Callable, Iterator
from io import BytesIO
from typing import Any, NamedTuple

from pyengine.input.input import MOST_PLAYERS, Event
from pyengine.input.keys import KEYS, MOUSE_BUTTONS, PAD_AXES, PAD_BUTTONS
from pyengine.saves.container import Container
from pyengine.values.version import version

CONTAINER = Container("recording", b"PYEN.REC", 1, limit=128 << 20)
LONGEST_LINE = 16 << 10
LONGEST_TEXT = 1000  # characters; JSON may escape each as twelve bytes
CHECKSUM_DIGITS = 8

_KEYS = frozenset((*KEYS, *MOUSE_BUTTONS, *PAD_BUTTONS, *PAD_AXES))
_DIGITS = frozenset("0123456789abcdef")

_Test = Callable[[Any], bool]


def _within(low: float, high: float, *types: type) -> _Test:
    return lambda value: type(value) in types and low <= value <= high


def _is_text(value: Any) -> bool:
    return type(value) is str and len(value) <= LONGEST_TEXT


def _is_flag(value: Any) -> bool:
    return type(value) is bool


def _is_key(value: Any) -> bool:
    return type(value) is str and value in _KEYS


def _is_checksum(value: Any) -> bool:
    return value is None or (
        type(value) is str and len(value) == CHECKSUM_DIGITS and _DIGITS.issuperset(value)
    )


def _is_text_seed(value: Any) -> bool:
    """`random` cannot be seeded with half of a surrogate pair."""
    return _is_text(value) and not any("\ud800" <= character <= "\udfff" for character in value)


def is_seed(value: Any) -> bool:
    return value is None or _is_text_seed(value) or (type(value) is int and value.bit_length() <= 1024)


_KEY = _is_key, _within(0, MOST_PLAYERS, int), _within(0, 1, float)
_PAIR = (_within(-(2.0**53), 2.0**53, float),) * 2
_RATE = _within(0.01, 1e6, int, float)
_SIDE = _within(1, 16384, int)
_LINES: dict[str, tuple[_Test, ...]] = {
    "start": (_is_text_seed, _is_text, _is_text),
    "game": (is_seed, _RATE, _SIDE, _SIDE, _is_flag),
    "tick": (_is_checksum,),
    "load": (_is_text,),
    "ready": (_is_text,),
    "top": (),
    "key": _KEY,
    "kept": _KEY,
    "pad": (_within(1, MOST_PLAYERS, int), _is_flag),
    "point": _PAIR,
    "motion": _PAIR,
    "wheel": _PAIR,
    "text": (_is_text,),
}


class Opening(NamedTuple):
    """What a "game" line holds."""

    seed: int | str | None
    tick_rate: float
    width: int
    height: int
    headless: bool


def encode(line: Event) -> bytes:
    return json.dumps(line, separators=(",", ":")).encode() + b"\n"


def platform() -> str:
    """The versions and system within which the same input is promised to give the same world."""
    from platform import machine

    return "pyengine {}, Python {}.{}, {} {}".format(
        version(), *sys.version_info[:2], sys.platform, machine()
    )


class Recording:
    """A recording file, validated in full on opening. Its lines are parsed again as they are played."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        _, self._content = CONTAINER.read(path)
        self.path = os.fsdecode(path)
        self.ticks = 0
        self.loads: set[str] = set()
        opening = None
        lines = self.lines()
        start = next(lines, ("",))
        if start[0] != "start":
            raise CONTAINER.error(self.path, "it is damaged: its first line is no 'start'")
        self.chance: str = start[1]
        self.name: str = start[2]
        self.platform: str = start[3]
        for number, line in enumerate(lines, 2):
            if line[0] == "start" or (line[0] == "tick" and opening is None):
                raise CONTAINER.error(self.path, f"it is damaged: line {number} is a misplaced {line[0]!r}")
            if line[0] == "tick":
                self.ticks += 1
            elif line[0] in ("load", "ready"):
                self.loads.add(line[1])
            elif line[0] == "game" and opening is None:
                opening = Opening(*line[1:])
        if opening is None:
            raise CONTAINER.error(self.path, "it is damaged: it holds no game")
        self.opening = opening

    def lines(self) -> Iterator[Event]:
        stream = BytesIO(self._content)
        for number, text in enumerate(iter(lambda: stream.readline(LONGEST_LINE + 1), b""), 1):
            if len(text) > LONGEST_LINE:
                cause = f"line {number} is over the limit of {LONGEST_LINE:,} bytes"
                raise CONTAINER.error(self.path, cause, is_limit=True)
            if (line := _parse(text)) is None:
                shown = reprlib.repr(text.decode(errors="replace").strip())
                raise CONTAINER.error(self.path, f"it is damaged: line {number} is {shown}")
            yield line


def _parse(text: bytes) -> Event | None:
    try:
        line = json.loads(text.decode())
    except (ValueError, RecursionError):
        return None
    tests = _LINES.get(line[0]) if type(line) is list and line and type(line[0]) is str else None
    if tests is None or len(tests) != len(line) - 1:
        return None
    return tuple(line) if all(test(value) for test, value in zip(tests, line[1:], strict=True)) else None
