"""Merging a map's new values into components that the game may have changed.

`changed_fields` names what differs from the values that the file gave. `take_fields` later gives a component
the values of a new edition, except for those. Properties count one by one, as "properties.name".
"""

from collections.abc import Collection, Mapping
from functools import cache
from typing import Any

from pyengine._core.ecs.entity import Entity
from pyengine._core.storage.layout import Storage
from pyengine.ecs.checked import Checked
from pyengine.ecs.component import Component
from pyengine.graphics.text import Text
from pyengine.physics.collider import Collider
from pyengine.physics.grid import GridCollider
from pyengine.tilemap.layers import ImageLayer, TileLayer, TileSprite
from pyengine.tilemap.objects import MapObject
from pyengine.tilemap.records import Changes

_BOOKKEEPING = frozenset({"_source", "_index", "_revision", "_grid_edits", "_last_x", "_last_y", "_placed"})
# These are useless apart.
_GRID_SHAPE = frozenset({"width", "height", "_blocks", "_table", "_spread", "_extent", "_lattice"})
_COLLIDER_SETTINGS = ("solid", "one_way", "layer", "mask")
# A patch can turn one class of a row into the other.
_ROLES: tuple[tuple[type[Component], ...], ...] = (
    (MapObject,),
    (TileLayer,),
    (ImageLayer,),
    (TileSprite, Text),
    (Collider, GridCollider),
)


@cache
def _field_names(cls: Any) -> tuple[str, ...]:
    skipped = _BOOKKEEPING | ({"_blocks"} if issubclass(cls, TileLayer) else set())
    extras = ("_lattice",) if issubclass(cls, GridCollider) else ()
    return extras + tuple(
        field.name
        for field in cls.__layout__.fields
        if field.storage is not Storage.SIBLING
        and field.name not in skipped
        and not isinstance(getattr(cls, field.name, None), Checked)  # its private field holds the value
    )


def values_of(component: Component) -> dict[str, Any]:
    cls: type = type(component)
    return {name: getattr(component, name) for name in _field_names(cls)}


def exactly(entity: Entity, cls: type[Component]) -> Component | None:
    """A subclass is the game's own component, not the map's."""
    found = entity.get(cls)
    return found if type(found) is cls else None


def changed_fields(component: Component, given: Mapping[str, Any]) -> tuple[str, ...]:
    changed: list[str] = []
    for name, old in given.items():
        now = getattr(component, name, None)
        if name == "properties" and isinstance(now, dict):
            keys = [key for key in old | now if isinstance(key, str)]
            changed += [
                f"properties.{k}" for k in keys if not (k in old and k in now and _same(old[k], now[k]))
            ]
        elif not _same(old, now):
            changed.append(name)
    return tuple(changed)


def _same(given: Any, now: Any) -> bool:
    """Strict about types, so that no `==` of the game's runs."""
    if type(given) is not type(now):
        return False
    if isinstance(given, dict):
        return given.keys() == now.keys() and all(_same(given[key], now[key]) for key in given)
    if isinstance(given, list | tuple):
        return len(given) == len(now) and all(map(_same, given, now))
    return bool(given == now)


def take_fields(target: Component, values: Mapping[str, Any], changed: Collection[str]) -> None:
    kept = set(changed)
    if isinstance(target, GridCollider) and kept & _GRID_SHAPE:
        kept |= _GRID_SHAPE
    differs = False
    for name, value in values.items():
        now = getattr(target, name, None)
        if name in kept or _same(value, now):
            continue
        differs = True
        if name == "properties" and isinstance(now, dict):
            _take_properties(now, value, kept)
        else:
            setattr(target, name, value)
    if differs and isinstance(target, Text):
        target._revision += 1
    elif differs and isinstance(target, GridCollider):
        target._grid_edits += 1


def _take_properties(now: dict[Any, Any], given: dict[str, Any], kept: set[str]) -> None:
    for key in given | now:
        if isinstance(key, str) and f"properties.{key}" not in kept:
            if key in given:
                now[key] = given[key]
            else:
                del now[key]


def take_components(entity: Entity, fresh: list[Component], changes: Changes) -> None:
    """Bring an entity in line with what `Builder.plain_components` now gives it."""
    changed = dict(changes)
    transform, pose = entity.transform, values_of(entity.transform)
    take_fields(transform, values_of(fresh[0]), changed.get("Transform", ()))
    for role in _ROLES:
        old = next((cls for cls in role if cls.__name__ in changed), None)
        new = next((component for component in fresh if type(component) in role), None)
        if old is None:
            if new is not None and not any(cls in entity for cls in role):
                entity.add(new)
        elif (live := exactly(entity, old)) is not None:  # else the game removed it
            _take_component(live, new, changed[old.__name__])
    if pose != values_of(transform) and (collider := entity.get(Collider)) is not None:
        collider._placed = False  # or it would carry its riders across


def _take_component(live: Component, new: Component | None, changed: tuple[str, ...]) -> None:
    if new is not None and type(new) is type(live):
        take_fields(live, values_of(new), changed)
        if isinstance(live, ImageLayer) and isinstance(new, ImageLayer):
            live._index = new._index
        return
    entity, enabled = live.entity, live.enabled
    entity.remove(type(live))
    if new is not None and exactly(entity, type(new)) is None:
        shared = _COLLIDER_SETTINGS if isinstance(new, Collider) else ("layer", "visible", "alpha")
        for name in shared:
            if name in changed:
                setattr(new, name, getattr(live, name))
        entity.add(new)
        new.enabled = enabled
