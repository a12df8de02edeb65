"""The inspector's view of a scene: collider outlines, and picking entities with the mouse.

`Workspace` calls this. Window coordinates are in physical pixels ("dots"), and a `CameraView` converts
between those and the world's.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple, TypeAlias

from pyengine._core.ecs.entity import Entity
from pyengine._core.support.errors import EngineError
from pyengine._core.values.bounds import Bounds
from pyengine.backends.sdl.pen import Box
from pyengine.graphics.camera import Shot, _turned, shown_cameras
from pyengine.graphics.drawable import Drawable
from pyengine.graphics.shape import Shape
from pyengine.graphics.sprite import Sprite
from pyengine.graphics.text import Text
from pyengine.graphics.visual3d import Visual3D
from pyengine.physics.cell_blocks import SIDE, gids_of
from pyengine.physics.collider import SHAPES, Collider
from pyengine.physics.grid import _PART, GridCollider
from pyengine.physics.rigid_body import RigidBody
from pyengine.resources.sheet import Sheet
from pyengine.world.world import World

Point: TypeAlias = tuple[float, float]
Edges: TypeAlias = tuple[float, float, float, float]

MOST_OUTLINES = 1500  # in one view
_REACH = 12  # how many dots from a click an entity's position may be, and still be picked
_CIRCLE = [(math.cos(turn * math.pi / 10), math.sin(turn * math.pi / 10)) for turn in range(21)]
# Corners, as shares of the way from left to right and from top to bottom.
_CORNERS = {
    "box": ((0, 0), (1, 0), (1, 1), (0, 1), (0, 0)),
    "rising": ((0, 1), (1, 0), (1, 1), (0, 1)),
    "falling": ((0, 0), (1, 1), (0, 1), (0, 0)),
    "ceiling_rising": ((0, 0), (1, 0), (0, 1), (0, 0)),
    "ceiling_falling": ((0, 0), (1, 0), (1, 1), (0, 0)),
}


class CameraView(NamedTuple):
    """One camera's view, in the window's dots."""

    box: Box
    shot: Shot  # its zoom is in dots per world pixel

    def show(self, points: list[Point]) -> list[Point]:
        (x, y, zoom, rotation), box = self.shot, self.box
        cosine, sine = zoom * math.cos(math.radians(rotation)), zoom * math.sin(math.radians(rotation))
        left, top = box.x + box.width / 2, box.y + box.height / 2
        return [
            (left + (px - x) * cosine + (py - y) * sine, top - (px - x) * sine + (py - y) * cosine)
            for px, py in points
        ]

    def under(self, x: float, y: float) -> Point:
        shot, box = self.shot, self.box
        x, y = _turned(x - box.x - box.width / 2, y - box.y - box.height / 2, shot.rotation)
        return shot.x + x / shot.zoom, shot.y + y / shot.zoom

    @property
    def edges(self) -> Edges:
        x, y, width, height = self.box
        xs, ys = zip(*(self.under(a, b) for a in (x, x + width) for b in (y, y + height)), strict=True)
        return min(xs), min(ys), max(xs), max(ys)


def screen_view(world: World, frame: Box) -> CameraView:
    """The view for screen-space drawables, which ignore the camera."""
    width, height = world._screen_size
    return CameraView(frame, Shot(width / 2, height / 2, max(frame.width, 1) / width, 0.0))


def camera_views(world: World, frame: Box) -> list[CameraView]:
    """The cameras' views, in drawing order. `frame` is where the game's picture is in the window."""
    whole = screen_view(world, frame)
    scale, found = whole.shot.zoom, []
    for camera in shown_cameras(world):
        x, y, width, height = (round(side * scale) for side in camera._port())
        shot = camera._shaken_shot()
        if all(map(math.isfinite, shot)):
            box = Box(frame.x + x, frame.y + y, width, height)
            found.append(CameraView(box, shot._replace(zoom=shot.zoom * scale)))
    return found or [whole]


def outlines(world: World, camera_view: CameraView) -> list[tuple[str, list[Point]]]:
    """The colliders in view, each as "solid", "one_way" or "trigger", and a path in dots."""
    edges = camera_view.edges
    try:
        entities = world.space.in_area(*edges) if len(world.query(Collider)) else []
    except EngineError:  # a collider is invalid, which the next tick reports
        return []
    shapes = (shape for entity in entities for shape in _shapes(entity, edges))
    return [
        (kind, camera_view.show(path))
        for kind, path in islice(chain(shapes, _rigid_shapes(world, edges)), MOST_OUTLINES)
    ]


def _shapes(entity: Entity, view: Edges) -> Iterator[tuple[str, list[Point]]]:
    collider, (x, y, *_) = entity[Collider], entity.world_transform
    if not isinstance(collider, GridCollider):
        left, top, right, bottom = _around(collider, x, y)
        if collider.shape == "box":  # a floor may be far longer than a line can be
            left, right = max(left, 2 * view[0] - view[2]), min(right, 2 * view[2] - view[0])
            top, bottom = max(top, 2 * view[1] - view[3]), min(bottom, 2 * view[3] - view[1])
        yield _kind(collider.solid, collider.one_way), _path(collider.shape, (left, top, right, bottom))
        return
    lattice, spread = collider._layout(), collider._spread
    xs, ys = (view[0] - spread[2], view[2] - spread[0]), (view[1] - spread[3], view[3] - spread[1])
    corners = [lattice.cell_at(u - x, v - y) for u in xs for v in ys]
    margin = 0 if collider._lattice is None else 2  # a cell's box reaches over its neighbours
    columns, rows = (range(min(each) - margin, max(each) + margin + 1) for each in zip(*corners, strict=True))
    for (across, down), block in collider._blocks.items():
        near_columns = range(max(columns.start, across * SIDE), min(columns.stop, (across + 1) * SIDE))
        near_rows = range(max(rows.start, down * SIDE), min(rows.stop, (down + 1) * SIDE))
        cells = gids_of(block) if near_columns and near_rows else ()
        for row in near_rows if cells else ():
            for column in near_columns:
                parts = collider._table.get(cells[row % SIDE * SIDE + column % SIDE], b"")
                at_x, at_y = map(sum, zip((x, y), lattice.corner(column, row), strict=True))
                for left, top, right, bottom, shape, solid, one_way in _PART.iter_unpack(parts):
                    edges = at_x + left, at_y + top, at_x + right, at_y + bottom
                    kind = _kind(solid, one_way) if collider.solid else "trigger"
                    yield kind, _path(SHAPES[shape], edges)


def _rigid_shapes(world: World, view: Edges) -> Iterator[tuple[str, list[Point]]]:
    for body in world.query(RigidBody):
        x, y, rotation, *_ = body.entity.world_transform
        points = [*body.points, *body.points[:1]] or _path(body.shape, _around(body, 0, 0))
        reach = max(math.hypot(*point) for point in points)
        if body.enabled and math.isfinite(rotation) and Bounds(*view).contains(x, y, reach):
            turned = (_turned(*point, rotation) for point in points)
            yield _kind(not body.trigger, False), [(x + across, y + down) for across, down in turned]


def _kind(solid: bool, one_way: bool) -> str:
    return "one_way" if one_way else "solid" if solid else "trigger"


def _around(collider: Collider | RigidBody, x: float, y: float) -> Edges:
    return x - collider.width / 2, y - collider.height / 2, x + collider.width / 2, y + collider.height / 2


def _path(shape: str, edges: Edges) -> list[Point]:
    left, top, right, bottom = edges
    if shape == "circle":
        radius = min(right - left, bottom - top) / 2
        return [((left + right) / 2 + x * radius, (top + bottom) / 2 + y * radius) for x, y in _CIRCLE]
    return [(right if x else left, bottom if y else top) for x, y in _CORNERS[shape]]


def is_on_screen(entity: Entity) -> bool:
    """Whether the entity is drawn in screen space rather than world space."""
    return any(isinstance(part, Drawable) and part.screen for part in entity.components)


def pick(world: World, frame: Box, x: float, y: float) -> list[Entity]:
    """The entities at a dot of the window: the smallest first, then those whose position is only near."""
    camera_view = next((each for each in reversed(camera_views(world, frame)) if each.box.holds(x, y)), None)
    if camera_view is None:
        return []
    point, on_screen = camera_view.under(x, y), screen_view(world, frame).under(x, y)
    areas: dict[Entity, float] = {}
    for cls in (Sprite, Shape, Text):
        for drawable in world.query(cls):
            if drawable.visible and (area := _cover(drawable, on_screen if drawable.screen else point)):
                areas[drawable.entity] = area
    if len(world.query(Collider)):
        for entity in world.space.at_point(*point):
            collider = entity[Collider]
            areas[entity] = (
                math.inf if isinstance(collider, GridCollider) else collider.width * collider.height
            )
    reach = _REACH / camera_view.shot.zoom
    edges = point[0] - reach, point[1] - reach, point[0] + reach, point[1] + reach
    near = [entity for entity in world._within(list(world), *edges) if entity not in areas]
    near.sort(key=lambda entity: math.dist(entity.world_transform[:2], point))
    if len(world.query(Visual3D)):
        from pyengine.tools.inspector.meshes import pick_meshes

        with suppress(EngineError, ValueError):  # the camera is invalid, which drawing reports
            meshes = pick_meshes(world, on_screen, _REACH / screen_view(world, frame).shot.zoom)
            near = [entity for entity in dict.fromkeys(meshes + near) if entity not in areas]
    # A backdrop is under every click, so what is merely near comes before anything that large.
    large = (camera_view.box.width * camera_view.box.height) / camera_view.shot.zoom**2 / 8
    covering = sorted(areas, key=lambda entity: (areas[entity], -entity.id))
    return [e for e in covering if areas[e] < large] + near + [e for e in covering if areas[e] >= large]


def _cover(drawable: Drawable, point: Point) -> float:
    """The area of a drawable's picture if that contains the point, or else 0."""
    width, height, origin_x, origin_y = _picture(drawable)
    place = drawable.entity.world_transform
    width, height = width * place.scale_x, height * place.scale_y
    if not (width and height and math.isfinite(place.rotation)):
        return 0.0
    x, y = _turned(point[0] - place.x, point[1] - place.y, -place.rotation)
    return abs(width * height) * (0 <= x / width + origin_x <= 1 and 0 <= y / height + origin_y <= 1)


def _picture(drawable: Drawable) -> tuple[float, float, float, float]:
    """A drawable's width, height and origin."""
    if isinstance(drawable, Shape):
        return drawable.width, drawable.height, drawable.origin_x, drawable.origin_y
    if isinstance(drawable, Text) and (drawable.font is None or drawable.font.ready):
        block = drawable._block()
        width, height = max(block.width, 1), max(block.height, 1)
        return width * block.scale, height * block.scale, block.origin[0] / width, block.origin[1] / height
    if isinstance(drawable, Sprite) and drawable.image is not None and drawable.image.ready:
        pixels = drawable.image.value
        width, height = pixels.width, pixels.height
        if isinstance(drawable.image, Sheet):
            cells = drawable.image._cells(pixels)
            width, height = cells[drawable.frame % len(cells)].region[2:]
        return width, height, drawable.origin_x, drawable.origin_y
    return 0, 0, 0, 0
