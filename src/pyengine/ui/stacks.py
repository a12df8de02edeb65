"""Rows, columns and grids. All three are grids inside: a column has one track across, and a row one down."""

from dataclasses import KW_ONLY, field
from itertools import accumulate
from typing import ClassVar

from pyengine._core.ecs.entity import Entity
from pyengine._core.support.errors import BadValueError
from pyengine._core.values.bounds import Bounds
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import checked, choice
from pyengine.ecs.transients import transient
from pyengine.graphics.text import Text
from pyengine.ui.container import Container, Panel, container_of, containers_on
from pyengine.ui.geometry import box_of, share_of, whole_pixels
from pyengine.ui.widget import NOWHERE, lead_of

_ALIGNS = ("left", "center", "right", "fill")
_VALIGNS = ("top", "middle", "bottom", "fill")


def as_columns(count: int) -> int:
    """The count, if it is one."""
    if not isinstance(count, int) or count < 1:
        raise BadValueError(f"{count!r} cannot be used; give a whole number, 1 or more")
    return count


class Stack(Container):
    """Places its children in turn, in the order of `entity.children`. A hidden child takes no room."""

    _: KW_ONLY
    gap: float = 4.0
    """The pixels between neighbors."""
    align: str = choice(_ALIGNS)
    """Where children go if there is spare room: `"left"`, `"center"`, `"right"`, or `"fill"` to stretch."""
    valign: str = choice(_VALIGNS)
    """The same downwards: `"top"`, `"middle"`, `"bottom"` or `"fill"`."""

    _align: int = field(default=_ALIGNS.index("fill"), init=False)
    _valign: int = field(default=_VALIGNS.index("top"), init=False)
    _cells: dict[Entity, Bounds] = field(default_factory=dict, init=False)  # of the children that show
    # Where it last put each child. It moves one again only if that changes, so a game may animate them.
    _spots: dict[Entity, tuple[float, float]] = field(default_factory=dict, init=False)
    _arrangements: int = transient(0)  # a count, from which a `Scroll` can tell that its rows have changed

    _precedence: ClassVar[int] = 2

    __saved__ = be.tests(_cells=be.table(be.entity, be.bounds), _spots=be.table(be.entity, be.point))

    def _across(self, count: int) -> int:
        """How many columns it makes of this many children."""
        return 1

    def _rules(self) -> "Stack":
        """A `Scroll` follows a row, column or grid on its own entity."""
        stacks = (part for part in containers_on(self.entity) if isinstance(part, Stack))
        return min(stacks, key=lambda stack: stack._precedence, default=self)

    def _box_at(self, width: float, height: float) -> Bounds:
        (least_width, least_height, padding), content = self._least(), self._content or NOWHERE
        return self._sized(
            max(width, least_width, content.width + 2 * padding),
            max(height, least_height, content.height + 2 * padding),
        )

    def _tracks(self) -> tuple[list[float], list[float]]:
        """The widths of its columns and the heights of its rows."""
        boxes = list(filter(None, self._extents.values()))
        across = max(min(self._rules()._across(len(boxes)), len(boxes)), 1)
        widths, heights = [box.width for box in boxes], [box.height for box in boxes]
        if across > 1:
            heights = [max(heights[start : start + across]) for start in range(0, len(boxes), across)]
        return [max(widths[column::across]) for column in range(across if boxes else 0)], heights

    def _gather(self) -> Bounds | None:
        gap = self._rules().gap
        width, height = (sum(tracks) + gap * max(len(tracks) - 1, 0) for tracks in self._tracks())
        return Bounds(0.0, 0.0, width, height)

    def _note(self, child: Entity) -> bool:
        old = self._extents.get(child)
        if not super()._note(child):
            return False
        new, content = self._extents.get(child), self._content or NOWHERE
        if old is None or new is None or old.height != new.height:
            return True
        # In a long list, a row that is not the widest can change without a visit to the others.
        is_column = self._rules()._across(2) == 1
        return old.width != new.width and not (is_column and max(old.width, new.width) < content.width)

    def _forget(self, child: Entity) -> None:
        super()._forget(child)
        self._spots.pop(child, None)
        self._cells.pop(child, None)

    def _measure(self) -> list[Entity]:
        for child, (x, _) in self._spots.items():
            # A place in this stack means nothing in a panel, unless the game has given it another.
            has_left = child.alive and child.parent is not self.entity
            if has_left and child.transform.x == x and isinstance(container_of(child.parent), Panel):
                child.transform.x = child.transform.y = 0.0
        return super()._measure()

    def _room(self) -> Bounds:
        return self._inner()

    def _arrange(self) -> None:
        rules, room, (widths, heights) = self._rules(), self._room(), self._tracks()
        columns = _spread(widths, rules.gap, room.left, room.width, rules.align)
        rows = _spread(heights, rules.gap, room.top, room.height, rules.valign)
        shown = [child for child, extent in self._extents.items() if extent is not None]
        cells = (Bounds(left, top, right, bottom) for top, bottom in rows for left, right in columns)
        old, self._cells = self._cells, dict(zip(shown, cells, strict=False))
        self._spots = {child: spot for child, spot in self._spots.items() if child in self._cells}
        for child, cell in self._cells.items():
            if child not in self._spots or old.get(child) != cell:
                self._fill_cell(child, cell, rules)
        self._arrangements += 1
        self._stale = False

    def _arrange_one(self, child: Entity) -> None:
        if (cell := self._cells.get(child)) is not None:
            self._fill_cell(child, cell, self._rules())

    def _changed(self, name: str) -> None:
        super()._changed(name)
        if name in ("align", "valign"):
            for stack in containers_on(self.entity):
                if isinstance(stack, Stack):
                    stack._cells = {}

    def _fill_cell(self, child: Entity, cell: Bounds, rules: "Stack") -> None:
        align, valign = rules.align, rules.valign
        if (lead := lead_of(child)) is not None:
            lead._stretch(cell.width * (align == "fill"), cell.height * (valign == "fill"))
        elif align == "fill" and (text := child.get(Text)) is not None:
            align = text.align
        box = box_of(child)
        x = cell.left - box.left + whole_pixels((cell.width - box.width) * share_of(align))
        y = cell.top - box.top + whole_pixels((cell.height - box.height) * share_of(valign))
        if self._spots.get(child) != (x, y):
            self._spots[child] = x, y
            self._move(child, x, y)

    def _move(self, child: Entity, x: float, y: float) -> None:
        child.transform.x, child.transform.y = x, y


class Column(Stack):
    """Places its children one under another, and by default makes them equally wide."""


class Row(Stack):
    """Places its children side by side."""

    _align: int = field(default=_ALIGNS.index("center"), init=False)
    _valign: int = field(default=_VALIGNS.index("middle"), init=False)

    def _across(self, count: int) -> int:
        return count


class Grid(Stack):
    """Places its children from left to right in rows: `pe.Grid(4)`."""

    columns: int = checked(as_columns)
    """How many children each row has."""

    _columns: int = field(default=2, init=False)
    _valign: int = field(default=_VALIGNS.index("fill"), init=False)

    def _across(self, count: int) -> int:
        return self._columns


def _spread(
    sizes: list[float], gap: float, start: float, room: float, alignment: str
) -> list[tuple[float, float]]:
    """Where each track starts and ends."""
    spare = max(room - sum(sizes) - gap * (len(sizes) - 1), 0.0)
    if spare and sizes and (alignment == "fill" or len(sizes) == 1):
        extra = whole_pixels(spare / len(sizes))
        sizes = [size + extra for size in sizes]
        sizes[-1] += spare - extra * len(sizes)
    else:
        start += whole_pixels(spare * share_of(alignment))
    starts = accumulate((size + gap for size in sizes), initial=start)
    return [(first, first + size) for first, size in zip(starts, sizes, strict=False)]
