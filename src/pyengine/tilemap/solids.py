"""Which tiles and objects of a map stop bodies, and in what shapes."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

from pyengine.physics.cell_blocks import SIDE, Blocks, distinct_gids, gids_of
from pyengine.physics.collider import Collider
from pyengine.physics.grid import CellShape, GridCollider
from pyengine.tilemap.outlines import cut_line, cut_polygon
from pyengine.tilemap.tiled.element import as_truth
from pyengine.tilemap.tiled.geometry import (
    Affine,
    fit_tile,
    outline_in_tile,
    place_tile,
    projected_outline,
    size_of_object,
    turn,
)
from pyengine.tilemap.tiled.model import LayerData, MapData, ObjectData, Point, Properties
from pyengine.tilemap.tiled.names import match_name

_NAMES = ("solid", "one_way")


class Solidity(NamedTuple):
    """What a layer, a tile or a shape says of collision. `solid` is None where nothing has said."""

    solid: bool | None
    one_way: bool

    def under(self, properties: Properties) -> Solidity:
        """As something within it, that has these properties, amends it."""
        solid, one_way = (as_truth(_said([properties], name)) for name in _NAMES)
        if solid is None:
            solid = True if one_way and self.solid is None else self.solid
        return Solidity(solid, self.one_way if one_way is None else one_way)


def _said(holders: Iterable[Properties], name: str) -> object:
    """The first value for a property, however its name is spelled."""
    return next((each[key] for each in holders if (key := match_name(name, each))), None)


def solidity_of(layer: LayerData, chosen: bool | None) -> Solidity:
    """`chosen` is what the game says, which overrules the map."""
    holders = [each.properties for each in (layer, *reversed(layer.groups))]
    solid, one_way = Solidity(None, False).under({name: _said(holders, name) for name in _NAMES})
    if chosen is not None:
        solid = chosen
    # What has parallax is not where it is seen to be.
    if solid is None and layer.parallax != (1, 1):
        solid = False
    return Solidity(solid, one_way)


def collider_of_layer(data: MapData, blocks: Blocks, solidity: Solidity) -> GridCollider | None:
    """None if no tile that could be put in the layer would collide."""
    tiles = (tile for tileset in data.tilesets for tile in tileset.tiles.values())
    if solidity.solid is False or not (
        solidity.solid or any(tile.shapes or solidity.under(tile.properties).solid for tile in tiles)
    ):
        return None
    grid = GridCollider(data.grid.tile_width, data.grid.tile_height)
    if data.grid.orientation != "orthogonal":
        grid._lattice = tuple(data.grid.lattice)
    for gid in sorted(distinct_gids(blocks)):
        define_tile(grid, data, gid, solidity)
    for (x, y), block in blocks.items():
        grid.paste(x * SIDE, y * SIDE, SIDE, gids_of(block))
    return grid


def define_tile(grid: GridCollider, data: MapData, gid: int, solidity: Solidity) -> None:
    if gid not in grid._table and data.has(gid):
        place = place_tile(data, gid)
        whole = _box_of(data, gid, place) if _is_square(data) else data.grid.lattice.outline()
        grid.define(gid, _shapes_of_tile(data, gid, place, whole, solidity))


def collider_of_object(data: MapData, item: ObjectData, layer: Solidity) -> Collider | None:
    """Colliders ignore rotation, so the object's is worked into the shapes."""
    solidity = layer.under(item.defaults | item.properties)
    if layer.solid is False or solidity.solid is False:
        return None
    size, place = size_of_object(data, item), turn(item.rotation)
    shapes: list[CellShape] = []
    if data.has(item.gid):
        place = fit_tile(data, item.gid, size).then(place)
        whole = (_box_of if _is_square(data) else _footprint_of)(data, item.gid, place)
        shapes = _shapes_of_tile(data, item.gid, place, whole, solidity)
    elif solidity.solid and item.shape not in ("text", "tile"):
        shapes = list(_cut(item.shape, projected_outline(data, item), place, solidity))
    if not shapes:
        return None
    only = shapes[0]
    if len(shapes) == 1 and (only.left, only.top) == (-only.right, -only.bottom):
        return Collider(2 * only.right, 2 * only.bottom, only.solid, only.one_way, shape=only.shape)
    reach = max(max(-shape.left, -shape.top, shape.right, shape.bottom, 1.0) for shape in shapes)
    return GridCollider(reach, reach, {1: shapes}, [[1]])


def _is_square(data: MapData) -> bool:
    return data.grid.orientation == "orthogonal"


def _box_of(data: MapData, gid: int, place: Affine) -> list[Point]:
    tileset, id = data.tileset_of(gid)
    width, height = tileset.size_of(id)
    return [place(*corner) for corner in ((0, 0), (width, 0), (width, height), (0, height))]


def _footprint_of(data: MapData, gid: int, place: Affine) -> list[Point]:
    """The ground under a tile object: a cell's diamond or hexagon, as wide as the tile, at its bottom."""
    tileset, id = data.tileset_of(gid)
    (width, height), lattice = tileset.size_of(id), data.grid.lattice
    scale = width / lattice.box[0]
    top = max(height - scale * lattice.box[1], 0)
    fit = Affine(0, top, scale, 0, 0, (height - top) / lattice.box[1]).then(place)
    return [fit(*corner) for corner in lattice.outline()]


def _shapes_of_tile(
    data: MapData, gid: int, place: Affine, whole: list[Point], outer: Solidity
) -> list[CellShape]:
    """`whole` is the outline that it has if it is solid and has no shapes."""
    tileset, id = data.tileset_of(gid)
    tile = tileset.tile(id)
    solidity = outer.under(tile.properties)
    if not tile.shapes:
        return list(_cut("polygon", whole, Affine(), solidity)) if solidity.solid else []
    return [
        part
        for shape in tile.shapes
        for part in _cut(
            shape.shape,
            outline_in_tile(tileset, id, shape),
            place,
            solidity.under(shape.defaults | shape.properties),
        )
    ]


def _cut(kind: str, corners: Iterable[Point], place: Affine, solidity: Solidity) -> Iterable[CellShape]:
    """One that is said not to be solid is a trigger."""
    solid = solidity.solid is not False
    one_way = solid and solidity.one_way
    # Rounded, so that edges that meet in the editor meet exactly here.
    points = [(round(x, 6), round(y, 6)) for x, y in (place(*corner) for corner in corners)]
    if len(set(points)) < 2:
        return []
    xs, ys = zip(*points, strict=True)
    if kind == "ellipse":
        x, y = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
        radii = [math.dist((x, y), point) for point in points]
        if max(radii) - min(radii) < 0.01 * max(radii):
            radius = round((max(radii) + min(radii)) / 2, 4)
            edges = x - radius, y - radius, x + radius, y + radius
            return [CellShape(*edges, shape="circle", solid=solid, one_way=one_way)]
    is_flat = min(xs) == max(xs) or min(ys) == max(ys)
    if is_flat or (kind == "polyline" and points[0] != points[-1]):
        return cut_line([min(points), max(points)] if is_flat else points, solid, one_way)
    return cut_polygon(points, solid, one_way)
