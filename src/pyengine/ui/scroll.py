"""A clipped list that scrolls.

Its rows are its children; or theirs, for a column or grid that is taller than it is. Rows that are out of
sight are marked `_unseen`, so that neither drawing nor the mouse visits them. Only the rows in sight follow
the offset. The rest wait below the clip, and `_displacement` says how far that is from where they belong.
"""

from bisect import bisect_left, bisect_right
from dataclasses import KW_ONLY, field
from itertools import accumulate
from typing import Any, ClassVar, NamedTuple

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.flagged import flagged
from pyengine._core.support.errors import ArgumentError
from pyengine._core.values.bounds import Bounds
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import Checked, checked
from pyengine.ecs.transients import transient
from pyengine.graphics.canvas import Canvas
from pyengine.graphics.text import Text
from pyengine.ui.container import container_of
from pyengine.ui.geometry import moved, outer_box, to_local, whole_pixels
from pyengine.ui.stacks import Stack, as_columns
from pyengine.ui.widget import CLIP, NOWHERE, Liftable, Pointable, Widget, ancestors, subtree
from pyengine.values.color import RGBA, Color, pack_color, unpack_color

_BAR_GAP, _SHORTEST_THUMB = 2.0, 8.0  # pixels


class _Rows(NamedTuple):
    """The rows by their tops, at an offset of 0."""

    key: tuple[Any, ...]  # all that they depend on
    stacks: list[Stack]  # the scroll, and the tall stacks whose children are rows
    entities: list[Entity]
    tops: list[float]
    bottoms: list[float]  # the lowest so far


class Scroll(Stack):
    """A column of fixed height that clips its children, and scrolls by the wheel, its bar and the focus."""

    _: KW_ONLY
    height: float = 100.0
    """Its height, whatever its children need."""
    columns: int = checked(as_columns)
    """How many children each row has."""
    offset: float = 0.0
    """How many pixels it has scrolled down. Each tick ends with it back in range."""
    wheel_step: float = 24.0
    """The pixels that one notch of the wheel scrolls."""
    bar_width: float = 4.0
    """The width of its scroll bar, which shows if the children do not fit; 0 for none."""
    bar_color: Checked[Color, RGBA] = Checked(pack_color, unpack_color)
    """The bar's color."""

    _columns: int = field(default=1, init=False)
    _bar_color: int = field(default=pack_color("#8a90b8"), init=False)
    _clip_left: float = field(default=0.0, init=False)
    _clip_top: float = field(default=0.0, init=False)
    _clip_right: float = field(default=0.0, init=False)
    _clip_bottom: float = field(default=0.0, init=False)
    _grip: float = field(default=0.0, init=False)  # where on the bar's thumb the mouse holds it
    _wanted: Entity | None = field(default=None, init=False)  # to be brought into sight
    _rows: _Rows | None = transient()
    _window: tuple[float, range] | None = transient()  # the offset that the rows are at, and those in sight

    _precedence: ClassVar[int] = 3

    __group_columns__ = Stack.__group_columns__.plus(
        passes=CLIP,
        clip_left="_clip_left",
        clip_top="_clip_top",
        clip_right="_clip_right",
        clip_bottom="_clip_bottom",
    )
    __saved__ = be.tests(_wanted=be.maybe(be.entity))

    @property
    def max_offset(self) -> float:
        """The `offset` at which its last child shows; 0 if they all fit."""
        return max((self._content or NOWHERE).height - (self._clip_bottom - self._clip_top), 0.0)

    def show(self, entity: Entity) -> None:
        """By the end of the tick, scroll as little as will bring one of its descendants into sight."""
        if not isinstance(entity, Entity) or self.entity not in ancestors(entity):
            raise ArgumentError(f"show() takes an entity within the Scroll, not {entity!r}")
        self._wanted = entity

    def draw(self, canvas: Canvas, /) -> None:
        """Draws its background and its bar. Override it for another look."""
        super().draw(canvas)
        if (thumb := self._thumb()) is not None:
            place = thumb.left, thumb.top, thumb.width, thumb.height
            canvas.rectangle(*place, self.bar_color, origin_x=0, origin_y=0)

    @property
    def _blocks(self) -> bool:
        return self.blocks_mouse is not False

    @property
    def _clip(self) -> Bounds:
        return Bounds(self._clip_left, self._clip_top, self._clip_right, self._clip_bottom)

    @property
    def _bar_room(self) -> float:
        return self.bar_width + _BAR_GAP if self.bar_width > 0 else 0.0

    def _across(self, count: int) -> int:
        return self._columns

    def _box_at(self, width: float, height: float) -> Bounds:
        (least_width, least_height, padding), content = self._least(), self._content or NOWHERE
        needed = content.width + 2 * padding + self._bar_room
        return self._sized(max(width, least_width, needed), max(height, least_height))

    def _room(self) -> Bounds:
        inner = self._inner()
        self._clip_left, self._clip_top, self._clip_right, self._clip_bottom = inner
        return Bounds(inner.left, inner.top, inner.right - self._bar_room, inner.bottom)

    def _move(self, child: Entity, x: float, y: float) -> None:
        child.transform.x = x
        if self._window is not None:  # so that `_scroll` sets its y
            self._window = float("nan"), self._window[1]

    def _unreported(self) -> list[Entity]:
        return []  # layout.py asks for its rows instead

    def _thumb(self) -> Bounds | None:
        clip, most = self._clip, self.max_offset
        if not (most > 0 and self.bar_width > 0 and clip.height > 0):
            return None
        length = min(max(whole_pixels(clip.height**2 / (clip.height + most)), _SHORTEST_THUMB), clip.height)
        top = clip.top + whole_pixels((clip.height - length) * self._in_range() / most)
        return Bounds(clip.right - self.bar_width, top, clip.right, top + length)

    def _press(self, point: complex) -> bool:
        """Take hold of the bar, if the point is on it."""
        thumb = self._thumb()
        if thumb is None or not point.real >= thumb.left - _BAR_GAP:
            return False
        self._grip = point.imag - thumb.top if thumb.top <= point.imag < thumb.bottom else thumb.height / 2
        return True

    def _drag(self, point: complex) -> None:
        if (thumb := self._thumb()) is not None and (travel := self._clip.height - thumb.height) > 0:
            top = point.imag - self._grip
            if top != thumb.top:
                self.offset = whole_pixels((top - self._clip_top) / travel * self.max_offset)

    def _in_range(self) -> float:
        return min(self.offset, self.max_offset) if self.offset > 0 else 0.0

    def _displacement(self, child: Entity) -> float:
        """How far a child is above where the offset would put it."""
        spot = self._spots.get(child)
        return 0.0 if spot is None else spot[1] - self._in_range() - child.transform.y

    def _span_of(self, entity: Entity) -> tuple[float, float]:
        """A descendant's top and bottom, at an offset of 0."""
        box = true_box(entity, within=self.entity)
        ends = (to_local(self.entity, complex(box.left, y)).imag + self._in_range() for y in box[1::2])
        top, bottom = sorted(ends)
        return top, bottom

    def _between(self, top: float, bottom: float) -> range:
        """The indices of the rows that reach into this span, at an offset of 0."""
        rows = self._current_rows()
        return range(bisect_right(rows.bottoms, top), bisect_left(rows.tops, bottom))

    def _current_rows(self) -> _Rows:
        rows = self._rows
        if rows is None or rows.key != self._key(rows.stacks):
            stacks, found = [], []
            pending: list[tuple[Stack, float]] = [(self, 0.0)]
            for stack, top in pending:
                stacks.append(stack)
                for child, cell in stack._cells.items():
                    inner = container_of(child) if cell.height > self._clip.height and child.alive else None
                    if isinstance(inner, Stack) and not isinstance(inner, Scroll):
                        pending.append((inner, top + stack._spots[child][1]))
                    else:
                        found.append((top + cell.top, top + cell.bottom, child))
            found.sort(key=lambda row: row[0])
            tops, bottoms, entities = map(list, zip(*found, strict=True)) if found else ([], [], [])
            rows = _Rows(self._key(stacks), stacks, entities, tops, list(accumulate(bottoms, max)))
            self._rows, self._window = rows, None
        return rows

    def _key(self, stacks: list[Stack]) -> tuple[Any, ...]:
        return self.world._restores, self._unseen, *(stack._arrangements for stack in stacks)

    def _in_sight(self) -> list[Entity]:
        rows = self._current_rows()
        return [] if self._window is None else [rows.entities[index] for index in self._window[1]]

    def _scroll(self) -> None:
        """Bring the rows in line with the offset."""
        rows, wanted = self._current_rows(), self._wanted
        if wanted is not None:
            self._wanted = None
            if wanted.alive and self.entity in ancestors(wanted):
                top, bottom = self._span_of(wanted)
                self.offset = min(max(self._in_range(), bottom - self._clip_bottom), top - self._clip_top)
        if (offset := self._in_range()) != self.offset:
            self.offset = offset
        if self._window is not None and self._window[0] == offset:
            return
        window = (
            range(0) if self._unseen else self._between(self._clip_top + offset, self._clip_bottom + offset)
        )
        before = range(len(rows.entities)) if self._window is None else self._window[1]
        self._window = offset, window
        for stack in rows.stacks[1:]:
            stack._unseen = self._unseen
            self._put(stack.entity, -offset)
        held = {
            holder
            for part in flagged(self.world, Liftable, "_lifted", True)
            for holder in (part.entity, *ancestors(part.entity))
        }
        in_sight = {
            *window,
            *(index for index, row in enumerate(rows.entities if held else ()) if row in held),
        }
        for index in sorted(in_sight.union(before)):
            row = rows.entities[index]
            if row.alive and not is_lifted(row):
                set_unseen(row, index not in in_sight)
                self._put(row, -offset if index in in_sight else self._clip.height)
        if (teleported := self.world._teleported) is not None:  # or rows would slide, while new ones jump
            teleported.update(stack.entity.id for stack in rows.stacks[1:])
            teleported.update(part.id for row in self._in_sight() if row.alive for part in subtree(row))

    def _put(self, child: Entity, shift: float) -> None:
        if (spot := self._spots.get(child)) is not None:
            child.transform.y = spot[1] + shift


def set_unseen(root: Entity, unseen: bool) -> None:
    """Mark a row and its descendants, unless the row is marked so already."""
    if (first := root.get(Pointable) or root.get(Text)) is not None and first._unseen == unseen:
        return
    pending = [root]
    for entity in pending:
        for part in entity.components:
            if isinstance(part, Pointable | Text):
                part._unseen = unseen
                if isinstance(part, Widget) and part._started:
                    part._dress()
        if isinstance(inner := container_of(entity), Scroll):
            inner._scroll()
        else:
            pending += entity.children


def is_lifted(entity: Entity) -> bool:
    """Whether it is being dragged."""
    return (part := entity.get(Liftable)) is not None and part._lifted


def scrolls_around(entity: Entity) -> list[Scroll]:
    """Innermost first."""
    return [scroll for parent in ancestors(entity) if (scroll := parent.get(Scroll)) is not None]


def true_box(entity: Entity, within: Entity | None = None) -> Bounds:
    """As `outer_box`, but where it belongs even if it is out of sight. Scrolls above `within` are ignored."""
    box, child = outer_box(entity), entity
    for parent in ancestors(entity):
        if (scroll := parent.get(Scroll)) is not None:
            box = moved(box, 0.0, scroll._displacement(child) * parent.world_transform.scale_y)
        if parent is within:
            break
        child = parent
    return box
