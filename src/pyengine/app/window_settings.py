"""Applies `world.window` to a platform, for `Game`."""

from pathlib import Path

from pyengine.backends.platform import Platform
from pyengine.ecs.determinism import unrecorded
from pyengine.resources.media import Image
from pyengine.resources.resource import Cache
from pyengine.world.window import Window


class WindowSettings:
    """Remembers what the platform was last given, so that only changes are sent."""

    def __init__(self, platform: Platform, window: Window, assets: Path) -> None:
        self._platform = platform
        self._window = window
        self._assets = assets
        self._title = window.title  # which the platform was opened with
        self._icon: Path | None = None

    def apply(self) -> None:
        window = self._window
        self._platform.fullscreen = window.fullscreen
        if window.title != self._title:
            self._title = window.title
            self._platform.set_title(window.title)
        if window.icon is not None and window.icon != self._icon:
            self._icon = window.icon
            image = Image(window.icon)
            with unrecorded():
                Cache(str(self._assets)).request(image)  # not the world's cache, which its saves list
                self._platform.set_icon(image.value)
