"""Models of Vec3. Each repeats a formula of vec3.pyx operation for operation, to give the same bits.

Every model that changes a vector does so by assigning `xyz`, which the compilers know, linked or not.
"""

from math import atan2, cos, isfinite, sin, sqrt

from pyengine._core.values.vec2 import Vec2
from pyengine._core.values.vec3 import Vec3
from pyengine.compiler.ir.models.registry import NUMBER, OBJECT, TRIPLE, getter, model
from pyengine.compiler.ir.models.vectors import DEGREES, EPSILON, RADIANS, clamping_factor


@model(Vec3, "__new__")
def zero() -> Vec3:
    return Vec3(0.0, 0.0, 0.0)


@model(Vec3, "__new__", NUMBER)
def splat(value: float) -> Vec3:
    return Vec3(value, value, value)


@model(Vec3, "__new__", TRIPLE)
@model(Vec3, "__pos__", TRIPLE)
@model(Vec3, "copy", TRIPLE)
@model(Vec3, "get xyz", TRIPLE)
def copy(x: float, y: float, z: float) -> Vec3:
    return Vec3(x, y, z)


@model(Vec3, "update", OBJECT, TRIPLE)
@model(Vec3, "update", OBJECT, NUMBER, NUMBER, NUMBER)
def update(self: Vec3, x: float, y: float, z: float) -> None:
    self.xyz = x, y, z


def item(self: Vec3, index: int) -> float:
    """For an index that is not a constant."""
    if index == 0:
        return self.x
    if index == 1:
        return self.y
    return self.z if index == 2 else self[index]  # real


def set_item(self: Vec3, index: int, value: float) -> None:
    if index == 0:
        self.x = value
    elif index == 1:
        self.y = value
    elif index == 2:
        self.z = value
    else:
        self[index] = value  # real


@getter(Vec3, "xy")
def get_xy(self: Vec3) -> Vec2:
    return Vec2(self.x, self.y)


@getter(Vec3, "xz")
def get_xz(self: Vec3) -> Vec2:
    return Vec2(self.x, self.z)


@model(Vec3, "__eq__", TRIPLE, TRIPLE)
def equal(x: float, y: float, z: float, px: float, py: float, pz: float) -> bool:
    return abs(x - px) < EPSILON and abs(y - py) < EPSILON and abs(z - pz) < EPSILON


@model(Vec3, "__ne__", TRIPLE, TRIPLE)
def unequal(x: float, y: float, z: float, px: float, py: float, pz: float) -> bool:
    return not equal(x, y, z, px, py, pz)


@model(Vec3, "__bool__", TRIPLE)
def is_nonzero(x: float, y: float, z: float) -> bool:
    return x != 0.0 or y != 0.0 or z != 0.0


@model(Vec3, "__neg__", TRIPLE)
def negate(x: float, y: float, z: float) -> Vec3:
    return Vec3(-x, -y, -z)


@model(Vec3, "__add__", TRIPLE, TRIPLE)
@model(Vec3, "__radd__", TRIPLE, TRIPLE)
def add(x: float, y: float, z: float, px: float, py: float, pz: float) -> Vec3:
    return Vec3(x + px, y + py, z + pz)


@model(Vec3, "__iadd__", OBJECT, TRIPLE)
def add_ip(self: Vec3, px: float, py: float, pz: float) -> Vec3:
    self.xyz = self.x + px, self.y + py, self.z + pz
    return self


@model(Vec3, "__sub__", TRIPLE, TRIPLE)
def subtract(x: float, y: float, z: float, px: float, py: float, pz: float) -> Vec3:
    return Vec3(x - px, y - py, z - pz)


@model(Vec3, "__rsub__", TRIPLE, TRIPLE)
def subtract_from(x: float, y: float, z: float, px: float, py: float, pz: float) -> Vec3:
    return Vec3(px - x, py - y, pz - z)


@model(Vec3, "__isub__", OBJECT, TRIPLE)
def subtract_ip(self: Vec3, px: float, py: float, pz: float) -> Vec3:
    self.xyz = self.x - px, self.y - py, self.z - pz
    return self


@model(Vec3, "__mul__", TRIPLE, TRIPLE)
@model(Vec3, "__rmul__", TRIPLE, TRIPLE)
@model(Vec3, "dot", TRIPLE, TRIPLE)
def dot(x: float, y: float, z: float, px: float, py: float, pz: float) -> float:
    return x * px + y * py + z * pz + 0.0  # never -0.0


@model(Vec3, "__mul__", TRIPLE, NUMBER)
@model(Vec3, "__rmul__", TRIPLE, NUMBER)
def scale(x: float, y: float, z: float, factor: float) -> Vec3:
    return Vec3(x * factor, y * factor, z * factor)


@model(Vec3, "__imul__", OBJECT, NUMBER)
def scale_ip(self: Vec3, factor: float) -> Vec3:
    self.xyz = self.x * factor, self.y * factor, self.z * factor
    return self


@model(Vec3, "__truediv__", TRIPLE, NUMBER)
def divide(x: float, y: float, z: float, divisor: float) -> Vec3:
    if divisor == 0.0:
        return Vec3.__truediv__(Vec3(x, y, z), divisor)  # real
    return scale(x, y, z, 1.0 / divisor)


@model(Vec3, "__itruediv__", OBJECT, NUMBER)
def divide_ip(self: Vec3, divisor: float) -> Vec3:
    if divisor == 0.0:
        return Vec3.__itruediv__(self, divisor)  # real
    return scale_ip(self, 1.0 / divisor)


@model(Vec3, "length", TRIPLE)
@model(Vec3, "magnitude", TRIPLE)
def length(x: float, y: float, z: float) -> float:
    return sqrt(x * x + y * y + z * z)


@model(Vec3, "length_squared", TRIPLE)
@model(Vec3, "magnitude_squared", TRIPLE)
def length_squared(x: float, y: float, z: float) -> float:
    return x * x + y * y + z * z


@model(Vec3, "distance_to", TRIPLE, TRIPLE)
def distance_to(x: float, y: float, z: float, px: float, py: float, pz: float) -> float:
    return length(px - x, py - y, pz - z)


@model(Vec3, "distance_squared_to", TRIPLE, TRIPLE)
def distance_squared_to(x: float, y: float, z: float, px: float, py: float, pz: float) -> float:
    return length_squared(px - x, py - y, pz - z)


@model(Vec3, "cross", TRIPLE, TRIPLE)
def cross(x: float, y: float, z: float, px: float, py: float, pz: float) -> Vec3:
    return Vec3(y * pz - z * py, z * px - x * pz, x * py - y * px)


@model(Vec3, "angle_to", TRIPLE, TRIPLE)
def angle_to(x: float, y: float, z: float, px: float, py: float, pz: float) -> float:
    if length_squared(x, y, z) * length_squared(px, py, pz) == 0.0:
        return Vec3.angle_to(Vec3(x, y, z), (px, py, pz))  # real
    return atan2(cross(x, y, z, px, py, pz).length(), dot(x, y, z, px, py, pz)) * DEGREES


@model(Vec3, "normalize", TRIPLE)
def normalize(x: float, y: float, z: float) -> Vec3:
    size = length(x, y, z)
    if size == 0.0:
        return Vec3.normalize(Vec3(x, y, z))  # real
    return Vec3(x / size, y / size, z / size)


@model(Vec3, "normalize_ip", OBJECT)
def normalize_ip(self: Vec3) -> None:
    self.xyz = normalize(self.x, self.y, self.z)


@model(Vec3, "scale_to_length", OBJECT, NUMBER)
def scale_to_length(self: Vec3, goal: float) -> None:
    size = length(self.x, self.y, self.z)
    if size < EPSILON:
        Vec3.scale_to_length(self, goal)  # real
    else:
        scale_ip(self, goal / size)


@model(Vec3, "clamp_magnitude", TRIPLE, NUMBER, NUMBER)
def clamp_between(x: float, y: float, z: float, least: float, most: float) -> Vec3:
    squared = length_squared(x, y, z)
    if not 0.0 <= least <= most or (squared == 0.0 and least > 0.0):
        return Vec3.clamp_magnitude(Vec3(x, y, z), least, most)  # real
    return scale(x, y, z, clamping_factor(squared, least, most))


@model(Vec3, "clamp_magnitude", TRIPLE, NUMBER)
def clamp_below(x: float, y: float, z: float, most: float) -> Vec3:
    if most < 0.0:
        return Vec3.clamp_magnitude(Vec3(x, y, z), most)  # real
    return scale(x, y, z, clamping_factor(length_squared(x, y, z), 0.0, most))


@model(Vec3, "clamp_magnitude_ip", OBJECT, NUMBER, NUMBER)
def clamp_between_ip(self: Vec3, least: float, most: float) -> None:
    self.xyz = clamp_between(self.x, self.y, self.z, least, most)


@model(Vec3, "clamp_magnitude_ip", OBJECT, NUMBER)
def clamp_below_ip(self: Vec3, most: float) -> None:
    self.xyz = clamp_below(self.x, self.y, self.z, most)


def sine_and_cosine(angle: float) -> tuple[float, float]:
    """Of a finite angle in radians."""
    u = angle * angle
    if u < 0.01:
        sine = angle + angle * u * (-1.0 / 6 + u * (1.0 / 120 + u * (-1.0 / 5040 + u * (1.0 / 362880))))
        cosine = 1.0 + u * (-0.5 + u * (1.0 / 24 + u * (-1.0 / 720 + u * (1.0 / 40320))))
    else:
        sine, cosine = sin(angle), cos(angle)
        if abs(sine) < 1e-15:
            sine = 0.0
        elif abs(cosine) < 1e-15:
            cosine = 0.0
    return sine, cosine


@model(Vec3, "rotate", TRIPLE, NUMBER, TRIPLE)
def rotate(x: float, y: float, z: float, angle: float, ax: float, ay: float, az: float) -> Vec3:
    squared = length_squared(ax, ay, az)
    if squared == 0.0 or not isfinite(angle):
        return Vec3.rotate(Vec3(x, y, z), angle, (ax, ay, az))  # real
    point, unit = Vec3(x, y, z), scale(ax, ay, az, 1.0 / sqrt(squared))
    sine, cosine = sine_and_cosine(angle * RADIANS)
    return point * cosine + unit.cross(point) * sine + unit * (unit.dot(point) * (1.0 - cosine))


@model(Vec3, "rotate_x", TRIPLE, NUMBER)
def rotate_x(x: float, y: float, z: float, angle: float) -> Vec3:
    if not isfinite(angle):
        return Vec3.rotate_x(Vec3(x, y, z), angle)  # real
    sine, cosine = sine_and_cosine(angle * RADIANS)
    return Vec3(x, y * cosine - z * sine, y * sine + z * cosine)


@model(Vec3, "rotate_y", TRIPLE, NUMBER)
def rotate_y(x: float, y: float, z: float, angle: float) -> Vec3:
    if not isfinite(angle):
        return Vec3.rotate_y(Vec3(x, y, z), angle)  # real
    sine, cosine = sine_and_cosine(angle * RADIANS)
    return Vec3(x * cosine + z * sine, y, z * cosine - x * sine)


@model(Vec3, "rotate_z", TRIPLE, NUMBER)
def rotate_z(x: float, y: float, z: float, angle: float) -> Vec3:
    if not isfinite(angle):
        return Vec3.rotate_z(Vec3(x, y, z), angle)  # real
    sine, cosine = sine_and_cosine(angle * RADIANS)
    return Vec3(x * cosine - y * sine, x * sine + y * cosine, z)


@model(Vec3, "rotate_ip", OBJECT, NUMBER, TRIPLE)
def rotate_ip(self: Vec3, angle: float, ax: float, ay: float, az: float) -> None:
    self.xyz = rotate(self.x, self.y, self.z, angle, ax, ay, az)


@model(Vec3, "rotate_x_ip", OBJECT, NUMBER)
def rotate_x_ip(self: Vec3, angle: float) -> None:
    self.xyz = rotate_x(self.x, self.y, self.z, angle)


@model(Vec3, "rotate_y_ip", OBJECT, NUMBER)
def rotate_y_ip(self: Vec3, angle: float) -> None:
    self.xyz = rotate_y(self.x, self.y, self.z, angle)


@model(Vec3, "rotate_z_ip", OBJECT, NUMBER)
def rotate_z_ip(self: Vec3, angle: float) -> None:
    self.xyz = rotate_z(self.x, self.y, self.z, angle)


@model(Vec3, "reflect", TRIPLE, TRIPLE)
def reflect(x: float, y: float, z: float, nx: float, ny: float, nz: float) -> Vec3:
    if length_squared(nx, ny, nz) < EPSILON:
        return Vec3.reflect(Vec3(x, y, z), (nx, ny, nz))  # real
    point, unit = Vec3(x, y, z), normalize(nx, ny, nz)
    return point - unit * 2.0 * point.dot(unit)


@model(Vec3, "reflect_ip", OBJECT, TRIPLE)
def reflect_ip(self: Vec3, nx: float, ny: float, nz: float) -> None:
    self.xyz = reflect(self.x, self.y, self.z, nx, ny, nz)


@model(Vec3, "project", TRIPLE, TRIPLE)
def project(x: float, y: float, z: float, px: float, py: float, pz: float) -> Vec3:
    squared = length_squared(px, py, pz)
    if squared < EPSILON:
        return Vec3.project(Vec3(x, y, z), (px, py, pz))  # real
    return scale(px, py, pz, dot(x, y, z, px, py, pz) / squared)


@model(Vec3, "move_towards", TRIPLE, TRIPLE, NUMBER)
def move_towards(x: float, y: float, z: float, px: float, py: float, pz: float, step: float) -> Vec3:
    dx, dy, dz = px - x, py - y, pz - z
    distance = length(dx, dy, dz)
    if step != 0.0 and distance != 0.0:
        if distance <= step:
            x, y, z = px, py, pz
        else:
            share = step / distance
            x, y, z = x + dx * share, y + dy * share, z + dz * share
    return Vec3(x, y, z)


@model(Vec3, "move_towards_ip", OBJECT, TRIPLE, NUMBER)
def move_towards_ip(self: Vec3, px: float, py: float, pz: float, step: float) -> None:
    self.xyz = move_towards(self.x, self.y, self.z, px, py, pz, step)


def mix(x: float, y: float, z: float, px: float, py: float, pz: float, t: float) -> Vec3:
    rest = 1.0 - t
    return Vec3(x * rest + px * t, y * rest + py * t, z * rest + pz * t)


@model(Vec3, "lerp", TRIPLE, TRIPLE, NUMBER)
def lerp(x: float, y: float, z: float, px: float, py: float, pz: float, t: float) -> Vec3:
    if t < 0.0 or t > 1.0:
        return Vec3.lerp(Vec3(x, y, z), (px, py, pz), t)  # real
    return mix(x, y, z, px, py, pz, t)


@model(Vec3, "smoothstep", TRIPLE, TRIPLE, NUMBER)
def smoothstep(x: float, y: float, z: float, px: float, py: float, pz: float, t: float) -> Vec3:
    return mix(x, y, z, px, py, pz, 0.0 if t <= 0.0 else 1.0 if t >= 1.0 else t * t * (3.0 - 2.0 * t))
