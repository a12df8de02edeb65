"""What a game asks of its window. `Game` carries it out before each frame."""

from __future__ import annotations

import os
from pathlib import Path

from pyengine._core.support.errors import ArgumentError
from pyengine.resources.paths import portable_path


class Window:
    """The game's window, as `world.window`. All the scenes of a stack share one, with or without a display.

    It is no part of a world's state, so a restore or a load leaves it as it is.
    """

    def __init__(self) -> None:
        self._fullscreen = False
        self._title = "pyengine"
        self._icon: Path | None = None

    @property
    def fullscreen(self) -> bool:
        """Whether it covers its display, whose mode stays as it is."""
        return self._fullscreen

    @fullscreen.setter
    def fullscreen(self, on: bool) -> None:
        self._fullscreen = bool(on)

    @property
    def title(self) -> str:
        """The text of its title bar."""
        return self._title

    @title.setter
    def title(self, title: str) -> None:
        if not isinstance(title, str):
            raise ArgumentError(f"title is a string, not {title!r}")
        self._title = title

    @property
    def icon(self) -> Path | None:
        """The image file of its icon, in the asset folder; None until one is given."""
        return self._icon

    @icon.setter
    def icon(self, path: str | os.PathLike[str]) -> None:
        self._icon = portable_path(path, "a window's icon")

    def __deepcopy__(self, memo: object) -> Window:
        return self

    def __repr__(self) -> str:
        return f"<Window {self._title!r}{', full screen' * self._fullscreen}>"
