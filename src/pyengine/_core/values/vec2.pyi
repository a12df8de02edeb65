from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar, Never, Self, SupportsIndex, TypeAlias, overload

from typing_extensions import disjoint_base

from pyengine._core.values.elementwise import Elementwise

_Point: TypeAlias = Vec2 | Sequence[float]

@disjoint_base
class Vec2:
    """A mutable 2D vector of the floats `x` and `y`, with the operators and methods of `pygame.Vector2`."""

    x: float
    y: float
    __hash__: ClassVar[None]  # type: ignore[assignment]
    @overload
    def __init__(self, x: float = ..., y: float = ...) -> None: ...
    @overload
    def __init__(self, x: _Point) -> None: ...
    @overload
    def update(self, x: float = ..., y: float = ...) -> None:
        """Set both coordinates, from whatever the constructor takes."""
    @overload
    def update(self, x: _Point) -> None: ...
    def copy(self) -> Self:
        """A new vector with the same coordinates."""
    def __copy__(self) -> Self: ...
    def __neg__(self) -> Self: ...
    def __pos__(self) -> Self: ...
    def normalize(self) -> Self:
        """A vector of length 1 in the same direction. Raises `ValueError` if its length is 0."""
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[float]: ...
    def __contains__(self, value: float, /) -> bool: ...
    @overload
    def __getitem__(self, key: SupportsIndex, /) -> float: ...
    @overload
    def __getitem__(self, key: slice, /) -> list[float]: ...
    @overload
    def __setitem__(self, key: SupportsIndex, value: float, /) -> None: ...
    @overload
    def __setitem__(self, key: slice, value: Iterable[float], /) -> None: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __bool__(self) -> bool: ...
    def is_normalized(self) -> bool:
        """Whether its length is 1, within `epsilon`."""
    def __round__(self, ndigits: int | None = None, /) -> Self: ...
    def __add__(self, other: _Point, /) -> Self: ...
    def __radd__(self, other: _Point, /) -> Self: ...
    def __iadd__(self, other: _Point, /) -> Self: ...
    def __sub__(self, other: _Point, /) -> Self: ...
    def __rsub__(self, other: _Point, /) -> Self: ...
    def __isub__(self, other: _Point, /) -> Self: ...
    def project(self, other: _Point, /) -> Self:
        """The part of it that lies along another vector."""
    @overload
    def __mul__(self, other: float, /) -> Self: ...
    @overload
    def __mul__(self, other: _Point, /) -> float: ...
    @overload
    def __rmul__(self, other: float, /) -> Self: ...
    @overload
    def __rmul__(self, other: _Point, /) -> float: ...
    def __imul__(self, other: float, /) -> Self: ...  # type: ignore[misc]
    def __truediv__(self, other: float, /) -> Self: ...
    def __itruediv__(self, other: float, /) -> Self: ...
    def __floordiv__(self, other: float, /) -> Self: ...
    def __ifloordiv__(self, other: float, /) -> Self: ...
    def __rtruediv__(self, other: Never, /) -> Never: ...
    def __rfloordiv__(self, other: Never, /) -> Never: ...
    def elementwise(self) -> Elementwise:
        """A wrapper whose next operator or comparison applies to each coordinate by itself."""
    @property
    def epsilon(self) -> float:
        """Coordinates that differ by less than this, a millionth, compare as equal."""
    @property
    def xy(self) -> Vec2:
        """A copy. Assigning it sets both coordinates."""
    @xy.setter
    def xy(self, value: _Point) -> None: ...
    @property
    def yx(self) -> Vec2:
        """A copy with the coordinates swapped."""
    @yx.setter
    def yx(self, value: _Point) -> None: ...
    @property
    def xx(self) -> Vec2:
        """A vector with `x` for both coordinates."""
    @property
    def yy(self) -> Vec2:
        """A vector with `y` for both coordinates."""
    @property
    def angle(self) -> float:
        """Its direction in degrees, from -180 to 180. With y down, they are clockwise from the x axis."""
    @property
    def angle_rad(self) -> float:
        """Its direction in radians."""
    def length(self) -> float:
        """Its length."""
    def magnitude(self) -> float:
        """The same as `length()`."""
    def length_squared(self) -> float:
        """The square of its length."""
    def magnitude_squared(self) -> float:
        """The same as `length_squared()`."""
    def dot(self, other: _Point, /) -> float:
        """The dot product, which `a * b` also gives."""
    def cross(self, other: _Point, /) -> float:
        """The z of the cross product."""
    def distance_to(self, other: _Point, /) -> float:
        """The distance to a point."""
    def distance_squared_to(self, other: _Point, /) -> float:
        """The square of the distance to a point."""
    def angle_to(self, other: _Point, /) -> float:
        """The degrees to `rotate()` by to point along another vector, from -360 to 360."""
    def as_polar(self) -> tuple[float, float]:
        """Its (length, angle in degrees)."""
    def from_polar(self, polar: _Point, /) -> None:
        """Set it from a (length, angle in degrees)."""
    def normalize_ip(self) -> None:
        """`normalize()`, in place."""
    def scale_to_length(self, length: float, /) -> None:
        """Give it this length, in place. Raises `ValueError` if its length is 0."""
    @overload
    def clamp_magnitude(self, max_length: float, /) -> Self:
        """A copy whose length is at most `max_length`, and at least `min_length` if that is given."""
    @overload
    def clamp_magnitude(self, min_length: float, max_length: float, /) -> Self: ...
    @overload
    def clamp_magnitude_ip(self, max_length: float, /) -> None:
        """`clamp_magnitude()`, in place."""
    @overload
    def clamp_magnitude_ip(self, min_length: float, max_length: float, /) -> None: ...
    def rotate(self, angle: float, /) -> Self:
        """A copy turned by degrees, clockwise with y down. Quarter turns are exact."""
    def rotate_rad(self, angle: float, /) -> Self:
        """A copy turned by radians."""
    def rotate_ip(self, angle: float, /) -> None:
        """`rotate()`, in place."""
    def rotate_rad_ip(self, angle: float, /) -> None:
        """`rotate_rad()`, in place."""
    def rotate_ip_rad(self, angle: float, /) -> None:
        """pygame's older name for `rotate_rad_ip()`."""
    def reflect(self, normal: _Point, /) -> Self:
        """A copy bounced off a surface with this normal."""
    def reflect_ip(self, normal: _Point, /) -> None:
        """`reflect()`, in place."""
    def move_towards(self, target: _Point, max_distance: float, /) -> Self:
        """The point at most this far towards a target. It never overshoots."""
    def move_towards_ip(self, target: _Point, max_distance: float, /) -> None:
        """`move_towards()`, in place."""
    def lerp(self, other: _Point, t: float, /) -> Self:
        """The point a fraction `t`, from 0 to 1, of the way to another."""
    def smoothstep(self, other: _Point, t: float, /) -> Self:
        """As `lerp()`, but eased at both ends, and `t` is clamped."""
    def slerp(self, other: _Point, t: float, /) -> Self:
        """As `lerp()`, but along an arc. A negative `t` goes the long way round."""

__pyx_capi__: dict[str, Any]
__test__: dict[str, str]
