"""Advice for a clip or a bone that a model does not have. Artists' names share words more than spellings."""

import re
from collections.abc import Collection

_MOST_RELATED = 8
_MOST_LISTED = 30


def advise(name: str, names: Collection[str]) -> str:
    """The end of the message: the names with the most words of this one, or else the first of all."""
    words = [word.casefold() for word in re.findall(r"[A-Z][a-z]{2,}|[^\W\d_]{3,}", name)]
    scores = {known: sum(word in known.casefold() for word in words) for known in names}
    best = max(scores.values(), default=0)
    if best:
        related = sorted((known for known in names if scores[known] == best), key=len)
        return f"did you mean {' or '.join(map(repr, related[:_MOST_RELATED]))}?"
    if not names:
        return "it has none"
    others = f", or {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else ""
    return f"choose from {', '.join(map(repr, list(names)[:_MOST_LISTED]))}{others}"
