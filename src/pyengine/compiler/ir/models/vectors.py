"""Models of Vec2. Each repeats a formula of vec2.pyx operation for operation, to give the same bits."""

from math import atan2, cos, fmod, isfinite, pi, sin, sqrt

from pyengine._core.values.vec2 import Vec2
from pyengine.compiler.ir.models.registry import NUMBER, OBJECT, POINT, getter, model, setter

EPSILON = 1e-6
RADIANS = pi / 180
DEGREES = 180 / pi
TURN = 2 * pi
QUARTER = pi / 2


@model(Vec2, "__new__")
def zero() -> Vec2:
    return Vec2(0.0, 0.0)


@model(Vec2, "__new__", NUMBER)
def splat(value: float) -> Vec2:
    return Vec2(value, value)


@model(Vec2, "__new__", POINT)
@model(Vec2, "__pos__", POINT)
@model(Vec2, "copy", POINT)
def copy(x: float, y: float) -> Vec2:
    return Vec2(x, y)


@setter(Vec2, "xy", POINT)
@model(Vec2, "update", OBJECT, POINT)
@model(Vec2, "update", OBJECT, NUMBER, NUMBER)
def assign(self: Vec2, x: float, y: float) -> None:
    """Every model that changes a vector does so here."""
    self.x = x
    self.y = y


@getter(Vec2, "xy")
def get_xy(self: Vec2) -> Vec2:
    return Vec2(self.x, self.y)


@getter(Vec2, "angle")
def get_angle(self: Vec2) -> float:
    return atan2(self.y, self.x) * DEGREES


@getter(Vec2, "angle_rad")
def get_angle_rad(self: Vec2) -> float:
    return atan2(self.y, self.x)


@model(Vec2, "__eq__", POINT, POINT)
def equal(x: float, y: float, px: float, py: float) -> bool:
    return abs(x - px) < EPSILON and abs(y - py) < EPSILON


@model(Vec2, "__ne__", POINT, POINT)
def unequal(x: float, y: float, px: float, py: float) -> bool:
    return not equal(x, y, px, py)


@model(Vec2, "__bool__", POINT)
def is_nonzero(x: float, y: float) -> bool:
    return x != 0.0 or y != 0.0


@model(Vec2, "__neg__", POINT)
def negate(x: float, y: float) -> Vec2:
    return Vec2(-x, -y)


@model(Vec2, "__add__", POINT, POINT)
@model(Vec2, "__radd__", POINT, POINT)
def add(x: float, y: float, px: float, py: float) -> Vec2:
    return Vec2(x + px, y + py)


@model(Vec2, "__iadd__", OBJECT, POINT)
def add_ip(self: Vec2, px: float, py: float) -> Vec2:
    assign(self, self.x + px, self.y + py)
    return self


@model(Vec2, "__sub__", POINT, POINT)
def subtract(x: float, y: float, px: float, py: float) -> Vec2:
    return Vec2(x - px, y - py)


@model(Vec2, "__rsub__", POINT, POINT)
def subtract_from(x: float, y: float, px: float, py: float) -> Vec2:
    return Vec2(px - x, py - y)


@model(Vec2, "__isub__", OBJECT, POINT)
def subtract_ip(self: Vec2, px: float, py: float) -> Vec2:
    assign(self, self.x - px, self.y - py)
    return self


@model(Vec2, "__mul__", POINT, POINT)
@model(Vec2, "__rmul__", POINT, POINT)
@model(Vec2, "dot", POINT, POINT)
def dot(x: float, y: float, px: float, py: float) -> float:
    return x * px + y * py + 0.0  # never -0.0


@model(Vec2, "__mul__", POINT, NUMBER)
@model(Vec2, "__rmul__", POINT, NUMBER)
def scale(x: float, y: float, factor: float) -> Vec2:
    return Vec2(x * factor, y * factor)


@model(Vec2, "__imul__", OBJECT, NUMBER)
def scale_ip(self: Vec2, factor: float) -> Vec2:
    assign(self, self.x * factor, self.y * factor)
    return self


@model(Vec2, "__truediv__", POINT, NUMBER)
def divide(x: float, y: float, divisor: float) -> Vec2:
    if divisor == 0.0:
        return Vec2.__truediv__(Vec2(x, y), divisor)  # real
    return scale(x, y, 1.0 / divisor)


@model(Vec2, "__itruediv__", OBJECT, NUMBER)
def divide_ip(self: Vec2, divisor: float) -> Vec2:
    if divisor == 0.0:
        return Vec2.__itruediv__(self, divisor)  # real
    return scale_ip(self, 1.0 / divisor)


@model(Vec2, "__floordiv__", POINT, NUMBER)
def floor_divide(x: float, y: float, divisor: float) -> Vec2:
    if divisor != 0.0:
        exact = scale(x, y, 1.0 / divisor)
        if isfinite(exact.x + exact.y):
            return Vec2(exact.x // 1.0, exact.y // 1.0)
    return Vec2.__floordiv__(Vec2(x, y), divisor)  # real


@model(Vec2, "length", POINT)
@model(Vec2, "magnitude", POINT)
def length(x: float, y: float) -> float:
    return sqrt(x * x + y * y)


@model(Vec2, "length_squared", POINT)
@model(Vec2, "magnitude_squared", POINT)
def length_squared(x: float, y: float) -> float:
    return x * x + y * y


@model(Vec2, "distance_to", POINT, POINT)
def distance_to(x: float, y: float, px: float, py: float) -> float:
    return length(px - x, py - y)


@model(Vec2, "distance_squared_to", POINT, POINT)
def distance_squared_to(x: float, y: float, px: float, py: float) -> float:
    return length_squared(px - x, py - y)


@model(Vec2, "cross", POINT, POINT)
def cross(x: float, y: float, px: float, py: float) -> float:
    return x * py - y * px


@model(Vec2, "angle_to", POINT, POINT)
def angle_to(x: float, y: float, px: float, py: float) -> float:
    return (atan2(py, px) - atan2(y, x)) * DEGREES


@model(Vec2, "as_polar", POINT)
def as_polar(x: float, y: float) -> tuple[float, float]:
    return length(x, y), atan2(y, x) * DEGREES


@model(Vec2, "from_polar", OBJECT, POINT)
def from_polar(self: Vec2, radius: float, angle: float) -> None:
    if not isfinite(angle):
        return Vec2.from_polar(self, (radius, angle))  # real
    return assign(self, radius * cos(angle * RADIANS), radius * sin(angle * RADIANS))


@model(Vec2, "normalize", POINT)
def normalize(x: float, y: float) -> Vec2:
    size = length(x, y)
    if size == 0.0:
        return Vec2.normalize(Vec2(x, y))  # real
    return Vec2(x / size, y / size)


@model(Vec2, "normalize_ip", OBJECT)
def normalize_ip(self: Vec2) -> None:
    size = length(self.x, self.y)
    if size == 0.0:
        return Vec2.normalize_ip(self)  # real
    return assign(self, self.x / size, self.y / size)


@model(Vec2, "scale_to_length", OBJECT, NUMBER)
def scale_to_length(self: Vec2, goal: float) -> None:
    size = length(self.x, self.y)
    if size < EPSILON:
        Vec2.scale_to_length(self, goal)  # real
    else:
        scale_ip(self, goal / size)


def clamping_factor(squared: float, least: float, most: float) -> float:
    if squared < least * least:
        return least / sqrt(squared)
    return most / sqrt(squared) if squared > most * most else 1.0


@model(Vec2, "clamp_magnitude", POINT, NUMBER, NUMBER)
def clamp_between(x: float, y: float, least: float, most: float) -> Vec2:
    squared = length_squared(x, y)
    if not 0.0 <= least <= most or (squared == 0.0 and least > 0.0):
        return Vec2.clamp_magnitude(Vec2(x, y), least, most)  # real
    return scale(x, y, clamping_factor(squared, least, most))


@model(Vec2, "clamp_magnitude", POINT, NUMBER)
def clamp_below(x: float, y: float, most: float) -> Vec2:
    if most < 0.0:
        return Vec2.clamp_magnitude(Vec2(x, y), most)  # real
    return scale(x, y, clamping_factor(length_squared(x, y), 0.0, most))


@model(Vec2, "clamp_magnitude_ip", OBJECT, NUMBER, NUMBER)
def clamp_between_ip(self: Vec2, least: float, most: float) -> None:
    result = clamp_between(self.x, self.y, least, most)
    assign(self, result.x, result.y)


@model(Vec2, "clamp_magnitude_ip", OBJECT, NUMBER)
def clamp_below_ip(self: Vec2, most: float) -> None:
    result = clamp_below(self.x, self.y, most)
    assign(self, result.x, result.y)


def turned(x: float, y: float, angle: float) -> tuple[float, float]:
    """Rotate a point by a finite angle in radians. Quarter turns are exact."""
    angle = fmod(angle, TURN)
    if angle < 0.0:
        angle += TURN
    if fmod(angle + EPSILON, QUARTER) < 2.0 * EPSILON:
        quarters = (angle + EPSILON) / QUARTER
        if 2.0 <= quarters < 4.0:
            x, y, quarters = -x, -y, quarters - 2.0
        if 1.0 <= quarters < 2.0:
            x, y = -y, x
    else:
        sine, cosine = sin(angle), cos(angle)
        x, y = cosine * x - sine * y, sine * x + cosine * y
    return x, y


@model(Vec2, "rotate", POINT, NUMBER)
def rotate(x: float, y: float, angle: float) -> Vec2:
    if not isfinite(angle):
        return Vec2.rotate(Vec2(x, y), angle)  # real
    x, y = turned(x, y, angle * RADIANS)
    return Vec2(x, y)


@model(Vec2, "rotate_rad", POINT, NUMBER)
def rotate_rad(x: float, y: float, angle: float) -> Vec2:
    if not isfinite(angle):
        return Vec2.rotate_rad(Vec2(x, y), angle)  # real
    x, y = turned(x, y, angle)
    return Vec2(x, y)


@model(Vec2, "rotate_ip", OBJECT, NUMBER)
def rotate_ip(self: Vec2, angle: float) -> None:
    result = rotate(self.x, self.y, angle)
    assign(self, result.x, result.y)


@model(Vec2, "rotate_rad_ip", OBJECT, NUMBER)
def rotate_rad_ip(self: Vec2, angle: float) -> None:
    result = rotate_rad(self.x, self.y, angle)
    assign(self, result.x, result.y)


@model(Vec2, "reflect", POINT, POINT)
def reflect(x: float, y: float, nx: float, ny: float) -> Vec2:
    squared = length_squared(nx, ny)
    if squared < EPSILON:
        return Vec2.reflect(Vec2(x, y), (nx, ny))  # real
    size = sqrt(squared)
    nx, ny = nx / size, ny / size
    along = dot(x, y, nx, ny)
    return Vec2(x - 2.0 * nx * along, y - 2.0 * ny * along)


@model(Vec2, "reflect_ip", OBJECT, POINT)
def reflect_ip(self: Vec2, nx: float, ny: float) -> None:
    result = reflect(self.x, self.y, nx, ny)
    assign(self, result.x, result.y)


@model(Vec2, "project", POINT, POINT)
def project(x: float, y: float, px: float, py: float) -> Vec2:
    squared = length_squared(px, py)
    if squared < EPSILON:
        return Vec2.project(Vec2(x, y), (px, py))  # real
    return scale(px, py, dot(x, y, px, py) / squared)


@model(Vec2, "move_towards", POINT, POINT, NUMBER)
def move_towards(x: float, y: float, px: float, py: float, step: float) -> Vec2:
    dx, dy = px - x, py - y
    distance = length(dx, dy)
    if step != 0.0 and distance != 0.0:
        if distance <= step:
            x, y = px, py
        else:
            x, y = x + dx * (step / distance), y + dy * (step / distance)
    return Vec2(x, y)


@model(Vec2, "move_towards_ip", OBJECT, POINT, NUMBER)
def move_towards_ip(self: Vec2, px: float, py: float, step: float) -> None:
    result = move_towards(self.x, self.y, px, py, step)
    assign(self, result.x, result.y)


def mix(x: float, y: float, px: float, py: float, t: float) -> Vec2:
    return Vec2(x * (1.0 - t) + px * t, y * (1.0 - t) + py * t)


@model(Vec2, "lerp", POINT, POINT, NUMBER)
def lerp(x: float, y: float, px: float, py: float, t: float) -> Vec2:
    if t < 0.0 or t > 1.0:
        return Vec2.lerp(Vec2(x, y), (px, py), t)  # real
    return mix(x, y, px, py, t)


@model(Vec2, "smoothstep", POINT, POINT, NUMBER)
def smoothstep(x: float, y: float, px: float, py: float, t: float) -> Vec2:
    return mix(x, y, px, py, 0.0 if t <= 0.0 else 1.0 if t >= 1.0 else t * t * (3.0 - 2.0 * t))
