"""Drawing a world's 3D view: finds its cameras, lights and meshes, and gives a device a `SceneView`.

`Rendering` makes one when a world first has a 3D component, so a 2D game never imports this.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any
from weakref import WeakSet

from pyengine._core.spatial3d.instances import InstanceList
from pyengine._core.spatial3d.mesh_table import MeshTable, Trait
from pyengine._core.spatial3d.placements import Placements
from pyengine._core.values.vec3 import Vec3
from pyengine.ecs.component import Component
from pyengine.graphics.material import Material
from pyengine.graphics.viewport import port_of
from pyengine.render.device import Device, Surroundings
from pyengine.render.scene_view import (
    MOST_LAMPS,
    MOST_SUNS,
    Lighting3D,
    MeshBatch,
    SceneView,
    Shadow,
    Sky,
    fit_shadow,
)
from pyengine.render.texture_pages import Region
from pyengine.resources.model_data import Matrix, Triple
from pyengine.scene3d.animation import Animation3D
from pyengine.scene3d.camera import Camera3D, shown_cameras
from pyengine.scene3d.lens import Lens, Plane, basis, moved, unit
from pyengine.scene3d.lights import AmbientLight, Fog, PointLight, Skybox, Sun
from pyengine.scene3d.looks import Look, drawn_look
from pyengine.scene3d.mesh import Drawable3D
from pyengine.scene3d.placed import placements_of
from pyengine.scene3d.posing import pieces
from pyengine.values.color import unpack_color
from pyengine.world.view import Carrier
from pyengine.world.world import World

_DEFAULT_PLACE: Matrix = (1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 5)  # of the view when there is no camera
_DEFAULT_AMBIENT = 0.12
_SEEN = int(Trait.IN_VIEW | Trait.CASTS_SHADOW)


class SceneRendering:
    """`running` gives the started and enabled components of a class, earliest spawned first."""

    def __init__(self, world: World, running: Callable[[Any], list[Any]]) -> None:
        self._world = world
        self._running = running
        self._instances = InstanceList()
        self._placements: dict[World, Placements] = {}
        self._tables: list[MeshTable] = []
        self._live_looks: WeakSet[Look] = WeakSet()
        self._default_camera = Camera3D()
        self._lag = 0.0  # seconds
        self._include(world)

    def _include(self, world: World) -> None:
        """Draw this world's meshes too: any but the first holds the parts of representations."""
        if world not in self._placements:
            placements = self._placements[world] = placements_of(world)
            if world is not self._world:
                placements.ride_on(self._placements[self._world], Carrier)
            self._tables.append(MeshTable(placements, Drawable3D, Animation3D))
            self._instances.add_table(self._tables[-1], Material)

    def remember(self) -> None:
        """Before a tick."""
        self._placements[self._world].remember()

    def reset(self) -> None:
        """After a restore."""
        self._placements[self._world].reset()
        self._tables[0].reset()

    def start_frame(self, worlds: list[World], lag: float) -> None:
        for each in worlds:
            self._include(each)
        world = self._world
        self._lag = self._placements[world].start_frame(lag, world._teleported or ()) / world.tick_rate
        for table in self._tables:
            table.update(self._look_of)
        for look in self._live_looks:
            look.catch_up()

    def views(self, screen: Region) -> list[tuple[Camera3D | None, Region]]:
        """The cameras that draw into an image, then those that the screen shows. None is the default one."""
        cameras = self._running(Camera3D)
        drawn = [camera for camera in cameras if camera._image is not None] + shown_cameras(cameras)
        views = [(camera, port_of(camera._viewport, camera._image, screen[2:])) for camera in drawn]
        return [*views] or [(None, screen)]

    def draw(self, device: Device, camera: Camera3D | None, port: Region, surroundings: Surroundings) -> int:
        """Returns the number of draw calls."""
        matrix = _DEFAULT_PLACE if camera is None else self._matrix(camera)
        if device.shaders is None or not math.isfinite(sum(matrix)):
            return 0
        camera = camera or self._default_camera
        lens = camera._lens(matrix, *port[2:])
        planes = lens.planes()
        lighting = self._lighting(lens, planes)
        casters = None if lighting.shadow is None else _caster_planes(lighting.shadow)
        batches = []
        for look, style, animation, traits, first, count in self._instances.gather(
            lens.matrix(), planes, casters
        ):
            pose = look.rest
            if animation is not None:
                layers = animation._layers(look.data, self._lag if animation.world is self._world else 0.0)
                seen = self._instances.visibility(first, look.reach(layers))
                traits &= seen | ~_SEEN
                pose = pieces(look.data, layers) if traits & _SEEN else []
            batches.append(MeshBatch(look, pose, style, traits, first, count))
        if not batches and lighting.sky is None:
            return 0
        view = SceneView(lens, camera.antialias, lighting, self._instances, batches)
        return device.shaders.draw_scene(port, view, surroundings)

    def _look_of(self, drawable: Drawable3D) -> Look | None:
        look = drawn_look(drawable)
        if look is not None and look.live_image is not None:
            self._live_looks.add(look)
        return look

    def _matrix(self, component: Component) -> Matrix:
        return self._placements[component.world].matrix(component.entity)

    def _lighting(self, lens: Lens, planes: list[Plane]) -> Lighting3D:
        suns: list[Sun] = self._running(Sun)[:MOST_SUNS]
        ambients: list[AmbientLight] = self._running(AmbientLight)
        lamps: list[PointLight] = self._running(PointLight)
        suns.sort(key=lambda sun: not sun.shadows)
        rays = [(self._to_sun(sun), _light_of(sun)) for sun in suns]
        shadow = fit_shadow(lens, rays[0][0], suns[0]._shadow_distance) if suns and suns[0].shadows else None
        if not (suns or ambients or lamps):  # so that a first mesh shows its shape
            rays = [((lens.back * 1.2 + lens.up - lens.right * 0.6).normalize(), (1.0, 1.0, 1.0))]
        colors = [_light_of(each) for each in ambients] or [(_DEFAULT_AMBIENT,) * 3]
        red, green, blue = map(sum, zip(*colors, strict=True))
        fogs: list[Fog] = self._running(Fog)
        fog = (_shares(fogs[0]._color), fogs[0].near, fogs[0].far) if fogs else None
        sky = self._sky() or (fog and Sky(None, 0, fog[0], (lens.right, lens.up, lens.back)))
        return Lighting3D((red, green, blue), rays, self._nearest(lamps, lens, planes), shadow, fog, sky)

    def _to_sun(self, sun: Sun) -> Vec3:
        matrix = self._matrix(sun)
        way = Vec3(moved(matrix, sun._direction)) - Vec3(matrix[3::4])
        return unit(-way, (0, 1, 0))

    def _nearest(
        self, lamps: list[PointLight], lens: Lens, planes: list[Plane]
    ) -> list[tuple[Vec3, float, Triple]]:
        """Of those that reach into the view."""
        found = []
        for lamp in lamps:
            x, y, z = at = Vec3(self._matrix(lamp)[3::4]) - lens.eye
            radius = min(lamp.radius, 1e15)
            if radius > 0 and all(a * x + b * y + c * z + d >= -radius for a, b, c, d in planes):
                found.append((at, radius, _light_of(lamp)))
        return sorted(found, key=lambda lamp: lamp[0].length() - lamp[1])[:MOST_LAMPS]

    def _sky(self) -> Sky | None:
        for skybox in self._running(Skybox):
            if skybox._image is None or skybox._image.ready:
                matrix = self._matrix(skybox)
                axes = basis(Vec3(matrix[2::4]), Vec3(matrix[1::4]))
                return Sky(skybox._image, skybox._layout, _shares(skybox._color), axes)
        return None


def _caster_planes(shadow: Shadow) -> list[Plane]:
    """The shadow's box, but open towards the sun."""
    x, y, z = shadow.lens.eye
    planes = [(a, b, c, d - a * x - b * y - c * z) for a, b, c, d in shadow.lens.planes()[:5]]
    return [*planes, planes[0]]


def _shares(color: int) -> Triple:
    red, green, blue, _ = unpack_color(color)
    return red / 255, green / 255, blue / 255


@lru_cache(maxsize=256)
def _linear(color: int) -> tuple[float, ...]:
    return tuple(c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in _shares(color))


def _light_of(light: Sun | PointLight | AmbientLight) -> Triple:
    red, green, blue = _linear(light._color)
    power = min(light.intensity, 1e9) if light.intensity > 0 else 0.0
    return red * power, green * power, blue * power
