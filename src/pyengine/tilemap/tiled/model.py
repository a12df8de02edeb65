"""A map as plain data, with every default, template and group's effect applied."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from pyengine._core.values.bounds import Bounds
from pyengine.physics.cell_blocks import TILE_BITS, Blocks, extent
from pyengine.tilemap.tiled.element import Element
from pyengine.tilemap.tiled.grid import Grid
from pyengine.values.color import RGBA

Properties: TypeAlias = dict[str, Any]
"""A value is a str, int, float, bool, RGBA, Path, Reference, None, list, or for a class a dict."""

Point: TypeAlias = tuple[float, float]

_CHUNK = 16  # Tiled measures an infinite map in whole chunks of this many cells a side


@dataclass(frozen=True)
class Reference:
    """A property's link to an object."""

    id: int


class EnumNumber(int):
    """An enum that was saved as a number: a position among its values, or for flags a bit for each."""

    names: tuple[str, ...] = ()  # its values, if the project is known


class Members(dict[str, Any]):
    """The properties of something that may have a class."""

    defaulted: frozenset[str] = frozenset()  # those that only the class gave
    untyped: Mapping[str, Element] = {}  # those that are plain JSON, and may stand for a file, say


def own_properties(properties: Properties) -> Properties:
    """Without those that only a class gave."""
    defaulted = properties.defaulted if isinstance(properties, Members) else ()
    return {name: value for name, value in properties.items() if name not in defaulted}


@dataclass(frozen=True)
class ImageSource:
    file: Path
    size: tuple[int, int] | None
    transparent: RGBA | None = None
    data: bytes | None = field(default=None, repr=False)  # if it is embedded; `file` is then the tileset's
    place: str = field(default="", compare=False)
    problem: str | None = field(default=None, compare=False)  # if it is missing, a whole error message


@dataclass(frozen=True)
class Label:
    """What a text object says."""

    text: str
    size: int
    color: RGBA
    wrap: bool
    align: str
    vertical_align: str


@dataclass(frozen=True)
class ObjectData:
    place: str = ""  # the object's file, line and name, for error messages
    id: int = 0
    name: str = ""
    type: str = ""
    shape: str = "rectangle"  # or ellipse, capsule, point, polygon, polyline, text or tile
    x: float = 0.0
    y: float = 0.0
    width: float = 0.0
    height: float = 0.0
    rotation: float = 0.0
    opacity: float = 1.0
    visible: bool = True
    gid: int = 0
    points: tuple[Point, ...] = ()
    label: Label | None = None
    properties: Properties = field(default_factory=dict)  # its template's and its own, but not its tile's
    defaults: Properties = field(default_factory=dict)  # those of its class that nothing else gives it


class Frame(NamedTuple):
    id: int
    milliseconds: int


@dataclass(frozen=True)
class TileData:
    type: str = ""
    properties: Properties = field(default_factory=dict)
    image: ImageSource | None = None
    # Within the tile's own image; a size of 0 means all of it.
    region: tuple[int, int, int, int] = (0, 0, 0, 0)
    frames: tuple[Frame, ...] = ()
    shapes: tuple[ObjectData, ...] = ()


_PLAIN = TileData()


@dataclass(frozen=True)
class Tileset:
    first_gid: int
    name: str
    file: Path | None = None  # None if it is embedded
    tile_width: int = 0
    tile_height: int = 0
    noted_count: int = 0  # the tile count that the file states; the image may have been resized since
    margin: int = 0
    spacing: int = 0
    image: ImageSource | None = None  # None for a collection of images
    offset: Point = (0.0, 0.0)
    alignment: str = "unspecified"
    fits_grid: bool = False
    keeps_aspect: bool = False
    tiles: dict[int, TileData] = field(default_factory=dict)  # only the tiles that the file describes
    properties: Properties = field(default_factory=dict)
    problem: str | None = None  # if its file cannot be opened, a whole error message
    is_editors: bool = False  # whether the tileset is built into Tiled, and so has no file
    isometric_grid: Grid | None = None  # along whose axes its collision shapes were drawn

    @property
    def count(self) -> int | None:
        """One more than the greatest tile id, or None if that is unknown."""
        if self.image is None:
            return None if self.problem or self.is_editors else max(self.tiles, default=-1) + 1
        if self.image.size is None:
            return None
        columns, rows = self.layout(*self.image.size)
        return columns * rows

    def layout(self, width: int, height: int) -> tuple[int, int]:
        """The columns and rows into which an image of this size is cut."""
        rim = self.margin - self.spacing
        return (
            max((width - rim) // (self.tile_width + self.spacing), 0),
            max((height - rim) // (self.tile_height + self.spacing), 0),
        )

    def has(self, id: int) -> bool:
        if self.image is None:
            return self.tile(id).image is not None
        count = self.count
        return id >= 0 and (count is None or id < count)

    def tile(self, id: int) -> TileData:
        return self.tiles.get(id, _PLAIN)

    def image_of(self, id: int) -> ImageSource | None:
        return self.tile(id).image or self.image

    def region_of(self, id: int, image_width: int, image_height: int) -> tuple[int, int, int, int]:
        """A tile's (x, y, width, height) in its image, cut short at that image's edges."""
        x, y, width, height = self.tile(id).region
        if self.tile(id).image is None:
            row, column = divmod(id, self.layout(image_width, image_height)[0] or 1)
            width, height = self.tile_width, self.tile_height
            x, y = self.margin + column * (width + self.spacing), self.margin + row * (height + self.spacing)
        return x, y, min(width or image_width, image_width - x), min(height or image_height, image_height - y)

    def size_of(self, id: int) -> tuple[int, int]:
        tile = self.tile(id)
        if tile.image is None:
            return self.tile_width, self.tile_height
        width, height = tile.image.size or (self.tile_width, self.tile_height)
        return tile.region[2] or width, tile.region[3] or height


@dataclass(frozen=True)
class LayerData:
    """Offset, opacity, visibility, tint and parallax include those of the groups that it is in."""

    kind: str = "group"  # or tiles, objects or image
    place: str = ""
    id: int = 0  # 0 before Tiled 1.2
    name: str = ""
    type: str = ""
    groups: tuple[LayerData, ...] = field(default=(), repr=False)  # outermost first
    offset: Point = (0.0, 0.0)
    opacity: float = 1.0
    visible: bool = True
    tint: RGBA = (255, 255, 255, 255)
    parallax: Point = (1.0, 1.0)
    properties: Properties = field(default_factory=dict)
    blocks: Blocks = field(default_factory=dict, repr=False)
    objects: tuple[ObjectData, ...] = ()
    sorts_by_y: bool = True
    image: ImageSource | None = None
    repeat: tuple[bool, bool] = (False, False)
    blend: str = "normal"

    @property
    def path(self) -> str:
        return "/".join(layer.name for layer in (*self.groups, self))

    def setting(self, name: str) -> Any:
        """The layer's property of this name, or else the nearest enclosing group's, or else None."""
        holders = (layer for layer in (self, *reversed(self.groups)) if name in layer.properties)
        return next((layer.properties[name] for layer in holders), None)


@dataclass(frozen=True)
class MapData:
    file: Path
    grid: Grid
    infinite: bool
    type: str
    background: RGBA | None
    parallax_origin: Point
    properties: Properties
    tilesets: tuple[Tileset, ...]  # by first gid
    layers: tuple[LayerData, ...]  # bottom first, each group before what it holds
    warnings: list[str]
    missing: list[str]  # the warnings about missing images that the map shows
    templates: frozenset[Path]  # the files of those that it uses
    project: Path | None = None  # the file of its classes and enums, if it needed one

    def find(self, gid: int) -> tuple[Tileset, int] | None:
        """The tileset into whose range a gid falls, and the id that it has there."""
        gid &= TILE_BITS
        index = bisect_right(self.tilesets, gid, key=lambda tileset: tileset.first_gid) - 1
        return None if index < 0 else (self.tilesets[index], gid - self.tilesets[index].first_gid)

    def has(self, gid: int) -> bool:
        found = self.find(gid)
        return found is not None and found[0].has(found[1])

    def tileset_of(self, gid: int) -> tuple[Tileset, int]:
        """As `find`, for a gid that the map `has`."""
        found = self.find(gid)
        assert found is not None
        return found

    def tile(self, gid: int) -> TileData:
        found = self.find(gid)
        return _PLAIN if found is None else found[0].tile(found[1])

    def properties_of(self, item: ObjectData) -> Members:
        """An object's own, over its tile's, over its class's. As in Tiled, each replaces the other whole."""
        inherited = own_properties(self.tile(item.gid).properties) | item.defaults
        both = Members(inherited | item.properties)
        both.defaulted = frozenset(inherited.keys() - item.properties.keys())
        return both

    def objects(self) -> Iterator[ObjectData]:
        return (item for layer in self.layers for item in layer.objects)

    def cell_bounds(self) -> tuple[int, int, int, int]:
        """The (column, row, width, height) of the whole map."""
        if not self.infinite:
            return 0, 0, max(self.grid.columns, 1), max(self.grid.rows, 1)
        parts = [part for layer in self.layers if (part := extent(layer.blocks))]
        if not parts:
            return 0, 0, 1, 1
        left, top = (min(part[i] for part in parts) // _CHUNK * _CHUNK for i in (0, 1))
        right, bottom = (-(-max(part[i] + part[i + 2] for part in parts) // _CHUNK) * _CHUNK for i in (0, 1))
        return left, top, right - left, bottom - top

    def bounds(self) -> Bounds:
        return self.grid.area(*self.cell_bounds())
