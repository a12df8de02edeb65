"""Unicode's rules for text: where characters end, where lines may break, and which way each part runs.

The layout in text_layout.py asks these questions, and gets offsets into the string. Two libraries supply the
answers (UAX #29 and #14, and UAX #9). Plain ASCII needs neither, so they are imported on first use.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, groupby
from typing import NamedTuple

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


def grapheme_breaks(text: str) -> list[int]:
    """The offsets between user-perceived characters, with 0 and the text's length."""
    if text.isascii():
        return [at for at in range(len(text) + 1) if not (at and text.startswith("\r\n", at - 1))]
    from unicode_segmentation_rs import graphemes

    return list(accumulate(map(len, graphemes(_encodable(text), True)), initial=0))


def line_breaks(paragraph: str) -> list[int]:
    """The offsets at which a new line may start, and then the paragraph's length."""
    if paragraph.isascii():
        return [*(match.end() for match in _ASCII_BREAK.finditer(paragraph)), len(paragraph)]
    from unicode_segmentation_rs import line_break_units

    whole = set(grapheme_breaks(paragraph))
    return [at for at in accumulate(map(len, line_break_units(_encodable(paragraph)))) if at in whole]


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
    from bidi import get_base_level, get_display

    parts, done = [], 0  # each with whether it is the paragraph's own
    for start, end in isolated:
        if _has_class(inside := paragraph[start:end], _DIRECTED):  # a number stays with its neighbours
            parts += [(paragraph[done:start], True), (_FIRST_STRONG_ISOLATE, False)]
            parts += [(_ISOLATE.sub(_ZERO_WIDTH_SPACE, inside), True), (_POP_ISOLATE, False)]
            done = end
    parts.append((paragraph[done:], True))
    marked = "".join(part for part, _ in parts)
    # The library gives its levels only in this report: one for each byte of UTF-8, then the paragraph's.
    report = str(get_display(marked, debug=True)).rpartition("\n    levels: [")[2]
    by_byte, levels, at = re.findall(r"\d+", report), [], 0
    for part, is_own in parts:
        for character in part:
            if is_own:
                levels.append(int(by_byte[at]))
            at += len(character.encode())
    return get_base_level(marked), levels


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
