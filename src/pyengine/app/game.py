"""The game loop: `Game` joins a world to a screen, input devices and a clock.

In a window the loop has a fixed timestep: elapsed time accumulates as ticks owed, whole ticks are run, and
the frame is interpolated by the remainder. Catching up is capped, so slow ticks slow the game down but never
freeze the window. Headless, there is no clock and ticks run back to back.
"""

import gc
import os
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Never, Self

from pyengine._core.support.errors import (
    ArgumentError,
    BadValueError,
    RangeError,
    StateError,
    reject_keywords,
    suggest,
)
from pyengine._core.vm import budget
from pyengine.app import launch
from pyengine.app.pictures import write_picture
from pyengine.app.stage import Stage
from pyengine.app.window_settings import WindowSettings
from pyengine.backends.platform import Platform, WindowOptions, check_destination
from pyengine.ecs.determinism import unrecorded
from pyengine.render.renderer import Renderer
from pyengine.values.color import RGBA, Color, pack_color, unpack_color
from pyengine.world.scenes import Scenes
from pyengine.world.window import Window
from pyengine.world.world import World

if sys.platform == "emscripten":
    from pyengine.backends.web.platforms import open_platform
else:
    from pyengine.backends.desktop import open_platform

_LARGEST_SIDE = 16384
_LONGEST_CATCH_UP = 0.1  # seconds of game time that one frame may make up; the rest of a stall is dropped
_LONGEST_FRAME = 0.25  # seconds of ticks in one frame, after which any ticks still owed are dropped
_SHORTEST_FRAME = 0.9  # as a share of the refresh period; under 1, so that sleeping does not miss a vsync
_SCALINGS = ("whole", "fit")
_BACKENDS = ("auto", "sdl", "opengl")
_GAME_KEYWORDS = (
    "title",
    "icon",
    "size",
    "background",
    "scale",
    "scaling",
    "fullscreen",
    "renderer",
    "backend",
    "headless",
)


class Game:
    """Shows a world and feeds it input, in a window or, if `headless`, in memory. Use it in `with`.

    `size` is the resolution that is drawn, whatever the window's size. `scale` is how many times larger
    the window opens; by default, as many as fit the desktop. `scaling` is `"whole"`, to show it at a whole
    multiple, or `"fit"`, to fill as much of the window as its proportions allow. `icon` is an image
    file. `world.window` can change `title`, `icon` and `fullscreen` later. `backend` is `"sdl"`, `"opengl"`,
    or `"auto"`, which switches to OpenGL when the game first has a shader or something in 3D.
    """

    def __init__(
        self,
        world: World,
        *,
        title: str = "pyengine",
        icon: str | os.PathLike[str] | None = None,
        size: tuple[int, int] = (320, 180),
        background: Color = "black",
        scale: int | None = None,
        scaling: str = "whole",
        fullscreen: bool = False,
        renderer: type[Renderer] = Renderer,
        backend: str = "auto",
        headless: bool = False,
        **unknown: Never,
    ) -> None:
        reject_keywords("Game()", unknown, _GAME_KEYWORDS)
        _check_options(world, title, size, scale)
        _check_looks(scaling, renderer, backend)
        self.background = background
        if world not in world.scenes:  # the world was popped off its scene stack
            world._scenes, world._outcome = Scenes(world), None
            world.audio._take_over(world.audio)
        self._scenes = world.scenes
        _ask_of(world.window, title, icon, fullscreen)
        title = world.window.title
        self._ticks = 0
        self._ticks_a_frame = 1  # in a headless run; `demo` raises this to draw less often
        self._launch = launch.current.get() or launch.Launch()
        intercept = partial(self._launch.hear, self) if self._launch.tools else None
        window = WindowOptions(title, scale, scaling == "fit", self.world.input, self._interrupt, intercept)
        headless = headless or self._launch.headless
        with ExitStack() as owned:
            self._platform: Platform = open_platform((size[0], size[1]), None if headless else window)
            owned.callback(self._platform.close)
            self._window_settings = WindowSettings(self._platform, world.window, world.assets)
            self._window_settings.apply()
            backend = self._launch.backend or backend
            self._stage = Stage(self._scenes, self._platform, backend, renderer, self._stop)
            owned.callback(self._stage.close)
            self._stage.follow()
            self._owned = owned.pop_all()
        self._running = self._open = True
        try:
            self._launch.open(self)
        except BaseException:
            self._close(failed=True)
            raise

    @property
    def world(self) -> World:
        """The world that it plays: the top one of the stack of scenes, or the last that was."""
        return self._scenes._latest

    @property
    def size(self) -> tuple[int, int]:
        """The width and height that are drawn, in pixels."""
        return self._platform.device.size

    @property
    def backend(self) -> str:
        """What draws it now: `"sdl"` or `"opengl"`."""
        return "sdl" if self._platform.device.shaders is None else "opengl"

    @property
    def running(self) -> bool:
        """False after the window's close button, Ctrl-C in `run`, a `pe.Quit`, the last pop, or `close`."""
        return self._running and self._scenes._is_playing and not self._launch.spent

    @property
    def background(self) -> RGBA:
        """The color behind everything."""
        return self._background

    @background.setter
    def background(self, color: Color) -> None:
        self._background = unpack_color(pack_color(color))

    @property
    def fullscreen(self) -> bool:
        """Whether the window covers its display, whose mode stays as it is. Headless, it has no effect."""
        return self.world.window.fullscreen

    @fullscreen.setter
    def fullscreen(self, on: bool) -> None:
        self._check_open()
        self._platform.fullscreen = self.world.window.fullscreen = bool(on)

    @property
    def renderer(self) -> Renderer:
        """What draws `world`."""
        self._check_open()
        self._sync_scenes()
        return self._stage.renderer

    def frame(self) -> None:
        """Read the input, run one tick, and draw the result."""
        self._poll_input()
        self._tick()
        self._draw_frame(0.0)

    def run(self, *, ticks: int | None = None, until: Callable[[World], object] | None = None) -> None:
        """Play until it stops `running`, `ticks` more have run, `until(world)` is true, or Ctrl-C.

        In a window, ticks keep to the clock and frames to the display. Headless, it goes at full speed.
        """
        self._check_open()
        if ticks is not None and (not isinstance(ticks, int) or ticks < 0):
            raise BadValueError(f"ticks is a whole number, 0 or more, or None for no limit, not {ticks!r}")
        end = None if ticks is None else self._ticks + ticks

        def goes_on() -> bool:
            in_time = end is None or self._ticks < end
            return self.running and in_time and not (until is not None and until(self.world))

        try:
            if not self._platform.is_headless:
                self._run_in_real_time(goes_on)
            else:
                while goes_on():
                    if self._ticks % self._ticks_a_frame:
                        self._poll_input()
                        self._tick()
                    else:
                        self.frame()
        except KeyboardInterrupt:
            self._interrupt()
        finally:
            budget.end_frame()

    def screenshot(self, path: str | os.PathLike[str]) -> None:
        """Save the world as it is now, at the game's `size`, as a .png, .bmp or .jpg file."""
        file = check_destination(path)
        write_picture(file, self._encode_screenshot(file.suffix))

    def close(self) -> None:
        """Close the window. The world can go on, or be given to another game. Closing again does nothing."""
        self._close(failed=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._close(failed=any(isinstance(part, Exception) for part in exception))

    def _encode_screenshot(self, suffix: str) -> bytes:
        self._check_open()
        self._sync_scenes()
        if (settle := self.world._settle) is not None and not self.world._stepping:
            settle(self.world)
        with unrecorded():
            self._stage.draw(self._background, patient=self._waits_for_loads)
        self._check_open()
        return self._platform.encode_screenshot(suffix)

    def _close(self, *, failed: bool) -> None:
        with self._owned:
            try:
                self._launch.close(self, failed=failed)
            finally:
                self._running = self._open = False

    def _run_in_real_time(self, goes_on: Callable[[], bool]) -> None:
        if gc.isenabled():  # a recording collects by the tick instead
            gc.collect()  # now, or the objects made while loading would trigger a collection in mid-game
        owed = 1.0  # ticks
        last = time.perf_counter()
        while True:
            now = time.perf_counter()
            # No local holds the world, or a scene that a tick drops would be kept until the next frame.
            rate = self.world.tick_rate * (1.0 if self.world.paused else self.world.time_scale)
            owed += min(now - last, _LONGEST_CATCH_UP) * rate
            last = now
            budget.begin_frame()
            self._poll_input()
            while (going := goes_on()) and owed >= 1:
                owed -= 1
                if time.perf_counter() - now > _LONGEST_FRAME:  # the ticks cannot keep up with the clock
                    owed %= 1
                self._tick(remember=owed < 1)
            if not going:
                return
            self._draw_frame(1 - owed)
            if refresh_rate := self._platform.refresh_rate:
                time.sleep(max(now + _SHORTEST_FRAME / refresh_rate - time.perf_counter(), 0))

    @unrecorded()
    def _poll_input(self) -> None:
        self._check_open()
        self._sync_scenes()
        self._platform.poll()
        for tool in self._launch.tools:
            tool.frame(self)

    def _sync_scenes(self) -> None:
        if self._open:  # game code may have closed the game
            self._platform.redirect(self.world.input)
            self._stage.follow()

    def _tick(self, *, remember: bool = False) -> None:
        self._launch.tick(self, partial(self._step, remember))

    def _step(self, remember: bool = False) -> None:
        if self._waits_for_loads:
            self.world.wait_for_resources()
        self._sync_scenes()
        if remember:
            self._stage.remember()
        self._ticks += 1
        self._scenes.step()

    @unrecorded()
    def _draw_frame(self, lag: float) -> None:
        self._sync_scenes()
        self._platform.play(list(self._scenes) or [self.world])
        if self._open:
            self._window_settings.apply()
            self._launch.render(
                self, partial(self._stage.draw, self._background, lag, patient=self._waits_for_loads)
            )
        if self._open:
            for tool in self._launch.tools:
                tool.draw(self)
            self._platform.present()

    @property
    def _waits_for_loads(self) -> bool:
        """Whether to wait for loads: a headless run must not depend on how fast files load."""
        return self._platform.is_headless and not self._launch.paced

    def _interrupt(self) -> None:
        self._launch.interrupted = True
        self._stop()

    def _stop(self) -> None:
        self._running = False

    def _check_open(self) -> None:
        if not self._open:
            raise StateError("this Game was closed; make another for its world")


def run(
    setup: Callable[[World], object],
    *,
    title: str = "pyengine",
    icon: str | os.PathLike[str] | None = None,
    size: tuple[int, int] = (320, 180),
    background: Color = "black",
    scale: int | None = None,
    scaling: str = "whole",
    fullscreen: bool = False,
    renderer: type[Renderer] = Renderer,
    backend: str = "auto",
    headless: bool = False,
    ticks: int | None = None,
    seed: int | str | None = None,
    tick_rate: float = 60,
    compile: bool = True,
    assets: str | os.PathLike[str] | None = None,
    **unknown: Never,
) -> World:
    """Open a window, call `setup(world)`, and play until the game ends. Returns the world.

    The options are those of `Game`, `Game.run` and `World`.
    """
    reject_keywords("run()", unknown, (*_GAME_KEYWORDS, "ticks", "seed", "tick_rate", "compile", "assets"))
    if not callable(setup):
        raise ArgumentError(f"run() takes a function of the world, not {setup!r}; write pe.run(setup)")
    world = World(seed, tick_rate=tick_rate, compile=compile, assets=assets)
    with Game(
        world,
        title=title,
        icon=icon,
        size=size,
        background=background,
        scale=scale,
        scaling=scaling,
        fullscreen=fullscreen,
        renderer=renderer,
        backend=backend,
        headless=headless,
    ) as game:
        setup(world)
        game.run(ticks=ticks)
    return world


def _ask_of(window: Window, title: str, icon: str | os.PathLike[str] | None, fullscreen: bool) -> None:
    """An option that is left at its default does not undo what the world has asked for already."""
    if title != Window().title:
        window.title = title
    if icon is not None:
        window.icon = icon
    if fullscreen:
        window.fullscreen = True


def _check_options(world: object, title: object, size: object, scale: object) -> None:
    if not isinstance(world, World):
        raise ArgumentError(f"Game() takes a pe.World, not {world!r}; for a setup function, use pe.run()")
    if not isinstance(title, str):
        raise ArgumentError(f"title is a string, not {title!r}")
    if not isinstance(size, tuple | list) or len(size) != 2 or not all(map(_is_side, size)):
        raise RangeError(f"size is (width, height), whole pixels from 1 to {_LARGEST_SIDE}, not {size!r}")
    if scale is not None and not (isinstance(scale, int) and _is_side(scale * max(size))):
        most = _LARGEST_SIDE // max(size)
        raise BadValueError(f"scale is a whole number from 1 to {most}, or None to fit, not {scale!r}")


def _check_looks(scaling: object, renderer: object, backend: object) -> None:
    if backend not in _BACKENDS:
        raise BadValueError(f"there is no backend {backend!r}; {suggest(str(backend), _BACKENDS)}")
    if scaling not in _SCALINGS:
        raise BadValueError(f"there is no scaling {scaling!r}; {suggest(str(scaling), _SCALINGS)}")
    if not (isinstance(renderer, type) and issubclass(renderer, Renderer)):
        raise ArgumentError(f"renderer is a subclass of pe.Renderer, not {renderer!r}; pass the class itself")


def _is_side(length: object) -> bool:
    return isinstance(length, int) and 0 < length <= _LARGEST_SIDE
