"""What a back end gives the renderer to draw on, and the errors that either may raise."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias

from pyengine._core.support.errors import EngineError, LimitError

if TYPE_CHECKING:  # decoders import the errors, and need nothing else
    from pyengine._core.render.batching import Batcher
    from pyengine._core.render.lights import Lights
    from pyengine._core.render.styles import Style
    from pyengine.graphics.material import PostEffect
    from pyengine.render.scene_view import SceneView
    from pyengine.render.texture_pages import Page, Region
    from pyengine.resources.media import Image
    from pyengine.values.color import RGBA

Batch: TypeAlias = "tuple[Any, int, int, int, tuple[int, int, int, int] | None, Style | None]"
"""A page, or None for plain color; a blend mode; the first of its quads and their count; the left, top, right
and bottom of its clip in the viewport, if it has one; and its materials, if it has any.

Only a device with `shaders` is given materials, or a `PlacedMesh` in place of a page.
"""


class DisplayError(EngineError):
    """There is no display, or it cannot do what was asked."""


class DisplayLimitError(DisplayError, LimitError):
    """Something is larger than can be drawn."""


class ShaderError(DisplayError):
    """A shader's file is missing or does not compile. The message names the file and the line."""

    path: Path | None = None
    """The file."""
    line: int | None = None
    """The line of the first fault, from 1, if it has one."""


class Surroundings(NamedTuple):
    """What shaders need of the world that is being drawn."""

    folder: Path  # of its assets
    time: float
    page_of: Callable[[Image], Page]


class Shaders(Protocol):
    """What only some devices can do."""

    def apply(self, effect: PostEffect, region: Region, surroundings: Surroundings) -> None:
        """Run a post effect over a part of the frame."""

    def draw_scene(self, viewport: Region, view: SceneView, surroundings: Surroundings) -> int:
        """Draw a 3D view over a part of the frame. Returns the number of draw calls."""

    def reload(self, files: set[Path]) -> list[Path]:
        """Read those of these files again that are shaders in use, and return them."""

    def take_problems(self) -> list[ShaderError]:
        """The errors since the last call, of reloaded shaders whose last good version is still in use."""


class Device(Protocol):
    """A frame of the game's logical size, in memory or on a GPU."""

    @property
    def size(self) -> tuple[int, int]:
        """The frame's width and height."""

    @property
    def largest_texture(self) -> int:
        """The longest side that a page may have."""

    @property
    def shaders(self) -> Shaders | None:
        """None if it has none."""

    def clear(self, color: RGBA, region: Region | None = None) -> None:
        """Fill a part of the frame, or all of it, with an opaque color."""

    def draw(
        self, viewport: Region, batcher: Batcher, batches: list[Batch], surroundings: Surroundings
    ) -> None:
        """Draw what `DrawList.finish` gave, on a part of the frame."""

    def light_map(self, lights: Lights) -> Page:
        """A page of the view's size that has their light. It is valid until the next call."""

    def onto(self, page: Page) -> AbstractContextManager[Device]:
        """Gives a device whose frame, when the block ends, becomes what the page shows."""

    def free_texture(self, texture: Any) -> None:
        """Destroy a texture from a page's `textures`, unless another device made it."""
