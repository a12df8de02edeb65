"""Snapshots: a world's state in memory, and the snapshotter that takes and restores them."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple, Never, final

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.events import Restored
from pyengine._core.ecs.hooks import Hooks
from pyengine._core.snapshot.digests import Digester
from pyengine._core.snapshot.object_state import Forms, ObjectState, put_attributes
from pyengine._core.snapshot.registry_state import RegistryState
from pyengine._core.snapshot.tables import Tables, TableStore
from pyengine._core.support.errors import ArgumentError, BadValueError, SaveError, StateError, a_or_an
from pyengine.ecs.component import Component
from pyengine.ecs.constants import NAMED
from pyengine.ecs.manager import Manager
from pyengine.ecs.transients import default_of
from pyengine.saves.adapters import Parts
from pyengine.saves.folders import Folders, packages_of
from pyengine.saves.user_folder import given_folders
from pyengine.saves.value_kinds import Unsavable, classify, classify_leniently
from pyengine.timing.agenda import Agenda
from pyengine.timing.task import describe

if TYPE_CHECKING:
    from pyengine.world.world import World


class Frame(NamedTuple):
    """The state that is neither in the pools nor in mutable objects."""

    classes: tuple[type, ...]  # of components, in order of admission
    managers: tuple[Manager[Any], ...]
    mail: Parts
    services: dict[str, Any]  # each one's state, by its name


@final
class Snapshot:
    """A world's state between two ticks, for `world.restore()`. `world.snapshot()` makes one."""

    __slots__ = ("__weakref__", "_frame", "_nbytes", "_object_state", "_table_store", "_tables", "_world")
    _world: World
    _table_store: TableStore
    _tables: Tables
    _object_state: ObjectState
    _frame: Frame
    _nbytes: int

    def __init__(self, *args: Never, **options: Never) -> None:
        raise ArgumentError("a Snapshot is made by world.snapshot()")

    @property
    def tick(self) -> int:
        """The world's tick when it was taken."""
        return self._tables.tick

    @property
    def nbytes(self) -> int:
        """Roughly, the memory that it added: what it shares with the snapshot before it is not counted."""
        return self._nbytes

    def __deepcopy__(self, memo: object) -> Snapshot:
        return self

    def __reduce__(self) -> Never:
        raise TypeError("a Snapshot cannot be pickled; to leave the process, use world.save()")

    def __repr__(self) -> str:
        return f"<Snapshot at tick {self.tick}, {len(self._tables)} entities>"


class Snapshotter:
    """A world has one from its first snapshot, digest or save. It holds on to the latest, to share with."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.forms = Forms(classify)
        self._lenient_forms = Forms(classify_leniently)
        self.table_store = TableStore(world)
        self.registry = RegistryState(world)
        self.loaded: list[object] = []  # resources that a save's world had ready, kept so that they stay so
        self._latest: Snapshot | None = None
        self._folders: tuple[object, tuple[str, ...]] | None = None  # the game's, and what they depend on

    @cached_property
    def _digester(self) -> Digester:
        return Digester(self.world, self._lenient_forms)

    def digest(self, version: int = 2) -> str:
        """An earlier version is for checking a recording that was made with it."""
        self.registry.check_at_rest("digest", False)
        frame = self.frame()
        managers = sorted(frame.managers, key=lambda manager: type(manager).__qualname__)
        services = self.world._services
        states = [
            part
            for name, state in frame.services.items()
            for part in services[name].for_digest(state, version)
        ]
        rest = managers, frame.mail, *states
        if version == 1:
            return f"{self._digester.digest(rest, 1, (), {}):016x}"
        key = frame.classes, len(given_folders())
        if self._folders is None or self._folders[0] != key:
            self._folders = key, Folders(self.world.assets, packages_of(frame.classes)).prefixes
        return f"{self._digester.digest(rest, version, self._folders[1], NAMED):016x}"

    def frame(self) -> Frame:
        world, registry = self.world, self.registry
        return Frame(
            registry.classes(),
            tuple(registry.managers.copy().values()),  # a finalizer could add one
            registry.mailbox.pending(),
            {name: service.capture() for name, service in world._services.items()},
        )

    def check_exact(self, call: str) -> None:
        for manager in list(self.registry.managers.values()):
            if hasattr(manager, "__inexact__") and (reason := manager.__inexact__()):
                raise SaveError(f"{reason}; to accept that, call {call}(exact=False)")

    def take(self, *, exact: bool, also: object = None) -> Snapshot:
        """`also` holds objects to capture though the state may not reach them."""
        stamp = self.registry.stamp()
        self.registry.check_at_rest("snapshot", False)
        if exact:
            self.check_exact("snapshot")
        before = self._latest
        frame = self.frame()
        nbytes = 1200
        if before is not None and before._frame.classes == frame.classes:
            frame = frame._replace(classes=before._frame.classes)
        for name, service in self.world._services.items():
            if service.nbytes and before is not None and before._frame.services[name] == frame.services[name]:
                frame.services[name] = before._frame.services[name]
            else:
                nbytes += service.nbytes
        tables = self.table_store.capture()
        self.registry.check_at_rest("snapshot", False)
        if stamp != self.registry.stamp():
            raise StateError("the world changed while its state was being taken; take it again")
        earlier = None if before is None else before._object_state
        forms, refuse = (self.forms, _refuse) if exact else (self._lenient_forms, _tolerate)
        object_state = ObjectState(forms, earlier, refuse)
        try:
            object_state.add([*self.table_store.holders(self._has_objects), *frame.managers])
            for entity, recipe in tables.recipes():
                object_state.add_value(recipe, entity, "recipe")
            for posts in (frame.mail[5], *(posts for _, posts in frame.mail[6])):
                nbytes += 100 * len(posts)
                for message, *_ in posts:
                    object_state.add_value(message, "A queued post", "")
            for name, service in self.world._services.items():
                if service.holds_objects:
                    object_state.add_value(frame.services[name], f"The world's {name}", "")
            object_state.add_value(also, "The world", "")
        except Unsavable as error:
            raise refusal(*object_state.place(), error.args[0]) from None
        self.table_store.note(object_state.attached)
        object_state.close(earlier)
        self._latest = self.wrap(tables, object_state, frame, nbytes + tables.nbytes + object_state.nbytes)
        return self._latest

    def held_ids(self) -> set[int]:
        """The ids of the mutable objects that the world's components and managers refer to."""
        found = ObjectState(self._lenient_forms, None, _tolerate)
        holders = self.table_store.holders(self._has_objects, is_captured=False)
        found.add([*holders, *self.registry.managers.values()])
        return set(map(id, found.objects))

    def wrap(self, tables: Tables, object_state: ObjectState, frame: Frame, nbytes: int = 0) -> Snapshot:
        snapshot = Snapshot.__new__(Snapshot)
        snapshot._world, snapshot._tables, snapshot._object_state = self.world, tables, object_state
        snapshot._table_store, snapshot._frame, snapshot._nbytes = self.table_store, frame, nbytes
        return snapshot

    def restore(self, snapshot: Snapshot) -> None:
        self._check_usable(snapshot)
        with self.restoring(snapshot):
            self.put_back(snapshot)
            self.announce()

    @contextlib.contextmanager
    def restoring(self, snapshot: Snapshot) -> Iterator[None]:
        """`put_back` and `announce` must be called within this."""
        with contextlib.ExitStack() as all_of:
            for name, service in self.world._services.items():
                all_of.enter_context(service.restoring(snapshot._frame.services[name]))
            yield

    @contextlib.contextmanager
    def visiting(self, snapshot: Snapshot) -> Iterator[None]:
        """For a block that only reads, give the entities and objects the snapshot's state, telling nobody."""
        self._check_usable(snapshot)
        present = self.take(exact=False, also=tuple(snapshot._object_state.objects))
        try:
            self._put_values(snapshot)
            yield
        finally:
            self._put_values(present)

    def _check_usable(self, snapshot: Snapshot) -> None:
        if snapshot._table_store is not self.table_store:
            raise BadValueError("this snapshot is from before a reload changed a class; take another")
        self.registry.check_at_rest("restore", True)

    def _put_values(self, snapshot: Snapshot, *, whole: bool = False) -> tuple[list[Component], object]:
        """Gives the components that are back from the dead, and garbage to keep until all is in place."""
        tables, frame, more = snapshot._tables, snapshot._frame, None
        put_tables = partial(self.table_store.restore, tables, snapshot._object_state.unattached_ids())
        if whole:
            (revived, strays, garbage), more = self.registry.rewind(
                put_tables, frame.mail, frame.classes, frame.managers, tables.has_orders
            )
        else:
            revived, strays, garbage = put_tables()
        for component in strays:
            put_attributes(component, self.forms.of(type(component)), ())
        snapshot._object_state.restore()
        return revived, (garbage, more)

    def put_back(self, snapshot: Snapshot, fill: Callable[[], None] | None = None) -> None:
        """`fill` gives managers their attributes, for a save, which has no mementos."""
        world, frame, registry = self.world, snapshot._frame, self.registry
        for manager in frame.managers:
            if registry.managers.get(type(manager)) is not manager:
                self._revive(manager)
        if Agenda in registry.managers:
            registry.managers[Agenda].abandon()
        with world.audio._playing_on():
            revived, garbage = self._put_values(snapshot, whole=True)
        if fill is not None:
            fill()
        for name, service in world._services.items():
            service.restore(frame.services[name])
        world._restores += 1
        if "space" in vars(world):
            world.space._forget()
        self._latest = snapshot
        for component in revived if fill is None else ():
            for name, field in self.forms.of(type(component)).transient.items():
                if field is not None:
                    setattr(component, name, default_of(field))
        for manager in frame.managers:
            if hasattr(manager, "__restored__"):
                manager.__restored__()
        del garbage

    def announce(self) -> None:
        """Everyone hears it, whoever raises."""
        message = Restored()
        with contextlib.ExitStack() as all_of:
            all_of.callback(self.registry.mailbox.publish_now, message)
            for entity in reversed(self.registry.entities_with_handler(Restored)):
                all_of.callback(entity.send, message)

    def _has_objects(self, cls: type) -> bool:
        return self.forms.of(cls).has_objects

    def _revive(self, manager: Manager[Any]) -> None:
        """As in a load, its `__init__` runs again, for its subscriptions and its transient fields."""
        managers, cls = self.registry.managers, type(manager)
        other, managers[cls] = managers.get(cls), manager
        vars(manager).clear()
        vars(manager)["__world__"] = self.world
        try:
            manager.__init__()  # type: ignore[misc]
        finally:
            managers[cls] = other
            if other is None:
                del managers[cls]


def place_of(owner: object, field: str) -> str:
    """Where in the state a value is, for a message."""
    if isinstance(owner, Component):
        return Hooks.describe(owner).replace(type(owner).__name__, f"{type(owner).__name__}.{field}", 1)
    if isinstance(owner, Entity):
        return f"The {field} of {describe(owner)}"
    if isinstance(owner, Agenda):
        return "A timer or tween"
    return owner if isinstance(owner, str) else f"{type(owner).__name__}.{field}"


def refusal(owner: object, field: str, value: object) -> SaveError:
    """The error for a value that is no state."""
    kind = type(value)
    name = kind.__name__ if kind.__module__ == "builtins" else f"{kind.__module__}.{kind.__name__}"
    is_field = isinstance(owner, Component | Manager) and not isinstance(owner, Agenda)
    fix = "declare the field with pe.transient(), or keep plain data" if is_field else "give it plain data"
    return SaveError(f"{place_of(owner, field)} holds {a_or_an(name)}, which cannot be saved; {fix}")


def _refuse(owner: object, field: str, value: object) -> None:
    raise refusal(owner, field, value)


def _tolerate(owner: object, field: str, value: object) -> None:
    """It is kept by reference."""
