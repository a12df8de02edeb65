"""The OpenGL device on WebGL2, and showing its frames on the page's canvas."""

from typing import ClassVar

from pyengine.backends.opengl.device import GlDevice
from pyengine.backends.opengl.gpu import REPLACE, Gpu, Program, glsl, start_zengl
from pyengine.backends.web.browser import page, wait
from pyengine.render.device import DisplayError

_FLIPPED = 0, 0, 0, 1


class GlScreen:
    """zengl can serve only one context, so all of them share the page's."""

    _gpu: ClassVar[Gpu | None] = None
    _open: ClassVar[list["GlScreen"]] = []

    def __init__(self, size: tuple[int, int]) -> None:
        self._show = Program(glsl("cover.vertex"), glsl("show"), (("pe_frame", "linear"),))
        self._display = page().screen
        self.device = GlDevice(self._shared_gpu(), size, _activate)
        self._open.append(self)

    def show(self) -> None:
        zoom: int = self._display.beginWebgl()
        if not zoom:
            self._recover()
            return
        (width, height), frame = self.device.size, self.device.frame
        area = 0, 0, zoom * width, zoom * height
        self._shared_gpu().draw(self._show, None, REPLACE, (frame,), area, _FLIPPED, (zoom, zoom, 1))

    def read(self) -> bytes:
        """What has been drawn: rows of RGBA, from the top."""
        return bytes(self.device.frame.read())

    def close(self) -> None:
        self._open.remove(self)
        self.device.close()

    @classmethod
    def _shared_gpu(cls) -> Gpu:
        if cls._gpu is None:
            library = start_zengl()
            if not (largest_texture := page().webgl.start(library._extern_gl)):
                raise DisplayError("this browser has no WebGL2; turn on its hardware acceleration")
            cls._gpu = Gpu(library, lambda name: 0, largest_texture)  # the page has linked the functions
        return cls._gpu

    @classmethod
    def _recover(cls) -> None:
        """The browser took the context away, as a phone's does from a hidden tab. Every texture is lost."""
        for screen in cls._open:
            screen.device.close()
        cls._shared_gpu().close()
        cls._gpu = None
        wait(page().webgl.restored())
        for screen in cls._open:
            screen.device = GlDevice(cls._shared_gpu(), screen.device.size, _activate)


def _activate() -> None:
    """The one context is always current."""
