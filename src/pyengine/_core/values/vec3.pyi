from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar, Never, Self, SupportsIndex, TypeAlias, overload

from typing_extensions import disjoint_base

from pyengine._core.values.elementwise import Elementwise
from pyengine._core.values.vec2 import Vec2, _Point

_Point3D: TypeAlias = Vec3 | Sequence[float]

@disjoint_base
class Vec3:
    """A mutable 3D vector of the floats `x`, `y` and `z`, with the interface of `pygame.Vector3`."""

    x: float
    y: float
    z: float
    __floats_3d__: ClassVar[str]
    __hash__: ClassVar[None]  # type: ignore[assignment]
    def copy(self) -> Self:
        """A new vector with the same coordinates."""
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
        """A vector of length 1 in the same direction. Raises `ValueError` if its length is 0."""
    def normalize_ip(self) -> None:
        """`normalize()`, in place."""
    def length(self) -> float:
        """Its length."""
    @overload
    def __init__(self, x: float = ..., y: float = ..., z: float = ...) -> None: ...
    @overload
    def __init__(self, x: _Point3D, /) -> None: ...
    @overload
    def update(self, x: float = ..., y: float = ..., z: float = ...) -> None:
        """Set all three coordinates, from whatever the constructor takes."""
    @overload
    def update(self, x: _Point3D, /) -> None: ...
    def __pos__(self) -> Self: ...
    def __contains__(self, value: float, /) -> bool: ...
    def __bool__(self) -> bool: ...
    def __round__(self, ndigits: int | None = None, /) -> Self: ...
    def __add__(self, other: _Point3D, /) -> Self: ...
    def __radd__(self, other: _Point3D, /) -> Self: ...
    def __iadd__(self, other: _Point3D, /) -> Self: ...
    def __sub__(self, other: _Point3D, /) -> Self: ...
    def __rsub__(self, other: _Point3D, /) -> Self: ...
    def __isub__(self, other: _Point3D, /) -> Self: ...
    @overload
    def __mul__(self, other: float, /) -> Self: ...
    @overload
    def __mul__(self, other: _Point3D, /) -> float: ...
    @overload
    def __rmul__(self, other: float, /) -> Self: ...
    @overload
    def __rmul__(self, other: _Point3D, /) -> float: ...
    def __imul__(self, other: float, /) -> Self: ...  # type: ignore[misc]
    def __truediv__(self, other: float, /) -> Self: ...
    def __itruediv__(self, other: float, /) -> Self: ...
    def __floordiv__(self, other: float, /) -> Self: ...
    def __ifloordiv__(self, other: float, /) -> Self: ...
    def __rtruediv__(self, other: Never, /) -> Never: ...
    def __rfloordiv__(self, other: Never, /) -> Never: ...
    def elementwise(self) -> Elementwise[Vec3]:
        """A wrapper whose next operator or comparison applies to each coordinate by itself."""
    @property
    def epsilon(self) -> float:
        """Coordinates that differ by less than this, a millionth, compare as equal."""
    @property
    def xyz(self) -> Vec3:
        """A copy. Assigning it sets all three coordinates."""
    @xyz.setter
    def xyz(self, value: _Point3D) -> None: ...
    @property
    def xy(self) -> Vec2:
        """A `Vec2` copy of `x` and `y`. Assigning it sets those two."""
    @xy.setter
    def xy(self, value: _Point) -> None: ...
    @property
    def xz(self) -> Vec2:
        """The same for `x` and `z`, which is its place on the ground."""
    @xz.setter
    def xz(self, value: _Point) -> None: ...
    @property
    def yz(self) -> Vec2:
        """The same for `y` and `z`."""
    @yz.setter
    def yz(self, value: _Point) -> None: ...
    def magnitude(self) -> float:
        """The same as `length()`."""
    def length_squared(self) -> float:
        """The square of its length."""
    def magnitude_squared(self) -> float:
        """The same as `length_squared()`."""
    def dot(self, other: _Point3D, /) -> float:
        """The dot product, which `a * b` also gives."""
    def distance_to(self, other: _Point3D, /) -> float:
        """The distance to a point."""
    def distance_squared_to(self, other: _Point3D, /) -> float:
        """The square of the distance to a point."""
    def angle_to(self, other: _Point3D, /) -> float:
        """The degrees between it and another vector, from 0 to 180."""
    def is_normalized(self) -> bool:
        """Whether its length is 1, within `epsilon`."""
    def cross(self, other: _Point3D, /) -> Self:
        """The cross product, by the right-hand rule."""
    def project(self, other: _Point3D, /) -> Self:
        """The part of it that lies along another vector."""
    def as_spherical(self) -> tuple[float, float, float]:
        """Its (length, degrees from the z axis, degrees about the z axis)."""
    def from_spherical(self, spherical: _Point3D, /) -> None:
        """Set it from what `as_spherical()` gives."""
    def scale_to_length(self, length: float, /) -> None:
        """Give it this length, in place. Raises `ValueError` if its length is 0."""
    @overload
    def clamp_magnitude(self, max_length: float, /) -> Self:
        """A copy whose length is at most `max_length`, and at least `min_length` if that is given."""
    @overload
    def clamp_magnitude(self, min_length: float, max_length: float, /) -> Self: ...
    def reflect(self, normal: _Point3D, /) -> Self:
        """A copy bounced off a surface with this normal."""
    def move_towards(self, target: _Point3D, max_distance: float, /) -> Self:
        """The point at most this far towards a target. It never overshoots."""
    def rotate(self, angle: float, axis: _Point3D, /) -> Self:
        """A copy turned by degrees about an axis: counterclockwise, when the axis points at you."""
    def rotate_x(self, angle: float, /) -> Self:
        """A copy turned by degrees about the x axis."""
    def rotate_y(self, angle: float, /) -> Self:
        """A copy turned by degrees about the y axis."""
    def rotate_z(self, angle: float, /) -> Self:
        """A copy turned by degrees about the z axis."""
    def rotate_rad(self, angle: float, axis: _Point3D, /) -> Self:
        """A copy turned by radians about an axis."""
    def rotate_x_rad(self, angle: float, /) -> Self:
        """A copy turned by radians about the x axis."""
    def rotate_y_rad(self, angle: float, /) -> Self:
        """A copy turned by radians about the y axis."""
    def rotate_z_rad(self, angle: float, /) -> Self:
        """A copy turned by radians about the z axis."""
    @overload
    def clamp_magnitude_ip(self, max_length: float, /) -> None:
        """`clamp_magnitude()`, in place."""
    @overload
    def clamp_magnitude_ip(self, min_length: float, max_length: float, /) -> None: ...
    def reflect_ip(self, normal: _Point3D, /) -> None:
        """`reflect()`, in place."""
    def move_towards_ip(self, target: _Point3D, max_distance: float, /) -> None:
        """`move_towards()`, in place."""
    def rotate_ip(self, angle: float, axis: _Point3D, /) -> None:
        """`rotate()`, in place."""
    def rotate_x_ip(self, angle: float, /) -> None:
        """`rotate_x()`, in place."""
    def rotate_y_ip(self, angle: float, /) -> None:
        """`rotate_y()`, in place."""
    def rotate_z_ip(self, angle: float, /) -> None:
        """`rotate_z()`, in place."""
    def rotate_rad_ip(self, angle: float, axis: _Point3D, /) -> None:
        """`rotate_rad()`, in place."""
    def rotate_x_rad_ip(self, angle: float, /) -> None:
        """`rotate_x_rad()`, in place."""
    def rotate_y_rad_ip(self, angle: float, /) -> None:
        """`rotate_y_rad()`, in place."""
    def rotate_z_rad_ip(self, angle: float, /) -> None:
        """`rotate_z_rad()`, in place."""
    def lerp(self, other: _Point3D, t: float, /) -> Self:
        """The point a fraction `t`, from 0 to 1, of the way to another."""
    def smoothstep(self, other: _Point3D, t: float, /) -> Self:
        """As `lerp()`, but eased at both ends, and `t` is clamped."""
    def slerp(self, other: _Point3D, t: float, /) -> Self:
        """As `lerp()`, but along an arc. A negative `t` goes the long way round."""

__pyx_capi__: dict[str, Any]
__test__: dict[str, str]
