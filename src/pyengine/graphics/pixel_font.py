"""The built-in font: five pixels by eight, the last row being for descenders, and two above for accents."""

import unicodedata
from functools import cache, lru_cache

from pyengine.graphics import glyphs
from pyengine.graphics.bitmaps import CLEAR, Bitmap
from pyengine.graphics.unicode_rules import PLAIN_SCRIPT

_INK = b"\xff\xff\xff\xff"
_WIDTH = 5
_HEIGHT = 8
_HEADROOM = 2
_BLANK = "." * _WIDTH
_UNKNOWN = ["#####", *["#...#"] * 5, "#####"]
_DOTLESS = {"i": "\u0131", "\u0456": "\u0131", "j": "\u0237"}
_MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")


class PixelFont:
    """Every character is as wide as any other, so that a changing score stays still."""

    height = _HEIGHT
    gap = headroom = _HEADROOM
    tracking = 1

    def measure(self, text: str, backwards: bool = False, script: str = PLAIN_SCRIPT) -> int:
        """A run's width in pixels."""
        return max(len(_characters(text)) * (_WIDTH + 1) - 1, 0)

    def render(self, text: str, backwards: bool, script: str) -> Bitmap:
        """A run's pixels, placed from the top left of its line."""
        rows = self.rows(_characters(text)[::-1].translate(_MIRRORED) if backwards else text)
        return Bitmap(0, -_HEADROOM, len(rows[0]) // 4, len(rows), b"".join(rows))

    def rows(self, line: str) -> list[bytes]:
        """The line's rows of RGBA pixels, headroom first."""
        return [CLEAR.join(row) for row in zip(*map(_glyph, _characters(line)), strict=True)]


def _characters(line: str) -> str:
    """Those that take room: accents are joined to their letters, and invisible marks dropped."""
    if line.isascii():
        return line
    joined = unicodedata.normalize("NFC", line)
    return "".join(character for character in joined if unicodedata.category(character) not in ("Mn", "Cf"))


@cache
def _art() -> dict[str, list[str]]:
    art = {line[0]: line[2:].split() for line in (glyphs.ASCII + glyphs.OTHERS).splitlines() if line}
    art[" "] = []
    for character, twin in map(tuple, glyphs.LOOK_ALIKES.split()):
        art[character] = art[twin]
    for letter in glyphs.SMALL_CAPITALS:
        kept = [row for index, row in enumerate(art[letter.upper()]) if index not in glyphs.LEFT_OUT]
        art[letter] = [_BLANK] * len(glyphs.LEFT_OUT) + kept
    return art


@lru_cache(maxsize=512)
def _glyph(character: str) -> list[bytes]:
    """A character that the font lacks is put together from a letter and its accents, or else is a box."""
    parts = character if character in _art() else unicodedata.normalize("NFKD", character)
    letter, marks = parts[0], parts[1:]
    accents = [glyphs.ACCENTS[mark].split() for mark in marks if mark in glyphs.ACCENTS]
    art = _art().get(_DOTLESS.get(letter, letter) if accents else letter, _UNKNOWN)
    if not all(map(unicodedata.combining, marks)):  # a fraction or a ligature, whose first part would mislead
        art = _UNKNOWN
    rows = [_BLANK] * _HEADROOM + art + [_BLANK] * (_HEIGHT - len(art))
    for accent in accents[:1]:
        top = _HEADROOM if art[:2] == [_BLANK] * 2 else 0
        rows[top : top + 2] = accent
    for mark in marks:
        if mark in glyphs.TAILS and rows[-1] == _BLANK:
            rows[-1] = glyphs.TAILS[mark]
    return [b"".join(_INK if dot == "#" else CLEAR for dot in row) for row in rows]
