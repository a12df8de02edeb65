"""Loading a save. All of it is checked and built before the world is touched."""

from __future__ import annotations

import contextlib
import os
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyengine._core.ecs.entity import Entity
from pyengine._core.snapshot.object_state import ObjectState
from pyengine.ecs.component import Component, Transform
from pyengine.ecs.constants import assign
from pyengine.ecs.manager import Manager
from pyengine.ecs.prefabs import Recipe
from pyengine.resources.paths import default_folder
from pyengine.resources.resource import ResourceError, _settings
from pyengine.saves import data
from pyengine.saves.adapters import Parts
from pyengine.saves.container import as_path
from pyengine.saves.declarations import Fitting, Unloadable
from pyengine.saves.decoder import LARGEST, expect, within
from pyengine.saves.document import LENGTH, Document, blaming, split
from pyengine.saves.folders import folder_of
from pyengine.saves.rows import SavedPool, read_numbers
from pyengine.saves.snapshot import Frame, Snapshot
from pyengine.saves.stand_ins import StandIns
from pyengine.saves.validation import check_objects, tests_for
from pyengine.saves.world_decoder import WorldDecoder
from pyengine.saves.world_encoder import LOADING, READY
from pyengine.saves.writer import SAVE, content_of
from pyengine.timing.agenda import Agenda

if TYPE_CHECKING:
    from pyengine.world.world import World


def save_info(path: str | os.PathLike[str], /) -> dict[str, Any]:
    """The `info` that a save was given, without loading its world; empty if it had none. Or `SaveError`."""
    version, content = SAVE.read(path)
    with blaming(SAVE, as_path(path)):
        caption = _sections(version, content)[0]
        return expect(data.decode(caption, version), dict, "its info") if caption else {}


def _sections(version: int, content: bytes) -> tuple[memoryview, memoryview]:
    """The info and the world. Version 1 has no info."""
    whole = memoryview(content)
    if version == 1:
        return whole[:0], whole
    end = LENGTH.size + LENGTH.unpack_from(whole)[0]
    return whole[LENGTH.size : end], whole[end:]


class SaveFile:
    """A file that has been read, and whose checksum is right; or a snapshot, as if it were one."""

    def __init__(self, source: Snapshot | str | os.PathLike[str]) -> None:
        self._path = repr(source) if isinstance(source, Snapshot) else as_path(source)
        self._is_copy = isinstance(source, Snapshot)
        version, content = (
            (SAVE.version, content_of(source)) if isinstance(source, Snapshot) else SAVE.read(source)
        )
        with blaming(SAVE, self._path):
            self._document = split(_sections(version, content)[1], version)
            self.tick_rate: float = self._document.fields["tick_rate"]
            if type(self.tick_rate) not in (int, float) or not 0.01 <= self.tick_rate <= 1e6:
                raise Unloadable("it is malformed: the tick rate is out of range")
            anchor, folder = self._document.fields["assets"]
            self.assets = folder_of(anchor, Path(default_folder())) / as_path(folder)

    def restore(self, world: World) -> None:
        snapshotter = world._snapshotter
        snapshotter.registry.check_at_rest("restore", True)
        with contextlib.ExitStack() as restoring:
            with blaming(SAVE, self._path):
                if self.tick_rate != world.tick_rate:
                    raise Unloadable(
                        f"it has {self.tick_rate} ticks a second, and this world {world.tick_rate}; "
                        "use pe.World.load()"
                    )
                builder = _Builder(world, self._document, is_copy=self._is_copy)
                snapshot = builder.build()
                before = snapshotter.take(exact=False)
                try:
                    restoring.enter_context(snapshotter.restoring(snapshot))
                    snapshotter.put_back(snapshot, builder.fill_managers)
                    builder.finish()
                except BaseException:
                    restoring.close()
                    if snapshotter.registry.managers.get(Agenda) is builder.decoder.managers.get(Agenda):
                        snapshotter.registry.managers.pop(Agenda, None)  # which may be what is malformed
                    with snapshotter.restoring(before):
                        snapshotter.put_back(before)
                    raise
            resources = builder.decoder.resources
            snapshotter.loaded = [entry[0] for entry in resources[builder.held :]]
            world._resources.watch(None, [resource for resource, far, _ in resources if far == LOADING])
            snapshotter.announce()
        builder.stand_ins.report(os.fspath(self._path))


class _Builder:
    def __init__(self, world: World, whole: Document, *, is_copy: bool) -> None:
        document = whole.fields
        self.decoder = WorldDecoder(world, whole, is_copy=is_copy)
        self.stand_ins = StandIns()
        self.decoder.component_at = lambda cls, position: self._pools[cls].component_at(position)
        self.held = 0  # how many of the decoder's resources the state holds; the rest were only in the cache
        self._world = world
        self._snapshotter = world._snapshotter
        self._document = document
        self._next_id = within(document["next_id"], 1, LARGEST, "the next id")
        self._variables: list[tuple[str, str, object]] = []  # globals that are to hold objects of the state
        self._pools: dict[type, SavedPool] = {}
        self._managers: list[tuple[Manager[Any], Fitting, dict[str, Any]]] = []

    def build(self) -> Snapshot:
        document, decoder, snapshotter = self._document, self.decoder, self._snapshotter
        ids = read_numbers(decoder, "q", document["entities"]["ids"])
        if not all(first < second for first, second in pairwise((0, *ids, self._next_id))):
            raise Unloadable("it is malformed: its ids are out of order")
        decoder.entities = [snapshotter.table_store.blank_entity(entity_id, None) for entity_id in ids]
        kinds = self._kinds([self._pool(saved) for saved in document["pools"]])
        for index, attributes in document["managers"]:
            self._manager(index, attributes)
        snapshotter.registry.check_order([*self._pools, *decoder.managers])
        entities = self._entities(kinds)
        mail, dead = self._mail(document["mail"])
        gone = {id(decoder.entities[position]) for position in dead}
        if any(id(child) not in gone for position in dead for child in entities[position][-1]):
            raise Unloadable("it is malformed: a dead entity has a living child")
        states = {
            name: decoder.value(document[name]) if decoder.version >= service.first_version else None
            for name, service in self._world._services.items()
        }
        self._variables = [
            (expect(module, str, "a module"), expect(path, str, "a name"), decoder.value(held))
            for module, path, held in document.get("globals", ())
        ]
        decoder.finish()
        self._check_engines_own()
        for name, service in self._world._services.items():
            if not service.is_valid(states[name]):
                raise Unloadable(f"it is malformed: its {name} is not of the right kind")
            states[name] = service.adapt(states[name])
        frame = Frame(tuple(self._pools), tuple(decoder.managers.values()), mail, states)
        pools = [pool.table(dead, ids if cls is Transform else None) for cls, pool in self._pools.items()]
        tick = within(document["tick"], 0, LARGEST, "the tick")
        tables = snapshotter.table_store.assemble(entities, pools, self._next_id, tick)
        self._load_resources()
        return snapshotter.wrap(tables, ObjectState(snapshotter.forms, None, None), frame)

    def fill_managers(self) -> None:
        for manager, fitting, values in self._managers:
            fitting.fill(manager, values)

    def finish(self) -> None:
        """Call it once the world has the save's state."""
        for item in self.decoder.engines_own:
            if hasattr(item, "__after_load__"):
                item.__after_load__()
        self.decoder.restore_globals()
        for variable in self._variables:
            assign(*variable)

    def _check_engines_own(self) -> None:
        for manager, fitting, values in self._managers:
            if tests_for(fitting.cls):  # for now; all are filled again once their `__init__` has run
                fitting.fill(manager, values)
        check_objects(self.decoder.engines_own)

    def _pool(self, saved: dict[str, Any]) -> type | None:
        decoder = self.decoder
        positions = read_numbers(decoder, "i", saved["rows"])
        if not positions and decoder.find(saved["class"]) is None:
            return None
        cls: type = decoder.definition(saved["class"], Component)
        if cls in self._pools:
            raise Unloadable(f"two of its classes are now one, {cls.__name__}; keep them apart")
        self._pools[cls] = SavedPool(decoder, saved, positions, self._snapshotter.forms.of(cls).has_objects)
        return cls

    def _kinds(self, classes: list[type | None]) -> list[tuple[type, ...]]:
        """Each entity's classes, which must be just those whose pools have a row for it."""
        saved, count = self._document["entities"], len(self.decoder.entities)
        kinds = [
            tuple(expect(classes[within(pool, 1, len(classes), "a pool")], type, "a pool") for pool in kind)
            for kind in saved["kinds"]
        ]
        kind_of = read_numbers(self.decoder, "i", saved["kind_of"], count)
        members: list[list[int]] = [[] for _ in kinds]
        for position, kind in enumerate(kind_of):
            members[within(kind, 0, len(kinds), "a kind")].append(position)
        expected: dict[type, list[int]] = {cls: [] for cls in self._pools}
        for classes_of_kind, positions in zip(kinds, members, strict=True):
            if len(set(classes_of_kind)) != len(classes_of_kind):
                raise Unloadable("it is malformed: an entity has two components of one class")
            for cls in classes_of_kind:
                expected[cls] += positions
        agree = classes[:1] == [Transform] and list(self._pools[Transform].positions) == list(range(count))
        if not agree or any(
            sorted(expected[cls]) != sorted(pool.positions)
            for cls, pool in self._pools.items()
            if cls is not Transform
        ):
            raise Unloadable("it is malformed: its entities and its components do not agree")
        return [kinds[kind] for kind in kind_of]

    def _manager(self, index: Any, attributes: Any) -> None:
        fitting = self.decoder.fitting(index, Manager)
        cls: Any = fitting.cls
        if (
            cls in self.decoder.managers
            or getattr(cls, "__rule__", None) is None
            or cls.__rule__.subject is None
        ):
            raise Unloadable(f"its {cls.__name__} is no longer a manager of its own")
        manager = self.decoder.managers[cls] = cls.__new__(cls)
        values: dict[str, Any] = {}
        self._managers.append((manager, fitting, values))
        self.decoder.fill_later(manager, fitting, attributes, values.update)

    def _entities(self, kinds: list[tuple[type, ...]]) -> list[Parts]:
        decoder = self.decoder
        found: list[Parts] = [
            (entity, kind, None, None, None, False, ())
            for entity, kind in zip(decoder.entities, kinds, strict=True)
        ]
        parents: dict[int, int] = {}
        described: set[int] = set()
        for position, name, order, recipe, unloaded, children in self._document["entities"]["traits"]:
            entity, classes, recipe = decoder.entity(position), decoder.value(order), decoder.value(recipe)
            if classes is not None and not (
                type(classes) is tuple and all(map(_is_component_class, classes))
            ):
                raise Unloadable("it is malformed: an order is not made of component classes")
            if position in described:
                raise Unloadable("it is malformed: an entity is described twice")
            described.add(position)
            for child in children:
                if child in parents:
                    raise Unloadable("it is malformed: an entity has two parents")
                parents[child] = position
            found[position] = (
                *(entity, kinds[position], decoder.name(name), classes),
                None if recipe is None else expect(recipe, Recipe, "a recipe"),
                expect(unloaded, bool, "whether an entity is loaded"),
                tuple(map(decoder.entity, children)),
            )
        while parents:
            child, parent = parents.popitem()
            line = {child}
            while parent in parents:
                line.add(parent)
                parent = parents.pop(parent)
            if parent in line:
                raise Unloadable("it is malformed: an entity is its own ancestor")
        return found

    def _mail(self, saved: dict[str, Any]) -> tuple[Parts, list[int]]:
        """Also gives the positions of the dead."""
        dead = [*saved["dying"], *saved["mourned"]]
        if len(set(dead)) != len(dead):
            raise Unloadable("it is malformed: an entity dies twice")
        mail = (
            within(saved["clock"], 0, LARGEST, "the clock"),
            expect(saved["resting"], bool, "the pause"),
            within(saved["announced"], 1, self._next_id + 1, "an id"),
            tuple(map(self.decoder.entity, saved["dying"])),
            tuple(map(self.decoder.entity, saved["mourned"])),
            tuple(map(self._post, saved["queued"])),
            tuple(
                (expect(self.decoder.value(due), int, "a due time"), tuple(map(self._post, posts)))
                for due, posts in saved["delayed"]
            ),
        )
        return mail, dead

    def _post(self, saved: list[Any]) -> Parts:
        message, target, first, end, timed = map(self.decoder.value, saved)
        within(first, 0, within(end, 0, self._next_id + 1, "an id") + 1, "an id")
        return (
            message,
            None if target is None else expect(target, Entity, "a post's entity"),
            first,
            end,
            bool(timed),
        )

    def _load_resources(self) -> None:
        """Started components count on theirs, so this waits."""
        decoder, cache = self.decoder, self._world._resources.cache
        self.held = len(decoder.resources)
        for entry in self._document["loaded"]:
            if decoder.find(entry[0]) is not None:
                decoder.resource(*entry)
        decoder.finish()
        ready = [(at, entry) for at, entry in enumerate(decoder.resources) if entry[1] == READY]
        for resource, _, _ in decoder.resources:
            decoder.scale.weigh(tuple(_settings(resource).values()))
        for _, (resource, _, _) in ready:
            cache.request(resource)
        for at, (resource, _, extent) in ready:
            try:
                resource.value  # noqa: B018
            except ResourceError as error:
                if at < self.held and not self.stand_ins.supply(resource, extent, error):
                    raise Unloadable(
                        f"{error}. If it was renamed, declare that with pe.moved_files()"
                    ) from error


def _is_component_class(cls: object) -> bool:
    return isinstance(cls, type) and issubclass(cls, Component)
