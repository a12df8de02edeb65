"""What a save remembers of a map's files, and how its gids translate to those of a later edition.

A gid means nothing without the tilesets that it was counted through. An `Edition` lists them, and a
`Renumbering` finds each one again, so that a gid keeps its tile whatever was added, moved or renamed.
"""

import dataclasses
import hashlib
import os
import zlib
from bisect import bisect_right
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from pyengine._core.support.errors import SaveError
from pyengine.ecs import state_tests as be
from pyengine.physics.cell_blocks import TILE_BITS
from pyengine.resources.media import Pixels
from pyengine.tilemap.matching import pair_up
from pyengine.tilemap.tiled.model import ImageSource, MapData, Tileset

Edition: TypeAlias = tuple[
    bytes, tuple[int, int], tuple[tuple[Any, ...], ...], tuple[tuple[int, int, str], ...]
]
"""A hash of all that the files say, the size of a cell, each `_TilesetMark` as a plain tuple, and the
index, id and path of each image layer."""

# Error messages hold lines and folders, which are no part of a map. A layer's groups are layers themselves.
_UNHASHED = frozenset({"place", "problem", "warnings", "missing", "groups", "templates", "project"})
# Hashed only where a map uses them, since older saves hold hashes that were made without them.
_OPTIONAL: dict[str, object] = {"defaults": {}, "isometric_grid": None, "blend": "normal"}


class _TilesetMark(NamedTuple):
    """How a tileset is recognised. The order of these fields is part of the save format."""

    first_gid: int
    end: int  # one more than its greatest id
    name: str
    file: str  # the name of its own file, if it has one
    image: str  # the name of its image's file, or its first tile's
    columns: int  # 0 for a collection of images
    width: int
    height: int  # in pixels, of the part of its image that is cut into tiles
    pixels: int  # a checksum of that part; 0 if it is all one color


def is_count(value: object) -> bool:
    return type(value) is int and 0 <= value < 1 << 32


def is_edition(value: Any) -> bool:
    """Whether something from a save is of the type `Edition`."""
    tileset = be.row(is_count, is_count, be.text, be.text, be.text, *[is_count] * 4)
    image = be.row(is_count, be.a(int), be.text)
    test = be.row(be.a(bytes), be.row(is_count, is_count), be.many(tuple, tileset), be.many(tuple, image))
    return test(value) and (firsts := [each[0] for each in value[2]]) == sorted(firsts)


def edition_of(data: MapData, pixels: Mapping[ImageSource, Pixels]) -> Edition:
    digest = hashlib.blake2b(digest_size=16)
    _feed(digest, (data, [layer.path for layer in data.layers]), data.file.parent)
    tilesets = tuple(tuple(_mark(tileset, pixels)) for tileset in data.tilesets)
    images = tuple((index, layer.id, layer.path) for index, layer in enumerate(data.layers) if layer.image)
    return digest.digest(), (data.grid.tile_width, data.grid.tile_height), tilesets, images


def _feed(digest: hashlib.blake2b, value: Any, folder: Path) -> None:
    if isinstance(value, bytes):
        digest.update(value)
    elif isinstance(value, Path):
        digest.update(ascii(_relative(value, folder)).encode())
    elif dataclasses.is_dataclass(value):
        names = (field.name for field in dataclasses.fields(value) if field.name not in _UNHASHED)
        used = (name for name in names if name not in _OPTIONAL or getattr(value, name) != _OPTIONAL[name])
        _feed(digest, [getattr(value, name) for name in used], folder)
    elif isinstance(value, dict | list | tuple):
        digest.update(b"[")
        for member in value.items() if isinstance(value, dict) else value:
            _feed(digest, member, folder)
        digest.update(b"]")
    else:
        digest.update(f"{value!a},".encode())


def _relative(file: Path, folder: Path) -> str:
    try:
        return os.path.relpath(file, folder).replace(os.sep, "/")
    except ValueError:  # on another drive
        return file.name


def _mark(tileset: Tileset, pixels: Mapping[ImageSource, Pixels]) -> _TilesetMark:
    images = (tileset.image, *(tileset.tiles[id].image for id in sorted(tileset.tiles)))
    image = next((each.file.name for each in images if each is not None and each.data is None), "")
    columns = width = height = total = 0
    if tileset.image is not None and (picture := pixels.get(tileset.image)) is not None:
        columns, rows = tileset.layout(picture.width, picture.height)
        width = max(tileset.margin + columns * (tileset.tile_width + tileset.spacing) - tileset.spacing, 0)
        height = max(tileset.margin + rows * (tileset.tile_height + tileset.spacing) - tileset.spacing, 0)
        total = _checksum(picture, width, height)
    count = TILE_BITS if tileset.count is None else min(tileset.count, TILE_BITS)
    file = "" if tileset.file is None else tileset.file.name
    return _TilesetMark(tileset.first_gid, count, tileset.name, file, image, columns, width, height, total)


def _checksum(picture: Pixels, width: int, height: int) -> int:
    """Of an image's top left corner."""
    if width > picture.width or height > picture.height:
        return 0
    stride, plain = 4 * picture.width, picture.data[:4] * width
    total, varies = 0, False
    for start in range(0, height * stride, stride):
        line = picture.data[start : start + 4 * width]
        total, varies = zlib.crc32(line, total), varies or line != plain
    return total if varies else 0


class Renumbering:
    """Translates the gids of an earlier edition, by tileset and local id, keeping their flips."""

    def __init__(
        self, earlier: Edition, present: Edition, data: MapData, pixels: Mapping[ImageSource, Pixels]
    ) -> None:
        self._data = data
        self._images = earlier[3], present[3]
        self._old, new = ([_TilesetMark(*each) for each in edition[2]] for edition in (earlier, present))
        pairs = pair_up(
            self._old,
            new,
            lambda mark: (mark.name, mark.file, mark.image),
            lambda mark: (mark.name, mark.image),
            lambda mark: mark.name,
            lambda mark: mark.file,
            lambda mark: mark.image,
            lambda mark: mark.pixels,
        )
        self._successors = {old: data.tilesets[index] for index, old in pairs.items()}
        self._predecessors = {new[index].first_gid: old for index, old in pairs.items()}
        # Widening an image renumbers all but its first row. Its old pixels, still in place, show that it was.
        self._widened: dict[int, int] = {}
        for index, old in pairs.items():
            mark, image = self._old[old], data.tilesets[index].image
            is_wider = image is not None and mark.pixels and 0 < mark.columns < new[index].columns
            if image and is_wider and _checksum(pixels[image], mark.width, mark.height) == mark.pixels:
                self._widened[old] = new[index].columns

    def was_tile(self, gid: int) -> bool:
        """Whether the earlier edition gave this number a meaning."""
        index, id = self._find(gid)
        return index >= 0 and id < self._old[index].end

    def get(self, gid: int) -> int:
        """The tile's present gid, or 0 if it is gone."""
        index, id = self._find(gid)
        if index not in self._successors or id >= self._old[index].end:
            return 0
        if index in self._widened:
            row, column = divmod(id, self._old[index].columns)
            id = row * self._widened[index] + column
        tileset = self._successors[index]
        found = self._data.find(tileset.first_gid + id)
        is_there = found is not None and found[0] is tileset and found[1] == id and tileset.has(id)
        return gid & ~TILE_BITS | tileset.first_gid + id if is_there else 0

    def require(self, gid: int, user: str) -> int:
        """As `get`, but a tile that is gone refuses the save."""
        if not gid or (found := self.get(gid)):
            return gid and found
        index, id = self._find(gid)
        title = f"{self._data.file.name} has changed, and {user} needs"
        if index < 0:
            raise SaveError(f"{title} the gid {gid}, which was in none of its tilesets")
        tileset = self._successors.get(index)
        cause = "that tileset is gone" if tileset is None else tileset.problem or "that tile is gone"
        raise SaveError(
            f"{title} tile {id} of the tileset {self._old[index].name!r}, but {cause}; put it back in the map"
        )

    def earlier(self, gid: int) -> int:
        """The reverse of `get`, for telling whether a layer's cells are as they were."""
        found = self._data.find(gid)
        if found is None or (index := self._predecessors.get(found[0].first_gid)) is None:
            return TILE_BITS
        mark, id = self._old[index], found[1]
        if index in self._widened:
            row, column = divmod(id, self._widened[index])
            id = row * mark.columns + column
        return gid & ~TILE_BITS | min(mark.first_gid + id, TILE_BITS)

    def image_layer(self, index: int) -> int:
        """An image layer's present index among the layers; past the last, where nothing is drawn, if gone."""
        old, new = self._images
        pairs = pair_up(old, new, lambda each: each[1:], lambda each: each[2], lambda each: each[1])
        return next((new[at][0] for at, was in pairs.items() if old[was][0] == index), len(self._data.layers))

    def _find(self, gid: int) -> tuple[int, int]:
        gid &= TILE_BITS
        index = bisect_right(self._old, gid, key=lambda mark: mark.first_gid) - 1
        return index, gid - self._old[index].first_gid if index >= 0 else 0
