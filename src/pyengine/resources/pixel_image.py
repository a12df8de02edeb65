"""Images that are made in code. Unlike a file, one can change, and so is part of a world's state."""

from __future__ import annotations

from operator import index
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self, final

from pyengine._core.storage.holdings import Loadable
from pyengine._core.support.errors import ArgumentError, BadValueError, RangeError, StateError
from pyengine.resources.media import Image, Pixels
from pyengine.values.color import RGBA, Color, pack_color

if TYPE_CHECKING:
    from typing_extensions import Buffer

_LONGEST_SIDE = 16384
_MOST_PIXELS = 1 << 26


@final
class PixelImage(Image):
    """What `pe.Image.from_pixels` returns. It is always ready, and shows each change in the next frame."""

    __slots__ = ("_data", "_frozen", "_height", "_width")
    _frozen: Pixels | None  # `value`, unless it has changed since
    _has_file = False
    _changes: ClassVar[list[int]] = [0]  # to any such image, so that a renderer need not look at each

    def __new__(cls, *args: Any, **keywords: Any) -> Self:
        self = super().__new__(cls)
        vars(Loadable)["_seen_ready"].__set__(self, True)
        self._given_path = Path()
        self._set_parts((1, 1, bytes(4)))
        return self

    def __init__(self, width: int, height: int, rgba: Buffer | None = None) -> None:
        width, height = _as_size(width, height)
        size = 4 * width * height
        self._set_parts((width, height, bytes(size) if rgba is None else _as_bytes(rgba, width, height)))

    @property
    def width(self) -> int:
        """In pixels."""
        return self._width

    @property
    def height(self) -> int:
        """In pixels."""
        return self._height

    @property
    def path(self) -> Path:
        """It has none, so this raises."""
        raise StateError(f"{self!r} was made in code, and has no file")

    @path.setter
    def path(self, path: object) -> None:
        raise StateError(f"{self!r} was made in code, and has no file")

    @property
    def ready(self) -> bool:
        """Always True."""
        return True

    @property
    def value(self) -> Pixels:
        """Its pixels as they are now. A later change does not alter them."""
        if self._frozen is None:
            self._frozen = Pixels(self._width, self._height, bytes(self._data))
        return self._frozen

    def get_pixel(self, x: int, y: int) -> RGBA:
        """The color in a column and a row, counted from the top left."""
        start = self._offset(x, y, 1, 1)
        red, green, blue, alpha = self._data[start : start + 4]
        return red, green, blue, alpha

    def set_pixel(self, x: int, y: int, color: Color) -> None:
        """Replace one pixel."""
        start, word = self._offset(x, y, 1, 1), pack_color(color).to_bytes(4)
        self._writable()[start : start + 4] = word

    def set_pixels(self, rgba: Buffer, area: tuple[int, int, int, int] | None = None) -> None:
        """Replace every pixel, or those of an (x, y, width, height), with rows from the top."""
        start, width, height = self._area(area)
        self._write_rows(start, width, height, _as_bytes(rgba, width, height))

    def fill(self, color: Color, area: tuple[int, int, int, int] | None = None) -> None:
        """Replace every pixel, or those of an (x, y, width, height), with one color."""
        start, width, height = self._area(area)
        self._write_rows(start, width, height, pack_color(color).to_bytes(4) * (width * height))

    def __repr__(self) -> str:
        return f"Image.from_pixels({self._width}, {self._height}, ...)"

    def __copy__(self) -> Self:
        return type(self)(*self._parts())

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self  # as a field's default it is shared, as any image is

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._parts()

    @property
    def _seen_ready(self) -> bool:
        return True

    @_seen_ready.setter
    def _seen_ready(self, seen: bool) -> None:
        """It has nothing to load."""

    def _parts(self) -> tuple[int, int, bytes]:
        """Its state. Snapshots of an unchanged image share these bytes."""
        return self._width, self._height, self.value.data

    def _set_parts(self, parts: tuple[Any, ...]) -> None:
        width, height, data = parts
        frozen = getattr(self, "_frozen", None)
        if frozen is not None and frozen.data is data and frozen.width == width:
            return
        width, height = _as_size(width, height)
        self._data: bytes | bytearray = _as_bytes(data, width, height)
        self._width, self._height = width, height
        self._frozen = None
        self._changes[0] += 1

    def _writable(self) -> bytearray:
        if not isinstance(self._data, bytearray):
            self._data = bytearray(self._data)
        self._frozen = None
        self._changes[0] += 1
        return self._data

    def _write_rows(self, start: int, width: int, height: int, rows: bytes) -> None:
        data, size = self._writable(), 4 * width
        if width == self._width:
            data[start : start + len(rows)] = rows
            return
        for row in range(height):
            at = start + 4 * self._width * row
            data[at : at + size] = rows[row * size : (row + 1) * size]

    def _area(self, area: tuple[int, int, int, int] | None) -> tuple[int, int, int]:
        if area is None:
            return 0, self._width, self._height
        if not isinstance(area, tuple | list) or len(area) != 4:
            raise ArgumentError(f"{area!r} is not an area; give (x, y, width, height)")
        return self._offset(*area), index(area[2]), index(area[3])

    def _offset(self, x: int, y: int, width: int, height: int) -> int:
        x, y, width, height = _whole(x, y, width, height)
        if not (0 <= x <= x + width <= self._width and 0 <= y <= y + height <= self._height):
            what = f"({x}, {y})" if width == height == 1 else f"({x}, {y}, {width}, {height})"
            raise BadValueError(f"{what} is not within the image, which is {self._width} x {self._height}")
        return 4 * (y * self._width + x)


def _whole(*numbers: int) -> list[int]:
    try:
        return [index(number) for number in numbers]
    except TypeError:
        wrong = next(number for number in numbers if not hasattr(number, "__index__"))
        raise ArgumentError(f"pixels are counted in whole numbers, not {wrong!r}; use int()") from None


def _as_size(width: int, height: int) -> tuple[int, int]:
    width, height = _whole(width, height)
    if not (0 < width <= _LONGEST_SIDE and 0 < height <= _LONGEST_SIDE and width * height <= _MOST_PIXELS):
        raise RangeError(
            f"an image cannot be {width} x {height}; give from 1 to {_LONGEST_SIDE:,} pixels a side, "
            f"and at most {_MOST_PIXELS:,} in all"
        )
    return width, height


def _as_bytes(rgba: Any, width: int, height: int) -> bytes:
    try:
        view = memoryview(rgba)
    except TypeError:
        raise ArgumentError(
            f"rgba is bytes, a bytearray or an array of bytes, not a {type(rgba).__name__}; try bytes(rgba)"
        ) from None
    if view.format not in ("B", "b", "c"):
        raise ArgumentError("rgba must have one byte for each channel; for numpy, use .astype('uint8')")
    if view.nbytes != 4 * width * height:
        raise BadValueError(
            f"{width} x {height} pixels take {4 * width * height:,} bytes, but rgba has {view.nbytes:,}; "
            "give red, green, blue and alpha for each"
        )
    if view.ndim == 3 and view.shape != (height, width, 4):
        raise BadValueError(f"rgba has the shape {view.shape}; give rows, as ({height}, {width}, 4)")
    return rgba if type(rgba) is bytes else view.tobytes()
