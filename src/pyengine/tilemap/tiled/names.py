"""Comparing names as people type them: "MovingPlatform" and "moving platform" both mean moving_platform."""

import difflib
from collections.abc import Iterable


def same_name(first: str, second: str) -> bool:
    return _bare(first) == _bare(second)


def match_name(name: str, names: Iterable[str]) -> str | None:
    if name in names:
        return name
    bare = _bare(name)
    return next((other for other in names if _bare(other) == bare), None)


def nearest_name(name: str, names: Iterable[str]) -> str | None:
    """The one of which this looks like a misspelling."""
    bare, known = _bare(name), {_bare(other): other for other in names}
    # In a short name, one wrong letter is a large share, and two swapped letters are a larger one.
    near = difflib.get_close_matches(bare, known, 1, 0.75 if len(bare) <= 4 else 0.8)
    near += [other for other in known if len(bare) <= 4 and sorted(other) == sorted(bare)]
    return known[near[0]] if near else None


def _bare(name: str) -> str:
    return "".join(filter(str.isalnum, name)).casefold()
