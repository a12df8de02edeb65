"""The class that a game subclasses to draw what belongs to no entity."""

from typing import Any, Protocol, Self

from pyengine.ecs.hooks import check_hooks
from pyengine.graphics.camera import Camera
from pyengine.graphics.canvas import Canvas
from pyengine.render.device import Device
from pyengine.world.world import World

_HOOKS = {
    "draw_background": ("canvas", "camera"),
    "draw_foreground": ("canvas", "camera"),
    "draw_overlay": ("canvas",),
}


class _Work(Protocol):
    """What a renderer shows of its `Rendering`."""

    world: World
    draw_calls: int

    @property
    def device(self) -> Device: ...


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

    _work: _Work

    @classmethod
    def _make(cls, work: _Work) -> Self:
        renderer = cls.__new__(cls)  # in two steps, so that an __init__ can use the world
        renderer._work = work
        renderer.__init__()  # type: ignore[misc]
        return renderer


IDLE_HOOKS = tuple(getattr(Renderer, name) for name in _HOOKS)
