"""Saving a level as its file and what the game has changed.

The changes are found by comparing the level with what its file gives, when it is saved. Nothing is tracked
while the game runs, so a map adds nothing to a world's state or its digest.
"""

from typing import Any

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.migration import recipe_of
from pyengine.ecs.component import Component
from pyengine.tilemap.arguments import plain_properties
from pyengine.tilemap.cell_edits import find_edits
from pyengine.tilemap.layers import TileLayer
from pyengine.tilemap.level import Level
from pyengine.tilemap.loading import Builder
from pyengine.tilemap.matching import Part, mark_of
from pyengine.tilemap.merging import changed_fields, exactly, values_of
from pyengine.tilemap.prefab_names import names_of
from pyengine.tilemap.records import Changes, LevelRecord
from pyengine.tilemap.resizing import survey_of


def builder_of(level: Level) -> Builder:
    """One that would make the level as its file has it."""
    placement, origin = level._source.value.placement, (level.transform.x, level.transform.y)
    builder = Builder(level.world, level._source, placement.catalog, origin, placement.solid)
    builder.objects = level._objects
    return builder


def parts_of(level: Level) -> list[tuple[Part, Entity | None]]:
    """The parts of a level's file, each with its entity, living or dead."""
    entities = {entity.id: entity for entity in level._entities}
    return [(part, entities.get(id)) for part, id in level._source.value.placement.parts]


def record_of(level: Level) -> tuple[Any, ...] | None:
    """A `LevelRecord` as plain tuples, or None for a level that is dead or is a copy."""
    loaded = level._source.value
    placement = loaded.placement
    if placement.level is not level or not placement.is_live(level._source):
        return None
    builder, memo = builder_of(level), placement.memo
    if "marks" not in memo:
        memo["marks"] = [tuple(mark_of(loaded.data, part, placement.solid)) for part, _ in placement.parts]
        memo["survey"] = survey_of(loaded.data, [part for part, _ in placement.parts])
    if memo.get("origin") != builder.origin:
        memo["origin"], memo["given"] = builder.origin, {}
    shared: dict[Changes, Changes] = {}  # most are equal, and a save holds one object once
    parts: list[Any] = []
    for mark, (part, entity) in zip(memo["marks"], parts_of(level), strict=True):
        changes: Changes = ()
        cells = None
        if entity is not None and entity.alive and recipe_of(entity) is None:
            if entity not in memo["given"]:
                memo["given"][entity] = given_to(builder, part)
            changes = changes_to(entity, builder.name(part), memo["given"][entity])
        layer = entity.get(TileLayer) if entity is not None and entity.id in placement.tile_layers else None
        if layer is not None and layer._source is level._source and layer._is_placed():
            cells = tuple(find_edits(layer, part.layer.blocks))
        parts.append((mark, entity, shared.setdefault(changes, changes), cells))
    properties = {"properties": plain_properties(loaded.data.properties, level._objects)}
    entities = {entity.id: entity for entity in level._entities}
    orphans: list[Any] = [
        (tuple(mark), entities[id], (), None) for mark, id in placement.orphans if id in entities
    ]
    solid = None if placement.solid is None else tuple(sorted(placement.solid))
    head = loaded.edition, names_of(placement.catalog), solid, changed_fields(level, properties)
    return tuple(LevelRecord(*head, tuple(parts), tuple(orphans), memo["survey"]))


def given_to(builder: Builder, part: Part) -> dict[type[Component], dict[str, Any]]:
    """The values that the file gives to each of a part's components."""
    return {type(component): values_of(component) for component in builder.plain_components(part)}


def changes_to(entity: Entity, name: str | None, given: dict[type[Component], dict[str, Any]]) -> Changes:
    changes: list[tuple[str, tuple[str, ...]]] = [("Entity", () if entity.name == name else ("name",))]
    for cls, values in given.items():
        component = exactly(entity, cls)
        changes.append((cls.__name__, () if component is None else changed_fields(component, values)))
    return tuple(changes)
