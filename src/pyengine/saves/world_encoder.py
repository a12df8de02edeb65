"""The encoder for a world's state, which may also hold its entities, components, resources and code."""

from __future__ import annotations

import struct
from functools import partial
from types import MethodType
from typing import TYPE_CHECKING, Any

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.messages import Subscription
from pyengine._core.snapshot.object_state import numbers_of, unusual_hash_key
from pyengine._core.storage.layout import Storage
from pyengine._core.support.errors import SaveError
from pyengine.ecs.component import Component
from pyengine.ecs.manager import Manager
from pyengine.input.actions import Actions
from pyengine.resources.resource import Resource, _settings
from pyengine.saves import names
from pyengine.saves.encoder import CODE, Encoder
from pyengine.saves.folders import Folders, anchored
from pyengine.saves.settings import Settings, game_of
from pyengine.saves.snapshot import place_of
from pyengine.saves.stand_ins import extent_of

if TYPE_CHECKING:
    from pyengine.world.world import World

PARTS = ("audio", "random", "scenes", "space", "window")
UNASKED, LOADING, READY = range(3)


class WorldEncoder(Encoder):
    def __init__(
        self,
        world: World,
        managers: tuple[object, ...],
        positions: dict[int, int],
        folders: Folders,
        *,
        is_copy: bool,
    ) -> None:
        """`is_copy` says that the state is for a second world, which must not disturb the first."""
        super().__init__(world._snapshotter.forms, folders)
        self._world = world
        self._managers = managers
        self._positions = positions  # by the id() of each entity that has a slot
        self._is_copy = is_copy
        self._services = {id(getattr(world, n)): n for n in PARTS if n != "space" or "space" in vars(world)}
        self._services[id(world.input.mouse)] = "mouse"

    def resource(self, cls: type, path: Any, settings: dict[str, Any], progress: int) -> list[Any]:
        head = [
            "resource",
            self.definition(cls),
            *anchored(path, self._folders.anchors, self._world.assets),
            progress,
        ]
        return [*head, {name: self.value(setting) for name, setting in settings.items()}]

    def _shares_changed_constants(self) -> bool:
        return not self._is_copy

    def _entry(self, value: Any) -> list[Any]:
        return ["part", self._services[id(value)]] if id(value) in self._services else super()._entry(value)

    def _special(self, value: Any) -> list[Any] | None:
        if isinstance(value, Resource):
            load = value._shared_load
            progress = UNASKED if load is None else READY if load.seen else LOADING
            return [
                *self.resource(type(value), value._given_path, _settings(value), progress),
                extent_of(value),
            ]
        if isinstance(value, Settings):
            return ["settings", self._class_of(value), game_of(value)]
        return self._belonging(value) or self._code(value)

    def _belonging(self, value: Any) -> list[Any] | None:
        """The entry for something that belongs to a world."""
        world = self._world
        if value is world:
            return ["part", "world"]
        if isinstance(value, Subscription):
            return ["subscription"]
        if isinstance(value, Actions) and value._whole is world.input:
            return ["input", value._player]
        if isinstance(value, Manager):
            if not any(value is manager for manager in self._managers):
                raise self._foreign(value)
            return ["manager", self._class_of(value)]
        if isinstance(value, Entity):
            if value.world is not world:
                raise self._foreign(value)
            if id(value) in self._positions:
                return ["entity", self._positions[id(value)]]
            return ["dead", value.id, self.value(value.name)]
        if not isinstance(value, Component):
            return None
        if (numbers := numbers_of(value)) is not None:
            return self._later(["spare", self._class_of(value)], partial(self._spare, value, *numbers))
        if value.world is not world:
            raise self._foreign(value)
        return ["component", self._class_of(value), self._positions[id(value.entity)]]

    def _spare(self, component: Component, cells: bytes, disabled: bool, entity: Entity | None) -> list[Any]:
        values = self.attributes(component)
        for at, field in enumerate(component.__layout__.columns):
            (number,) = struct.unpack_from("d" if field.storage is Storage.FLOAT else "q", cells, 8 * at)
            values[field.name] = self.value(bool(number) if field.storage is Storage.BOOL else number)
        return [values, disabled, self.value(entity), unusual_hash_key(component)]

    def _code(self, value: Any) -> list[Any] | None:
        if not isinstance(value, CODE):
            return None
        if hasattr(value, "__self__") and not isinstance(value, type) and (name := names.method_name(value)):
            return ["method", self.value(value.__self__), name]
        if isinstance(value, MethodType) or names.name_for(value) is None:
            raise SaveError(
                f"{place_of(*self.place)} holds {getattr(value, '__qualname__', value)}, which a save "
                "cannot name; use a component's method or a top-level function of the game, with "
                "functools.partial for any arguments"
            )
        return ["definition", self.definition(value)]

    def _foreign(self, value: object) -> SaveError:
        return SaveError(
            f"{place_of(*self.place)} holds {value!r} of another world, which cannot be saved; "
            "declare the field with pe.transient()"
        )
