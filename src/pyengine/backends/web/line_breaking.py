"""Where a line may break: the common rules of UAX #14, with classes derived from `unicodedata`.

A browser does not tell where it would break a line. These rules cover spaces, hyphens, dashes, slashes, glue,
and Chinese, Japanese and Korean with their punctuation. Thai breaks only at spaces, as it does on a desktop.
"""

import unicodedata
from functools import lru_cache

_LISTED = {
    "space": " ",
    "zero width space": "\u200b",
    "glue": "\u00a0\u2007\u2011\u202f\u2060\ufeff\u0f0c",
    "hyphen": "-\t|\u00ad\u2010\u2012\u2013\u3000\u0964\u0965\u0f0b\u1361\u17d4",
    "dash": "\u2014",
    "stop": ",.:;\u060c\u0589",
    "slash": "/",
    "exclamation": "!?\u061f\u061b\u06d4\uff01\uff1f",
    "quote": "\"'",
    "close": "\u3001\u3002\uff0c\uff0e\uff61\uff64",
    "non-starter": "\u2026\u2025\u203c\u30fb\u301c\u30fc\uff1a\uff1b\u3005\u309d\u309e\u30fd\u30fe\uff70",
    "postfix": "%\u00b0\u00a2\u2030\u2032\u2033\u2103\uff05",
    "prefix": "+\\\u00b1\u2116\u2212",
}
_KINDS = {character: kind for kind, characters in _LISTED.items() for character in characters}
_BY_CATEGORY = {
    "Ps": "open", "Pe": "close", "Pi": "quote", "Pf": "quote", "Sc": "prefix", "Nd": "digit",
    "Mn": "mark", "Mc": "mark", "Me": "mark", "Cf": "mark",
}  # fmt: skip
_NEVER_FIRST = {"close", "stop", "slash", "exclamation"}  # even after a space
_ATTACHED = {"glue", "quote", "hyphen", "non-starter"}  # unless a space comes before
_BREAK_AFTER = {"hyphen", "dash", "slash", "exclamation", "non-starter", "wide", "close"}


def line_break_units(text: str) -> list[str]:
    """The pieces between which a line may break."""
    starts, before, last, spaced = [0], "open", "", False
    for at, character in enumerate(text):
        kind = _kind(character)
        if character == "-" and not spaced and "\u05d0" <= last <= "\u05ea":
            kind = "glue"  # Hebrew keeps a hyphenated word whole
        if kind == "space":
            spaced, before = True, before if last else "letter"
        elif kind != "mark" or spaced or before == "zero width space":
            if _may_break(before, last, kind, character, spaced):
                starts.append(at)
            before, last, spaced = "letter" if kind == "mark" else kind, character, False
    return [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=True)]


def _may_break(before: str, last: str, after: str, character: str, spaced: bool) -> bool:
    if "zero width space" in (before, after):
        return after != "zero width space"
    if after in _NEVER_FIRST or before == "open":
        return False
    if spaced:
        return True
    if after in _ATTACHED or before in ("glue", "quote") or before == after == "dash":
        return False
    if after == "digit" and last in "-/":
        return False
    if last in ")]" and after in ("letter", "digit"):
        return False
    if before == "prefix" or (after == "postfix" and before in ("wide", "close")):
        return after == "dash"
    is_wide = unicodedata.east_asian_width(character) in "WF"
    return before in _BREAK_AFTER or after in ("wide", "dash") or (after == "open" and is_wide)


@lru_cache(maxsize=4096)
def _kind(character: str) -> str:
    if character in _KINDS:
        return _KINDS[character]
    category, is_wide = unicodedata.category(character), unicodedata.east_asian_width(character) in "WF"
    if category in _BY_CATEGORY and not (is_wide and category == "Nd"):
        return _BY_CATEGORY[category]
    name = unicodedata.name(character, "")
    if "GANA LETTER SMALL" in name or "KANA LETTER SMALL" in name:
        return "non-starter"
    return "wide" if is_wide or name.startswith(("HALFWIDTH KATAKANA", "REGIONAL")) else "letter"
