"""Sparks, smoke and rain. A particle is no entity, and is not stored: drawing works out where each is."""

import cmath
import math
from dataclasses import KW_ONLY, field
from operator import index
from os import PathLike
from typing import ClassVar

from pyengine._core.render.particles import Extent
from pyengine._core.support.errors import ArgumentError, BadValueError, LimitError, RangeError
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import Checked, checked, not_negative, positive
from pyengine.ecs.determinism import replays_version_1
from pyengine.ecs.order import Phase
from pyengine.ecs.transients import transient
from pyengine.graphics.drawable import Drawable
from pyengine.graphics.sprite import as_image
from pyengine.resources.media import Image
from pyengine.values.color import RGBA, WHITE, Color, pack_color, unpack_color

_MOST = 1_000_000  # at once, or a second
_MOST_IN_FLIGHT = 4_000_000
_LEAST_JUMP = 64.0  # pixels in one tick


def _as_count(count: int) -> int:
    try:
        count = index(count)
    except TypeError:
        raise ArgumentError(f"{count!r} is not a number of particles; give a whole number") from None
    if not 0 <= count <= _MOST:
        raise RangeError(f"{count!r} particles cannot be let out; give from 0 to {_MOST:,}")
    return count


def _as_rate(rate: float) -> float:
    _as_count(int(not_negative(rate)))
    return float(rate)


def _as_share(share: float) -> float:
    if not_negative(share) > 1:
        raise BadValueError(f"{share!r} is not a share; give a number from 0 to 1")
    return float(share)


def _as_end_color(color: Color | None) -> int:
    return -1 if color is None else pack_color(color)


def _mirrored(degrees: float, scale_x: float, scale_y: float) -> float:
    degrees = 180 - degrees if scale_x < 0 else degrees
    return -degrees if scale_y < 0 else degrees


class Particles(Drawable, phase=Phase.LATE):
    """Lets out particles at its entity, and they fly on by themselves: `pe.Particles(rate=40, color="gold")`.

    They are only for the eye: they meet nothing, and take none of `world.random`'s numbers.
    """

    _: KW_ONLY
    rate: float = checked(_as_rate)
    """How many it lets out a second."""
    burst: int = checked(_as_count)
    """How many it lets out when it starts."""
    once: bool = False
    """Whether it destroys its entity when `rate` is 0 and the last particle has gone."""
    lifetime: float = checked(positive)
    """The seconds that each lasts, at most."""
    speed: float = 40.0
    """The pixels a second at which each sets out, at most."""
    angle: float = 0.0
    """The direction in which they fly, in degrees clockwise from its entity's x axis."""
    spread: float = 360.0
    """The width in degrees of the fan around `angle`."""
    variation: float = checked(_as_share)
    """Each one's lifetime and speed are less by a random share, up to this."""
    radius: float = 0.0
    """They start anywhere within this distance."""
    gravity: float = 0.0
    """Added to their downward speed each second."""
    drag: float = 0.0
    """They slow down by 63% in 1 / `drag` seconds."""
    spin: float = 0.0
    """Each turns at up to this many degrees a second, one way or the other."""
    size: float = 2.0
    """Their width in pixels at birth."""
    end_scale: float = 1.0
    """Their width at death, as a multiple of `size`."""
    color: Checked[Color, RGBA] = Checked(pack_color, unpack_color)
    """Their color at birth."""
    end_color: Checked[Color | None, RGBA | None] = Checked(
        _as_end_color, lambda packed: None if packed < 0 else unpack_color(packed)
    )
    """Their color at death. With None they keep their color, and fade away."""
    image: Checked[Image | str | PathLike[str] | None, Image | None] = Checked(as_image, as_is=Image)
    """What each looks like, tinted by its color. With None it is a square."""

    _rate: float = field(default=0.0, init=False)
    _burst: int = field(default=0, init=False)
    _lifetime: float = field(default=1.0, init=False)
    _variation: float = field(default=0.5, init=False)
    _color: int = field(default=WHITE, init=False)
    _end_color: int = field(default=-1, init=False)
    _image: Image | None = field(default=None, init=False)
    _time: float = field(default=0.0, init=False)
    _last_death: float = field(default=0.0, init=False)
    _owed: float = field(default=0.0, init=False)  # the part of a particle that is due
    _emitted: int = field(default=0, init=False)
    _trailing: bool = field(default=False, init=False)  # whether it was at (_x, _y) a tick ago
    _x: float = field(default=0.0, init=False)
    _y: float = field(default=0.0, init=False)
    # Those that were let out together, oldest first; the core's Puff names the items.
    _puffs: list[tuple[float, ...]] = field(default_factory=list, init=False)
    _extent: Extent | None = transient()  # for culling

    # Not a field, so that older recordings keep their digests.
    _long_step: ClassVar[float] = 0.0  # the last tick's, if it was over _LEAST_JUMP

    __saved__ = be.tests(
        _image=be.maybe(be.a(Image)), _puffs=be.many(list, be.row(*[be.number] * 12)), _long_step=be.number
    )
    __saved_columns__ = be.tests(_owed=lambda share: 0 <= share <= 1)

    def emit(self, count: int) -> None:
        """Let out this many at once."""
        x, y, direction = self._place()
        self._puff(_as_count(count), 0.0, (x, y, x, y), direction)

    def start(self) -> None:
        """Let out the burst."""
        self.emit(self._burst)

    def update(self, dt: float) -> None:
        """Grow older, and let out what is due."""
        self._time += dt
        if self._rate > 0:
            self._flow(dt)
        else:
            self._trailing = False
            if self.once and self._time >= self._last_death:
                self.entity.destroy()

    def __teleported__(self) -> None:
        if not replays_version_1():
            self._trailing = False

    def _place(self) -> tuple[float, float, float]:
        """Its x, y and direction in the world that is shown, which a representation's part is not in."""
        root = self.entity
        x, y, rotation, scale_x, scale_y = root.world_transform
        if (scale_x < 0 or scale_y < 0) and not replays_version_1():
            direction = _mirrored(self.angle, scale_x, scale_y) + rotation
        else:
            direction = self.angle + rotation
        if self.screen or not self.world._carriers:
            return x, y, direction
        while root.parent is not None:
            root = root.parent
        carrier = self.world._carriers.get(root)
        if carrier is None:
            return x, y, direction
        if not carrier.alive:  # its parts go before the next frame is drawn
            return self._x, self._y, direction
        base = carrier.world_transform
        offset = complex(x * base.scale_x, y * base.scale_y) * cmath.rect(
            1, math.radians(base.rotation % 360)
        )
        direction = base.rotation + _mirrored(direction, base.scale_x, base.scale_y)
        return base.x + offset.real, base.y + offset.imag, direction

    def _flow(self, dt: float) -> None:
        x, y, direction = self._place()
        count, self._owed = divmod(self._owed + self._rate * dt + 1e-9, 1)
        # Along the way that it came, so that a fast trail is even; but not along a jump.
        came = self._trailing and not self._is_jump(max(abs(x - self._x), abs(y - self._y)), dt)
        self._puff(int(count), dt, (self._x, self._y, x, y) if came else (x, y, x, y), direction)
        self._x, self._y, self._trailing = x, y, True

    def _is_jump(self, step: float, dt: float) -> bool:
        """A long step is flight if it is like the one before, or if a body's velocity explains it."""
        if step <= 2000 * dt <= _LEAST_JUMP and not self._long_step:
            return False
        if replays_version_1():
            return not step <= 2000 * dt
        before, long_step = self._long_step, step if _LEAST_JUMP < step < math.inf else 0.0
        if long_step != before:
            setattr(self, "_long_step", long_step)  # noqa: B010
        if step <= _LEAST_JUMP or before / 2 <= step <= 2 * before:
            return False
        entity, speed = self.entity, 0.0
        while True:
            for part in entity.components:
                if be.stock("Body")(part):
                    speed += max(abs(part.vx), abs(part.vy))  # type: ignore[attr-defined]
            if (parent := entity.parent or self.world._carriers.get(entity)) is None or not parent.alive:
                return not step <= max(1.5 * speed * dt, _LEAST_JUMP + speed * dt)
            entity = parent

    def _puff(self, count: int, duration: float, way: tuple[float, ...], direction: float) -> None:
        if not count:
            return
        puffs, time = self._puffs, self._time
        while puffs and puffs[0][0] + puffs[0][2] < time - duration:
            del puffs[0]
        if puffs and self._emitted + count - puffs[0][3] > _MOST_IN_FLIGHT:
            raise LimitError(
                f"the Particles on {self.entity!r} would have over {_MOST_IN_FLIGHT:,} in flight; "
                "let out fewer, or shorten their lifetime"
            )
        aim = direction, self.spread, self.speed
        puffs.append((time, duration, self._lifetime, self._emitted, count, *way, *aim))
        self._emitted += count
        self._last_death = max(self._last_death, time + self._lifetime)
