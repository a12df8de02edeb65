"""Unicode's rules for text in a browser, where the desktop's native libraries are absent."""

from functools import cache
from importlib import import_module
from typing import Any

from pyengine.backends.web.bidi import embedding_levels
from pyengine.backends.web.line_breaking import line_break_units

__all__ = ["embedding_levels", "graphemes", "line_break_units"]


def graphemes(text: str) -> list[str]:
    """Its user-perceived characters."""
    return [part.segment for part in _segmenter().segment(text)]


@cache
def _segmenter() -> Any:
    return import_module("js").Intl.Segmenter.new()
