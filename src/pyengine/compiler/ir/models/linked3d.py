"""What a write to a LinkedVec3 or a LinkedQuat does, as ecs/linked3d.pyx has it.

These hold for a value that the compiled call itself made, which is of the present tick. One that it loaded
may be older, so its writes are real. The compilers have their own forms of `is_same` and `put`.
"""

from pyengine._core.ecs.linked3d import LinkedQuat, LinkedVec3
from pyengine._core.values.quat import Quat
from pyengine._core.values.vec3 import Vec3


def is_same(a: float, b: float) -> bool:
    """Known without a test when both were read from one place, as they nearly always are."""
    return a == b or (a != a and b != b)


def put(target: Vec3 | Quat, source: Vec3 | Quat) -> None:
    """Copy the numbers, and leave the component alone."""
    base = Vec3 if isinstance(target, Vec3) else Quat
    for name in base.__floats_3d__:
        vars(base)[name].__set__(target, getattr(source, name))


def is_current(vector: LinkedVec3, present: Vec3) -> bool:
    return is_same(vector.x, present.x) and is_same(vector.y, present.y) and is_same(vector.z, present.z)


def write_through(vector: LinkedVec3, value: Vec3) -> None:
    setattr(vector.owner, vector.name, value)
    put(vector, getattr(vector.owner, vector.name))


def write_x(self: LinkedVec3, x: float) -> None:
    present = getattr(self.owner, self.name)
    if is_current(self, present):
        write_through(self, Vec3(x, present.y, present.z))
    else:
        self.x = x  # real


def write_y(self: LinkedVec3, y: float) -> None:
    present = getattr(self.owner, self.name)
    if is_current(self, present):
        write_through(self, Vec3(present.x, y, present.z))
    else:
        self.y = y  # real


def write_z(self: LinkedVec3, z: float) -> None:
    present = getattr(self.owner, self.name)
    if is_current(self, present):
        write_through(self, Vec3(present.x, present.y, z))
    else:
        self.z = z  # real


def write_vector(self: LinkedVec3, x: float, y: float, z: float) -> None:
    if is_current(self, getattr(self.owner, self.name)):
        write_through(self, Vec3(x, y, z))
    else:
        self.xyz = x, y, z  # real


def write_quat(self: LinkedQuat, x: float, y: float, z: float, w: float) -> None:
    now = getattr(self.owner, self.name)
    if (
        is_same(self.x, now.x)
        and is_same(self.y, now.y)
        and is_same(self.z, now.z)
        and is_same(self.w, now.w)
    ):
        setattr(self.owner, self.name, Quat(x, y, z, w))
        put(self, Quat(x, y, z, w))
    else:
        self.update(Quat(x, y, z, w))  # real
