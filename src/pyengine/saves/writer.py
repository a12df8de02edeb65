"""A world as the content of a save. docs/save-format.md describes it."""

from __future__ import annotations

import os
from array import array
from collections.abc import Mapping
from itertools import compress
from typing import TYPE_CHECKING, Any

from pyengine._core.snapshot.object_state import Forms, Mode, unusual_hash_key, unusually_hashed
from pyengine._core.snapshot.tables import Tables
from pyengine._core.support.errors import ArgumentError, SaveError
from pyengine.ecs.component import Transform
from pyengine.ecs.constants import reassigned
from pyengine.saves import data
from pyengine.saves.adapters import Parts, little_endian
from pyengine.saves.container import Container, SaveLimitError, as_path
from pyengine.saves.document import LENGTH, join
from pyengine.saves.encoder import CODES
from pyengine.saves.folders import SCRIPT, Folders, anchored, packages_of
from pyengine.saves.snapshot import Frame, Snapshot, Snapshotter
from pyengine.saves.value_kinds import Unsavable
from pyengine.saves.world_encoder import READY, WorldEncoder

if TYPE_CHECKING:
    from pyengine.world.world import World

SAVE = Container("save", b"\x89PESAVE\n", 2)

DEAD = 2
FLAGS = {1: 4, 2: 8, 4: 32}
"""A row's flags in a file and in the core: disabled, waiting for resources, not started."""
_TO_FILE = bytes(sum(ours for ours, theirs in FLAGS.items() if flags & theirs) for flags in range(256))


def save(world: World, path: str | os.PathLike[str], *, exact: bool, info: object) -> None:
    """Write it."""
    if not isinstance(info, Mapping | None):
        raise ArgumentError(f'info is a dict of plain data, such as {{"place": "Inn"}}, not {info!r}')
    file, snapshotter = as_path(path), world._snapshotter
    snapshotter.registry.check_at_rest("save", False)
    if exact:
        snapshotter.check_exact("save")
    caption = b"" if info is None else data.encode(dict(info), "The info")
    state = _Writer(snapshotter, snapshotter.frame(), is_copy=False).write()
    SAVE.write(file, LENGTH.pack(len(caption)) + caption + state)


def content_of(snapshot: Snapshot) -> bytes:
    """What a save would have held when the snapshot was taken."""
    snapshotter = snapshot._world._snapshotter
    with snapshotter.visiting(snapshot):
        return LENGTH.pack(0) + _Writer(snapshotter, snapshot._frame, is_copy=True).write()


class _Writer:
    def __init__(self, snapshotter: Snapshotter, frame: Frame, *, is_copy: bool) -> None:
        self._world = snapshotter.world
        self._frame = frame
        self._is_copy = is_copy
        self._tables: Tables = snapshotter.table_store.capture()
        forms: Forms = snapshotter.forms
        self._holders: dict[type, list[Any]] = {}
        for component in snapshotter.table_store.holders(lambda cls: forms.of(cls).has_objects):
            self._holders.setdefault(type(component), []).append(component)
        self._pools = {pool[0]: pool[1:] for pool in self._tables.pools()}
        by_slot = self._tables.entities()
        slots = [slot for slot in array("i", self._pools[Transform][0]) if slot >= 0]
        self._entities = [by_slot[slot] for slot in slots]
        self._position_of_slot = {slot: position for position, slot in enumerate(slots)}
        self._positions = {id(entity[0]): position for position, entity in enumerate(self._entities)}
        self._packages = packages_of(frame.classes)
        folders = Folders(self._world.assets, self._packages)
        self._encoder = WorldEncoder(self._world, frame.managers, self._positions, folders, is_copy=is_copy)
        self._hashed: dict[type, list[Any]] = {}
        for component in unusually_hashed(self._world):
            self._hashed.setdefault(type(component), []).append(component)

    def write(self) -> bytes:
        world, frame, encoder = self._world, self._frame, self._encoder
        classes = list(dict.fromkeys((Transform, *frame.classes, *self._pools)))
        document = {
            "tick_rate": world.tick_rate,
            "tick": world.tick,
            "next_id": self._tables.next_id,
            "assets": anchored(world.assets, [SCRIPT, *self._packages], world.assets),
            **{name: self._service(name, state) for name, state in frame.services.items()},
            "pools": [self._pool(cls) for cls in classes],
            "managers": [
                [self._class(type(manager)), encoder.attributes(manager, is_place=True)]
                for manager in frame.managers
            ],
            "entities": self._describe_entities({cls: index for index, cls in enumerate(classes)}),
            "mail": self._mail(*frame.mail),
        }
        encoder.finish()
        document["loaded"] = self._loaded()
        variables = () if self._is_copy else reassigned()
        document["globals"] = [
            [*name, encoder.value(held)] for *name, held in variables if self._is_state(held)
        ]
        return join(document | encoder.finish(), encoder.blob, "the world")

    def _is_state(self, value: object) -> bool:
        """Whether it is a mutable object that the state refers to, so that a load makes it anew."""
        mode = self._world._snapshotter.forms.of(type(value)).mode
        return self._encoder.has_met(value) and mode in (Mode.LIST, Mode.DICT, Mode.OBJECT, Mode.ADAPTED)

    def _service(self, name: str, state: object) -> Any:
        if not self._world._services[name].is_valid(state):
            raise SaveLimitError(f"the world cannot be saved: its {name} is past what a save may hold")
        self._encoder.place = f"The world's {name}", ""
        return self._encoder.value(state)

    def _class(self, cls: type) -> int:
        try:
            return self._encoder.definition(cls)
        except Unsavable:
            raise SaveError(f"{cls.__name__} is private to the engine, and cannot be saved") from None

    def _numbers(self, code: str, numbers: Any) -> list[int]:
        return self._encoder.data(little_endian(array(code, numbers)).tobytes())

    def _pool(self, cls: Any) -> dict[str, Any]:
        fields = cls.__layout__.columns
        slot_bytes, flags, columns = self._pools.get(cls, (b"", b"", [b""] * len(fields)))
        slots = array("i", slot_bytes)
        kept = [slot >= 0 for slot in slots]
        positions = [self._position_of_slot[slot] for slot in compress(slots, kept)]
        cells: Any = columns if all(kept) else [compress(array("q", column), kept) for column in columns]
        holders = [
            [self._positions[id(component.entity)], self._encoder.attributes(component, is_place=True)]
            for component in self._holders.get(cls, ())
        ]
        return {
            "class": self._class(cls),
            "rows": self._numbers("i", positions),
            "flags": self._encoder.data(bytes(compress(flags, kept)).translate(_TO_FILE)),
            "columns": {
                field.name: [CODES[field.storage], self._numbers("q", column)]
                for field, column in zip(fields, cells, strict=False)
            },
            "hashes": [
                [self._positions[id(it.entity)], unusual_hash_key(it)]
                for it in self._hashed.get(cls, ())
                if id(it.entity) in self._positions
            ],
            "attributes": [holder for holder in holders if holder[1]],
        }

    def _describe_entities(self, pools: dict[type, int]) -> dict[str, Any]:
        encoder = self._encoder
        kinds: dict[tuple[type, ...], int] = {}
        kind_of = [kinds.setdefault(entity[1], len(kinds)) for entity in self._entities]
        traits = []
        for position, (entity, _, name, order, recipe, unloaded, children) in enumerate(self._entities):
            if name is not None or order is not None or recipe is not None or children:
                encoder.place = entity, "recipe"
                offspring = [self._positions[id(child)] for child in children]
                traits.append([position, *map(encoder.value, (name, order, recipe)), unloaded, offspring])
        return {
            "ids": self._numbers("q", [entity[0].id for entity in self._entities]),
            "kinds": [[pools[cls] for cls in kind] for kind in kinds],
            "kind_of": self._numbers("i", kind_of),
            "traits": traits,
        }

    def _mail(
        self,
        clock: int,
        resting: bool,
        announced: int,
        dying: Parts,
        mourned: Parts,
        queued: Parts,
        delayed: Parts,
    ) -> dict[str, Any]:
        return {
            "clock": clock,
            "resting": resting,
            "announced": announced,
            "dying": [self._positions[id(entity)] for entity in dying if id(entity) in self._positions],
            "mourned": [self._positions[id(entity)] for entity in mourned if id(entity) in self._positions],
            "queued": self._posts(queued),
            "delayed": [[self._encoder.value(due), self._posts(posts)] for due, posts in delayed],
        }

    def _posts(self, posts: Parts) -> list[list[Any]]:
        self._encoder.place = "A queued post", ""
        return [list(map(self._encoder.value, post)) for post in posts]

    def _loaded(self) -> list[list[Any]]:
        """What is in the world's cache, so that what would have started at once still does."""
        found = []
        self._world.audio._tidy()  # or sounds that have ended would be listed
        for cls, file, settings in self._world._resources.cache.ready():
            if all(map(_is_plain, settings.values())):
                found.append(self._encoder.resource(cls, file, settings, READY)[1:])
        return found


def _is_plain(value: object) -> bool:
    return (
        all(map(_is_plain, value))
        if type(value) is tuple
        else type(value) in (type(None), bool, int, float, str)
    )
