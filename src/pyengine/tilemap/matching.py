"""Recognising a map's layers and objects in another edition of its file.

Saves and hot reload both call `match_parts`. A `Mark` holds all that it goes by, so a save can keep marks in
place of the old file.
"""

import zlib
from collections import Counter, deque
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple, TypeVar

from pyengine.physics.cell_blocks import Blocks
from pyengine.tilemap.tiled.model import LayerData, MapData, ObjectData

_T = TypeVar("_T")


class Part(NamedTuple):
    """What becomes one entity: a tile or image layer, or an object."""

    layer: LayerData
    depth: int  # its drawing layer
    item: ObjectData | None


class Mark(NamedTuple):
    """How a part is recognised. The order of these fields is part of the save format."""

    kind: str  # "tiles", "image" or "objects"
    id: int  # Tiled's, or 0
    path: str  # of the layer that it is, or is in
    name: str
    type: str
    x: float
    y: float
    gid: int
    content: int  # a checksum of a layer's cells or its image's name; 0 if it has neither
    chosen: bool  # whether load_map()'s `solid` named its layer


def class_of(data: MapData, item: ObjectData) -> str:
    return item.type or data.tile(item.gid).type


def is_chosen(layer: LayerData, solid: set[str]) -> bool:
    return any(name in solid for each in (*layer.groups, layer) for name in (each.name, each.path))


def mark_of(data: MapData, part: Part, solid: set[str] | None) -> Mark:
    layer, _, item = part
    chosen = solid is not None and is_chosen(layer, solid)
    if item is not None:
        place = float(item.x), float(item.y)
        return Mark(
            layer.kind, item.id, layer.path, item.name, class_of(data, item), *place, item.gid, 0, chosen
        )
    content = (
        checksum(layer.blocks) if layer.image is None else zlib.crc32(ascii(layer.image.file.name).encode())
    )
    return Mark(layer.kind, layer.id, layer.path, layer.name, layer.type, 0.0, 0.0, 0, content, chosen)


def checksum(blocks: Blocks) -> int:
    total = 0
    for key in sorted(blocks):
        total = zlib.crc32(blocks[key], zlib.crc32(repr(key).encode(), total))
    return total


def pair_up(old: Sequence[_T], new: Sequence[_T], *keys: Callable[[_T], Hashable]) -> dict[int, int]:
    """For each index in `new` that has a counterpart, its index in `old`.

    The keys are tried in turn on what is still unpaired. Equal keys pair in order; false ones never pair.
    """
    pairs: dict[int, int] = {}
    for key in keys:
        taken = set(pairs.values())
        waiting: dict[Hashable, deque[int]] = {}
        for index, each in enumerate(old):
            if index not in taken and (value := key(each)):
                waiting.setdefault(value, deque()).append(index)
        for index, each in enumerate(new):
            if index not in pairs and (queue := waiting.get(key(each))):
                pairs[index] = queue.popleft()
    return pairs


def match_parts(old: Sequence[Mark], new: Sequence[Mark]) -> dict[int, int]:
    """As `pair_up`. The `content` of the new marks must be worked out with the old gids."""
    things = [[mark for mark in marks if mark.kind == "objects"] for marks in (old, new)]
    names = [Counter((mark.name, mark.type) for mark in marks) for marks in things]
    classes = [Counter(mark.type for mark in marks) for marks in things]

    def layers(key: Callable[[Mark], Hashable]) -> Callable[[Mark], Hashable]:
        return lambda mark: mark.kind != "objects" and (value := key(mark)) and (mark.kind, value)

    def objects(key: Callable[[Mark], Hashable]) -> Callable[[Mark], Hashable]:
        return lambda mark: mark.kind == "objects" and key(mark)

    return pair_up(
        old,
        new,
        layers(lambda m: (m.id, m.path, m.content)),
        layers(lambda m: m.id and (m.id, m.path)),
        layers(lambda m: m.id and m.content and (m.id, m.content)),
        layers(lambda m: m.content and (m.path, m.content)),
        layers(lambda m: (m.path,)),  # before the id, since a game asks for a layer by name
        layers(lambda m: m.id),
        layers(lambda m: m.content),
        layers(lambda m: m.name),
        objects(lambda m: m.id and (m.id, m.type)),
        objects(lambda m: (m.name, m.type, m.x, m.y)),  # cut and pasted, which gives it a new id
        objects(lambda m: m.id),
        # Deleted and drawn again, if there is only one that it can be. Else a level could get two players.
        objects(lambda m: m.name and all(each[m.name, m.type] == 1 for each in names) and (m.name, m.type)),
        objects(lambda m: all(each[m.type] == 1 for each in classes) and m.type),
        objects(lambda m: not m.id and (m.name, m.type)),
    )
