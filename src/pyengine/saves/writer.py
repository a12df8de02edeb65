"""A world as the content of a save. docs/save-format.md describes it."""

from __future__ import annotations

import json
import os
import struct
from array import array
from itertools import compress
from typing import TYPE_CHECKING, Any

from pyengine._core.snapshot.object_state import Forms
from pyengine._core.snapshot.tables import Tables
from pyengine._core.support.errors import SaveError
from pyengine.ecs.component import Transform
from pyengine.ecs.ownership import SAMPLES, is_sample
from pyengine.saves.adapters import Parts, little_endian
from pyengine.saves.container import Container, SaveLimitError, as_path
from pyengine.saves.encoder import CODES, READY, Encoder
from pyengine.saves.folders import SCRIPT, anchored
from pyengine.saves.ownership import is_games
from pyengine.saves.snapshot import Frame, Snapshot, Snapshotter
from pyengine.saves.value_kinds import Unsavable

if TYPE_CHECKING:
    from pyengine.world.world import World

SAVE = Container("save", b"\x89PESAVE\n", 1)
LENGTH = struct.Struct("<I")
LONGEST_JSON = 64 << 20

DEAD = 2
FLAGS = {1: 4, 2: 8, 4: 32}
"""A row's flags in a file and in the core: disabled, waiting for resources, not started."""
_TO_FILE = bytes(sum(ours for ours, theirs in FLAGS.items() if flags & theirs) for flags in range(256))


def save(world: World, path: str | os.PathLike[str], *, exact: bool, info: object) -> None:
    """Write it."""
    file, snapshotter = as_path(path), world._snapshotter
    snapshotter.registry.check_at_rest("save", False)
    if exact:
        snapshotter.check_exact("save")
    SAVE.write(file, _content(snapshotter, snapshotter.frame()))


def content_of(snapshot: Snapshot) -> bytes:
    """What a save would have held when the snapshot was taken."""
    snapshotter = snapshot._world._snapshotter
    with snapshotter.visiting(snapshot):
        return _content(snapshotter, snapshot._frame)


def _content(snapshotter: Snapshotter, frame: Frame) -> bytes:
    document, blob = _Writer(snapshotter, frame).write()
    text = json.dumps(document, separators=(",", ":"), allow_nan=False).encode()
    if len(text) > LONGEST_JSON:
        raise SaveLimitError(
            f"the world cannot be saved: what is not in columns or bytes takes {len(text):,} bytes, "
            f"over the limit of {LONGEST_JSON:,}"
        )
    return LENGTH.pack(len(text)) + text + blob


class _Writer:
    def __init__(self, snapshotter: Snapshotter, frame: Frame) -> None:
        self._world = snapshotter.world
        self._frame = frame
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
        modules = {str(cls.__module__) for cls in self._frame.classes}
        self._anchors = sorted({_package(module) for module in modules if is_games(module)} - {"__main__"})
        self._encoder = Encoder(self._world, frame.managers, self._positions, self._anchors)

    def write(self) -> tuple[dict[str, Any], bytearray]:
        world, frame, encoder = self._world, self._frame, self._encoder
        classes = list(dict.fromkeys((Transform, *frame.classes, *self._pools)))
        document = {
            "tick_rate": world.tick_rate,
            "tick": world.tick,
            "next_id": self._tables.next_id,
            "assets": anchored(world.assets, [SCRIPT, *self._anchors], world.assets),
            **{name: encoder.value(state) for name, state in frame.services.items()},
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
        return document | {"definitions": encoder.definitions, "values": encoder.entries}, encoder.blob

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
        for cls, file, settings in self._world._resources.cache.ready():
            if all(map(_is_plain, settings.values())):
                found.append(self._encoder.resource(cls, file, settings, READY)[1:])
        return found


def _package(module: str) -> str:
    return SAMPLES if is_sample(module) else module.partition(".")[0]


def _is_plain(value: object) -> bool:
    return (
        all(map(_is_plain, value))
        if type(value) is tuple
        else type(value) in (type(None), bool, int, float, str)
    )
