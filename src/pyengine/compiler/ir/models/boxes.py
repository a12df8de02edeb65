"""Models of Box. Each repeats a formula of box.pyx operation for operation, to give the same bits."""

from collections.abc import Callable

from pyengine._core.values.box import Box
from pyengine.compiler.ir.models.registry import (
    AREA,
    NUMBER,
    OBJECT,
    POINT,
    Function,
    Kind,
    getter,
    model,
    setter,
)

# The ways to pass a point or an area. Every form of each reaches a model as the same floats.
A_POINT = ((POINT,), (NUMBER, NUMBER))
AN_AREA = ((AREA,), (POINT, POINT), (NUMBER, NUMBER, NUMBER, NUMBER))


def method(name: str, forms: tuple[tuple[Kind, ...], ...]) -> Callable[[Function], Function]:
    """Register the model of a method of Box for each form of its arguments."""

    def register(function: Function) -> Function:
        for kinds in forms:
            model(Box, name, OBJECT, *kinds)(function)
        return function

    return register


@model(Box, "__new__")
def empty() -> Box:
    return Box(0.0, 0.0, 0.0, 0.0)


@model(Box, "__new__", AREA)
@model(Box, "__new__", POINT, POINT)
@model(Box, "copy", AREA)
def copy(x: float, y: float, w: float, h: float) -> Box:
    return Box(x, y, w, h)


@method("update", AN_AREA)
def update(self: Box, x: float, y: float, w: float, h: float) -> None:
    self.x, self.y, self.w, self.h = x, y, w, h


@model(Box, "__eq__", OBJECT, AREA)
def equal(self: Box, x: float, y: float, w: float, h: float) -> bool:
    return self.x == x and self.y == y and self.w == w and self.h == h


@model(Box, "__ne__", OBJECT, AREA)
def unequal(self: Box, x: float, y: float, w: float, h: float) -> bool:
    return not equal(self, x, y, w, h)


@model(Box, "__bool__", OBJECT)
def has_size(self: Box) -> bool:
    return self.w != 0.0 and self.h != 0.0


@method("move", A_POINT)
def move(self: Box, dx: float, dy: float) -> Box:
    return Box(self.x + dx, self.y + dy, self.w, self.h)


@method("move_ip", A_POINT)
def move_ip(self: Box, dx: float, dy: float) -> None:
    self.x += dx
    self.y += dy


@method("inflate", A_POINT)
def inflate(self: Box, dw: float, dh: float) -> Box:
    return Box(self.x - dw / 2.0, self.y - dh / 2.0, self.w + dw, self.h + dh)


@method("inflate_ip", A_POINT)
def inflate_ip(self: Box, dw: float, dh: float) -> None:
    update(self, self.x - dw / 2.0, self.y - dh / 2.0, self.w + dw, self.h + dh)


def clamped_start(start: float, size: float, low: float, room: float) -> float:
    if size >= room:
        return low + room / 2.0 - size / 2.0
    return low if start < low else low + room - size if start + size > low + room else start


@method("clamp", AN_AREA)
def clamp(self: Box, x: float, y: float, w: float, h: float) -> Box:
    return Box(clamped_start(self.x, self.w, x, w), clamped_start(self.y, self.h, y, h), self.w, self.h)


@method("clamp_ip", AN_AREA)
def clamp_ip(self: Box, x: float, y: float, w: float, h: float) -> None:
    self.x, self.y = clamped_start(self.x, self.w, x, w), clamped_start(self.y, self.h, y, h)


def least(a: float, b: float) -> float:
    return b if b < a else a


def most(a: float, b: float) -> float:
    return b if b > a else a


@method("clip", AN_AREA)
def clip(self: Box, x: float, y: float, w: float, h: float) -> Box:
    left, top = most(x, self.x), most(y, self.y)
    w, h = least(x + w, self.x + self.w) - left, least(y + h, self.y + self.h) - top
    if w <= 0.0 or h <= 0.0:
        left, top, w, h = self.x, self.y, 0.0, 0.0
    return Box(left, top, w, h)


@method("union", AN_AREA)
def union(self: Box, x: float, y: float, w: float, h: float) -> Box:
    left, top = least(x, self.x), least(y, self.y)
    return Box(left, top, most(x + w, self.x + self.w) - left, most(y + h, self.y + self.h) - top)


@method("union_ip", AN_AREA)
def union_ip(self: Box, x: float, y: float, w: float, h: float) -> None:
    both = union(self, x, y, w, h)
    update(self, both.x, both.y, both.w, both.h)


@method("contains", AN_AREA)
def contains(self: Box, x: float, y: float, w: float, h: float) -> bool:
    right, bottom = self.x + self.w, self.y + self.h
    return self.x <= x < right and x + w <= right and self.y <= y < bottom and y + h <= bottom


@method("collidepoint", A_POINT)
def collidepoint(self: Box, x: float, y: float) -> bool:
    return self.x <= x < self.x + self.w and self.y <= y < self.y + self.h


def spans_overlap(a: float, a_size: float, b: float, b_size: float) -> bool:
    a_end, b_end = a + a_size, b + b_size
    if a < a_end and b < b_end:  # the usual case, in fewer steps
        return a < b_end and a_end > b
    return (
        least(a_end, a) < most(b_end, b)
        and most(a_end, a) > least(b_end, b)
        and a_size != 0.0
        and b_size != 0.0
    )


@method("colliderect", AN_AREA)
def colliderect(self: Box, x: float, y: float, w: float, h: float) -> bool:
    return spans_overlap(self.x, self.w, x, w) and spans_overlap(self.y, self.h, y, h)


@getter(Box, "left")
def get_left(self: Box) -> float:
    return self.x


@setter(Box, "left", NUMBER)
def set_left(self: Box, value: float) -> None:
    self.x = value


@getter(Box, "top")
def get_top(self: Box) -> float:
    return self.y


@setter(Box, "top", NUMBER)
def set_top(self: Box, value: float) -> None:
    self.y = value


@getter(Box, "width")
def get_width(self: Box) -> float:
    return self.w


@setter(Box, "width", NUMBER)
def set_width(self: Box, value: float) -> None:
    self.w = value


@getter(Box, "height")
def get_height(self: Box) -> float:
    return self.h


@setter(Box, "height", NUMBER)
def set_height(self: Box, value: float) -> None:
    self.h = value


@getter(Box, "right")
def get_right(self: Box) -> float:
    return self.x + self.w


@setter(Box, "right", NUMBER)
def set_right(self: Box, value: float) -> None:
    self.x = value - self.w


@getter(Box, "bottom")
def get_bottom(self: Box) -> float:
    return self.y + self.h


@setter(Box, "bottom", NUMBER)
def set_bottom(self: Box, value: float) -> None:
    self.y = value - self.h


@getter(Box, "centerx")
def get_centerx(self: Box) -> float:
    return self.x + self.w / 2.0


@setter(Box, "centerx", NUMBER)
def set_centerx(self: Box, value: float) -> None:
    self.x = value - self.w / 2.0


@getter(Box, "centery")
def get_centery(self: Box) -> float:
    return self.y + self.h / 2.0


@setter(Box, "centery", NUMBER)
def set_centery(self: Box, value: float) -> None:
    self.y = value - self.h / 2.0


def centered(start: float, size: float, goal: float) -> float:
    """FRect moves by the difference, which rounds otherwise than assigning `centerx` does."""
    return start + (goal - (start + size / 2.0))


@getter(Box, "topleft")
def get_topleft(self: Box) -> tuple[float, float]:
    return self.x, self.y


@setter(Box, "topleft", POINT)
def set_topleft(self: Box, x: float, y: float) -> None:
    self.x, self.y = x, y


@getter(Box, "midtop")
def get_midtop(self: Box) -> tuple[float, float]:
    return self.x + self.w / 2.0, self.y


@setter(Box, "midtop", POINT)
def set_midtop(self: Box, x: float, y: float) -> None:
    self.x, self.y = centered(self.x, self.w, x), y


@getter(Box, "topright")
def get_topright(self: Box) -> tuple[float, float]:
    return self.x + self.w, self.y


@setter(Box, "topright", POINT)
def set_topright(self: Box, x: float, y: float) -> None:
    self.x, self.y = x - self.w, y


@getter(Box, "midleft")
def get_midleft(self: Box) -> tuple[float, float]:
    return self.x, self.y + self.h / 2.0


@setter(Box, "midleft", POINT)
def set_midleft(self: Box, x: float, y: float) -> None:
    self.x, self.y = x, centered(self.y, self.h, y)


@getter(Box, "center")
def get_center(self: Box) -> tuple[float, float]:
    return self.x + self.w / 2.0, self.y + self.h / 2.0


@setter(Box, "center", POINT)
def set_center(self: Box, x: float, y: float) -> None:
    self.x, self.y = centered(self.x, self.w, x), centered(self.y, self.h, y)


@getter(Box, "midright")
def get_midright(self: Box) -> tuple[float, float]:
    return self.x + self.w, self.y + self.h / 2.0


@setter(Box, "midright", POINT)
def set_midright(self: Box, x: float, y: float) -> None:
    self.x, self.y = x - self.w, centered(self.y, self.h, y)


@getter(Box, "bottomleft")
def get_bottomleft(self: Box) -> tuple[float, float]:
    return self.x, self.y + self.h


@setter(Box, "bottomleft", POINT)
def set_bottomleft(self: Box, x: float, y: float) -> None:
    self.x, self.y = x, y - self.h


@getter(Box, "midbottom")
def get_midbottom(self: Box) -> tuple[float, float]:
    return self.x + self.w / 2.0, self.y + self.h


@setter(Box, "midbottom", POINT)
def set_midbottom(self: Box, x: float, y: float) -> None:
    self.x, self.y = centered(self.x, self.w, x), y - self.h


@getter(Box, "bottomright")
def get_bottomright(self: Box) -> tuple[float, float]:
    return self.x + self.w, self.y + self.h


@setter(Box, "bottomright", POINT)
def set_bottomright(self: Box, x: float, y: float) -> None:
    self.x, self.y = x - self.w, y - self.h


@getter(Box, "size")
def get_size(self: Box) -> tuple[float, float]:
    return self.w, self.h


@setter(Box, "size", POINT)
def set_size(self: Box, w: float, h: float) -> None:
    self.w, self.h = w, h
