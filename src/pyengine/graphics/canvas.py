"""Custom drawing: a component that draws itself each frame, and what it draws on."""

from __future__ import annotations

from collections.abc import Iterable
from os import PathLike
from typing import TYPE_CHECKING, Any, Protocol

from pyengine._core.support.errors import BadValueError
from pyengine.ecs.checked import position_in, positive
from pyengine.ecs.hooks import check_hooks
from pyengine.graphics.drawable import Drawable
from pyengine.graphics.sprite import as_image
from pyengine.graphics.text import ALIGNS, VALIGNS, as_font, as_spacing, as_text, as_wrap
from pyengine.graphics.text_effects import Effect, as_offset, as_thickness, outline_effect, shadow_effect
from pyengine.graphics.text_layout import Style
from pyengine.resources.media import Font, Image
from pyengine.values.color import WHITE, Color, pack_color
from pyengine.values.points import Point, as_points

if TYPE_CHECKING:
    from pyengine._core.render.brush import Brush
    from pyengine._core.render.quads import Frames


class Supplies(Protocol):
    """Where a canvas gets its pictures."""

    def image(self, image: Image) -> Frames: ...
    def text(self, text: str, style: Style, effect: Effect | None) -> Frames: ...


class Canvas:
    """What a `draw` hook draws on. Each call covers the earlier ones, and lasts for one frame.

    Shapes, images and text are centered on their (x, y), unless told otherwise.
    """

    def __init__(self, brush: Brush, supplies: Supplies) -> None:
        self._brush = brush
        self._supplies = supplies

    def rectangle(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        color: Color = "white",
        *,
        outline: float = 0.0,
        origin_x: float = 0.5,
        origin_y: float = 0.5,
    ) -> None:
        """As a `pe.Shape`. With both origins 0, (x, y) is its top left corner."""
        x, y = x + (0.5 - origin_x) * width, y + (0.5 - origin_y) * height
        self._brush.shape(False, x, y, width, height, outline, pack_color(color))

    def ellipse(
        self, x: float, y: float, width: float, height: float, color: Color = "white", *, outline: float = 0.0
    ) -> None:
        """As a `pe.Shape` of that kind."""
        self._brush.shape(True, x, y, width, height, outline, pack_color(color))

    def line(self, points: Iterable[Point], color: Color = "white", *, width: float = 1.0) -> None:
        """As a `pe.Line`."""
        if width > 0:
            self._brush.path(as_points(points), False, width, pack_color(color))

    def polygon(self, points: Iterable[Point], color: Color = "white", *, outline: float = 0.0) -> None:
        """As a `pe.Polygon`."""
        self._brush.path(as_points(points), True, outline, pack_color(color))

    def image(
        self,
        image: Image | str | PathLike[str],
        x: float,
        y: float,
        *,
        frame: int = 0,
        rotation: float = 0.0,
        scale_x: float = 1.0,
        scale_y: float = 1.0,
        tint: Color = "white",
    ) -> None:
        """As a `pe.Sprite`. The frame waits for an image that has not loaded."""
        if (found := as_image(image)) is None:
            return
        pictures = self._supplies.image(found).pictures
        if not 0 <= frame < len(pictures):
            raise BadValueError(f"{found!r} has no frame {frame!r}; choose from 0 to {len(pictures) - 1}")
        self._brush.picture(pictures[frame], x, y, rotation, scale_x, scale_y, pack_color(tint))

    def text(
        self,
        text: str,
        x: float,
        y: float,
        color: Color = "white",
        *,
        size: float = 8,
        font: Font | str | PathLike[str] | None = None,
        align: str = "center",
        valign: str = "middle",
        wrap: float | None = None,
        line_spacing: float = 1.0,
        outline: float = 0.0,
        outline_color: Color = "black",
        shadow: Point | float = (0.0, 0.0),
        shadow_color: Color = "black",
    ) -> None:
        """As a `pe.Text`. The frame waits for a font that has not loaded."""
        position_in(ALIGNS, align)
        position_in(VALIGNS, valign)
        style = Style(as_font(font), positive(size), align, valign, as_wrap(wrap), as_spacing(line_spacing))
        behind = (
            shadow_effect(as_offset(shadow), pack_color(shadow_color), as_thickness(outline)),
            outline_effect(outline, pack_color(outline_color)),
        )
        for effect in (*filter(None, behind), None):
            for picture in self._supplies.text(as_text(text), style, effect).pictures:
                self._brush.picture(picture, x, y, 0, 1, 1, WHITE if effect else pack_color(color))


class Drawing(Drawable):
    """Subclass it and write `draw`, for whatever the other drawn components cannot show."""

    def __init_subclass__(cls, **options: Any) -> None:
        check_hooks(cls, {"draw": ("canvas",)})
        super().__init_subclass__(**options)

    def draw(self, canvas: Canvas, /) -> None:
        """Runs for each frame and camera, in its entity's coordinates. It should not change the world."""
