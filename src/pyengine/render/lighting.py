"""Lighting a world's views: lights are gathered with the drawables, and their light map multiplies those."""

from pyengine._core.render.brush import Brush
from pyengine._core.render.drawlist import DrawList
from pyengine._core.render.lights import Lights
from pyengine._core.render.quads import Picture
from pyengine._core.storage.column_map import ColumnMap
from pyengine.graphics.light import TOP_LAYER, Ambient, Light
from pyengine.render.device import Device
from pyengine.values.color import WHITE
from pyengine.world.world import World

_NO_COLUMNS = ColumnMap()


class Lighting:
    """Does nothing in a world with no `Ambient`, or in full daylight."""

    def __init__(self, world: World, drawlist: DrawList) -> None:
        self._world = world
        self._list = drawlist
        self._lights = Lights()
        self._ambient: Ambient | None = None
        drawlist.add_painter(Light, self._describe, self._paint)

    def begin(self, width: int, height: int, ambient: Ambient | None) -> None:
        """Before a view is gathered."""
        self._ambient = None if ambient is None or ambient._color | 255 == WHITE else ambient
        self._lights.begin(width, height, WHITE if ambient is None else ambient._color)

    def finish(self, device: Device) -> None:
        """After it has been."""
        ambient, self._ambient = self._ambient, None
        if ambient is not None:
            page, layer = device.light_map(self._lights), ambient._up_to_layer
            self._list.multiply(
                Picture(page, page.width, page.height, 0, 0), TOP_LAYER if layer is None else layer
            )

    def _describe(self, cls: type) -> tuple[ColumnMap, None] | None:
        return None if self._ambient is None else (_NO_COLUMNS, None)

    def _paint(self, light: Light, brush: Brush) -> None:
        place = self._lights.place(brush, light.radius)
        if place is None or not light.enabled:
            return
        solids = b""
        if light.shadows and "space" in vars(self._world):  # or drawing would add it to the world
            own = light.entity.id if light.world is self._world else 0
            solids = self._world.space._occluders(*place, min(light.radius, 1e9), light.mask, own)
        self._lights.add(
            brush,
            light.radius,
            light._color,
            light.intensity,
            light.angle,
            light.spread,
            light.softness,
            solids,
        )
