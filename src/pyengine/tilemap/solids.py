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
    outline,
    outline_in_tile,
    place_tile,
    size_of_object,
    turn,
)
from pyengine.tilemap.tiled.model import LayerData, MapData, ObjectData, Point, Properties


class Solidity(NamedTuple):
    """What a layer, a tile or a shape says of collision. `solid` is None where nothing has said."""

    solid: bool | None
    one_way: bool

    def under(self, properties: Properties) -> Solidity:
        """As something within it, that has these properties, amends it."""
        solid, one_way = as_truth(properties.get("solid")), as_truth(properties.get("one_way"))
        if solid is None:
            solid = True if one_way and self.solid is None else self.solid
        return Solidity(solid, self.one_way if one_way is None else one_way)


def solidity_of(data: MapData, layer: LayerData, chosen: bool | None) -> Solidity:
    """`chosen` is what the game says, which overrules the map."""
    solid, one_way = Solidity(None, False).under({name: layer.setting(name) for name in ("solid", "one_way")})
    if chosen is not None:
        solid = chosen
    # What has parallax is not where it is seen to be.
    if data.grid.orientation != "orthogonal" or (solid is None and layer.parallax != (1, 1)):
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
    for gid in sorted(distinct_gids(blocks)):
        define_tile(grid, data, gid, solidity)
    for (x, y), block in blocks.items():
        grid.paste(x * SIDE, y * SIDE, SIDE, gids_of(block))
    return grid


def define_tile(grid: GridCollider, data: MapData, gid: int, solidity: Solidity) -> None:
    if gid not in grid._table and data.has(gid):
        grid.define(gid, _shapes_of_tile(data, gid, place_tile(data, gid), solidity))


def collider_of_object(data: MapData, item: ObjectData, layer: Solidity) -> Collider | None:
    """Colliders ignore rotation, so the object's is worked into the shapes."""
    solidity = layer.under(item.properties)
    if layer.solid is False or solidity.solid is False:
        return None
    size, place = size_of_object(data, item), turn(item.rotation)
    shapes: list[CellShape] = []
    if data.has(item.gid):
        shapes = _shapes_of_tile(data, item.gid, fit_tile(data, item.gid, size).then(place), solidity)
    elif solidity.solid and item.shape not in ("text", "tile"):
        shapes = list(_cut(item.shape, outline(item, size), place, solidity))
    if not shapes:
        return None
    only = shapes[0]
    if len(shapes) == 1 and (only.left, only.top) == (-only.right, -only.bottom):
        return Collider(2 * only.right, 2 * only.bottom, only.solid, only.one_way, shape=only.shape)
    reach = max(max(-shape.left, -shape.top, shape.right, shape.bottom, 1.0) for shape in shapes)
    return GridCollider(reach, reach, {1: shapes}, [[1]])


def _shapes_of_tile(data: MapData, gid: int, place: Affine, outer: Solidity) -> list[CellShape]:
    tileset, id = data.tileset_of(gid)
    tile = tileset.tile(id)
    solidity = outer.under(tile.properties)
    if not tile.shapes:
        width, height = tileset.size_of(id)
        whole = [(0, 0), (width, 0), (width, height), (0, height)]
        return list(_cut("rectangle", whole, place, solidity)) if solidity.solid else []
    return [
        part
        for shape in tile.shapes
        for part in _cut(shape.shape, outline_in_tile(shape), place, solidity.under(shape.properties))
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
