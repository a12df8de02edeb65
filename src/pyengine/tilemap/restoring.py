"""Completing the levels of a loaded save from their maps' files.

If a file is as it was, its level gets its cells back and nothing else happens, so the digest is the saved
world's. If it has changed, `Patch` brings the level in line with it.
"""

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.migration import remove_attribute
from pyengine._core.ecs.staging import Stage
from pyengine._core.snapshot.registry_state import is_present
from pyengine.tilemap.cell_edits import restore_cells
from pyengine.tilemap.level import Level
from pyengine.tilemap.loading import Builder
from pyengine.tilemap.matching import Part, mark_of, pair_up
from pyengine.tilemap.patching import Patch, blamed, layer_of
from pyengine.tilemap.prefab_names import catalog_from, catalog_in_use
from pyengine.tilemap.records import LevelRecord, read_record


def restore_levels(first: Level) -> None:
    """Complete all of a world's levels at once, since a new object's `start` may look at any of them."""
    if not is_present(first):
        remove_attribute(first, "_record")
        return
    if first._source.value.placement.level is not None and not hasattr(first, "_record"):
        return
    patches = []
    for level in dict.fromkeys((first, *first.world.query(Level))):
        saved = getattr(level, "_record", None)
        if saved is None:
            if level._source.value.placement.level is None:
                _adopt(level)
            continue
        remove_attribute(level, "_record")
        record = read_record(saved)
        if not _restore_unchanged(level, record):
            patches.append(Patch(level, record))
    stage = Stage(first.world)
    for patch in patches:
        patch.merge()
    for patch in patches:
        patch.replace_objects(stage)
    with blamed("a map has changed, and an object that it added could not start"):
        stage.start()


def _restore_unchanged(level: Level, record: LevelRecord) -> bool:
    """False, with nothing done, if the file is not as the record has it."""
    if not level._source.value.is_as(record.edition):
        return False
    source, solid = level._source, None if record.solid is None else set(record.solid)
    catalog, data = catalog_from(record.prefabs, level._entities), source.value.data
    plan = Builder(level.world, source, catalog, (0, 0), solid).plan()
    if [mark_of(data, part, solid) for part in plan] != [saved.mark for saved in record.parts]:
        return False
    for part, (_, entity, _, cells) in zip(plan, record.parts, strict=True):
        if entity is not None and cells is not None:
            restore_cells(layer_of(entity), part.layer.blocks, cells)
    parts = zip(plan, (saved.entity for saved in record.parts), strict=True)
    orphans = ((saved.mark, saved.entity) for saved in record.orphans)
    source.value.placement.assign(level, catalog, solid, parts, orphans)
    return True


def _adopt(level: Level) -> None:
    """A version 1 save has no record of its file. It keeps its cells, as edits of the present file."""
    catalog = catalog_in_use(level._entities)
    plan = Builder(level.world, level._source, catalog, (0, 0), None).plan()
    known = [*level._layers, *level._objects.items()]
    claimed = {entity for _, entity in known}
    unnumbered = [entity for entity in level._entities if entity not in claimed]
    if len(unnumbered) == sum(1 for part in plan if part.item is not None and not part.item.id):
        known += [(0, entity) for entity in unnumbered]
    pairs = pair_up([key for key, _ in known], [_key(part) for part in plan], lambda key: (key,))
    entities: list[Entity | None] = [known[pairs[at]][1] if at in pairs else None for at in range(len(plan))]
    level._source.value.placement.assign(level, catalog, None, zip(plan, entities, strict=True))


def _key(part: Part) -> str | int:
    return part.layer.path if part.item is None else part.item.id
