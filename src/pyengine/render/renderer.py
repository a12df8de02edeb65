"""Drawing a world: each camera's view of it, then what is on the screen.

`Stage` keeps one `Rendering` for each world. Each view is gathered into the core's draw list, which returns
batches for the device. Frames between ticks are interpolated from the positions that `remember` recorded,
except for whatever has teleported.
"""

from collections.abc import Callable
from typing import Any, Self

from pyengine._core.ecs.entity import Entity
from pyengine._core.render.drawlist import DrawList
from pyengine._core.support.errors import StateError
from pyengine.ecs.hooks import check_hooks
from pyengine.graphics.camera import Camera, Shot, shown_cameras
from pyengine.graphics.canvas import Canvas
from pyengine.render.device import Device
from pyengine.render.drawables import register_drawables
from pyengine.render.maps import Maps
from pyengine.render.painters import Painters
from pyengine.render.text_cache import TextCache
from pyengine.render.texture_pages import Region
from pyengine.render.textures import Textures
from pyengine.values.color import RGBA
from pyengine.world.view import Carrier, View
from pyengine.world.world import World

_TELEPORT_SHARE = 0.25  # of the screen's longer side; a longer step in one tick is taken for a teleport
_LEAST_TELEPORT = 64.0  # pixels
_HOOKS = {
    "draw_background": ("canvas", "camera"),
    "draw_foreground": ("canvas", "camera"),
    "draw_overlay": ("canvas",),
}


class Renderer:
    """Draws a world. To draw more, subclass it and pass the class: `pe.run(setup, renderer=MyRenderer)`.

    A game makes one for each world that it shows, with no arguments.
    """

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        check_hooks(cls, _HOOKS)

    @property
    def world(self) -> World:
        """The world that it draws, from `__init__` on."""
        return self._work.world

    @property
    def size(self) -> tuple[int, int]:
        """The screen's width and height, in the game's pixels."""
        return self._work.device.size

    @property
    def draw_calls(self) -> int:
        """How many batches the last frame took."""
        return self._work.draw_calls

    def draw_background(self, canvas: Canvas, camera: Camera | None, /) -> None:
        """Runs for each camera, to draw in the world's coordinates under every layer."""

    def draw_foreground(self, canvas: Canvas, camera: Camera | None, /) -> None:
        """Runs for each camera, to draw in the world's coordinates over every layer."""

    def draw_overlay(self, canvas: Canvas, /) -> None:
        """Runs once a frame, to draw in the screen's coordinates over everything."""

    _work: "Rendering"

    @classmethod
    def _make(cls, work: "Rendering") -> Self:
        renderer = cls.__new__(cls)  # in two steps, so that an __init__ can use the world
        renderer._work = work
        renderer.__init__()  # type: ignore[misc]
        return renderer


_IDLE_HOOKS = tuple(getattr(Renderer, name) for name in _HOOKS)


class Rendering:
    """The state for drawing one world, kept out of `Renderer` so that its subclasses may use any names."""

    def __init__(
        self, world: World, device: Device, textures: Textures, text_cache: TextCache, cls: type[Renderer]
    ) -> None:
        self.world = world
        self.device = device
        self.draw_calls = 0
        self._textures = textures
        self._list = DrawList(world)
        painters = Painters(world, self._list.brush, textures, text_cache)
        register_drawables(self._list, Maps(world, textures), painters, textures, text_cache)
        self._canvas = painters.canvas
        width, height = device.size
        self._whole, self._unmoved = (0, 0, width, height), Shot(width / 2, height / 2, 1.0, 0.0)
        self._teleport_distance = max(_TELEPORT_SHARE * max(device.size), _LEAST_TELEPORT)
        self._past: dict[Entity, Shot] = {}
        self._past_tick = 0
        self._restores = world._restores
        self._view: View | None = None
        self._open = True
        self._drawing = False
        self.renderer = cls._make(self)

    def remember(self) -> None:
        """Record the positions of drawables and cameras before a tick, for interpolation."""
        self._follow_restores()
        self._list.remember()
        self._past = {camera.entity: camera._shaken_shot() for camera in shown_cameras(self.world)}
        self._past_tick = self.world.tick
        self.world._teleported = set()

    def _follow_restores(self) -> None:
        if self._restores != self.world._restores:
            self._restores, self._past_tick = self.world._restores, -2
            self._list.reset()

    def prepare(self, lag: float, *, patient: bool) -> None:
        """Run the representations for the frame that `draw` is to draw. If `patient`, wait for resources."""
        if self._drawing:
            raise StateError("a frame was asked for while one was being drawn; let that one finish")
        if patient:
            self.world.wait_for_resources()
        if self._view is None and self.world._representations:
            self._view = View(self.world)
            self._list.add_parts(self._view.parts, Carrier, "id")
        if self._view is not None:
            self._view.refresh(lag)
            if patient:
                self._view.parts.wait_for_resources()

    def draw(self, background: RGBA, lag: float) -> None:
        """Draw the world as it was `lag` of a tick ago, from 0 to 1."""
        if not self._open:
            return
        self._follow_restores()
        self._drawing = True
        try:
            self._textures.sweep()
            self._list.start_frame(lag, self._teleport_distance)
            for entity_id in self.world._teleported or ():
                self._list.forget(entity_id)
            self._draw_views(background, lag if self._past_tick + 1 == self.world.tick else 0.0)
        finally:
            self._drawing = False

    def cover(self, color: RGBA) -> None:
        """Blend a color over the whole frame."""
        width, height = self.device.size
        self._list.begin(width, height, *self._unmoved)
        self._list.paint(
            lambda: self._canvas.rectangle(width / 2, height / 2, width, height, color), True, True
        )
        self._finish(self._whole, None)

    def close(self) -> None:
        """Drop the representations."""
        self._open = False
        self.world._teleported = None
        if self._view is not None:
            self._view.close()

    def _draw_views(self, background: RGBA, lag: float) -> None:
        cameras = shown_cameras(self.world)
        if not cameras:
            self.draw_calls = self._draw_view(None, self._whole, self._unmoved, None, with_screen=True)
            return
        views = [(camera, camera._port(), self._shot(camera, lag)) for camera in cameras]
        alone = len(views) == 1 and views[0][1] == self._whole  # then one pass also draws screen space
        calls = 0
        for index, view in enumerate(views):
            calls += self._draw_view(*view, background if index else None, with_screen=alone)
        if not alone:
            self._list.begin(*self.device.size, *self._unmoved)
            self._list.gather(world=False, screen=True)
            self._paint(self.renderer.draw_overlay, screen=True, over=True)
            calls += self._finish(self._whole, None)
        self.draw_calls = calls

    def _draw_view(
        self, camera: Camera | None, port: Region, shot: Shot, background: RGBA | None, *, with_screen: bool
    ) -> int:
        self._list.begin(port[2], port[3], *shot)
        self._paint(self.renderer.draw_background, camera, screen=False, over=False)
        self._list.gather(world=True, screen=with_screen)
        self._paint(self.renderer.draw_foreground, camera, screen=False, over=True)
        if with_screen:
            self._paint(self.renderer.draw_overlay, screen=True, over=True)
        return self._finish(port, background)

    def _paint(self, hook: Callable[..., object], *arguments: object, screen: bool, over: bool) -> None:
        if getattr(hook, "__func__", None) not in _IDLE_HOOKS:
            self._list.paint(lambda: hook(self._canvas, *arguments), screen, over)

    def _finish(self, port: Region, background: RGBA | None) -> int:
        batches = self._list.finish()
        if not self._open:  # a hook has closed the game
            return 0
        if background is not None:
            self.device.clear(background, port)
        self.device.draw(port, self._list.batcher, batches)
        return len(batches)

    def _shot(self, camera: Camera, lag: float) -> Shot:
        now, past = camera._shaken_shot(), self._past.get(camera.entity)
        if not lag or past is None:
            return now
        carriers = [
            camera.entity,
            *([camera.target] if camera.target is not None and camera.smoothing <= 0 else []),
        ]
        if any(entity.id in (self.world._teleported or ()) for entity in carriers):
            return now
        if not max(abs(past.x - now.x), abs(past.y - now.y)) * now.zoom <= self._teleport_distance:
            return now
        turn = (past.rotation - now.rotation + 180) % 360 - 180  # the short way round
        x, y, zoom = (new + (old - new) * lag for new, old in zip(now[:3], past[:3], strict=True))
        return Shot(x, y, zoom, now.rotation + turn * lag)
