"""Where Tiled shows a tile or an object. Drawing and collision both start from this, so they agree."""

from __future__ import annotations

import math
from typing import NamedTuple

from pyengine.physics.cell_blocks import FLIP_DIAGONAL, FLIP_X, FLIP_Y, TURN_120
from pyengine.tilemap.tiled.model import MapData, ObjectData, Point, Tileset
from pyengine.tilemap.tiled.tilesets import ALIGNMENTS

_ARC_STEPS = 4  # edges to a quarter of an ellipse


class Affine(NamedTuple):
    """Takes (u, v) to (x + u * xx + v * yx, y + u * xy + v * yy)."""

    x: float = 0.0
    y: float = 0.0
    xx: float = 1.0
    xy: float = 0.0
    yx: float = 0.0
    yy: float = 1.0

    def __call__(self, u: float, v: float) -> Point:
        return self.x + u * self.xx + v * self.yx, self.y + u * self.xy + v * self.yy

    def then(self, outer: Affine) -> Affine:
        linear = outer._replace(x=0.0, y=0.0)
        return Affine(*outer(self.x, self.y), *linear(self.xx, self.xy), *linear(self.yx, self.yy))


def turn(degrees: float) -> Affine:
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    if degrees % 90 == 0:
        cosine, sine = round(cosine), round(sine)
    return Affine(0.0, 0.0, cosine, sine, -sine, cosine)


def fit_tile(data: MapData, gid: int, size: Point, frame: int | None = None) -> Affine:
    """From the pixels of a tile, or of one of its frames, to a box of that size centered on (0, 0)."""
    tileset, id = data.tileset_of(gid)
    width, height = (max(side, 1) for side in tileset.size_of(id if frame is None else frame))
    scale_x, scale_y = size[0] / width, size[1] / height
    if tileset.keeps_aspect:
        scale_x = scale_y = min(scale_x, scale_y)
    fit = Affine(-width * scale_x / 2, -height * scale_y / 2, scale_x, 0, 0, scale_y)
    flips = Affine(xx=-1 if gid & FLIP_X else 1, yy=-1 if gid & FLIP_Y else 1)
    x, y = tileset.offset[0] * scale_x, tileset.offset[1] * scale_y
    if data.grid.orientation == "hexagonal":
        flips = flips.then(turn(60 * bool(gid & FLIP_DIAGONAL) + 120 * bool(gid & TURN_120)))
    elif gid & FLIP_DIAGONAL:
        flips = Affine(0, 0, 0, 1, 1, 0).then(flips)
        x, y = x + (size[1] - size[0]) / 2, y + (size[1] - size[0]) / 2  # the bottom left corner stays put
    return fit.then(flips).then(Affine(x, y))


def place_tile(data: MapData, gid: int, frame: int | None = None) -> Affine:
    """From the pixels of a tile in a layer to those of its cell's box, on whose bottom left it stands."""
    tileset, id = data.tileset_of(gid)
    width, height = size_in_layer(data, tileset, id)
    return fit_tile(data, gid, (width, height), frame).then(
        Affine(width / 2, data.grid.lattice.box[1] - height / 2)
    )


def size_in_layer(data: MapData, tileset: Tileset, id: int) -> Point:
    return (data.grid.tile_width, data.grid.tile_height) if tileset.fits_grid else tileset.size_of(id)


def size_of_object(data: MapData, item: ObjectData) -> Point:
    """Before Tiled 0.12, a tile object had no size but its tile's."""
    if item.shape != "tile" or (found := data.find(item.gid)) is None:
        return item.width, item.height
    width, height = found[0].size_of(found[1])
    return item.width or float(width), item.height or float(height)


def center_of_object(data: MapData, item: ObjectData) -> Point:
    """An object's center in its layer. For a point, a polygon or a polyline, that is its position."""
    width, height = size_of_object(data, item)
    x, y = data.grid.project(item.x, item.y)
    if item.shape == "tile":
        found = data.find(item.gid)
        alignment = "unspecified" if found is None else found[0].alignment
        if alignment == "unspecified" and data.grid.orientation == "isometric":
            alignment = "bottom"
        share_x, share_y = ALIGNMENTS[alignment]
        reach = (0.5 - share_x) * width, (0.5 - share_y) * height
    elif item.shape == "text":
        reach = width / 2, height / 2
    else:
        reach = data.grid.project_step(*_middle(item))
    return turn(item.rotation)._replace(x=x, y=y)(*reach)


def outline(item: ObjectData, size: Point) -> list[Point]:
    """The corners of an object of this size around its center, before rotation."""
    if item.shape in ("polygon", "polyline"):
        return list(item.points)
    if item.shape == "point":
        return []
    reach_x, reach_y = abs(size[0]) / 2, abs(size[1]) / 2
    signs = ((1, 1), (-1, 1), (-1, -1), (1, -1))
    if item.shape not in ("ellipse", "capsule"):
        return [(x * reach_x, y * reach_y) for x, y in (*signs[2:], *signs[:2])]
    radius_x, radius_y = (reach_x, reach_y) if item.shape == "ellipse" else (min(reach_x, reach_y),) * 2
    points = []
    for quarter, (x, y) in enumerate(signs):
        for step in range(_ARC_STEPS + 1):
            u, v = turn(90 * (quarter + step / _ARC_STEPS))(1, 0)
            points.append((x * (reach_x - radius_x) + u * radius_x, y * (reach_y - radius_y) + v * radius_y))
    return list(dict.fromkeys(points))


def projected_outline(data: MapData, item: ObjectData) -> list[Point]:
    """An object's `outline` in pixels. On an isometric map, all but tiles and texts lie on the ground."""
    points = outline(item, size_of_object(data, item))
    return points if item.shape in ("tile", "text") else [data.grid.project_step(*point) for point in points]


def outline_in_tile(tileset: Tileset, id: int, shape: ObjectData) -> list[Point]:
    """A collision shape's corners in the pixels of its tile."""
    x, y, project = shape.x, shape.y, Affine()
    if (grid := tileset.isometric_grid) is not None:  # its one cell stands at the bottom left of the tile
        x, y = grid.project(x, y)
        y += tileset.size_of(id)[1] - grid.tile_height
        project = Affine(0, 0, *grid.project_step(1, 0), *grid.project_step(0, 1))
    place = Affine(*_middle(shape)).then(project).then(turn(shape.rotation)._replace(x=x, y=y))
    return [place(*point) for point in outline(shape, (shape.width, shape.height))]


def _middle(item: ObjectData) -> Point:
    return (0.0, 0.0) if item.shape in ("point", "polygon", "polyline") else (item.width / 2, item.height / 2)
