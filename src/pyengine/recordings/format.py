"""A recording's content: lines of JSON, as docs/replay.md sets out."""

import json
import os
import reprlib
import sys
from base64 import b64decode
from collections.abc import Callable, Iterator
from io import BytesIO
from typing import Any, NamedTuple

from pyengine.input.input import MOST_PLAYERS, Event
from pyengine.input.keys import KEYS, MOUSE_BUTTONS, PAD_AXES, PAD_BUTTONS, is_key
from pyengine.recordings import hash_seed
from pyengine.recordings.file_names import BESIDE_GAME, is_name
from pyengine.saves.atomic_write import RECORDING_MAGIC, SAVE_PREFIX
from pyengine.saves.container import Container
from pyengine.values.version import version

CONTAINER = Container("recording", RECORDING_MAGIC, 2, limit=128 << 20)
LONGEST_LINE = 16 << 10
LONGEST_TEXT = 1000  # characters; JSON may escape each as twelve bytes
CHECKSUM_DIGITS = 8
DATA_BYTES = 3000  # of a file, in one line
LATEST_TIME = 2**62  # nanoseconds
MOST_FILES = 100_000
FILE_LINES = ("folder", "file", "data")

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


def _are_keys(value: Any) -> bool:
    return type(value) is str and all(map(is_key, value.split()))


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
_ACTION = _is_text, *_KEY[1:]
_PAIR = (_within(-(2.0**53), 2.0**53, float),) * 2
_RATE = _within(0.01, 1e6, int, float)
_SIDE = _within(1, 16384, int)
_LINES_1: dict[str, tuple[_Test, ...]] = {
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
_LINES_2 = _LINES_1 | {
    "hashes": (_within(0, hash_seed.LARGEST, int),),
    "fullscreen": (),
    "away": (_is_flag,),
    "layout": (_is_text,),
    "typed": (_within(0, CONTAINER.limit, int), _is_text),
    "pressed": (_within(0, MOST_PLAYERS, int), _are_keys),
    "action": _ACTION,
    "held": _ACTION,
    "episode": (lambda seed: type(seed) is int and seed >= 0 and is_seed(seed), lambda it: type(it) is dict),
    "step": (lambda action: True,),
    "folder": (is_name,),
    "file": (is_name, _within(0, 2**63, int), _within(0, LATEST_TIME, int)),
    "data": (is_name, lambda text: type(text) is str),
}
_LINES = {1: _LINES_1, 2: _LINES_2}


class Opening(NamedTuple):
    """What a "game" line holds."""

    seed: int | str | None
    tick_rate: float
    width: int
    height: int
    headless: bool


class File(NamedTuple):
    """One of the player's files. It has no content if the game did not read it."""

    size: int
    time: int
    content: bytearray


def encode(line: Event) -> bytes:
    return json.dumps(line, separators=(",", ":")).encode() + b"\n"


def is_readable(line: Event) -> bool:
    """Whether this line would be read back as it is."""
    try:
        text = encode(line)
    except (TypeError, ValueError, RecursionError):
        return False
    return len(text) <= LONGEST_LINE and _parse(text, _LINES[CONTAINER.version]) == line


def platform() -> str:
    """The versions and system within which the same input is promised to give the same world."""
    from platform import machine

    return "pyengine {}, Python {}.{}, {} {}".format(
        version(), *sys.version_info[:2], sys.platform, machine()
    )


class Recording:
    """A recording file, validated in full on opening. Its lines are parsed again as they are played."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.version, self._content = CONTAINER.read(path)
        self.path = os.fsdecode(path)
        self.ticks = 0
        self.loads: set[str] = set()
        self.files: dict[str, File | None] = {}  # None for a folder
        opening = None
        lines = self.lines()
        start = next(lines, ("",))
        if start[0] != "start":
            raise CONTAINER.error(self.path, "it is damaged: its first line is no 'start'")
        self.chance: str = start[1]
        self.name: str = start[2]
        self.platform: str = start[3]
        self.hash_seed: int | None = None
        self.episode: tuple[int, dict[str, Any]] | None = None  # an environment's seed and options
        for number, line in enumerate(lines, 2):
            is_stray = line[0] in ("step", "action", "held") and self.episode is None
            if is_stray or line[0] == "start" or (line[0] == "tick" and opening is None):
                raise CONTAINER.error(self.path, f"it is damaged: line {number} is a misplaced {line[0]!r}")
            if line[0] == "tick":
                self.ticks += 1
            elif line[0] in ("load", "ready"):
                self.loads.add(line[1])
            elif line[0] == "hashes":
                self.hash_seed = line[1]
            elif line[0] == "episode":
                self.episode = line[1], line[2]
            elif line[0] in FILE_LINES:
                self._add_file(line, number)
            elif line[0] == "game" and opening is None:
                opening = Opening(*line[1:])
        if opening is None:
            raise CONTAINER.error(self.path, "it is damaged: it holds no game")
        self.opening = opening

    def _add_file(self, line: Event, number: int) -> None:
        kind, name = line[:2]
        if kind == "data":
            is_sound = (file := self.files.get(name)) is not None and _extend(file, name, line[2])
        elif len(self.files) >= MOST_FILES:
            raise CONTAINER.error(self.path, f"it holds over {MOST_FILES:,} files", is_limit=True)
        else:
            is_sound = name not in self.files and name != BESIDE_GAME
            self.files[name] = None if kind == "folder" else File(line[2], line[3], bytearray())
        if not is_sound:
            raise CONTAINER.error(self.path, f"it is damaged: line {number} is a misplaced or bad {kind!r}")

    def steps(self) -> list[tuple[Any, list[str | None]]]:
        """In an environment's recording, each step's action, with the checksums of its ticks."""
        steps: list[tuple[Any, list[str | None]]] = []
        for kind, *parts in self.lines():
            if kind == "step":
                steps.append((parts[0], []))
            elif kind == "tick" and steps:
                steps[-1][1].append(parts[0])
        return steps

    def lines(self) -> Iterator[Event]:
        stream = BytesIO(self._content)
        for number, text in enumerate(iter(lambda: stream.readline(LONGEST_LINE + 1), b""), 1):
            if len(text) > LONGEST_LINE:
                cause = f"line {number} is over the limit of {LONGEST_LINE:,} bytes"
                raise CONTAINER.error(self.path, cause, is_limit=True)
            if (line := _parse(text, _LINES[self.version])) is None:
                shown = reprlib.repr(text.decode(errors="replace").strip())
                raise CONTAINER.error(self.path, f"it is damaged: line {number} is {shown}")
            yield line


def _extend(file: File, name: str, encoded: str) -> bool:
    try:
        file.content.extend(b64decode(encoded, validate=True))
    except ValueError:
        return False
    is_allowed = not name.startswith(BESIDE_GAME) or file.content.startswith(SAVE_PREFIX)  # only saves are
    return is_allowed and len(file.content) <= file.size


def _parse(text: bytes, kinds: dict[str, tuple[_Test, ...]]) -> Event | None:
    try:
        line = json.loads(text.decode())
    except (ValueError, RecursionError):
        return None
    tests = kinds.get(line[0]) if type(line) is list and line and type(line[0]) is str else None
    if tests is None or len(tests) != len(line) - 1:
        return None
    return tuple(line) if all(test(value) for test, value in zip(tests, line[1:], strict=True)) else None
