"""The decoder for a world's state, which may also hold its entities, components, resources and code."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.messages import Subscription
from pyengine._core.snapshot.object_state import (
    Mode,
    attributes_of,
    numbers_of,
    put_attributes,
    put_hash_key,
    put_numbers,
)
from pyengine._core.storage.copying import blank_component
from pyengine.ecs.component import Component
from pyengine.ecs.manager import Manager
from pyengine.resources.paths import portable_path
from pyengine.resources.resource import Resource
from pyengine.saves import names
from pyengine.saves.adapters import adapter_of
from pyengine.saves.declarations import Unloadable
from pyengine.saves.decoder import LARGEST, Decoder, expect, within
from pyengine.saves.document import Document
from pyengine.saves.encoder import is_attribute_name
from pyengine.saves.folders import Folders, folder_of
from pyengine.saves.settings import Settings, settings_for
from pyengine.saves.world_encoder import PARTS

if TYPE_CHECKING:
    from pyengine.world.world import World


class WorldDecoder(Decoder):
    def __init__(self, world: World, document: Document, *, is_copy: bool) -> None:
        """`is_copy` says that the state is that of a second world, which must not disturb the first."""
        super().__init__(document, world._snapshotter.forms, Folders(world.assets, ()))
        self.entities: list[Entity] = []
        self.managers: dict[type, Manager[Any]] = {}
        self.component_at: Callable[[type, int], Component]
        self.resources: list[
            tuple[Resource, int, Any]
        ] = []  # each with how far it had loaded, and its extent
        self._world = world
        self._snapshotter = world._snapshotter
        self._is_copy = is_copy
        self._globals: list[tuple[Any, Any]] = []  # each that play has changed, with its saved contents
        self._readers |= {
            "entity": self.entity,
            "dead": self._dead,
            "component": lambda index, at: self.component_at(self.definition(index, Component), at),
            "spare": self._spare,
            "manager": lambda index: self.managers[self.definition(index, Manager)],
            "part": self._part,
            "input": lambda number: world.input.player(number) if number else world.input,
            "subscription": lambda: Subscription.__new__(Subscription),
            "resource": self.resource,
            "definition": self.definition,
            "settings": lambda index, game: settings_for(self.definition(index, Settings), game),
            "method": self._method,
        }

    def entity(self, position: Any) -> Entity:
        return self.entities[within(position, 0, len(self.entities), "an entity")]

    def resource(
        self, index: Any, anchor: Any, path: Any, progress: Any, settings: Any, extent: Any = None
    ) -> Resource:
        cls = self.definition(index, Resource)
        if not cls._has_file:
            raise Unloadable("it is malformed: a resource made in code has no file")
        resource: Resource = Resource.__new__(cls)
        folder = folder_of(expect(anchor, str, "a folder"), self._world.assets)
        resource._given_path = Path(self._folders.moved(str(folder / portable_path(path, "a resource"))))
        if self.version == 1:
            resource._given_path = Path(self._folders.found_again(str(resource._given_path)))
        for name, setting in settings.items():
            if (
                not is_attribute_name(name)
                or name in Resource.__slots__
                or callable(getattr(cls, name, None))
            ):
                raise Unloadable(f"it is malformed: a resource has no setting {name[:40]!r}")
            object.__setattr__(resource, name, self.value(setting))
        self.resources.append((resource, progress, extent))
        return resource

    def restore_globals(self) -> None:
        """Call it last, when the load can no longer be refused."""
        for target, saved in self._globals:
            form = self._forms.of(type(target))
            if form.mode is Mode.OBJECT:
                # It keeps any attribute that an update of the game has added.
                put_attributes(target, form, tuple(attributes_of(saved, form)), False)
            else:
                adapter: Any = form if form.write else adapter_of(type(target))
                adapter.write(target, adapter.read(saved))

    def _constant(
        self, places: Any, cls: Any, mark: Any, label: Any, was_changed: Any, contents: Any
    ) -> object:
        value: Any = super()._constant(places, cls, mark, label, was_changed, contents)
        has_file = isinstance(value, Resource) and value._has_file
        if has_file and not any(value is entry[0] for entry in self.resources[-1:]):
            saved = self._entries[within(contents[0], 0, len(self._entries), "a reference")]
            self.resources.append((value, saved[4], saved[6]))
        return value

    def _changed_constant(self, constant: Any, contents: Any, is_alike: bool) -> object:
        """It is state, and gets its saved contents back, as it would from a snapshot."""
        if self._is_copy:
            return super()._changed_constant(constant, contents, is_alike)
        saved = self.value(contents)
        cls = type(saved)
        if cls is not type(constant) or (cls.__module__ == "numpy" and saved.nbytes != constant.nbytes):
            return saved
        if self._forms.of(cls).mode in (Mode.LIST, Mode.DICT, Mode.OBJECT, Mode.ADAPTED):
            self._globals.append((constant, saved))
        return constant

    def _dead(self, entity_id: Any, name: Any) -> Entity:
        return self._snapshotter.table_store.blank_entity(
            within(entity_id, 1, LARGEST, "an id"), self.name(name)
        )

    def name(self, encoded: Any) -> str | Enum | None:
        name = self.value(encoded)
        return name if name is None or isinstance(name, Enum) else expect(name, str, "an entity's name")

    def _part(self, name: Any) -> object:
        if name in PARTS:
            return getattr(self._world, name)
        return {"world": self._world, "mouse": self._world.input.mouse}[name]

    def _method(self, encoded: Any, name: Any) -> object:
        owner = self.value(encoded)
        method = names.method_of(owner, expect(name, str, "a method's name"))
        if method is None:
            raise Unloadable(
                f"it needs the method {type(owner).__name__}.{name[:80]}, which is gone or not allowed; "
                "declare a new name with @pe.evolved(renamed=...)"
            )
        return method

    def _spare(self, index: Any, attributes: Any, disabled: Any, entity: Any, hash_key: Any = 0) -> Component:
        fitting = self.fitting(index, Component)
        blank: Component = blank_component(fitting.cls)
        numbers = numbers_of(blank)
        assert numbers is not None
        owner = None if entity is None else expect(self.value(entity), Entity, "a component's entity")
        put_numbers(blank, numbers[0], bool(disabled), owner)
        if hash_key:
            put_hash_key(blank, 0, hash_key)
        self.fill_later(blank, fitting, attributes)
        return blank
