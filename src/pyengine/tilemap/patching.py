"""Bringing a loaded level in line with a map whose file has changed since the save.

Layers and objects without a prefab take the file's new values, except for what the game had changed. An
entity that a prefab made is the state of play: it stays as it was saved, even if its object is gone. What the
game destroyed stays destroyed, and what is new is spawned. docs/tiled.md has the rules in full.
"""

import contextlib
from collections.abc import Iterator

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.migration import recipe_of
from pyengine._core.ecs.staging import Stage
from pyengine._core.support.errors import SaveError
from pyengine.physics.cell_blocks import edited_gids, renumbered, shifted_edits
from pyengine.tilemap.arguments import plain_properties
from pyengine.tilemap.cell_edits import patch_cells
from pyengine.tilemap.editions import Renumbering
from pyengine.tilemap.layers import ImageLayer, TileLayer, TileSprite
from pyengine.tilemap.level import Level
from pyengine.tilemap.loading import Builder, announce, warnings_of
from pyengine.tilemap.matching import Mark, Part, checksum, class_of, is_chosen, mark_of, match_parts
from pyengine.tilemap.merging import take_components, take_fields
from pyengine.tilemap.objects import MapObject
from pyengine.tilemap.prefab_names import catalog_from, with_new_classes
from pyengine.tilemap.records import LevelRecord, PartRecord
from pyengine.tilemap.resizing import find_shift, move_origin


@contextlib.contextmanager
def blamed(cause: str) -> Iterator[None]:
    """Whatever the game's code raises refuses the save."""
    try:
        yield
    except Exception as error:
        raise SaveError(f"{cause}: {type(error).__name__}: {error}") from error


def layer_of(entity: Entity) -> TileLayer:
    if not entity.alive or (layer := entity.get(TileLayer)) is None:
        raise SaveError("it is malformed: a Level has cells for what is not a tile layer")
    return layer


def counterparts(
    old: list[Mark], builder: Builder, plan: list[Part], renumbering: Renumbering
) -> dict[int, int]:
    """For each index in a new plan that has a counterpart among the old marks, its index there."""
    marks = [mark_of(builder.data, part, None) for part in plan]
    for at, part in enumerate(plan):
        if part.layer.kind == "tiles":
            marks[at] = marks[at]._replace(
                content=checksum(renumbered(part.layer.blocks, renumbering.earlier))
            )
    return match_parts(old, marks)


class Patch:
    """Call `merge` on all of a world's patches before `replace_objects`, which runs the game's code."""

    def __init__(self, level: Level, record: LevelRecord) -> None:
        self._level, self._record = level, record
        loaded = level._source.value
        self._renumbering = loaded.renumbering(record.edition)
        self._saved = [*record.parts, *record.orphans]
        classes = {saved.mark.type for saved in self._saved if saved.mark.kind == "objects"}
        catalog = with_new_classes(
            catalog_from(record.prefabs, level._entities),
            sorted({class_of(loaded.data, item) for item in loaded.data.objects()} - classes),
        )
        origin = level.transform.x, level.transform.y
        solid = None if record.solid is None else set(record.solid)
        self._builder = Builder(level.world, level._source, catalog, origin, solid)
        self._new: list[tuple[Part, Entity]] = []
        self._gone: list[Entity] = []

    def merge(self) -> None:
        builder, level = self._builder, self._level
        plan = builder.plan()
        pairs = counterparts([saved.mark for saved in self._saved], builder, plan, self._renumbering)
        self._follow_resize({was: plan[at] for at, was in pairs.items() if was < len(self._record.parts)})
        kept: list[tuple[Part, PartRecord, Entity]] = []
        parts: list[tuple[Part, Entity | None]] = []
        for at, part in enumerate(plan):
            saved = self._saved[pairs[at]] if at in pairs else None
            entity = self._entity_for(part, saved)
            if saved is not None and entity is not None and entity is saved.entity:
                kept.append((part, saved, entity))
            if entity is not None:
                builder.enlist(part, entity)
            parts.append((part, entity))
        self._follow_renamed_layers(kept)
        paired = set(pairs.values())
        orphans = self._remove([saved for at, saved in enumerate(self._saved) if at not in paired])
        self._install(parts, orphans)
        for part, saved, entity in kept:
            self._renumber_object(entity, saved.mark, part)
            if entity.alive and recipe_of(entity) is None:
                self._merge_part(part, saved, entity)
        properties = plain_properties(builder.data.properties, builder.objects)
        take_fields(level, {"properties": properties}, self._record.changes)
        known, level.warnings = level.warnings, warnings_of(builder.data, builder.catalog)
        announce([warning for warning in level.warnings if warning not in known])

    def replace_objects(self, stage: Stage) -> None:
        """Destroy what the file no longer has, and give components to what it has gained."""
        name = self._builder.data.file.name
        with blamed(f"{name} has changed, and what it no longer has could not be destroyed"):
            for entity in reversed(self._gone):
                entity.destroy()
        for part, entity in self._new:
            with blamed(f"{name} has changed, and {(part.item or part.layer).place} could not be added"):
                self._builder.attach(stage, part, entity)

    def _follow_resize(self, parts: dict[int, Part]) -> None:
        """Keep the map's old ground where it was in the world, and the game's edits on their tiles."""
        record, grid, level = self._record, self._builder.data.grid, self._level
        if record.survey is None or record.edition[1] != (grid.tile_width, grid.tile_height):
            return
        marks = [saved.mark for saved in record.parts]
        shift = find_shift(record.survey, marks, parts, self._builder.data, self._renumbering.get)
        move_origin(level.entity, shift.pixels)
        self._builder.origin = level.transform.x, level.transform.y
        for at, saved in enumerate(self._saved):
            if saved.entity is not None and (cells := saved.cells) is not None:
                move_origin(saved.entity, shift.pixels)
                tiles, solids = shifted_edits(cells.tiles, *shift.cells), cells.grid
                cells = cells._replace(tiles=tiles, grid=solids and shifted_edits(solids, *shift.cells))
                self._saved[at] = saved._replace(cells=cells)

    def _entity_for(self, part: Part, saved: PartRecord | None) -> Entity | None:
        if saved is not None and saved.entity is None and part.item is not None and not saved.mark.id:
            return None  # a version 1 save may have it, with no id to say so
        if saved is not None and saved.entity is not None:
            if not self._gains_prefab(part, saved.mark, saved.entity):
                return saved.entity
            self._gone.append(saved.entity)
        self._new.append((part, self._builder.spawn(part)))
        return self._new[-1][1]

    def _gains_prefab(self, part: Part, mark: Mark, entity: Entity) -> bool:
        item, builder = part.item, self._builder
        if item is None or not entity.alive or recipe_of(entity) is not None:
            return False
        return class_of(builder.data, item) != mark.type and builder.prefab(item) is not None

    def _follow_renamed_layers(self, kept: list[tuple[Part, PartRecord, Entity]]) -> None:
        """A layer that `load_map` was told to make solid stays so under a new name."""
        if (solid := self._builder.solid) is not None:
            paths = {layer.path for layer in self._builder.data.layers}
            for part, saved, _ in kept:
                if saved.mark.chosen and saved.mark.path not in paths and not is_chosen(part.layer, solid):
                    solid.add(part.layer.path)

    def _remove(self, removed: list[PartRecord]) -> list[tuple[Mark, Entity]]:
        """Returns those that the level must remember, in case a later patch brings their parts back."""
        orphans = []
        for saved in removed:
            if (entity := saved.entity) is None:
                continue
            if not entity.alive or recipe_of(entity) is not None:
                self._renumber_object(entity, saved.mark, None)
                orphans.append((saved.mark._replace(gid=self._renumbering.get(saved.mark.gid)), entity))
            else:
                self._check_no_edits_are_lost(saved)
                self._gone.append(entity)
        return orphans

    def _check_no_edits_are_lost(self, saved: PartRecord) -> None:
        if (cells := saved.cells) is None:
            return
        edits = [cells.tiles] if cells.grid is None else [cells.tiles, cells.grid]
        # Erased cells are as empty without their layer, unless a new layer is really the same one.
        has_successor = any(part.layer.kind == "tiles" for part, _ in self._new)
        if any(edited_gids(each) or (each[0] and has_successor) for each in edits):
            raise SaveError(
                f"{self._builder.data.file.name} has changed, and the layer {saved.mark.path!r}, which the "
                "game has edited, is gone; put it back in the map, even if it is empty"
            )

    def _install(self, parts: list[tuple[Part, Entity | None]], orphans: list[tuple[Mark, Entity]]) -> None:
        """The level keeps the entities that are in no part of the file, so that they die with it."""
        builder, level = self._builder, self._level
        accounted = {*self._gone, *(entity for _, entity in builder.placed)}
        others = [entity for entity in level._entities if entity not in accounted]
        layers = [(path, entity) for path, entity in level._layers if entity not in accounted]
        for id, entity in level._objects.items():
            if entity not in accounted:
                builder.objects.setdefault(id, entity)
        builder.install(level)
        level._entities += others
        level._layers += layers
        level._source.value.placement.assign(level, builder.catalog, builder.solid, parts, orphans)

    def _merge_part(self, part: Part, saved: PartRecord, entity: Entity) -> None:
        changed = dict(saved.changes)
        if (image := entity.get(ImageLayer)) is not None:
            image.__after_load__()  # first, since the merge then gives it its index
        take_components(entity, self._builder.plain_components(part), saved.changes)
        if "name" not in changed.get("Entity", ()):
            entity.name = self._builder.name(part)
        if saved.cells is not None:
            cell_size = self._record.edition[1]
            patch_cells(layer_of(entity), part.layer.blocks, saved.cells, self._renumbering, cell_size)

    def _renumber_object(self, entity: Entity, mark: Mark, part: Part | None) -> None:
        """Translate the gids that the map gave to an entity, and to the recipe that makes it again."""
        recipe = recipe_of(entity)
        present = 0 if part is None or part.item is None else part.item.gid

        def carry(gid: int, *, is_shown: bool) -> int:
            if found := self._renumbering.get(gid):
                return found
            if gid == mark.gid and part is not None:  # the patch has seen to it
                return present
            user = f"the object {mark.id} ({entity.name!r})"
            return self._renumbering.require(gid, user) if is_shown and entity.alive else 0

        extras = () if recipe is None else recipe._extras
        for component in (*(entity.components if entity.alive else ()), *extras):
            if isinstance(component, MapObject):
                component.gid = carry(component.gid, is_shown=False)
                if part is not None and part.item is not None and component.id == mark.id:
                    component.id = part.item.id
            elif (
                isinstance(component, TileSprite)
                and component._source is self._level._source
                and component._take_renumbering() is not None
            ):
                component._gid = carry(component._gid, is_shown=True)
        if recipe is not None and type(gid := recipe._keywords.get("gid")) is int and gid == mark.gid != 0:
            recipe._keywords = {**recipe._keywords, "gid": carry(gid, is_shown=False)}
