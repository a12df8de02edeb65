"""Where the focus goes when a direction is pressed, or when the control that has it goes away.

A step is a complex number: 1 for right and 1j for down.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeAlias

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.flagged import flagged
from pyengine._core.values.bounds import Bounds
from pyengine.ecs.determinism import replays_version_1
from pyengine.ui.container import Container, containers_on
from pyengine.ui.control import Control
from pyengine.ui.geometry import center
from pyengine.ui.scroll import Scroll, scrolls_around, true_box
from pyengine.ui.tree import is_within, standing_of
from pyengine.ui.widget import ancestors, subtree

if TYPE_CHECKING:
    from pyengine.world.world import World

Trace: TypeAlias = tuple[Entity, Entity | None, Entity, tuple[float, float], int]
"""A focused control's entity, parent, root and center, and the first id that no entity had then."""


def top_modal(world: World) -> Container | None:
    """The modal container that is drawn over any others."""
    shown = [
        (standing.order, container)
        for container in flagged(world, Container, "modal", True)
        if (standing := standing_of(container.entity, container)).shows
    ]
    return max(shown, key=lambda pair: pair[0])[1] if shown else None


def is_stop(control: Control | None, modal: Container | None) -> bool:
    """Whether it can have the focus."""
    if control is None or not (control._started and control.entity.alive):
        return False
    if not (control.focusable or (control._types and control._focused)):  # a HUD's field, once clicked
        return False
    if replays_version_1():  # when nothing was inherited
        return control.enabled and control.visible
    standing = standing_of(control.entity, control)
    return standing.shows and standing.enabled and (modal is None or is_within(control.entity, modal.entity))


def stop_on(entity: Entity | None, modal: Container | None) -> Control | None:
    control = entity.get(Control) if entity is not None and entity.alive else None
    return control if is_stop(control, modal) else None


def stops_in_sight(world: World, modal: Container | None) -> list[Control]:
    """In the order of spawning. If there are none, the first that is scrolled out of sight."""
    stops = [
        control for control in _by_age(flagged(world, Control, "_unseen", False)) if is_stop(control, modal)
    ]
    if not stops:
        for scroll in flagged(world, Scroll, "_unseen", False):
            is_open = modal is None or is_within(scroll.entity, modal.entity)
            standing = standing_of(scroll.entity, scroll)
            if is_open and standing.shows and standing.enabled and len(world.query(Control)):
                stops += _first_in(scroll, 1j, modal)
    return stops


def in_turn(present: Control, modal: Container | None, is_backwards: bool) -> Control:
    """The next in the order of spawning."""
    controls = _by_age(present.world.query(Control))[:: -1 if is_backwards else 1]
    after = controls.index(present) + 1
    return next((other for other in controls[after:] + controls[:after] if is_stop(other, modal)), present)


def neighbor(present: Control, step: complex, modal: Container | None) -> Control:
    """The nearest in that direction, favoring those in line; from the last, the first."""
    stops = stops_in_sight(present.world, modal)
    own = true_box(present.entity)
    for parent in ancestors(present.entity):
        scroll = parent.get(Scroll)
        if scroll is not None and (found := _ahead_in(scroll, present, step, modal)) is not None:
            return found
        if any(container.focus_group for container in containers_on(parent)):
            members = [stop for stop in stops if is_within(stop.entity, parent)]
            if (found := _ahead_or_around(present, own, members, step, modal)) is not None:
                return found
    found = _ahead_or_around(present, own, stops, step, modal)
    return present if found is None else entered(found, present.entity, modal)


def show_ends(control: Control, modal: Container | None) -> None:
    """At a list's first or last stop, scroll on to any headings or disabled rows beyond it."""
    for scroll in scrolls_around(control.entity)[:1]:
        if _ahead_in(scroll, control, -1j, modal) is None:
            scroll.offset = 0.0
        elif _ahead_in(scroll, control, 1j, modal) is None:
            scroll.offset = scroll.max_offset


def entered(control: Control, origin: Entity | None, modal: Container | None) -> Control:
    """The focus comes into a group, or into any menu that had lost it, where it last was."""
    for parent in reversed(list(ancestors(control.entity))):
        for container in containers_on(parent):
            is_entered = origin is None or (container.focus_group and not is_within(origin, parent))
            last = stop_on(container._last_focus, modal) if is_entered else None
            if last is not None and is_within(last.entity, parent):
                return last
    return control


def trace_of(control: Control) -> Trace:
    entity, point = control.entity, center(true_box(control.entity))
    root = (entity, *ancestors(entity))[-1]
    return entity, entity.parent, root, (point.real, point.imag), control.world._next_id


def successor(trace: Trace | None, stops: list[Control], modal: Container | None) -> Control:
    """A neighbor of the control that has gone; or, if its whole menu has, the first of another."""
    if trace is not None:
        entity, parent, root, point, next_id = trace
        control = entity.get(Control) if entity.alive else None
        if control is None:
            has_gone_alone = root is entity or root.alive
        else:
            has_gone_alone = not (control.visible and control.enabled and control.focusable)
        neighbors = [
            stop for stop in stops if stop.entity.id < next_id or stop.entity.parent is parent is not None
        ]
        if has_gone_alone and neighbors and (modal is None or modal.entity.id < next_id):
            return _nearest(neighbors, complex(*point), parent)
    return entered(stops[0], None, modal)


def _nearest(stops: list[Control], point: complex, parent: Entity | None) -> Control:
    """A sibling if there is one. Of two that are as near, the later, as when a list closes up."""
    return min(
        reversed(stops),
        key=lambda stop: (stop.entity.parent is not parent, abs(center(true_box(stop.entity)) - point)),
    )


def by_page(scroll: Scroll, present: Control, way: int, modal: Container | None) -> Control:
    """The stop in the scroll that is nearest to a page above or below this one."""
    (top, bottom), page = scroll._span_of(present.entity), way * scroll._clip.height
    stops = _stops_between(scroll, min(top, top + page), max(bottom, bottom + page), modal)
    goal = center(true_box(present.entity)) + 1j * page * scroll.entity.world_transform.scale_y
    return _nearest(stops, goal, present.entity.parent) if stops else present


def pick(own: Bounds, others: Iterable[Entity], step: complex) -> tuple[Entity | None, Entity | None]:
    """The nearest entity ahead of a box, and the furthest behind it."""
    own = _seen_along(own, step)
    ahead, behind = {}, {}
    for entity in others:
        other = _seen_along(true_box(entity), step)
        out_of_line = max(other.top - own.bottom, own.top - other.bottom, 0.0)
        cost = other.left + 4 * out_of_line + abs(other.top + other.bottom - own.top - own.bottom) / 20
        if other.left > (own.left + own.right) / 2 and other.right > own.right:
            ahead[entity] = cost
        elif other.right < (own.left + own.right) / 2 and other.left < own.left:
            behind[entity] = cost
    return min(ahead, key=ahead.__getitem__, default=None), min(behind, key=behind.__getitem__, default=None)


def _ahead_or_around(
    present: Control, own: Bounds, stops: list[Control], step: complex, modal: Container | None
) -> Control | None:
    by_entity = {stop.entity: stop for stop in stops}
    ahead, behind = pick(own, by_entity, step)
    found, around = ahead or behind, scrolls_around(present.entity)
    # Entering a list, or going round it, leads to its end, which may be out of sight.
    scrolls = [
        scroll for scroll in scrolls_around(found or present.entity) if not (ahead and scroll in around)
    ]
    if step.imag and scrolls:
        ends = [stop for stop in _first_in(scrolls[-1], step, modal) if stop is not present]
        if ends and (found is not None or pick(own, [stop.entity for stop in ends], step)[1]):
            return min(ends, key=lambda stop: abs(center(true_box(stop.entity)).real - center(own).real))
    return None if found is None else by_entity[found]


def _ahead_in(scroll: Scroll, present: Control, step: complex, modal: Container | None) -> Control | None:
    """Looks ever further along the list, past any rows that cannot take the focus."""
    own, (top, bottom) = true_box(present.entity), scroll._span_of(present.entity)
    reach, whole = max(bottom - top, 1.0) * 2, scroll.max_offset + scroll._clip.height
    while True:
        span = top - reach * (step.imag < 0), bottom + reach * (step.imag > 0)
        stops = {stop.entity: stop for stop in _stops_between(scroll, *span, modal)}
        if (ahead := pick(own, stops, step)[0]) is not None:
            return stops[ahead]
        if not (step.imag and reach < whole):
            return None
        reach *= 2


def _first_in(scroll: Scroll, step: complex, modal: Container | None) -> list[Control]:
    """The stops in the first row that has any, going that way through the whole list."""
    rows = scroll._current_rows()
    for top in dict.fromkeys(rows.tops[:: int(step.imag)]):
        if stops := _stops_between(scroll, top, top + 1, modal):
            return stops
    return []


def _stops_between(scroll: Scroll, top: float, bottom: float, modal: Container | None) -> list[Control]:
    rows = scroll._current_rows().entities
    inside = (rows[index] for index in scroll._between(top, bottom))
    return [stop for row in inside if row.alive for part in subtree(row) if (stop := stop_on(part, modal))]


def _by_age(controls: Iterable[Control]) -> list[Control]:
    return sorted(controls, key=lambda control: control.entity.id)


def _seen_along(box: Bounds, step: complex) -> Bounds:
    """Its edges, on axes turned so that the step is to the right."""
    first, second = complex(*box[:2]) / step, complex(*box[2:]) / step
    (left, right), (top, bottom) = sorted((first.real, second.real)), sorted((first.imag, second.imag))
    return Bounds(left, top, right, bottom)
