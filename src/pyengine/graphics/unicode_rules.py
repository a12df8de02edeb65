"""Unicode's rules for text: where characters end, where lines may break, and which way each part runs.

The layout in text_layout.py asks these questions, and gets offsets into the string. A back end supplies the
answers (UAX #29 and #14, and UAX #9). Plain ASCII needs none of them, so they are imported on first use.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, compress, groupby
from typing import NamedTuple, Protocol

PLAIN_SCRIPT = "Zzzz"  # for the scripts that have no shaping rules of their own

_ASCII_BREAK = re.compile(r"(?<=[^ ]) +(?=[^ !?:;])|-(?=[^ -])")  # French puts a space before those four
_SURROGATE = re.compile("[\ud800-\udfff]")
_ISOLATE = re.compile("[\u2066-\u2069]")
_FIRST_STRONG_ISOLATE, _POP_ISOLATE, _ZERO_WIDTH_SPACE = "\u2068", "\u2069", "\u200b"
_FIRST_SHAPED = "\u0590"  # no earlier character is right-to-left, or of a script in the table below
_BACKWARDS = {"R", "AL", "AN", "RLE", "RLO", "RLI"}
_DIRECTED = _BACKWARDS | {"L", "LRE", "LRO", "LRI", "FSI", "PDF", "PDI"}
# From the first word of a letter's name to the tag that HarfBuzz knows its script by.
_SCRIPTS = {
    "ADLAM": "Adlm", "ARABIC": "Arab", "BALINESE": "Bali", "BENGALI": "Beng", "DEVANAGARI": "Deva",
    "GUJARATI": "Gujr", "GURMUKHI": "Guru", "HANGUL": "Hang", "HEBREW": "Hebr", "JAVANESE": "Java",
    "KANNADA": "Knda", "KHMER": "Khmr", "LAO": "Laoo", "MALAYALAM": "Mlym", "MONGOLIAN": "Mong",
    "MYANMAR": "Mymr", "NKO": "Nkoo", "ORIYA": "Orya", "SINHALA": "Sinh", "SYRIAC": "Syrc", "TAMIL": "Taml",
    "TELUGU": "Telu", "THAANA": "Thaa", "THAI": "Thai", "TIBETAN": "Tibt",
}  # fmt: skip
_JOINING = {"Adlm", "Arab", "Mong", "Nkoo", "Syrc"}
_HAMZA = "\u0621"  # the one common Arabic letter that joins on neither side


class Item(NamedTuple):
    """A stretch of a paragraph that has one direction and one script."""

    start: int
    end: int
    level: int  # the bidi embedding level; an odd one runs from right to left
    script: str


class Rules(Protocol):
    """Unicode's algorithms, for text that has no lone surrogates."""

    def graphemes(self, text: str) -> list[str]: ...
    def line_break_units(self, text: str) -> list[str]: ...
    def embedding_levels(self, paragraph: str) -> tuple[int, list[int]]: ...


_rules: Callable[[], Rules]


def plug_in(rules: Callable[[], Rules]) -> None:
    """Say where the algorithms come from. It is called only when one is needed."""
    global _rules
    _rules = rules


def grapheme_breaks(text: str) -> list[int]:
    """The offsets between user-perceived characters, with 0 and the text's length."""
    if text.isascii():
        return [at for at in range(len(text) + 1) if not (at and text.startswith("\r\n", at - 1))]
    return list(accumulate(map(len, _rules().graphemes(_encodable(text))), initial=0))


def line_breaks(paragraph: str) -> list[int]:
    """The offsets at which a new line may start, and then the paragraph's length."""
    if paragraph.isascii():
        return [*(match.end() for match in _ASCII_BREAK.finditer(paragraph)), len(paragraph)]
    whole = set(grapheme_breaks(paragraph))
    units = _rules().line_break_units(_encodable(paragraph))
    return [at for at in accumulate(map(len, units)) if at in whole]


def itemize(paragraph: str, isolated: Iterable[tuple[int, int]] = ()) -> tuple[int, list[Item]]:
    """The paragraph's own level, and its items in reading order.

    The `isolated` ranges, which must be in order, do not affect the direction of the text around them.
    """
    if paragraph.isascii() or max(paragraph) < _FIRST_SHAPED:
        return 0, [Item(0, len(paragraph), 0, PLAIN_SCRIPT)]
    base, levels = 0, [0] * len(paragraph)
    if _has_class(paragraph, _BACKWARDS):
        base, levels = _levels(_encodable(paragraph), isolated)
    script = next(filter(None, map(_script, paragraph)), PLAIN_SCRIPT)
    scripts = [script := _script(character) or script for character in paragraph]
    items, start = [], 0
    for (level, script), group in groupby(zip(levels, scripts, strict=True)):
        items.append(Item(start, start := start + len(list(group)), level, script))
    return base, items


def visual_order(levels: Sequence[int]) -> list[int]:
    """The positions of one line's items from left to right, given their levels (rule L2 of UAX #9)."""
    order = list(range(len(levels)))
    for least in range(max(levels, default=0), 0, -1):
        groups = [(turns, list(group)) for turns, group in groupby(order, lambda at: levels[at] >= least)]  # noqa: B023
        order = [at for turns, group in groups for at in (reversed(group) if turns else group)]
    return order


def joins_backwards(character: str) -> bool:
    """Whether it connects to the letter before it, as in Arabic, and so changes that letter's shape."""
    return _script(character) in _JOINING and character != _HAMZA


def _levels(paragraph: str, isolated: Iterable[tuple[int, int]]) -> tuple[int, list[int]]:
    parts, done = [], 0  # each with whether it is the paragraph's own
    for start, end in isolated:
        if _has_class(inside := paragraph[start:end], _DIRECTED):  # a number stays with its neighbours
            parts += [(paragraph[done:start], True), (_FIRST_STRONG_ISOLATE, False)]
            parts += [(_ISOLATE.sub(_ZERO_WIDTH_SPACE, inside), True), (_POP_ISOLATE, False)]
            done = end
    parts.append((paragraph[done:], True))
    base, levels = _rules().embedding_levels("".join(part for part, _ in parts))
    return base, list(compress(levels, (is_own for part, is_own in parts for _ in part)))


def _has_class(text: str, classes: set[str]) -> bool:
    return not classes.isdisjoint(map(unicodedata.bidirectional, set(text)))


@lru_cache(maxsize=4096)
def _script(character: str) -> str | None:
    """None for a digit, a mark or punctuation, which belongs to the script before it."""
    if not character.isalpha():
        return None
    return _SCRIPTS.get(unicodedata.name(character, "").partition(" ")[0], PLAIN_SCRIPT)


def _encodable(text: str) -> str:
    return _SURROGATE.sub("\ufffd", text)
