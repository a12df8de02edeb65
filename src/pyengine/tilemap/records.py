"""What a save holds of a level in place of its map, and the tests that a load applies to it.

A save has these as plain tuples, so the order of their fields is part of the format that docs/tiled.md gives.
"""

from typing import Any, NamedTuple, TypeAlias

from pyengine._core.ecs.entity import Entity
from pyengine.ecs import state_tests as be
from pyengine.physics.cell_blocks import Edits, are_edits
from pyengine.tilemap.editions import Edition, is_count, is_edition
from pyengine.tilemap.matching import Mark
from pyengine.tilemap.resizing import Survey, is_survey

Changes: TypeAlias = tuple[tuple[str, tuple[str, ...]], ...]
"""The name of each class that the file gave an entity, with the fields that the game has since changed."""

PrefabName: TypeAlias = tuple[str, str, str]
"""A class in Tiled, and the module and qualified name of its prefab."""


class CellRecord(NamedTuple):
    """What the game did to a tile layer."""

    tiles: Edits  # against the file
    collides: bool  # whether the file gave it a grid
    grid: Edits | None  # against its tiles if it `collides`, else against nothing; None if it has no grid
    defined: tuple[int, ...]  # the numbers in the grid whose shapes are the game's


class PartRecord(NamedTuple):
    mark: Mark
    entity: Entity | None
    changes: Changes
    cells: CellRecord | None


class LevelRecord(NamedTuple):
    edition: Edition
    prefabs: tuple[PrefabName, ...]
    solid: tuple[str, ...] | None
    changes: tuple[str, ...]  # to the level's properties
    parts: tuple[PartRecord, ...]  # the file's, in drawing order
    orphans: tuple[PartRecord, ...]  # those that an earlier patch removed
    survey: Survey | None = None


def read_record(saved: tuple[Any, ...]) -> LevelRecord:
    parts, orphans = (
        tuple(
            PartRecord(Mark(*mark), entity, changes, cells and CellRecord(*cells))
            for mark, entity, changes, cells in listed
        )
        for listed in saved[4:6]
    )
    return LevelRecord(saved[0], saved[1], saved[2], saved[3], parts, orphans, *saved[6:])


def is_record(value: Any) -> bool:
    """Whether something from a save is a `LevelRecord`, in which no entity is two parts."""
    texts = be.many(tuple, be.text)
    mark = be.row(
        lambda kind: be.text(kind) and kind in ("tiles", "image", "objects"),
        be.a(int),
        *[be.text] * 3,
        *[be.a(float)] * 2,
        *[is_count] * 2,
        be.flag,
    )
    cells = be.row(are_edits, be.flag, be.maybe(are_edits), be.many(tuple, is_count))
    part = be.row(mark, be.maybe(be.entity), be.many(tuple, be.row(be.text, texts)), be.maybe(cells))
    orphan = be.row(mark, be.entity, be.row(), lambda cells: cells is None)
    prefabs = be.many(tuple, be.row(be.text, be.text, be.text))
    test = be.row(is_edition, prefabs, be.maybe(texts), texts, be.many(tuple, part), be.many(tuple, orphan))
    if not (
        isinstance(value, tuple) and test(value[:6]) and len(value) <= 7 and all(map(is_survey, value[6:]))
    ):
        return False
    entities = [id(entity) for _, entity, _, _ in value[4] + value[5] if entity is not None]
    return len(set(entities)) == len(entities) and all(
        cells is None or (mark[0] == "tiles" and entity is not None) for mark, entity, _, cells in value[4]
    )
