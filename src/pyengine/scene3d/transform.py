"""Transform3D: where an entity is in 3D.

The methods are plain Python over the columns, so that both compilers inline them into a game's `update`.
"""

from collections.abc import Container
from math import cos, pi, sin, sqrt
from typing import ClassVar, final

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.linked3d import LinkedQuat, LinkedVec3
from pyengine._core.ecs.setters import use_quick_accessors
from pyengine._core.support.errors import ArgumentError, reject_keywords
from pyengine._core.values.quat import Quat
from pyengine._core.values.vec3 import Vec3
from pyengine.ecs.component import Component, Transform
from pyengine.values.points3d import Point3D, Rotation

_HALF_RADIANS = pi / 360
_COLUMNS = "x", "y", "z", "qx", "qy", "qz", "qw", "scale_x", "scale_y", "scale_z"
_PROPERTIES = "position", "rotation", "scale", "yaw", "pitch", "roll", "enabled"
_PARTS = {  # what each keyword of the constructor would overwrite
    "position": ("x", "y", "z"),
    "rotation": ("qx", "qy", "qz", "qw", "yaw", "pitch", "roll"),
    "scale": ("scale_x", "scale_y", "scale_z"),
}


@final
class Transform3D(Component):
    """Where an entity is in 3D, relative to its parent: x is right, y is up, and it faces along -z.

    A component reaches it with `transform3d: pe.Transform3D = pe.sibling()`, and an entity that then lacks
    one is given one.
    """

    __slots__ = ("__weakref__",)
    __supplied__: ClassVar[bool] = True
    __advice__: ClassVar[dict[str, str]] = dict.fromkeys(
        ("rotation_x", "rotation_y", "rotation_z", "angle", "euler", "euler_angles", "rotation_degrees"),
        "use yaw, pitch or roll, which are degrees, or rotation, which is a pe.Quat",
    )

    x: float = 0.0
    """Its distance to the right of its parent, or of the world's origin."""
    y: float = 0.0
    """Its distance above that."""
    z: float = 0.0
    """Its distance behind that."""
    qx: float = 0.0
    """The `x` of its `rotation`."""
    qy: float = 0.0
    """The `y` of its `rotation`."""
    qz: float = 0.0
    """The `z` of its `rotation`."""
    qw: float = 1.0
    """The `w` of its `rotation`."""
    scale_x: float = 1.0
    """Stretches it and its children along its own x axis. Below 0, it mirrors them."""
    scale_y: float = 1.0
    """The same for its y axis."""
    scale_z: float = 1.0
    """The same for its z axis."""

    def __init__(
        self,
        x: float = 0.0,
        y: float = 0.0,
        z: float = 0.0,
        *,
        position: Point3D | None = None,
        rotation: Rotation | None = None,
        scale: float | Point3D | None = None,
        **others: float,
    ) -> None:
        """`others` are any of its fields, and `yaw`, `pitch` and `roll`."""
        self.x, self.y, self.z = x, y, z
        if position is not None:
            _check_alone("position", [name for name, given in zip("xyz", (x, y, z), strict=True) if given])
            self.position = position
        if rotation is not None:
            _check_alone("rotation", others)
            self.rotation = rotation
        if scale is not None:
            _check_alone("scale", others)
            self.scale = scale
        if others:
            self._assign(others)

    def _assign(self, values: dict[str, float]) -> None:
        unknown = [name for name in values if name not in _COLUMNS + _PROPERTIES]
        reject_keywords("Transform3D()", unknown, _COLUMNS + _PROPERTIES)
        angles = {name: values.pop(name) for name in ("yaw", "pitch", "roll") if name in values}
        if angles:
            _check_alone("rotation", values, given=next(iter(angles)))
            self.rotation = Quat.from_euler(**angles)
        for name, value in values.items():
            setattr(self, name, value)

    @property
    def position(self) -> Vec3:
        """A copy of `x`, `y` and `z`. In the tick in which it was read, changing it changes them too."""
        return LinkedVec3(self.x, self.y, self.z, self, "position")

    @position.setter
    def position(self, point: Point3D) -> None:
        self.x, self.y, self.z = _vector(point)

    @property
    def rotation(self) -> Quat:
        """A copy of `qx`, `qy`, `qz` and `qw` with a length of 1, which is linked as `position` is."""
        x, y, z, w = self._unit()
        return LinkedQuat(x, y, z, w, self, "rotation")

    @rotation.setter
    def rotation(self, rotation: Rotation) -> None:
        self.qx, self.qy, self.qz, self.qw = Quat(rotation)

    @property
    def scale(self) -> Vec3:
        """A copy of its three scales, which is linked as `position` is. One number sets all three."""
        return LinkedVec3(self.scale_x, self.scale_y, self.scale_z, self, "scale")

    @scale.setter
    def scale(self, scale: float | Point3D) -> None:
        self.scale_x, self.scale_y, self.scale_z = Vec3(scale)

    @property
    def forward(self) -> Vec3:
        """The direction in which it faces, its own -z, in its parent's space. It has a length of 1."""
        x, y, z, w = self._unit()
        return Vec3(0.0 - 2.0 * (x * z + w * y), 2.0 * (w * x - y * z), 2.0 * (x * x + y * y) - 1.0)

    @property
    def right(self) -> Vec3:
        """The same for its own x."""
        x, y, z, w = self._unit()
        return Vec3(1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + w * z), 2.0 * (x * z - w * y))

    @property
    def up(self) -> Vec3:
        """The same for its own y."""
        x, y, z, w = self._unit()
        return Vec3(2.0 * (x * y - w * z), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + w * x))

    @property
    def yaw(self) -> float:
        """Degrees to the left of -z, from -180 to 180. Setting it keeps the pitch and the roll."""
        return self._quat().to_euler()[0]

    @yaw.setter
    def yaw(self, angle: float) -> None:
        _, pitch, roll = self._quat().to_euler()
        self.rotation = Quat.from_euler(angle, pitch, roll)

    @property
    def pitch(self) -> float:
        """Degrees above the horizon, which stop at -90 and 90. To loop right over, use `rotate_x`."""
        return self._quat().to_euler()[1]

    @pitch.setter
    def pitch(self, angle: float) -> None:
        yaw, _, roll = self._quat().to_euler()
        self.rotation = Quat.from_euler(yaw, min(max(angle, -90.0), 90.0), roll)

    @property
    def roll(self) -> float:
        """Degrees that it banks to the left, from -180 to 180."""
        return self._quat().to_euler()[2]

    @roll.setter
    def roll(self, angle: float) -> None:
        yaw, pitch, _ = self._quat().to_euler()
        self.rotation = Quat.from_euler(yaw, pitch, angle)

    def move(self, x: float | Point3D = 0.0, y: float = 0.0, z: float = 0.0) -> None:
        """Move by a vector, or by three numbers, along its parent's axes."""
        dx, dy, dz = _offset(x, y, z)
        self.x += dx
        self.y += dy
        self.z += dz

    def move_local(self, x: float | Point3D = 0.0, y: float = 0.0, z: float = 0.0) -> None:
        """The same along its own axes, so that -z is ahead. Its own scale does not change the distance."""
        self.move(self._quat() * _offset(x, y, z))

    def rotate(self, axis: Point3D, angle: float) -> None:
        """Turn by degrees about an axis in its own space: counterclockwise, when the axis points at you."""
        self.qx, self.qy, self.qz, self.qw = self._quat() * Quat.from_axis_angle(axis, angle)

    def rotate_x(self, angle: float) -> None:
        """Turn by degrees about its own x axis, which raises its nose."""
        x, y, z, w = self._nonzero()
        s, c = _of_half(angle)
        self.qx, self.qy, self.qz, self.qw = x * c + w * s, y * c + z * s, z * c - y * s, w * c - x * s

    def rotate_y(self, angle: float) -> None:
        """Turn by degrees about its own y axis, to its left."""
        x, y, z, w = self._nonzero()
        s, c = _of_half(angle)
        self.qx, self.qy, self.qz, self.qw = x * c - z * s, y * c + w * s, z * c + x * s, w * c - y * s

    def rotate_z(self, angle: float) -> None:
        """Turn by degrees about its own z axis, which banks it to its left."""
        x, y, z, w = self._nonzero()
        s, c = _of_half(angle)
        self.qx, self.qy, self.qz, self.qw = x * c + y * s, y * c - x * s, z * c + w * s, w * c - z * s

    def look_at(
        self,
        target: float | Point3D | Entity,
        y: float = 0.0,
        z: float = 0.0,
        *,
        up: Point3D = (0.0, 1.0, 0.0),
    ) -> None:
        """Face an entity, or a point of the world as a vector or three numbers, unless it is right there."""
        point = _offset(target[Transform3D].world_position if isinstance(target, Entity) else target, y, z)
        above = self._above()
        if above is not None:
            point, up = above.to_local(point), above.to_local(point + up) - above.to_local(point)
        way = point - (self.x, self.y, self.z)
        if way.length_squared() != 0.0:
            self.qx, self.qy, self.qz, self.qw = Quat.look_rotation(way, up)

    def teleport(self, x: float | Point3D, y: float = 0.0, z: float = 0.0) -> None:
        """Set its position, so that no frame shows it or its descendants on the way there."""
        self.position = _offset(x, y, z)
        self.world._note_teleport(self.entity)

    @property
    def world_position(self) -> Vec3:
        """Its position in the world, after its ancestors. It is linked as `position` is."""
        above = self._above()
        x, y, z = (self.x, self.y, self.z) if above is None else above.to_world((self.x, self.y, self.z))
        return LinkedVec3(x, y, z, self, "world_position")

    @world_position.setter
    def world_position(self, point: Point3D) -> None:
        above = self._above()
        self.position = point if above is None else above.to_local(point)

    @property
    def world_rotation(self) -> Quat:
        """Its rotation combined with those of its ancestors, whatever their scales. It is a plain copy."""
        result, step = self._quat(), self._above()
        while step is not None:
            result, step = step._quat() * result, step._above()
        return result

    @world_rotation.setter
    def world_rotation(self, rotation: Rotation) -> None:
        above = self._above()
        self.rotation = rotation if above is None else above.world_rotation.inverse() * Quat(rotation)

    @property
    def world_forward(self) -> Vec3:
        """The direction in which it faces in the world, with a length of 1."""
        result, step = self.forward, self._above()
        while step is not None:
            stretched = step._stretched(result)
            result = step._quat() * (stretched.normalize() if stretched.length_squared() else result)
            step = step._above()
        return result

    @property
    def world_matrix(self) -> tuple[float, ...]:
        """From its own space to the world's: 16 numbers, column by column, as glTF and OpenGL have them."""
        axes = [Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1)]
        for step in self._chain():
            axes = [step._quat() * step._stretched(axis) for axis in axes]
        return (*axes[0], 0.0, *axes[1], 0.0, *axes[2], 0.0, *self.world_position, 1.0)

    def to_world(self, point: Point3D) -> Vec3:
        """Where a point of its own space is in the world."""
        result = _vector(point)
        step: Transform3D | None = self
        while step is not None:
            result = step._quat() * step._stretched(result) + (step.x, step.y, step.z)
            step = step._above()
        return result

    def to_local(self, point: Point3D) -> Vec3:
        """Where a point of the world is in its own space. Along an axis whose scale is 0, that is 0."""
        result = _vector(point)
        if self._above() is None:
            return self._from_parent(result)
        for step in reversed(self._chain()):
            result = step._from_parent(result)
        return result

    def _unit(self) -> tuple[float, float, float, float]:
        """The numbers of `Quat.normalize()`, with no object."""
        x, y, z, w = self.qx, self.qy, self.qz, self.qw
        squared = x * x + y * y + z * z + w * w
        if not abs(squared - 1.0) < 1e-12:
            if squared == 0.0:
                x, y, z, w = 0.0, 0.0, 0.0, 1.0
            else:
                length = sqrt(squared)
                x, y, z, w = x / length, y / length, z / length, w / length
        return x, y, z, w

    def _nonzero(self) -> tuple[float, float, float, float]:
        """Cheaper than `_unit`, and enough for a turn, which keeps the length as it is."""
        x, y, z, w = self.qx, self.qy, self.qz, self.qw
        return x, y, z, 1.0 if x * x + y * y + z * z + w * w == 0.0 else w

    def _quat(self) -> Quat:
        return Quat(self.qx, self.qy, self.qz, self.qw).normalize()

    def _stretched(self, point: Vec3) -> Vec3:
        return Vec3(point.x * self.scale_x, point.y * self.scale_y, point.z * self.scale_z)

    def _from_parent(self, point: Vec3) -> Vec3:
        x, y, z = self._quat().inverse() * (point - (self.x, self.y, self.z))
        sx, sy, sz = self.scale_x, self.scale_y, self.scale_z
        return Vec3(x / sx if sx else 0.0, y / sy if sy else 0.0, z / sz if sz else 0.0)

    def _above(self) -> "Transform3D | None":
        """That of its nearest ancestor that has one."""
        try:
            entity = self.entity.parent
        except AttributeError:  # it is not attached yet
            return None
        while entity is not None:
            found = entity.get(Transform3D)
            if found is not None:
                return found
            entity = entity.parent
        return None

    def _chain(self) -> "list[Transform3D]":
        """Itself, and then those of its ancestors."""
        chain = [self]
        while (above := chain[-1]._above()) is not None:
            chain.append(above)
        return chain

    def __init_subclass__(cls, **options: object) -> None:
        raise ArgumentError(f"{cls.__name__} cannot subclass Transform3D; make it a component of its own")


use_quick_accessors(Transform3D)
Transform.__in_3d__ = Transform3D


def _of_half(angle: float) -> tuple[float, float]:
    """The sine and cosine of half of so many degrees.

    For a tick's turn, these terms of the Taylor series are good to the last place, and blocks vectorise them.
    """
    half = angle * _HALF_RADIANS
    u = half * half
    if u < 0.01:
        sine = half + half * u * (-1.0 / 6 + u * (1.0 / 120 + u * (-1.0 / 5040 + u * (1.0 / 362880))))
        cosine = 1.0 + u * (-0.5 + u * (1.0 / 24 + u * (-1.0 / 720 + u * (1.0 / 40320))))
    else:
        sine, cosine = sin(half), cos(half)
    return sine, cosine


def _vector(point: Point3D) -> Vec3:
    """Unlike `Vec3(point)`, it refuses one number."""
    checked = Vec3()
    checked.xyz = point
    return checked


def _offset(x: float | Point3D, y: float, z: float) -> Vec3:
    if not isinstance(x, (Vec3, tuple, list)) and (isinstance(x, (float, int)) or not hasattr(x, "__len__")):
        return Vec3(x, y, z)  # type: ignore[arg-type]  # a number of numpy's has no length either
    if y or z:
        raise ArgumentError(f"give a vector or three numbers, not {x!r}, {y!r} and {z!r}")
    return _vector(x)


def _check_alone(whole: str, others: Container[str], given: str = "") -> None:
    for name in _PARTS[whole]:
        if name in others:
            raise ArgumentError(f"Transform3D() was given both {given or whole} and {name}; give only one")
