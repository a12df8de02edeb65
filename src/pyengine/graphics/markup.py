"""Reading `RichText`'s markup: colors in square brackets, and the names of values in braces.

`parse` checks the markup alone. `fill` then puts the values in, so that a value is never read as markup.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from pyengine._core.support.errors import ArgumentError, BadValueError, suggest
from pyengine.graphics.text_layout import check_length
from pyengine.resources.media import Image
from pyengine.values.color import pack_color

Icon: TypeAlias = tuple[Image, int]  # with the number of its frame

_ICON = "\ufffc"  # Unicode's stand-in for an object within text
_TOKEN = re.compile(r"\[\[|]]|\{\{|}}|\[[^\[\]]*]|\{[^{}]*}|[\[{]")
_LONG_NUMBER = re.compile(r"\d{4}")


class _Slot(NamedTuple):
    name: str
    spec: str


class Markup(NamedTuple):
    """Each stretch of words or place for a value, with its color; None is the text's own."""

    source: str
    parts: tuple[tuple[str | _Slot, int | None], ...]
    slots: tuple[_Slot, ...]


class Content(NamedTuple):
    """Markup with its values in. Offsets are in `plain`, where each icon is one character."""

    plain: str
    colors: list[tuple[int, int | None]]  # the offset at which each starts
    icons: dict[int, Icon]
    values: list[tuple[int, int]]  # the range of each


@lru_cache(maxsize=512)
def parse(source: str) -> Markup:
    """Raises if the markup is malformed."""
    check_length(source)
    parts: list[tuple[str | _Slot, int | None]] = []
    opened: list[tuple[re.Match[str], int]] = []
    done = 0
    for match in _TOKEN.finditer(source):
        token, inside, color = match[0], match[0][1:-1], opened[-1][1] if opened else None
        parts.append((source[done : match.start()], color))
        done = match.end()
        if token in ("[[", "]]", "{{", "}}"):
            parts.append((token[0], color))
        elif len(token) == 1:
            raise _error(match, f"is never closed; to show it, write {token * 2!r}")
        elif token[0] == "{":
            parts.append((_slot(match), color))
        elif not inside.startswith("/"):
            opened.append((match, _color(match)))
        elif not opened:
            raise _error(match, "has no color to end")
        elif inside[1:] not in ("", (tag := opened.pop()[0][0])[1:-1]):
            raise _error(match, f"does not match {tag!r}, the color that it would end")
    if opened:
        raise _error(opened[-1][0], "is never ended; add '[/]' after its words")
    parts.append((source[done:], None))
    slots = tuple(part for part, _ in parts if isinstance(part, _Slot))
    return Markup(source, tuple(part for part in parts if part[0]), slots)


def look_up(markup: Markup, values: Mapping[str, object]) -> tuple[str | Icon, ...]:
    """What each of its slots shows."""
    return tuple(_shown(markup, slot, values) for slot in markup.slots)


def fill(markup: Markup, shown: tuple[str | Icon, ...]) -> Content:
    """Put in what `look_up` gave."""
    content, pieces, at, supply = Content("", [], {}, []), [], 0, iter(shown)
    for part, color in markup.parts:
        piece = part if isinstance(part, str) else next(supply)
        if not isinstance(piece, str):
            content.icons[at], piece = piece, _ICON
        elif piece and not isinstance(part, str):
            content.values.append((at, at + len(piece)))
        if piece and (not content.colors or content.colors[-1][1] != color):
            content.colors.append((at, color))
        pieces.append(piece)
        at += len(piece)
    return content._replace(plain="".join(pieces))


def _color(match: re.Match[str]) -> int:
    try:
        return pack_color(match[0][1:-1])
    except BadValueError as error:
        raise _error(match, f"is not a tag, since {error} (to show a bracket, write '[[')") from None


def _slot(match: re.Match[str]) -> _Slot:
    name, _, spec = match[0][1:-1].partition(":")
    if not name.isidentifier():
        raise _error(match, "does not name a value; write one word, as in '{name}', or '{{' to show a brace")
    if _LONG_NUMBER.search(spec):
        raise _error(match, "asks for a width or precision above 999")
    return _Slot(name, spec)


def _shown(markup: Markup, slot: _Slot, values: Mapping[str, object]) -> str | Icon:
    try:
        value = values[slot.name]
    except KeyError:
        fix = suggest(slot.name, list(map(str, values))) if values else f"give values={{{slot.name!r}: ...}}"
        raise BadValueError(f"{_title(markup.source)} has no value for {{{slot.name}}}; {fix}") from None
    if isinstance(value, Image):
        return value, 0
    if isinstance(value, tuple) and len(value) == 2 and isinstance(value[0], Image):
        if not isinstance(value[1], int):
            raise ArgumentError(f"the icon {{{slot.name}}} has {value[1]!r} for its frame; give a number")
        return value
    try:
        return format(value, slot.spec)
    except (TypeError, ValueError) as error:
        where = f"{{{slot.name}:{slot.spec}}} in {_title(markup.source)}"
        raise BadValueError(f"{where} cannot show {value!r}: {error}") from None


def _error(match: re.Match[str], problem: str) -> BadValueError:
    return BadValueError(
        f"{match[0][:40]!r} at character {match.start() + 1} of {_title(match.string)} {problem}"
    )


def _title(source: str) -> str:
    return f"the markup {source[:40]!r}{'...' * (len(source) > 40)}"
