"""Laying out a world's widgets again where something has changed, and nowhere else.

A widget marks itself `_stale` when a field is assigned, and the core reports changes of parent. Texts, shapes
and sprites say nothing, so those in sight are measured in each pass. A change climbs only as far as it alters
a size. The result depends on the state alone, so a restored world is laid out as the original was.
"""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.flagged import flagged
from pyengine._core.values.bounds import Bounds
from pyengine.graphics.drawable import Drawable
from pyengine.ui.anchor import Anchor
from pyengine.ui.container import Container, Panel, container_of
from pyengine.ui.geometry import box_of, to_local
from pyengine.ui.scroll import Scroll, is_lifted, set_unseen
from pyengine.ui.widget import Widget, ancestors, lead_of, subtree, widgets_on

if TYPE_CHECKING:
    from pyengine.world.world import World


def lay_out(world: World) -> None:
    """Bring every container, scroll and anchor up to date."""
    changed = [*_relinked(world), *_resized(world)]
    for widget in flagged(world, Widget, "_stale", True):
        widget._stale = False
        changed.append(widget.entity)
    if changed:
        _lay_out_around(changed)
    for scroll in flagged(world, Scroll, "_unseen", False):
        scroll._scroll()
    for anchor in world.query(Anchor):
        _pin(anchor)


def _relinked(world: World) -> list[Entity]:
    """The containers whose children have changed."""
    if (layouts := world._layouts) is None:
        return []
    links, layouts._links = layouts._links, {}
    if links is None:
        links = {}
        for container in world.query(Container):
            if container is container_of(container.entity):
                known, children = container._extents, container._children()
                if list(known) != children:
                    gone = [child for child in known if child.alive and child.parent is not container.entity]
                    links |= {container.entity: False, **dict.fromkeys(gone, True)}
    changed = []
    for entity, has_moved in links.items():
        if entity.alive and has_moved:
            _release(entity)
            changed.append(entity)
        elif entity.alive and Container in entity:
            changed.append(entity)
    return changed


def _release(entity: Entity) -> None:
    """Undo what its last container did to it."""
    set_unseen(entity, False)
    if (parent := container_of(entity.parent)) is not None:
        parent._forget(entity)
    if (lead := lead_of(entity)) is not None and lead._started:
        lead._stretch(0.0, 0.0)
    for member in subtree(entity):
        for widget in widgets_on(member):
            if widget._started:
                widget._dress()


def _resized(world: World) -> list[Entity]:
    """The entities in sight whose size has changed without their saying so."""
    containers = flagged(world, Container, "_unseen", False)
    scrolls = [container for container in containers if isinstance(container, Scroll)]
    tall = {stack for scroll in scrolls for stack in scroll._current_rows().stacks}
    mute = [row for scroll in scrolls for row in scroll._in_sight() if row.alive and Widget not in row]
    changed = []
    for container in containers:
        if container not in tall:
            mute += container._unreported()
        is_fitted = isinstance(container, Panel) and not (container.width and container.height)
        if (
            is_fitted
            and container is container_of(container.entity)
            and container._gather() != container._content
        ):
            changed.append(container.entity)
    for child in mute:
        parent = container_of(child.parent) if child.alive and not is_lifted(child) else None
        if parent is not None and parent._extents.get(child) != parent._extent_of(child):
            changed.append(child)
    return changed


def _lay_out_around(changed: list[Entity]) -> None:
    by_depth: defaultdict[int, dict[Entity, None]] = defaultdict(dict)
    for entity in changed:
        by_depth[sum(1 for _ in ancestors(entity))][entity] = None
    visited = []
    for depth in range(max(by_depth), -1, -1):
        for entity in by_depth.pop(depth, ()):
            container, parent = container_of(entity), container_of(entity.parent)
            if container is not None:
                newcomers = container._measure()
                container._stale = True
                for child in newcomers if container._unseen and not isinstance(container, Scroll) else ():
                    set_unseen(child, True)
            if parent is not None and parent._note(entity):
                by_depth[depth - 1][parent.entity] = None
            visited.append((entity, container, parent))
    for entity, container, parent in reversed(visited):
        if parent is not None:
            parent._arrange_one(entity)
        if container is not None and container._stale:
            container._arrange()


def _pin(anchor: Anchor) -> None:
    entity = anchor.entity
    if not anchor.enabled or is_lifted(entity):
        return
    box, transform, parent = box_of(entity), entity.transform, container_of(entity.parent)
    left, right = sorted((box.left * transform.scale_x, box.right * transform.scale_x))
    top, bottom = sorted((box.top * transform.scale_y, box.bottom * transform.scale_y))
    area = Bounds(0, 0, *anchor.world._screen_size) if parent is None else parent._inner()
    spot = anchor._position(Bounds(left, top, right, bottom), area)
    if parent is None:
        spot = to_local(entity.parent, spot)
        for part in entity.components:
            if isinstance(part, Drawable) and not part.screen:
                part.screen = True
    if spot == spot and anchor._spot != (spot.real, spot.imag):  # not NaN
        anchor._spot = transform.x, transform.y = spot.real, spot.imag
