"""Drawing the components that the core cannot read from columns alone."""

from collections import OrderedDict
from collections.abc import Hashable
from typing import TypeVar

from pyengine._core.render.brush import Brush
from pyengine._core.render.particles import Extent, draw_particles
from pyengine._core.render.quads import Frames
from pyengine.graphics.canvas import Canvas, Drawing
from pyengine.graphics.figures import Line, Polygon
from pyengine.graphics.particles import Particles
from pyengine.graphics.text_effects import Effect
from pyengine.graphics.text_layout import Style
from pyengine.render.text_cache import TextCache
from pyengine.render.textures import Textures
from pyengine.resources.media import Image
from pyengine.resources.resource import Resource
from pyengine.world.world import World

_MOST_KEPT = 256

_R = TypeVar("_R", bound=Resource)


class Painters:
    """Draws lines, polygons, particles and drawings, and supplies the canvas of one world."""

    def __init__(self, world: World, brush: Brush, textures: Textures, text_cache: TextCache) -> None:
        self._world = world
        self._textures = textures
        self._text_cache = text_cache
        self._kept: OrderedDict[Hashable, Resource] = OrderedDict()
        self.canvas = Canvas(brush, self)

    def image(self, image: Image) -> Frames:
        """The image's frames. Blocks until the image has loaded."""
        return self._textures.cut(self._keep(image))

    def text(self, text: str, style: Style, effect: Effect | None) -> Frames:
        """The text, or its outline or shadow, as one frame, or no frame if nothing is visible."""
        if style.font is not None:
            self._keep(style.font)
        return self._text_cache.set(text, style, effect)

    def _keep(self, resource: _R) -> _R:
        """Request a resource, and cache it so that a path given every frame is loaded only once."""
        if not resource._has_file:
            return resource
        load = self._world._resources.cache.request(resource)
        self._kept[load] = resource
        self._kept.move_to_end(load)
        if len(self._kept) > _MOST_KEPT:
            self._kept.popitem(last=False)
        return resource

    def paint_drawing(self, drawing: Drawing, brush: Brush) -> None:
        drawing.draw(self.canvas)

    def paint_particles(self, particles: Particles, brush: Brush) -> None:
        image, extent = particles._image, particles._extent
        if image is not None and not image.ready:
            return
        if extent is None:
            extent = particles._extent = Extent()
        picture = None if image is None else self._textures.cut(image).pictures[0]
        size, growth = particles.size, particles.end_scale
        if not extent.meets_view(
            brush, particles._puffs, particles.gravity, particles.radius, size, growth, picture
        ):
            return
        moving = particles.enabled and not self._world.paused
        time = particles._time - moving * brush.lag / particles.world.tick_rate
        if time >= particles._last_death:
            return
        color, end_color = particles._color, particles._end_color
        settings = {
            "variation": particles._variation,
            "radius": particles.radius,
            "gravity": particles.gravity,
            "drag": particles.drag,
            "spin": particles.spin,
            "size": size,
            "end_size": size * growth,
            "color": color,
            "end_color": color & ~255 if end_color < 0 else end_color,
            "seed": particles.entity.id,
        }
        draw_particles(brush, particles._puffs, time, settings, picture)


def paint_line(line: Line, brush: Brush) -> None:
    if line.width > 0:
        brush.path(line._points, False, line.width, line._color)


def paint_polygon(polygon: Polygon, brush: Brush) -> None:
    brush.path(polygon._points, True, polygon.outline, polygon._color)
