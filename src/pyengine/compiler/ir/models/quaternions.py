"""Models of Quat. Each repeats a formula of quat.pyx operation for operation, to give the same bits.

Every model that changes a quaternion does so by calling `update`, which the compilers know, linked or not.
"""

from math import atan2, isfinite, pi, sin, sqrt

from pyengine._core.values.quat import Quat
from pyengine._core.values.vec3 import Vec3
from pyengine.compiler.ir.models.registry import NUMBER, OBJECT, QUAT, TRIPLE, model
from pyengine.compiler.ir.models.vectors import DEGREES, EPSILON
from pyengine.compiler.ir.models.vectors3d import length_squared, sine_and_cosine

HALF_RADIANS = pi / 360
TINY = 1e-12


@model(Quat, "__new__")
def identity() -> Quat:
    return Quat(0.0, 0.0, 0.0, 1.0)


@model(Quat, "__new__", QUAT)
@model(Quat, "copy", QUAT)
def copy(x: float, y: float, z: float, w: float) -> Quat:
    return Quat(x, y, z, w)


@model(Quat, "from_axis_angle", TRIPLE, NUMBER)
def from_axis_angle(x: float, y: float, z: float, angle: float) -> Quat:
    squared = length_squared(x, y, z)
    if squared == 0.0 or not isfinite(angle):
        return Quat.from_axis_angle((x, y, z), angle)  # real
    sine, cosine = sine_and_cosine(angle * HALF_RADIANS)
    factor = sine / sqrt(squared)
    return Quat(x * factor, y * factor, z * factor, cosine)


@model(Quat, "from_euler", NUMBER, NUMBER, NUMBER)
def from_euler(yaw: float, pitch: float, roll: float) -> Quat:
    if not isfinite(yaw + pitch + roll):
        return Quat.from_euler(yaw, pitch, roll)  # real
    sy, cy = sine_and_cosine(yaw * HALF_RADIANS)
    sp, cp = sine_and_cosine(pitch * HALF_RADIANS)
    sr, cr = sine_and_cosine(roll * HALF_RADIANS)
    x, y, z, w = cy * sp, sy * cp, 0.0 - sy * sp, cy * cp
    return Quat(x * cr + y * sr, y * cr - x * sr, z * cr + w * sr, w * cr - z * sr)


@model(Quat, "look_rotation", TRIPLE, TRIPLE)
def look_rotation(x: float, y: float, z: float, ux: float, uy: float, uz: float) -> Quat:
    squared = length_squared(x, y, z)
    if squared != 0.0:
        back = Vec3(x, y, z) * (-1.0 / sqrt(squared))
        right = Vec3(ux, uy, uz).cross(back)
        if right.length_squared() > TINY * TINY * length_squared(ux, uy, uz):
            right = right * (1.0 / right.length())
            return from_axes(right, back.cross(right), back)
    return Quat.look_rotation((x, y, z), (ux, uy, uz))  # real


@model(Quat, "between", TRIPLE, TRIPLE)
def between(x: float, y: float, z: float, px: float, py: float, pz: float) -> Quat:
    start = Vec3(x, y, z)
    lengths = sqrt(length_squared(x, y, z) * length_squared(px, py, pz))
    w = lengths + start.dot((px, py, pz))
    if lengths == 0.0 or w < 1e-15 * lengths:
        return Quat.between(start, (px, py, pz))  # real
    x, y, z = start.cross((px, py, pz))
    return normalize(x, y, z, w)


def from_axes(right: Vec3, up: Vec3, back: Vec3) -> Quat:
    trace = right.x + up.y + back.z
    if trace > 0.0:
        x, y, z, w = up.z - back.y, back.x - right.z, right.y - up.x, 1.0 + trace
    elif right.x > up.y and right.x > back.z:
        x, y, z, w = 1.0 + 2.0 * right.x - trace, up.x + right.y, back.x + right.z, up.z - back.y
    elif up.y > back.z:
        x, y, z, w = up.x + right.y, 1.0 + 2.0 * up.y - trace, back.y + up.z, back.x - right.z
    else:
        x, y, z, w = back.x + right.z, back.y + up.z, 1.0 + 2.0 * back.z - trace, right.y - up.x
    return normalize(x, y, z, w)


@model(Quat, "to_euler", QUAT)
def to_euler(x: float, y: float, z: float, w: float) -> tuple[float, float, float]:
    x, y, z, w = normalize(x, y, z, w)
    across, along = 2.0 * (x * z + w * y), 1.0 - 2.0 * (x * x + y * y)
    level = sqrt(across * across + along * along)
    pitch = atan2(2.0 * (w * x - y * z), level) * DEGREES
    if level < 1e-8:
        return atan2(2.0 * (w * y - x * z), 1.0 - 2.0 * (y * y + z * z)) * DEGREES, pitch, 0.0
    roll = atan2(2.0 * (x * y + w * z), 1.0 - 2.0 * (x * x + z * z))
    return atan2(across, along) * DEGREES, pitch, roll * DEGREES


@model(Quat, "__eq__", QUAT, QUAT)
def equal(x: float, y: float, z: float, w: float, bx: float, by: float, bz: float, bw: float) -> bool:
    return abs(x - bx) < EPSILON and abs(y - by) < EPSILON and abs(z - bz) < EPSILON and abs(w - bw) < EPSILON


@model(Quat, "__ne__", QUAT, QUAT)
def unequal(x: float, y: float, z: float, w: float, bx: float, by: float, bz: float, bw: float) -> bool:
    return not equal(x, y, z, w, bx, by, bz, bw)


@model(Quat, "__mul__", QUAT, QUAT)
def product(x: float, y: float, z: float, w: float, bx: float, by: float, bz: float, bw: float) -> Quat:
    return Quat(
        w * bx + x * bw + y * bz - z * by,
        w * by + y * bw + z * bx - x * bz,
        w * bz + z * bw + x * by - y * bx,
        w * bw - x * bx - y * by - z * bz,
    )


@model(Quat, "__imul__", OBJECT, QUAT)
def product_ip(self: Quat, bx: float, by: float, bz: float, bw: float) -> Quat:
    self.update(product(self.x, self.y, self.z, self.w, bx, by, bz, bw))
    return self


@model(Quat, "__mul__", QUAT, TRIPLE)
def rotated(x: float, y: float, z: float, w: float, px: float, py: float, pz: float) -> Vec3:
    x, y, z, w = normalize(x, y, z, w)
    axis, point = Vec3(x, y, z), Vec3(px, py, pz)
    twice = axis.cross(point) * 2.0
    return point + twice * w + axis.cross(twice)


@model(Quat, "dot", QUAT, QUAT)
def dot(x: float, y: float, z: float, w: float, bx: float, by: float, bz: float, bw: float) -> float:
    return x * bx + y * by + z * bz + w * bw


@model(Quat, "normalize", QUAT)
def normalize(x: float, y: float, z: float, w: float) -> Quat:
    squared = x * x + y * y + z * z + w * w
    if not abs(squared - 1.0) < TINY:
        if squared == 0.0:
            x, y, z, w = 0.0, 0.0, 0.0, 1.0
        else:
            length = sqrt(squared)
            x, y, z, w = x / length, y / length, z / length, w / length
    return Quat(x, y, z, w)


@model(Quat, "normalize_ip", OBJECT)
def normalize_ip(self: Quat) -> None:
    self.update(normalize(self.x, self.y, self.z, self.w))


@model(Quat, "inverse", QUAT)
def inverse(x: float, y: float, z: float, w: float) -> Quat:
    x, y, z, w = normalize(x, y, z, w)
    return Quat(0.0 - x, 0.0 - y, 0.0 - z, w)


def arc(a: Quat, b: Quat) -> float:
    x, y, z, w = product(-a.x, -a.y, -a.z, a.w, b.x, b.y, b.z, b.w)
    return atan2(sqrt(length_squared(x, y, z)), abs(w))


def along_arc(a: Quat, b: Quat, angle: float, t: float) -> Quat:
    first, last = 1.0 - t, t
    if angle > 1e-8:
        first, last = sin(angle * first) / sin(angle), sin(angle * last) / sin(angle)
    if a.dot(b) < 0.0:
        last = -last
    return Quat(
        a.x * first + b.x * last, a.y * first + b.y * last, a.z * first + b.z * last, a.w * first + b.w * last
    )


@model(Quat, "angle_to", OBJECT, QUAT)
def angle_to(self: Quat, x: float, y: float, z: float, w: float) -> float:
    return 2.0 * arc(self.normalize(), normalize(x, y, z, w)) * DEGREES


@model(Quat, "slerp", OBJECT, QUAT, NUMBER)
def slerp(self: Quat, x: float, y: float, z: float, w: float, t: float) -> Quat:
    if not abs(t) < 1e300:
        return Quat.slerp(self, Quat(x, y, z, w), t)  # real
    start, end = self.normalize(), normalize(x, y, z, w)
    return along_arc(start, end, arc(start, end), t)


@model(Quat, "rotate_towards", OBJECT, QUAT, NUMBER)
def rotate_towards(self: Quat, x: float, y: float, z: float, w: float, most: float) -> Quat:
    if not most >= 0.0:
        return Quat.rotate_towards(self, Quat(x, y, z, w), most)  # real
    start, end = self.normalize(), normalize(x, y, z, w)
    angle, step = arc(start, end), most * HALF_RADIANS
    x, y, z, w = end if angle <= step else along_arc(start, end, angle, step / angle)
    return Quat(x, y, z, w)
