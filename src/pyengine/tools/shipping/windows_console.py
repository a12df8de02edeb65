"""Output for a packaged game on Windows, which has no console, so that no terminal opens beside it."""

import ctypes
import os
import sys

_PARENT_PROCESS = -1


def connect_streams() -> bool:
    """Print to the terminal that started the game, unless redirected. False if errors go nowhere."""
    if sys.platform != "win32":
        return True
    missing = [name for name in ("stdout", "stderr") if getattr(sys, name) is None]
    has_terminal = bool(missing and ctypes.windll.kernel32.AttachConsole(_PARENT_PROCESS))
    for name in missing:
        place = "CONOUT$" if has_terminal else os.devnull
        setattr(sys, name, open(place, "w", 1, "utf-8", "backslashreplace"))  # noqa: SIM115
    return has_terminal or "stderr" not in missing
