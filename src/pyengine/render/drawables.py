"""Registers each drawn class with a world's draw list.

The order here is the order in which one entity's components are drawn within a layer. Between entities,
src/core/render/batching.pyx decides.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, TypeAlias

from pyengine._core.render.drawlist import DrawList
from pyengine._core.render.quads import Frames
from pyengine._core.storage.column_map import ColumnMap
from pyengine.ecs.component import Component
from pyengine.graphics.canvas import Drawing
from pyengine.graphics.draw_as import DrawnAs
from pyengine.graphics.drawable import Drawable
from pyengine.graphics.figures import Line, Polygon
from pyengine.graphics.particles import Particles
from pyengine.graphics.rich_text import RichText
from pyengine.graphics.shape import Shape
from pyengine.graphics.sprite import Sprite
from pyengine.graphics.text import Text
from pyengine.render.maps import Maps
from pyengine.render.painters import Painters, paint_line, paint_polygon
from pyengine.render.rich_text_painter import RichTextPainter
from pyengine.render.text_cache import TextCache, backing_reach, reach_of
from pyengine.render.textures import BLANK, Textures
from pyengine.tilemap.layers import ImageLayer, TileLayer, TileSprite
from pyengine.ui.widget import Pointable
from pyengine.values.color import WHITE

_FramesOf: TypeAlias = Callable[[Any], Frames | None] | None
_Description: TypeAlias = tuple[ColumnMap, _FramesOf]

_CULLED = Drawable.__draw_columns__.plus(culled="_unseen")


def register_drawables(
    drawlist: DrawList, maps: Maps, painters: Painters, textures: Textures, text_cache: TextCache
) -> None:
    """The core reads an `add_class` class from its columns, and calls a function for an `add_painter` one."""
    drawlist.add_painter(TileLayer, _painted, maps.paint_cells)
    drawlist.add_painter(TileSprite, _painted, maps.paint_tile)
    drawlist.add_painter(ImageLayer, _painted, maps.paint_image)
    drawlist.add_class(Shape, partial(_stock, Shape, None))
    drawlist.add_class(Sprite, partial(_stock, Sprite, textures.frames_of))
    drawlist.add_class(Component, partial(_user_defined, painters))
    drawlist.add_painter(Polygon, _painted, paint_polygon)
    drawlist.add_painter(Line, _painted, paint_line)
    drawlist.add_painter(Particles, _painted, painters.paint_particles)
    drawlist.add_painter(Drawing, _painted, painters.paint_drawing)
    drawlist.add_class(Text, partial(_plain_text, text_cache.shadow_of, tinted=False), backing_reach)
    drawlist.add_class(Text, partial(_plain_text, text_cache.outline_of, tinted=False), backing_reach)
    drawlist.add_class(Text, partial(_plain_text, text_cache.frames_of, tinted=True), reach_of)
    drawlist.add_painter(RichText, _painted, RichTextPainter(text_cache, textures.cut).paint)
    drawlist.add_group(Pointable, lambda cls: cls.__group_columns__)


def _painted(cls: type) -> _Description:
    return _CULLED if issubclass(cls, Pointable | Text) else Drawable.__draw_columns__, None


def _stock(root: type, frames_of: _FramesOf, cls: type) -> _Description:
    """A class with two drawn bases is drawn as each, so only the declarations under `root` count."""
    declaring = (base for base in cls.__mro__ if issubclass(base, root) and "__draw_columns__" in vars(base))
    return vars(next(declaring))["__draw_columns__"], frames_of


def _plain_text(frames_of: _FramesOf, cls: type, *, tinted: bool) -> _Description | None:
    if issubclass(cls, RichText):
        return None
    columns, _ = _stock(Text, frames_of, cls)
    return columns if tinted else _untinted(columns), frames_of


@lru_cache(maxsize=64)  # the draw list keeps its caches for as long as it is given the same map
def _untinted(columns: ColumnMap) -> ColumnMap:
    return columns.plus(color=WHITE)


def _user_defined(painters: Painters, cls: type) -> _Description | None:
    drawn: DrawnAs | None = getattr(cls, "__drawn_as__", None)
    if drawn is None:
        return None
    if not isinstance(drawn.template, Sprite):
        return drawn.columns(), None
    image = drawn.template.image
    return drawn.columns(), lambda _: BLANK if image is None else painters.image(image)
