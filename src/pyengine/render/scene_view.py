"""One view of a 3D world, as a device is given it: the lens, the lights and the batches."""

import math
from typing import NamedTuple

from pyengine._core.render.styles import Style
from pyengine._core.spatial3d.instances import InstanceList
from pyengine._core.values.vec3 import Vec3
from pyengine.resources.media import Image
from pyengine.resources.model_data import Triple
from pyengine.scene3d.lens import Lens, basis
from pyengine.scene3d.looks import Look
from pyengine.scene3d.posing import Piece

MOST_SUNS, MOST_LAMPS = 4, 32
SHADOW_MAP_SIDE = 2048

_DEPTH_TO_SUN = 8  # radii; what is farther towards the sun is flattened onto the near plane


class MeshBatch(NamedTuple):
    """Instances that are drawn together."""

    look: Look
    pieces: list[Piece]
    style: Style | None
    traits: int  # bits of `Trait`
    first: int
    length: int


class Shadow(NamedTuple):
    """The box that the first sun's shadow map covers."""

    lens: Lens  # whose eye is relative to the camera's
    distance: float


class Sky(NamedTuple):
    image: Image | None
    layout: int
    color: Triple  # not linear
    axes: tuple[Vec3, Vec3, Vec3]


class Lighting3D(NamedTuple):
    """Colors are linear, and positions relative to the eye."""

    ambient: Triple
    suns: list[tuple[Vec3, Triple]]  # the direction towards each, and its color
    lamps: list[tuple[Vec3, float, Triple]]  # position, radius and color
    shadow: Shadow | None
    fog: tuple[Triple, float, float] | None  # its color, which is not linear; near; far
    sky: Sky | None


class SceneView(NamedTuple):
    lens: Lens
    antialias: bool
    lighting: Lighting3D
    instances: InstanceList
    batches: list[MeshBatch]  # the world's opaque ones, its blended ones, then the same for the screen


def fit_shadow(view: Lens, to_sun: Vec3, distance: float) -> Shadow:
    """A box around a sphere that holds the view up to that distance.

    The sphere keeps its size as the camera turns, and moves by whole texels, so that edges do not crawl.
    """
    distance, corner = min(distance, view.far), math.hypot(view.half_width, view.half_height)
    if view.is_orthographic:
        depth, radius = distance / 2, math.hypot(distance / 2, corner)
    elif corner > 1:
        depth = distance / math.hypot(1, corner)
        radius = depth * corner
    else:
        depth = radius = distance * math.hypot(1, corner) / 2
    right, up, back = basis(to_sun, Vec3(0, 1, 0))
    center, texel = view.back * -depth, 2 * radius / SHADOW_MAP_SIDE
    for axis in (right, up):
        center -= axis * ((view.eye + center).dot(axis) % texel)
    return Shadow(
        Lens(center, right, up, back, radius, radius, -_DEPTH_TO_SUN * radius, radius, True), distance
    )
