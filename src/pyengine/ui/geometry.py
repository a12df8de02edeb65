"""The boxes of entities, and points in their coordinates. A point is a complex number, x + yj."""

import cmath
import math
from collections.abc import Iterable

from pyengine._core.ecs.entity import Entity
from pyengine._core.values.bounds import Bounds
from pyengine.graphics.rich_text import frame_size
from pyengine.graphics.shape import Shape
from pyengine.graphics.sprite import Sprite
from pyengine.graphics.text import Text
from pyengine.ui.widget import NOWHERE, Widget, lead_of


def box_of(entity: Entity) -> Bounds:
    """Its edges relative to its transform: its widget's, or else around its texts, shapes and sprites."""
    lead = lead_of(entity)
    return plain_box(entity) or NOWHERE if lead is None else lead.box


def natural_box(entity: Entity) -> Bounds | None:
    """As `box_of`, before any stretching. None if it is hidden, or has nothing to show."""
    lead = lead_of(entity)
    if lead is None:
        return plain_box(entity)
    return lead._box_at(0.0, 0.0) if lead.visible else None


def plain_box(entity: Entity) -> Bounds | None:
    """Around its visible texts, shapes and sprites that are not widgets."""
    boxes = []
    for part in entity.components:
        if isinstance(part, Widget) or not getattr(part, "visible", False):
            continue
        if isinstance(part, Text):
            boxes.append(part.measure())
        elif isinstance(part, Shape):
            boxes.append(around_origin(part.width, part.height, part.origin_x, part.origin_y))
        elif isinstance(part, Sprite) and part.image is not None:
            boxes.append(around_origin(*frame_size((part.image, part.frame)), part.origin_x, part.origin_y))
    return union(boxes)


def around_origin(width: float, height: float, origin_x: float, origin_y: float) -> Bounds:
    return Bounds(-origin_x * width, -origin_y * height, (1 - origin_x) * width, (1 - origin_y) * height)


def union(boxes: Iterable[Bounds]) -> Bounds | None:
    edges = list(zip(*boxes, strict=True))
    return Bounds(min(edges[0]), min(edges[1]), max(edges[2]), max(edges[3])) if edges else None


def moved(box: Bounds, x: float, y: float) -> Bounds:
    return Bounds(box.left + x, box.top + y, box.right + x, box.bottom + y)


def center(box: Bounds) -> complex:
    return complex(box.left + box.right, box.top + box.bottom) / 2


def outer_box(entity: Entity, box: Bounds | None = None) -> Bounds:
    """Its box on the screen, or in the world, as if it were not rotated."""
    place, box = entity.world_transform, box or box_of(entity)
    left, right = sorted((place.x + box.left * place.scale_x, place.x + box.right * place.scale_x))
    top, bottom = sorted((place.y + box.top * place.scale_y, place.y + box.bottom * place.scale_y))
    return Bounds(left, top, right, bottom)


def to_local(entity: Entity | None, point: complex) -> complex:
    """From the screen or the world to an entity's coordinates. It is NaN if the entity has no area."""
    if entity is None:
        return point
    place = entity.world_transform
    if not (place.scale_x and place.scale_y and math.isfinite(place.rotation)):
        return complex(math.nan, math.nan)
    point -= complex(place.x, place.y)
    if place.rotation:
        point *= cmath.rect(1, -math.radians(place.rotation))
    return complex(point.real / place.scale_x, point.imag / place.scale_y)


def contains(entity: Entity, box: Bounds, point: complex) -> bool:
    local = to_local(entity, point)
    return box.contains(local.real, local.imag)


def share_of(alignment: str) -> float:
    """How much of the spare room goes before something that is aligned so."""
    return 0.0 if alignment in ("left", "top") else 1.0 if alignment in ("right", "bottom") else 0.5


def whole_pixels(length: float) -> float:
    """Rounded down, so that pixel art stays crisp."""
    return float(math.floor(length)) if math.isfinite(length) else 0.0
