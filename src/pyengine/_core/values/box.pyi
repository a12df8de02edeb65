from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from types import EllipsisType
from typing import Any, ClassVar, Protocol, Self, SupportsIndex, TypeAlias, TypeVar, overload, type_check_only

from typing_extensions import disjoint_base

from pyengine._core.values.bounds import Bounds
from pyengine._core.values.vec2 import _Point

@type_check_only
class HasRect(Protocol):
    @property
    def rect(self) -> _Area | Callable[[], _Area]: ...

_Area: TypeAlias = Box | Sequence[float] | Sequence[_Point] | HasRect
_Line: TypeAlias = tuple[tuple[float, float], tuple[float, float]] | tuple[()]
_T = TypeVar("_T")
_K = TypeVar("_K")
_V = TypeVar("_V")

@disjoint_base
class Box:
    """A mutable rectangle with the attributes and methods of `pygame.FRect`.

    `x` and `y` are its top left corner, and `w` and `h` its size.
    """

    x: float
    y: float
    w: float
    h: float
    __hash__: ClassVar[None]  # type: ignore[assignment]
    @overload
    def __init__(self, box: _Area, /) -> None: ...
    @overload
    def __init__(self, corner: _Point, size: _Point, /) -> None: ...
    @overload
    def __init__(self, x: float, y: float, width: float, height: float, /) -> None: ...
    @overload
    def __init__(self) -> None: ...
    @overload
    def update(self, box: _Area, /) -> None:
        """Set its position and size, from whatever the constructor takes."""
    @overload
    def update(self, corner: _Point, size: _Point, /) -> None: ...
    @overload
    def update(self, x: float, y: float, width: float, height: float, /) -> None: ...
    def copy(self) -> Self:
        """A new box with the same position and size."""
    def __copy__(self) -> Self: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[float]: ...
    def __contains__(self, item: float | _Area, /) -> bool: ...
    @overload
    def __getitem__(self, key: SupportsIndex, /) -> float: ...
    @overload
    def __getitem__(self, key: slice | EllipsisType, /) -> list[float]: ...
    @overload
    def __setitem__(self, key: SupportsIndex, value: float, /) -> None: ...
    @overload
    def __setitem__(self, key: slice | EllipsisType, value: float | Iterable[float], /) -> None: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __lt__(self, other: _Area, /) -> bool: ...
    def __le__(self, other: _Area, /) -> bool: ...
    def __gt__(self, other: _Area, /) -> bool: ...
    def __ge__(self, other: _Area, /) -> bool: ...
    def __bool__(self) -> bool: ...
    @property
    def left(self) -> float:
        """The same as `x`."""
    @left.setter
    def left(self, value: float) -> None: ...
    @property
    def top(self) -> float:
        """The same as `y`."""
    @top.setter
    def top(self, value: float) -> None: ...
    @property
    def width(self) -> float:
        """The same as `w`."""
    @width.setter
    def width(self, value: float) -> None: ...
    @property
    def height(self) -> float:
        """The same as `h`."""
    @height.setter
    def height(self, value: float) -> None: ...
    @property
    def right(self) -> float:
        """Its right edge. Assigning any edge, corner or middle moves the box, and keeps its size."""
    @right.setter
    def right(self, value: float) -> None: ...
    @property
    def bottom(self) -> float:
        """Its bottom edge."""
    @bottom.setter
    def bottom(self, value: float) -> None: ...
    @property
    def centerx(self) -> float:
        """The x of its centre."""
    @centerx.setter
    def centerx(self, value: float) -> None: ...
    @property
    def centery(self) -> float:
        """The y of its centre."""
    @centery.setter
    def centery(self, value: float) -> None: ...
    @property
    def topleft(self) -> tuple[float, float]:
        """Its top left corner."""
    @topleft.setter
    def topleft(self, value: _Point) -> None: ...
    @property
    def topright(self) -> tuple[float, float]:
        """Its top right corner."""
    @topright.setter
    def topright(self, value: _Point) -> None: ...
    @property
    def bottomleft(self) -> tuple[float, float]:
        """Its bottom left corner."""
    @bottomleft.setter
    def bottomleft(self, value: _Point) -> None: ...
    @property
    def bottomright(self) -> tuple[float, float]:
        """Its bottom right corner."""
    @bottomright.setter
    def bottomright(self, value: _Point) -> None: ...
    @property
    def midtop(self) -> tuple[float, float]:
        """The middle of its top edge."""
    @midtop.setter
    def midtop(self, value: _Point) -> None: ...
    @property
    def midbottom(self) -> tuple[float, float]:
        """The middle of its bottom edge."""
    @midbottom.setter
    def midbottom(self, value: _Point) -> None: ...
    @property
    def midleft(self) -> tuple[float, float]:
        """The middle of its left edge."""
    @midleft.setter
    def midleft(self, value: _Point) -> None: ...
    @property
    def midright(self) -> tuple[float, float]:
        """The middle of its right edge."""
    @midright.setter
    def midright(self, value: _Point) -> None: ...
    @property
    def center(self) -> tuple[float, float]:
        """Its centre."""
    @center.setter
    def center(self, value: _Point) -> None: ...
    @property
    def size(self) -> tuple[float, float]:
        """Its (width, height). Assigning it keeps the top left corner."""
    @size.setter
    def size(self, value: _Point) -> None: ...
    @property
    def relcenter(self) -> tuple[float, float]:
        """Its centre from its top left corner: half its size."""
    @relcenter.setter
    def relcenter(self, value: _Point) -> None: ...
    @property
    def bounds(self) -> Bounds:
        """Its edges."""
    def normalize(self) -> None:
        """Make a negative width or height positive, in place, covering the same area."""
    @overload
    def move(self, x: float, y: float, /) -> Self:
        """A copy moved by an offset."""
    @overload
    def move(self, offset: _Point, /) -> Self: ...
    @overload
    def move_ip(self, x: float, y: float, /) -> None:
        """`move()`, in place."""
    @overload
    def move_ip(self, offset: _Point, /) -> None: ...
    def move_to(self, **attributes: float | _Point) -> Self:
        """A copy with attributes assigned, as in `box.move_to(center=(0, 0))`."""
    @overload
    def inflate(self, x: float, y: float, /) -> Self:
        """A copy that is this much wider and taller, about the same centre."""
    @overload
    def inflate(self, offset: _Point, /) -> Self: ...
    @overload
    def inflate_ip(self, x: float, y: float, /) -> None:
        """`inflate()`, in place."""
    @overload
    def inflate_ip(self, offset: _Point, /) -> None: ...
    @overload
    def scale_by(self, x: float, y: float = ...) -> Self:
        """A copy scaled about its centre. With no `y`, or 0, both sides are scaled by `x`."""
    @overload
    def scale_by(self, x: _Point) -> Self: ...
    @overload
    def scale_by(self, *, scale_by: _Point) -> Self: ...
    @overload
    def scale_by_ip(self, x: float, y: float = ...) -> None:
        """`scale_by()`, in place."""
    @overload
    def scale_by_ip(self, x: _Point) -> None: ...
    @overload
    def scale_by_ip(self, *, scale_by: _Point) -> None: ...
    @overload
    def clamp(self, box: _Area, /) -> Self:
        """A copy moved to lie inside another box, or centred on it where it is too large."""
    @overload
    def clamp(self, corner: _Point, size: _Point, /) -> Self: ...
    @overload
    def clamp(self, x: float, y: float, width: float, height: float, /) -> Self: ...
    @overload
    def clip(self, box: _Area, /) -> Self:
        """The overlap with another box, which has no size if they do not overlap."""
    @overload
    def clip(self, corner: _Point, size: _Point, /) -> Self: ...
    @overload
    def clip(self, x: float, y: float, width: float, height: float, /) -> Self: ...
    @overload
    def fit(self, box: _Area, /) -> Self:
        """The largest box of its proportions that fits in another, centred there."""
    @overload
    def fit(self, corner: _Point, size: _Point, /) -> Self: ...
    @overload
    def fit(self, x: float, y: float, width: float, height: float, /) -> Self: ...
    @overload
    def union(self, box: _Area, /) -> Self:
        """The smallest box around both."""
    @overload
    def union(self, corner: _Point, size: _Point, /) -> Self: ...
    @overload
    def union(self, x: float, y: float, width: float, height: float, /) -> Self: ...
    @overload
    def clamp_ip(self, box: _Area, /) -> None:
        """`clamp()`, in place."""
    @overload
    def clamp_ip(self, corner: _Point, size: _Point, /) -> None: ...
    @overload
    def clamp_ip(self, x: float, y: float, width: float, height: float, /) -> None: ...
    @overload
    def union_ip(self, box: _Area, /) -> None:
        """`union()`, in place."""
    @overload
    def union_ip(self, corner: _Point, size: _Point, /) -> None: ...
    @overload
    def union_ip(self, x: float, y: float, width: float, height: float, /) -> None: ...
    @overload
    def clipline(self, line: Sequence[float] | Sequence[_Point], /) -> _Line:
        """The ends of the part of a line that is inside, up to `right - 1` and `bottom - 1`, or `()`."""
    @overload
    def clipline(self, start: _Point, end: _Point, /) -> _Line: ...
    @overload
    def clipline(self, x1: float, y1: float, x2: float, y2: float, /) -> _Line: ...
    def unionall(self, boxes: Iterable[_Area], /) -> Self:
        """The smallest box around it and all of these."""
    def unionall_ip(self, boxes: Iterable[_Area], /) -> None:
        """`unionall()`, in place."""
    @overload
    def contains(self, box: _Area, /) -> bool:
        """Whether another box is wholly inside it."""
    @overload
    def contains(self, corner: _Point, size: _Point, /) -> bool: ...
    @overload
    def contains(self, x: float, y: float, width: float, height: float, /) -> bool: ...
    @overload
    def colliderect(self, box: _Area, /) -> bool:
        """Whether it overlaps another box. A shared edge is no overlap, and an empty box has none."""
    @overload
    def colliderect(self, corner: _Point, size: _Point, /) -> bool: ...
    @overload
    def colliderect(self, x: float, y: float, width: float, height: float, /) -> bool: ...
    @overload
    def collidepoint(self, x: float, y: float, /) -> bool:
        """Whether a point is inside it. Its right and bottom edges are outside."""
    @overload
    def collidepoint(self, point: _Point, /) -> bool: ...
    def collidelist(self, boxes: Iterable[_Area], /) -> int:
        """The index of the first box that it overlaps, or -1."""
    def collidelistall(self, boxes: Iterable[_Area], /) -> list[int]:
        """The indices of the boxes that it overlaps."""
    def collideobjects(
        self, objects: Iterable[_T], /, *, key: Callable[[_T], _Area] | None = None
    ) -> _T | None:
        """The first object whose box it overlaps, or None. `key` gives an object's box."""
    def collideobjectsall(
        self, objects: Iterable[_T], /, *, key: Callable[[_T], _Area] | None = None
    ) -> list[_T]:
        """The objects whose boxes it overlaps."""
    def collidedict(self, rect_dict: Mapping[_K, _V], values: bool = False) -> tuple[_K, _V] | None:
        """The first (key, value) whose key it overlaps, or whose value with `values=True`; or None."""
    def collidedictall(self, rect_dict: Mapping[_K, _V], values: bool = False) -> list[tuple[_K, _V]]:
        """Every (key, value) that `collidedict()` could give."""

__pyx_capi__: dict[str, Any]
__test__: dict[str, str]
