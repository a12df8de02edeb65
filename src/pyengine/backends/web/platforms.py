"""The `Platform` of a browser: the page's canvas, input and sound."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Protocol

from pyengine.backends.platform import NoDevices, Platform, WindowOptions
from pyengine.backends.speakers import Output, Speakers
from pyengine.backends.web.browser import page, wait_for_call
from pyengine.backends.web.input_devices import InputDevices
from pyengine.backends.web.screenshot import encode_png, encode_screenshot
from pyengine.input.input import Input
from pyengine.render.device import Device, DisplayError
from pyengine.render.software import SoftwareDevice
from pyengine.resources.media import Pixels
from pyengine.world.world import World


class _Screen(Protocol):
    @property
    def device(self) -> Device: ...
    def show(self) -> None: ...
    def read(self) -> bytes: ...
    def close(self) -> None: ...


def open_platform(size: tuple[int, int], window: WindowOptions | None) -> Platform:
    """Take over the page, or open a headless platform if `window` is None."""
    return HeadlessPlatform(size) if window is None else PagePlatform(size, window)


class _MemoryScreen:
    """The core's rasterizer, shown on a 2D canvas."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.device = SoftwareDevice(size, bytearray(4 * size[0] * size[1]))

    def show(self) -> None:
        page().screen.showPixels(self.device.frame)

    def read(self) -> bytes:
        """What has been drawn: rows of RGBA, from the top."""
        frame = self.device.frame
        pixels = bytearray(frame)
        pixels[0::4], pixels[2::4] = frame[2::4], frame[0::4]
        return bytes(pixels)

    def close(self) -> None:
        """There is nothing to free."""


class HeadlessPlatform(NoDevices):
    """A frame that nobody sees, with no input and no sound."""

    is_headless = True
    prefers_opengl = False
    refresh_rate = 0

    def __init__(self, size: tuple[int, int]) -> None:
        self._screen: _Screen = _MemoryScreen(size)

    @property
    def device(self) -> Device:
        return self._screen.device

    @property
    def fullscreen(self) -> bool:
        return False

    @fullscreen.setter
    def fullscreen(self, on: bool) -> None:
        """There is no window."""

    def use_opengl(self) -> None:
        from pyengine.backends.web.webgl import GlScreen

        self._screen = GlScreen(self.device.size)

    def present(self) -> None:
        """There is no window."""

    def encode_screenshot(self, suffix: str) -> bytes:
        return encode_screenshot(self._screen.read(), *self.device.size, suffix)

    def close(self) -> None:
        self._screen.close()


class PagePlatform(HeadlessPlatform):
    """The page, which shows one game at a time."""

    is_headless = False

    def __init__(self, size: tuple[int, int], options: WindowOptions) -> None:
        super().__init__(size)
        self._display = page().screen
        if not self._display.open(*size, options.fills):
            raise DisplayError("a page shows one game at a time; close the other, or make this one headless")
        with ExitStack() as owned:
            owned.callback(self._display.close)
            owned.callback(super().close)
            self.set_title(options.title)
            self.prefers_opengl = page().webgl.hasGpu()
            self._fullscreen = False
            self._input_devices = InputDevices(options.input, size)
            owned.callback(self._input_devices.close)
            self._speakers = Speakers(_open_output)
            owned.callback(self._speakers.close)
            self._owned = owned.pop_all()

    @property
    def fullscreen(self) -> bool:
        return self._fullscreen

    @fullscreen.setter
    def fullscreen(self, on: bool) -> None:
        if on != self._fullscreen:
            self._fullscreen = on
            self._display.wantFullscreen(on)

    def set_title(self, title: str) -> None:
        self._display.setTitle(title)

    def set_icon(self, pixels: Pixels) -> None:
        self._display.setIcon(encode_png(pixels.data, pixels.width, pixels.height))

    def poll(self) -> None:
        self._input_devices.poll()

    def redirect(self, input: Input) -> None:
        self._input_devices.redirect(input)

    def release_mouse(self) -> None:
        self._input_devices.mouse_lent = True

    def play(self, worlds: Sequence[World]) -> None:
        self._speakers.update(worlds)

    def present(self) -> None:
        """This is where the browser gets its turn: it paints, and queues the input."""
        self._screen.show()
        wait_for_call(self._display.onNextFrame)

    def close(self) -> None:
        self._owned.close()


def _open_output() -> Output:
    from pyengine.backends.web.audio_output import WebAudioOutput

    return WebAudioOutput()
