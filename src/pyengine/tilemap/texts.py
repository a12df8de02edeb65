"""A text object as a `Text` that stays within the box that it has in Tiled."""

from bisect import bisect_left
from typing import Any

from pyengine.graphics.text import Text
from pyengine.tilemap.tiled.model import Label, Point

_STEP = 8  # the built-in font is crisp at multiples of this size


def text_of(label: Label, box: Point, looks: dict[str, Any]) -> Text:
    """The built-in font is wider than an editor's, so it may need a smaller size to fit."""
    width, height = box

    def text(size: int) -> Text:
        return Text(
            label.text,
            label.color,
            size=size,
            wrap=width if label.wrap and width > 0 else None,
            align="left" if label.align == "justify" else label.align,
            valign="middle" if label.vertical_align == "center" else label.vertical_align,
            **{name: looks[name] for name in ("layer", "visible", "alpha", "blend")},
        )

    def overflows(size: int) -> bool:
        trial = text(size)
        edges = trial.measure()
        if 0 < width < edges.width or 0 < height < edges.height:
            return True
        if trial.wrap is None:
            return False
        trial.text, trial.wrap = max(label.text.replace("-", "- ").split(), key=len, default=""), None
        return trial.measure().width > width  # that word would be cut in two

    size = max(label.size, 1)
    if size < 1.5 * _STEP or not overflows(size):
        return text(size)
    smaller = range(_STEP, size, _STEP)
    return text(smaller[max(bisect_left(smaller, True, key=overflows) - 1, 0)])
