from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar, Never, Self, SupportsIndex, TypeAlias, overload

from typing_extensions import disjoint_base

from pyengine._core.values.vec3 import Vec3, _Point3D

_Rotation: TypeAlias = Quat | Sequence[float]

@disjoint_base
class Quat:
    """A rotation in 3D, as a mutable quaternion of the floats `x`, `y`, `z` and `w`. `Quat()` is none."""

    x: float
    y: float
    z: float
    w: float
    __floats_3d__: ClassVar[str]
    __hash__: ClassVar[None]  # type: ignore[assignment]
    def copy(self) -> Self:
        """A new quaternion with the same numbers."""
    def __copy__(self) -> Self: ...
    def __neg__(self) -> Self: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[float]: ...
    @overload
    def __getitem__(self, key: SupportsIndex, /) -> float: ...
    @overload
    def __getitem__(self, key: slice, /) -> list[float]: ...
    @overload
    def __setitem__(self, key: SupportsIndex, value: float, /) -> None: ...
    @overload
    def __setitem__(self, key: slice, value: Iterable[float], /) -> None: ...
    def __eq__(self, other: object, /) -> bool: ...
    def normalize(self) -> Self:
        """The same rotation with a length of 1. All zeros give `Quat()`."""
    def normalize_ip(self) -> None:
        """`normalize()`, in place."""
    def length(self) -> float:
        """Its length as four numbers, which is 1 for all that this class makes."""
    @overload
    def __init__(self, x: float = ..., y: float = ..., z: float = ..., w: float = ...) -> None: ...
    @overload
    def __init__(self, x: _Rotation, /) -> None: ...
    @overload
    def update(self, x: float = ..., y: float = ..., z: float = ..., w: float = ...) -> None:
        """Set all four numbers, from whatever the constructor takes."""
    @overload
    def update(self, x: _Rotation, /) -> None: ...
    @staticmethod
    def from_axis_angle(axis: _Point3D, angle: float) -> Quat:
        """A turn by degrees about an axis: counterclockwise, when the axis points at you."""
    @staticmethod
    def from_euler(yaw: float = 0, pitch: float = 0, roll: float = 0) -> Quat:
        """Turn left by `yaw` degrees, then raise the nose by `pitch`, then bank left by `roll`."""
    @staticmethod
    def look_rotation(forward: _Point3D, up: _Point3D = ...) -> Quat:
        """The rotation that points -z along `forward`, with y as near to `up` as it can be."""
    @staticmethod
    def between(start: _Point3D, end: _Point3D) -> Quat:
        """The shortest turn that takes one direction to another."""
    def to_axis_angle(self) -> tuple[Vec3, float]:
        """Its (axis, degrees), with the degrees from 0 to 180."""
    def to_euler(self) -> tuple[float, float, float]:
        """Its (yaw, pitch, roll) in degrees. The pitch is from -90 to 90, and the others from -180 to 180."""
    @overload
    def __mul__(self, other: Quat, /) -> Self: ...
    @overload
    def __mul__(self, other: _Point3D, /) -> Vec3: ...
    def __rmul__(self, other: Never, /) -> Never: ...
    def __imul__(self, other: Quat, /) -> Self: ...  # type: ignore[misc]
    def dot(self, other: _Rotation, /) -> float:
        """The dot product of the four numbers."""
    def inverse(self) -> Self:
        """The rotation that undoes it."""
    def angle_to(self, other: _Rotation, /) -> float:
        """The degrees of the shortest turn to another rotation, from 0 to 180."""
    def slerp(self, other: _Rotation, t: float, /) -> Self:
        """The rotation a fraction `t` of the way to another, by the shortest turn and at a steady rate."""
    def rotate_towards(self, target: _Rotation, max_angle: float, /) -> Self:
        """The rotation at most this many degrees towards a target. It never overshoots."""

__pyx_capi__: dict[str, Any]
__test__: dict[str, str]
