"""What a back end gives the renderer to draw on, and the errors that either may raise."""

from typing import Any, Protocol, TypeAlias

from pyengine._core.render.batching import Batcher
from pyengine._core.support.errors import EngineError, LimitError
from pyengine.render.texture_pages import Page, Region
from pyengine.values.color import RGBA

Batch: TypeAlias = tuple[Page | None, int, int, int, tuple[int, int, int, int] | None]
"""A page, or None for plain color; a blend mode; the first of its quads and their count; and the left, top,
right and bottom of its clip in the viewport, if it has one."""


class DisplayError(EngineError):
    """There is no display, or it cannot do what was asked."""


class DisplayLimitError(DisplayError, LimitError):
    """Something is larger than can be drawn."""


class Device(Protocol):
    """A frame of the game's logical size, in memory or on a GPU."""

    @property
    def size(self) -> tuple[int, int]:
        """The frame's width and height."""

    @property
    def largest_texture(self) -> int:
        """The longest side that a page may have."""

    def clear(self, color: RGBA, region: Region | None = None) -> None:
        """Fill a part of the frame, or all of it, with an opaque color."""

    def draw(self, viewport: Region, batcher: Batcher, batches: list[Batch]) -> None:
        """Draw what `DrawList.finish` gave, on a part of the frame."""

    def free_texture(self, texture: Any) -> None:
        """Destroy a texture that this device put in a page's `textures`."""
