"""Vec2 and Box in pure Python, for PyPy, whose JIT cannot see into an extension module.

They have only what the games use, and check nothing. The arithmetic is the engine's, in the same order, so
the results have the same bits. Every field is always a float, which lets PyPy store it unboxed.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import atan2, cos, fmod, pi, sin, sqrt
from typing import Any

EPSILON = 1e-6


def pair(point: Any) -> tuple[float, float]:
    return (point.x, point.y) if type(point) is Vec2 else point


class Vec2:
    __slots__ = ("_x", "_y")

    def __init__(self, x: Any = 0.0, y: float = 0.0) -> None:
        if type(x) is tuple:
            x, y = x
        self._x, self._y = float(x), float(y)

    @property
    def x(self) -> float:
        return self._x

    @x.setter
    def x(self, value: float) -> None:
        self._x = float(value)

    @property
    def y(self) -> float:
        return self._y

    @y.setter
    def y(self, value: float) -> None:
        self._y = float(value)

    def __iter__(self) -> Iterator[float]:
        return iter((self._x, self._y))

    def __add__(self, other: Vec2) -> Vec2:
        return Vec2(self._x + other._x, self._y + other._y)

    def __iadd__(self, other: Vec2) -> Vec2:
        self._x += other._x
        self._y += other._y
        return self

    def __sub__(self, other: Vec2) -> Vec2:
        return Vec2(self._x - other._x, self._y - other._y)

    def __mul__(self, factor: float) -> Vec2:
        return Vec2(self._x * factor, self._y * factor)

    def __truediv__(self, divisor: float) -> Vec2:
        return self * (1 / divisor)

    def length_squared(self) -> float:
        return self._x * self._x + self._y * self._y

    def length(self) -> float:
        return sqrt(self._x * self._x + self._y * self._y)

    magnitude = length

    def distance_to(self, other: Vec2) -> float:
        dx, dy = other._x - self._x, other._y - self._y
        return sqrt(dx * dx + dy * dy)

    def angle_to(self, other: Vec2) -> float:
        return (atan2(other._y, other._x) - atan2(self._y, self._x)) * (180 / pi)

    def normalize(self) -> Vec2:
        length = self.length()
        return Vec2(self._x / length, self._y / length)

    def scale_to_length(self, length: float) -> None:
        factor = length / self.length()
        self._x *= factor
        self._y *= factor

    def rotate(self, degrees: float) -> Vec2:
        x, y, angle = self._x, self._y, fmod(degrees * (pi / 180), 2 * pi)
        if angle < 0:
            angle += 2 * pi
        if fmod(angle + EPSILON, pi / 2) < 2 * EPSILON:  # quarter turns are exact
            for _ in range(int((angle + EPSILON) / (pi / 2))):
                x, y = -y, x
            return Vec2(x, y)
        sine, cosine = sin(angle), cos(angle)
        return Vec2(cosine * x - sine * y, sine * x + cosine * y)

    def lerp(self, other: Any, t: float) -> Vec2:
        x, y = pair(other)
        return Vec2(self._x * (1 - t) + x * t, self._y * (1 - t) + y * t)


def clamped(start: float, size: float, low: float, room: float) -> float:
    if size >= room:
        return low + room / 2 - size / 2
    return low if start < low else low + room - size if start + size > low + room else start


class Box:
    __slots__ = ("h", "w", "x", "y")

    def __init__(self, x: float, y: float, w: float, h: float) -> None:
        self.x, self.y, self.w, self.h = float(x), float(y), float(w), float(h)

    def __iter__(self) -> Iterator[float]:
        return iter((self.x, self.y, self.w, self.h))

    @property
    def width(self) -> float:
        return self.w

    @width.setter
    def width(self, value: float) -> None:
        self.w = float(value)

    @property
    def left(self) -> float:
        return self.x

    @left.setter
    def left(self, value: float) -> None:
        self.x = float(value)

    @property
    def top(self) -> float:
        return self.y

    @top.setter
    def top(self, value: float) -> None:
        self.y = float(value)

    @property
    def right(self) -> float:
        return self.x + self.w

    @right.setter
    def right(self, value: float) -> None:
        self.x = value - self.w

    @property
    def bottom(self) -> float:
        return self.y + self.h

    @bottom.setter
    def bottom(self, value: float) -> None:
        self.y = value - self.h

    @property
    def centerx(self) -> float:
        return self.x + self.w * 0.5

    @centerx.setter
    def centerx(self, value: float) -> None:
        self.x = value - self.w * 0.5

    @property
    def centery(self) -> float:
        return self.y + self.h * 0.5

    @property
    def center(self) -> tuple[float, float]:
        return self.centerx, self.centery

    @center.setter
    def center(self, point: Any) -> None:
        x, y = pair(point)
        self.x += x - self.centerx
        self.y += y - self.centery

    @property
    def midbottom(self) -> tuple[float, float]:
        return self.centerx, self.bottom

    @midbottom.setter
    def midbottom(self, point: tuple[float, float]) -> None:
        x, self.bottom = point
        self.x += x - self.centerx

    @property
    def bottomleft(self) -> tuple[float, float]:
        return self.x, self.bottom

    @bottomleft.setter
    def bottomleft(self, point: tuple[float, float]) -> None:
        self.left, self.bottom = point

    @property
    def topleft(self) -> tuple[float, float]:
        return self.x, self.y

    @property
    def midtop(self) -> tuple[float, float]:
        return self.centerx, self.y

    @property
    def midright(self) -> tuple[float, float]:
        return self.right, self.centery

    def move(self, x: float, y: float) -> Box:
        return Box(self.x + x, self.y + y, self.w, self.h)

    def move_ip(self, x: float, y: float) -> None:
        self.x += x
        self.y += y

    def inflate(self, x: float, y: float) -> Box:
        return Box(self.x - x * 0.5, self.y - y * 0.5, self.w + x, self.h + y)

    def clamp_ip(self, limit: Box) -> None:
        self.x = clamped(self.x, self.w, limit.x, limit.w)
        self.y = clamped(self.y, self.h, limit.y, limit.h)

    def contains(self, other: Box) -> bool:
        return (
            self.collidepoint(other.x, other.y) and other.right <= self.right and other.bottom <= self.bottom
        )

    def collidepoint(self, x: Any, y: float | None = None) -> bool:
        if y is None:
            x, y = x
        return self.x <= x < self.x + self.w and self.y <= y < self.y + self.h

    def colliderect(self, other: Box) -> bool:
        """For boxes of positive size, as all of the games' are."""
        return (
            self.x < other.x + other.w
            and other.x < self.x + self.w
            and self.y < other.y + other.h
            and other.y < self.y + self.h
        )

    def collidelist(self, boxes: Sequence[Box]) -> int:
        for index in range(len(boxes)):
            if self.colliderect(boxes[index]):
                return index
        return -1
