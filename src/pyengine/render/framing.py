"""Where each camera looks in a frame, and keeping what it follows steady on the screen.

The draw list rounds a view's position to whole pixels, so that things that stand still keep their spacing. An
entity that moves with the camera would then be rounded twice, and shake. So while such a *rider* moves, it
gets back what was rounded off; and when it stops, it keeps what it had, so that it does not jump.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from pyengine._core.ecs.entity import Entity
from pyengine._core.render.drawlist import DrawList
from pyengine.graphics.camera import Camera, Shot
from pyengine.world.world import World

_MOST_RIDERS = 8


@dataclass(slots=True)
class _Ride:
    """Along one axis of the world."""

    place: float
    tick: int
    is_moving: bool = True
    shift: float = 0.0

    def follow(self, place: float, tick: int, rest: float) -> float:
        if tick != self.tick or place != self.place:
            self.is_moving, self.place, self.tick = place != self.place, place, tick
        if self.is_moving:
            self.shift = rest
        return self.shift


class Framing:
    """The cameras of one world."""

    def __init__(self, world: World, teleport_distance: float) -> None:
        self._world = world
        self._teleport_distance = teleport_distance
        self._past: dict[Entity, Shot] = {}
        self._past_tick = -2
        self._rides: dict[tuple[int, int], tuple[_Ride, _Ride]] = {}  # by the ids of a camera and a rider
        self._last_rides = self._rides

    def remember(self, cameras: Iterable[Camera]) -> None:
        """Before a tick."""
        self._past = {camera.entity: camera._shaken_shot() for camera in cameras if camera.enabled}
        self._past_tick = self._world.tick

    def reset(self) -> None:
        """After a restore."""
        self._past_tick, self._rides = -2, {}

    def start_frame(self) -> None:
        self._last_rides, self._rides = self._rides, {}

    def begin(self, drawlist: DrawList, camera: Camera, width: int, height: int, lag: float) -> None:
        """Start the camera's view, as it was `lag` of a tick ago."""
        shot = self._shot(camera, lag if self._past_tick + 1 == self._world.tick else 0.0)
        rest_x, rest_y = drawlist.begin(width, height, *shot, True)
        tick, rider = self._world.tick, camera._followed()
        for _ in range(_MOST_RIDERS):
            x, y = rider.world_transform[:2]
            if shot.rotation % 180:
                x, y = y, x
            key = camera.entity.id, rider.id
            across, down = self._rides[key] = self._last_rides.get(key) or (_Ride(x, tick), _Ride(y, tick))
            drawlist.ride(rider.id, across.follow(x, tick, rest_x), down.follow(y, tick, rest_y))
            if rider.parent is None:
                return
            rider = rider.parent

    def _shot(self, camera: Camera, lag: float) -> Shot:
        now, past = camera._shaken_shot(), self._past.get(camera.entity)
        if not lag or past is None:
            return now
        carriers = [camera.entity, *([camera._followed()] if camera.smoothing <= 0 else [])]
        if any(entity.id in (self._world._teleported or ()) for entity in carriers):
            return now
        if not max(abs(past.x - now.x), abs(past.y - now.y)) * now.zoom <= self._teleport_distance:
            return now
        turn = (past.rotation - now.rotation + 180) % 360 - 180  # the short way round
        x, y, zoom = (new + (old - new) * lag for new, old in zip(now[:3], past[:3], strict=True))
        return Shot(x, y, zoom, now.rotation + turn * lag)
