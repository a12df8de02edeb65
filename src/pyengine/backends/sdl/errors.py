"""SDL's failures, as exceptions."""

from typing import Any

from pyengine.backends.sdl.library import sdl2
from pyengine.render.device import DisplayError


def last_error() -> str:
    """Why SDL's last failed call on this thread failed."""
    return str(sdl2.SDL_GetError().decode(errors="replace")) or "no reason given"


def checked(result: Any, action: str) -> Any:
    """The result of an SDL call, unless it is a negative number or a null pointer."""
    if result < 0 if isinstance(result, int) else not result:
        raise DisplayError(f"SDL cannot {action} ({last_error()})")
    return result
