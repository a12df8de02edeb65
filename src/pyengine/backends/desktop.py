"""The `Platform` of a desktop: SDL's window, input and sound, around a screen of either back end."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Protocol

from pyengine.backends.platform import NoDevices, Platform, WindowOptions
from pyengine.backends.sdl.input_devices import InputDevices
from pyengine.backends.sdl.render_devices import device_for
from pyengine.backends.sdl.screen import Screen, WindowScreen
from pyengine.backends.sdl.screenshot import encode_screenshot
from pyengine.backends.sdl.window import Window
from pyengine.backends.speakers import Output, Speakers
from pyengine.input.input import Input
from pyengine.render.device import Device
from pyengine.resources.media import Pixels
from pyengine.world.world import World


class _AnyScreen(Protocol):
    def present(self) -> None: ...
    def read(self) -> bytes: ...
    def close(self) -> None: ...


def open_platform(size: tuple[int, int], window: WindowOptions | None) -> Platform:
    """Open a window, or a headless platform if `window` is None. It draws with SDL until told otherwise."""
    return HeadlessPlatform(Screen(size)) if window is None else WindowPlatform(size, window)


def _open_output() -> Output:
    from pyengine.backends.sdl.playbacks import MixerOutput  # a game with no sounds never imports the mixer

    return MixerOutput()


class HeadlessPlatform(NoDevices):
    """A frame that nobody sees, with no input and no sound."""

    is_headless = True
    prefers_opengl = False
    window: Window | None = None

    def __init__(self, screen: Screen) -> None:
        self.screen: _AnyScreen = screen
        self.device: Device = device_for(screen)

    @property
    def fullscreen(self) -> bool:
        return self.window is not None and self.window.fullscreen

    @fullscreen.setter
    def fullscreen(self, on: bool) -> None:
        if self.window is not None:
            self.window.fullscreen = on

    def use_opengl(self) -> None:
        from pyengine.backends.opengl.screen import GlScreen

        screen = GlScreen(self.device.size)  # first, since it may fail
        self.screen.close()
        self.screen, self.device = screen, screen.device
        if self.window is not None:
            self.window.on_reset = None
            screen.show_in(self.window)

    @property
    def refresh_rate(self) -> int:
        return 60

    def present(self) -> None:
        self.screen.present()

    def encode_screenshot(self, suffix: str) -> bytes:
        return encode_screenshot(self.screen.read(), *self.device.size, suffix)

    def close(self) -> None:
        self.screen.close()


class WindowPlatform(HeadlessPlatform):
    """A window, with the keyboard, the mouse, pads and the audio device."""

    is_headless = False
    window: Window

    def __init__(self, size: tuple[int, int], options: WindowOptions) -> None:
        with ExitStack() as owned:
            window = self.window = Window(size, options.title, options.scale, options.fills)
            owned.callback(window.close)
            super().__init__(screen := WindowScreen(window))
            owned.callback(super().close)
            window.on_reset = screen.recover
            self.input_devices = InputDevices(window, options.input, options.on_close)
            self.input_devices.intercept = options.intercept
            owned.callback(self.input_devices.close)
            self._speakers = Speakers(_open_output)
            owned.callback(self._speakers.close)
            self._owned = owned.pop_all()

    @property
    def refresh_rate(self) -> int:
        return self.window.refresh_rate

    def set_title(self, title: str) -> None:
        self.window.set_title(title)

    def set_icon(self, pixels: Pixels) -> None:
        self.window.set_icon(pixels)

    def poll(self) -> None:
        self.input_devices.poll()

    def redirect(self, input: Input) -> None:
        self.input_devices.redirect(input)

    def release_mouse(self) -> None:
        self.input_devices.mouse_lent = True

    def play(self, worlds: Sequence[World]) -> None:
        self._speakers.update(worlds)

    def close(self) -> None:
        self._owned.close()
