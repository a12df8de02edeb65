"""SDL's implementation of `Platform`."""

from collections.abc import Sequence
from contextlib import ExitStack

from pyengine.backends.platform import Platform, WindowOptions
from pyengine.backends.sdl.input_devices import InputDevices
from pyengine.backends.sdl.render_devices import device_for
from pyengine.backends.sdl.screen import Screen, Window
from pyengine.backends.sdl.screenshot import encode_screenshot
from pyengine.backends.sdl.speakers import Speakers
from pyengine.input.input import Input
from pyengine.resources.media import Pixels
from pyengine.world.world import World


def open_platform(size: tuple[int, int], window: WindowOptions | None) -> Platform:
    """Open a window, or a headless platform if `window` is None."""
    return HeadlessPlatform(Screen(size)) if window is None else WindowPlatform(size, window)


class HeadlessPlatform:
    """A frame in memory, with no input and no sound."""

    is_headless = True

    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self.device = device_for(screen)

    @property
    def fullscreen(self) -> bool:
        return self.screen.fullscreen

    @fullscreen.setter
    def fullscreen(self, on: bool) -> None:
        self.screen.fullscreen = on

    @property
    def refresh_rate(self) -> int:
        return 60

    def set_title(self, title: str) -> None:
        """There is no window."""

    def set_icon(self, pixels: Pixels) -> None:
        """There is no window."""

    def poll(self) -> None:
        """There are no devices."""

    def redirect(self, input: Input) -> None:
        """There are no devices."""

    def release_mouse(self) -> None:
        """There are no devices."""

    def play(self, worlds: Sequence[World]) -> None:
        """There are no speakers."""

    def present(self) -> None:
        self.screen.present()

    def encode_screenshot(self, suffix: str) -> bytes:
        return encode_screenshot(self.screen, suffix)

    def close(self) -> None:
        self.screen.close()


class WindowPlatform(HeadlessPlatform):
    """A window, with the keyboard, the mouse, pads and the audio device."""

    is_headless = False
    screen: Window

    def __init__(self, size: tuple[int, int], options: WindowOptions) -> None:
        with ExitStack() as owned:
            window = Window(size, options.title, options.scale, options.fills)
            owned.callback(window.close)
            super().__init__(window)
            self.input_devices = InputDevices(window, options.input, options.on_close)
            self.input_devices.intercept = options.intercept
            owned.callback(self.input_devices.close)
            self._speakers = Speakers()
            owned.callback(self._speakers.close)
            self._owned = owned.pop_all()

    @property
    def refresh_rate(self) -> int:
        return self.screen.refresh_rate

    def set_title(self, title: str) -> None:
        self.screen.set_title(title)

    def set_icon(self, pixels: Pixels) -> None:
        self.screen.set_icon(pixels)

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
