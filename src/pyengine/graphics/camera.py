"""The camera: which part of the world is seen, and where on the screen. It needs no window."""

import math
from dataclasses import KW_ONLY, field
from typing import TYPE_CHECKING, ClassVar, NamedTuple, TypeAlias

from pyengine._core.ecs.entity import Entity
from pyengine._core.support.errors import ArgumentError, BadValueError
from pyengine._core.values.bounds import Bounds
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import Checked, CheckedComponent, checked, not_negative, positive
from pyengine.ecs.determinism import replays_version_1
from pyengine.ecs.order import Phase
from pyengine.graphics.viewport import Area, as_bounds, as_camera_image, as_viewport, port_of
from pyengine.resources.pixel_image import PixelImage
from pyengine.values.points import Point, coordinates, is_point

if TYPE_CHECKING:
    from pyengine.world.world import World

_Pair: TypeAlias = tuple[float, float]


def _as_target(target: Entity | None) -> Entity | None:
    if target is not None and not isinstance(target, Entity):
        raise ArgumentError(f"{target!r} is not an entity; give what world.spawn() returned, or None")
    return target


def _as_size(size: Point | None) -> _Pair | None:
    if size is None:
        return None
    if not is_point(size):
        raise ArgumentError(f"{size!r} is not a size; give (width, height), or None")
    return positive(size[0]), positive(size[1])


class Shot(NamedTuple):
    """How the world is put on a part of the screen: its (x, y) is at that part's center."""

    x: float
    y: float
    zoom: float
    rotation: float


class Camera(CheckedComponent, phase=Phase.LATE):
    """Shows the world around its entity, and turns with it.

    Of those that are enabled, the earliest spawned with no `viewport` is drawn, then all that have one.
    One with an `image` draws there instead.
    """

    target: Entity | None = checked(_as_target)
    """An entity to follow, by moving the camera's own. With None, it follows its own entity."""
    _: KW_ONLY
    smoothing: float = 0.0
    """The seconds in which it closes 63% of the distance to what it follows; with 0 it keeps up."""
    offset_x: float = 0.0
    """How far to the right of what it follows it looks."""
    offset_y: float = 0.0
    """How far below what it follows it looks."""
    bounds: Checked[Area | None, Bounds | None] = Checked(as_bounds)
    """A `Box` or (left, top, right, bottom) that the view stays within, or is centered on if it cannot."""
    zoom: float = checked(positive)
    """Above 1, it magnifies."""
    upright: bool = False
    """Whether it ignores its entity's rotation."""
    viewport: Checked[Area | None, Bounds | None] = Checked(as_viewport)
    """Its (left, top, right, bottom) on the screen, each from 0 to 1. None is the whole screen."""
    size: Point | None = checked(_as_size)
    """The view's width and height at zoom 1. None is the viewport's; a screen with no game is 320 x 180."""
    image: PixelImage | None = checked(as_camera_image)
    """An image from `pe.Image.from_pixels` that shows its view, as for a minimap. `viewport` is ignored."""

    _target: Entity | None = field(default=None, init=False)
    _bounds: Bounds | None = field(default=None, init=False)
    _zoom: float = field(default=1.0, init=False)
    _viewport: Bounds | None = field(default=None, init=False)
    _size: _Pair | None = field(default=None, init=False)
    _shake: float = field(default=0.0, init=False)  # pixels
    _calming: float = field(default=0.0, init=False)  # pixels a second
    _shaken: float = field(default=0.0, init=False)  # seconds

    # Not fields: a camera that never sets them stores nothing, so that older recordings keep their digests.
    _image: ClassVar[PixelImage | None] = None
    _trail: ClassVar[_Pair | None] = None  # where smoothing has got to, if its own transform does not say
    _applied: ClassVar[_Pair] = (0.0, 0.0)  # the offset that following a target has put in its transform

    __saved__ = be.tests(
        _image=be.maybe(be.a(PixelImage)),
        _trail=be.maybe(be.point),
        _applied=be.point,
        _target=be.maybe(be.entity),
        _bounds=be.maybe(be.bounds),
        _viewport=be.maybe(be.bounds),
        _size=be.maybe(be.point),
    )

    @property
    def view(self) -> Bounds:
        """The part of the world that it shows now; if it is turned, the upright rectangle around that."""
        x, y, _, rotation = self._shot()
        reach_x, reach_y = self._reach(rotation)
        return Bounds(x - reach_x, y - reach_y, x + reach_x, y + reach_y)

    def screen_to_world(self, x: float | Point, y: float | None = None) -> _Pair:
        """The point of the world that it shows at this point of the screen. Shaking is left out."""
        x, y = coordinates("screen_to_world", x, y)
        shot, (left, top, width, height) = self._shot(), self._port()
        x, y = _turned(x - left - width / 2, y - top - height / 2, shot.rotation)
        return shot.x + x / shot.zoom, shot.y + y / shot.zoom

    def world_to_screen(self, x: float | Point, y: float | None = None) -> _Pair:
        """Where on the screen it shows this point of the world. Shaking is left out."""
        x, y = coordinates("world_to_screen", x, y)
        shot, (left, top, width, height) = self._shot(), self._port()
        x, y = _turned(x - shot.x, y - shot.y, -shot.rotation)
        return left + width / 2 + x * shot.zoom, top + height / 2 + y * shot.zoom

    def shake(self, strength: float = 4.0, seconds: float = 0.3) -> None:
        """Shake the picture by up to `strength` pixels, dying away. A stronger shake carries on instead."""
        try:
            strength, seconds = not_negative(strength), positive(seconds)
        except (ArgumentError, BadValueError) as error:
            raise type(error)(f"Camera.shake(): {error}") from None
        if strength >= self._shake:
            self._shake, self._calming = strength, strength / seconds

    def cut(self) -> None:
        """Jump to the target at once, whatever the smoothing."""
        self._approach(0.0)
        self.world.teleport(self.entity, self.transform.x, self.transform.y)

    def start(self) -> None:
        """Begin on the target."""
        self._approach(0.0)

    def update(self, dt: float) -> None:
        """Follow the target."""
        if self._shake > 0:
            self._shake = max(self._shake - self._calming * dt, 0.0)
            self._shaken += dt
        self._approach(math.exp(-dt / self.smoothing) if self.smoothing > 0 else 0.0)

    def _followed(self) -> Entity:
        target = self._target
        return self.entity if target is None or not target.alive else target

    def _approach(self, lag: float) -> None:
        target, entity, is_old = self._followed(), self.entity, replays_version_1()
        if target == entity:
            is_smooth = self.smoothing > 0 and not is_old
            self._keep("_trail", self._eased(self._own_goal(), self._trail, lag) if is_smooth else None)
            return
        place, own = target.world_transform, self.transform
        goal = place.x + self.offset_x, place.y + self.offset_y
        if is_old:
            x, y = self._in_parent(*self._confine(*goal, self._rotation()))
            own.x, own.y = (x + (own.x - x) * lag, y + (own.y - y) * lag) if lag else (x, y)
            return
        # In the world's coordinates, or a parent would carry it along unsmoothed.
        x, y = self._eased(goal, self._trail or entity.world_transform[:2], lag)
        own.x, own.y = self._in_parent(x, y)
        self._keep("_trail", (x, y) if entity.parent is not None and self.smoothing > 0 else None)
        self._keep("_applied", (self.offset_x, self.offset_y))

    def _keep(self, name: str, value: object) -> None:
        if getattr(self, name) != value:
            setattr(self, name, value)

    def _eased(self, goal: _Pair, start: _Pair | None, lag: float) -> _Pair:
        """It starts from what is shown, which new bounds may have moved."""
        x, y = self._confine(*goal, self._rotation())
        if not lag or start is None or not math.isfinite(start[0] + start[1]):
            return x, y
        from_x, from_y = self._confine(*start, self._rotation())
        return x + (from_x - x) * lag, y + (from_y - y) * lag

    def _in_parent(self, x: float, y: float) -> _Pair:
        if (parent := self.entity.parent) is None:
            return x, y
        frame = parent.world_transform
        x, y = _turned(x - frame.x, y - frame.y, -frame.rotation)
        return x / (frame.scale_x or 1), y / (frame.scale_y or 1)

    def _own_goal(self) -> _Pair:
        place, (applied_x, applied_y) = self.entity.world_transform, self._applied
        return place.x + (self.offset_x - applied_x), place.y + (self.offset_y - applied_y)

    def _center(self) -> _Pair:
        """Before `bounds`."""
        if self._followed() != self.entity or replays_version_1():
            return self.entity.world_transform[:2]
        return self._trail if self._trail is not None and self.smoothing > 0 else self._own_goal()

    def _rotation(self) -> float:
        rotation = 0.0 if self.upright else self.entity.world_transform.rotation
        return rotation if math.isfinite(rotation) else 0.0

    def _port(self) -> tuple[int, int, int, int]:
        """Its x, y, width and height on the screen."""
        return port_of(self._viewport, self._image, self.world._screen_size)

    def _shot(self) -> Shot:
        rotation, zoom = self._rotation(), self._zoom
        if self._size is not None:
            width, height = self._port()[2:]
            zoom *= min(width / self._size[0], height / self._size[1])
        return Shot(*self._confine(*self._center(), rotation), zoom, rotation)

    def _shaken_shot(self) -> Shot:
        # Waves rather than random numbers, of which the game's rules may need every one.
        shot, time = self._shot(), self._shaken
        reach = self._shake / shot.zoom
        return shot._replace(x=shot.x + reach * math.cos(71 * time), y=shot.y + reach * math.sin(97 * time))

    def _reach(self, rotation: float) -> _Pair:
        """Half the width and height of `view`."""
        width, height = self._size or self._port()[2:]
        cosine, sine = map(abs, _turned(0.5 / self._zoom, 0.0, rotation))
        return width * cosine + height * sine, width * sine + height * cosine

    def _confine(self, x: float, y: float, rotation: float) -> _Pair:
        if self._bounds is None:
            return x, y
        left, top, right, bottom = self._bounds
        reach_x, reach_y = self._reach(rotation)
        return _between(x, left + reach_x, right - reach_x), _between(y, top + reach_y, bottom - reach_y)


def shown_cameras(world: "World") -> list[Camera]:
    """Those that are drawn from, in the order of drawing."""
    enabled = [camera for camera in world.query(Camera) if camera.enabled and camera._image is None]
    if len(enabled) < 2:
        return enabled
    whole = [camera for camera in enabled if camera._viewport is None]
    return whole[:1] + [camera for camera in enabled if camera._viewport is not None]


def image_cameras(world: "World") -> list[Camera]:
    """Those that draw into an image."""
    return [camera for camera in world.query(Camera) if camera._image is not None and camera.enabled]


def screen_to_world(world: "World", x: float, y: float) -> _Pair:
    """Through the topmost camera at that point, or else the first; with no camera, the point itself."""
    cameras = shown_cameras(world)
    for camera in reversed(cameras):
        left, top, width, height = camera._port()
        if left <= x < left + width and top <= y < top + height:
            return camera.screen_to_world(x, y)
    return cameras[0].screen_to_world(x, y) if cameras else (x, y)


def _turned(x: float, y: float, degrees: float) -> _Pair:
    if degrees % 90 == 0:  # exactly
        return ((x, y), (-y, x), (-x, -y), (y, -x))[int(degrees // 90) % 4]
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return x * cosine - y * sine, x * sine + y * cosine


def _between(value: float, low: float, high: float) -> float:
    return min(max(value, low), high) if low <= high else (low + high) / 2
