"""Writing TOML, which the standard library only reads, with the comments of the text that it replaces."""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, time
from typing import Any

from pyengine.saves.settings_values import NONE

_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_LINE = re.compile(r"""((?:"(?:[^"\\]|\\.)*"|'[^']*'|[^#])*+)(#.*)?""")  # its code, then its comment

_Place = tuple[str, str]  # a table's header and a key


def to_text(table: dict[str, Any], earlier: str) -> str:
    """Each comment of the `earlier` text stays with its key, or goes to the end if that has gone."""
    lines = [f"{_key(key)} = {_value(value)}" for key, value in table.items() if not _is_section(value)]
    for name, section in table.items():
        if _is_section(section):
            lines += ["", f"[{_key(name)}]", *(f"{_key(k)} = {_value(v)}" for k, v in section.items())]
    above, beside, last = _comments(earlier)
    commented: list[str] = []
    for place, line, _ in _places("\n".join(lines)):
        commented += above.pop(place, ())
        commented.append(f"{line}  {beside.pop(place)}" if place in beside else line)
    commented += [*(line for lines in above.values() for line in lines), *beside.values(), *last]
    return "\n".join(commented).lstrip("\n") + "\n"


def _is_section(value: object) -> bool:
    return isinstance(value, dict) and value != NONE


def _key(key: str) -> str:
    return key if _BARE_KEY.fullmatch(key) else _value(key)


def _value(value: Any) -> str:
    if isinstance(value, bool | str):
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, dict):
        pairs = ", ".join(f"{_key(key)} = {_value(item)}" for key, item in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    return value.isoformat() if isinstance(value, date | time) else repr(value)


def _places(text: str) -> Iterator[tuple[_Place | None, str, str]]:
    """For each line: the key or header on it if any, its code, and its comment."""
    header = ""
    for line in text.replace("\r\n", "\n").split("\n"):
        match = _LINE.match(line)
        assert match is not None
        code, place = match[1].strip(), None
        with suppress(tomllib.TOMLDecodeError):  # a line in the middle of a value
            if code.startswith("["):
                header = repr(tomllib.loads(code))
                place = header, ""
            elif "=" in code:
                place = header, repr(tomllib.loads(f"{code.partition('=')[0]}= 0"))
        yield place, code, match[2] or ""


def _comments(text: str) -> tuple[dict[_Place | None, list[str]], dict[_Place | None, str], list[str]]:
    """Those above each key, those beside each, and those at the end."""
    above: dict[_Place | None, list[str]] = {}
    beside: dict[_Place | None, str] = {}
    waiting: list[str] = []
    for place, _, comment in _places(text):
        if place is not None:
            above.setdefault(place, []).extend(waiting)
            waiting = []
        if comment and place is not None and place not in beside:
            beside[place] = comment
        elif comment:
            waiting.append(comment)
    return above, beside, waiting
