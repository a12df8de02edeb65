"""The 3D camera. It needs no window."""

import math
from collections.abc import Iterable
from dataclasses import KW_ONLY, field
from typing import NamedTuple

from pyengine._core.support.errors import BadValueError
from pyengine._core.values.bounds import Bounds
from pyengine._core.values.vec3 import Vec3
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import Checked, checked, positive
from pyengine.graphics.viewport import Area, as_camera_image, as_viewport, port_of
from pyengine.resources.model_data import Matrix
from pyengine.resources.pixel_image import PixelImage
from pyengine.scene3d.lens import Lens, basis
from pyengine.scene3d.placed import Placed, as_point3
from pyengine.values.points import Point, coordinates
from pyengine.values.points3d import Point3D


class Ray(NamedTuple):
    """A start and a direction of length 1, as `world.raycast_3d(*ray)` takes them."""

    origin: Vec3
    """Where it starts."""
    direction: Vec3
    """Where it goes."""


def _as_fov(degrees: float) -> float:
    if not 0.01 <= positive(degrees) < 180:
        raise BadValueError(f"{degrees!r} cannot be used; give degrees, from 0.01 to below 180")
    return float(degrees)


def _as_length(length: float) -> float:
    if not 1e-9 <= positive(length) <= 1e12:
        raise BadValueError(f"{length!r} cannot be used; give from 1e-9 to 1e12")
    return float(length)


class Camera3D(Placed):
    """Shows the 3D world from its entity, looking along its -z. Make it a child to have it ride along.

    Of those that are enabled, the earliest spawned with no `viewport` is drawn, then all that have one.
    One with an `image` draws there instead.
    """

    fov: float = checked(_as_fov)
    """The angle from the view's bottom to its top, in degrees."""
    _: KW_ONLY
    orthographic: bool = False
    """Whether things keep their size at any distance."""
    size: float = checked(_as_length)
    """The height of an orthographic view."""
    near: float = checked(_as_length)
    """Nothing nearer is drawn. The larger it is, the less distant surfaces flicker through each other."""
    far: float = checked(_as_length)
    """Nothing farther is drawn, except the sky."""
    antialias: bool = True
    """Whether edges are smoothed, with four samples a pixel."""
    viewport: Checked[Area | None, Bounds | None] = Checked(as_viewport)
    """Its (left, top, right, bottom) on the screen, each from 0 to 1. None is the whole screen."""
    image: PixelImage | None = checked(as_camera_image)
    """An image from `pe.Image.from_pixels` that shows its view, as for a mirror. `viewport` is ignored."""

    _fov: float = field(default=60.0, init=False)
    _size: float = field(default=10.0, init=False)
    _near: float = field(default=0.1, init=False)
    _far: float = field(default=2000.0, init=False)
    _viewport: Bounds | None = field(default=None, init=False)
    _image: PixelImage | None = field(default=None, init=False)

    __saved__ = be.tests(_viewport=be.maybe(be.bounds), _image=be.maybe(be.a(PixelImage)))

    def screen_to_ray(self, x: float | Point, y: float | None = None) -> Ray:
        """The ray from the camera through all that it shows at this point of the screen."""
        x, y = coordinates("screen_to_ray", x, y)
        lens, (left, top, width, height) = self._own_lens(), self._port()
        across = lens.right * ((2 * (x - left) / width - 1) * lens.half_width)
        across += lens.up * ((1 - 2 * (y - top) / height) * lens.half_height)
        if lens.is_orthographic:
            return Ray(lens.eye + across, -lens.back)
        return Ray(lens.eye, (across - lens.back).normalize())

    def world_to_screen(self, point: Point3D) -> tuple[float, float] | None:
        """Where it shows a point, which may be off the screen; None if the point is behind it.

        A world that no game shows has a screen of 320 x 180.
        """
        return self._own_lens().on_screen(Vec3(as_point3(point)), self._port())

    def _port(self) -> tuple[int, int, int, int]:
        return port_of(self._viewport, self._image, self.world._screen_size)

    def _own_lens(self) -> Lens:
        columns = self.transform3d.world_matrix
        return self._lens((*columns[::4], *columns[1::4], *columns[2::4]), *self._port()[2:])

    def _lens(self, matrix: Matrix, width: int, height: int) -> Lens:
        """With this world matrix, whose scale is ignored."""
        if not self._near < self._far:
            raise BadValueError(f"Camera3D has near={self._near} and far={self._far}; make far the greater")
        half = self._size / 2 if self.orthographic else math.tan(math.radians(self._fov / 2))
        axes = basis(Vec3(matrix[2::4]), Vec3(matrix[1::4]))
        return Lens(
            Vec3(matrix[3::4]), *axes, half * width / height, half, self._near, self._far, self.orthographic
        )


def shown_cameras(cameras: Iterable[Camera3D]) -> list[Camera3D]:
    """Of these, earliest spawned first, those that the screen shows, in the order of drawing."""
    shown = [camera for camera in cameras if camera.enabled and camera._image is None]
    whole = [camera for camera in shown if camera._viewport is None]
    return whole[:1] + [camera for camera in shown if camera._viewport is not None]
