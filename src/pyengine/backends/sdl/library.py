"""The one place that imports PySDL2: quietly, and without searching the system for libraries it has."""

import contextlib
import ctypes.util
import os
import threading
from collections.abc import Iterator

__all__ = ["sdl2", "sdlimage", "sdlttf", "subsystem_lock"]

subsystem_lock = threading.RLock()
"""Hold this to initialise or quit any SDL subsystem: a thread does so too, to reopen the audio device."""


@contextlib.contextmanager
def _bundled_libraries() -> Iterator[None]:
    # Import sdl2dll first: PySDL2 prints a warning if it has to import that itself.
    with contextlib.suppress(ImportError):
        import sdl2dll  # noqa: F401

    folder = os.environ.get("PYSDL2_DLL_PATH", "")
    bundled = os.listdir(folder) if os.path.isdir(folder) else []
    search = ctypes.util.find_library

    def search_unless_bundled(name: str) -> str | None:
        # A search starts several processes, and PySDL2 would prefer the bundled file anyway.
        stem = name.partition("-")[0].removesuffix("d")
        if stem.startswith("SDL2") and any(stem in file for file in bundled):
            return None
        return search(name)

    ctypes.util.find_library = search_unless_bundled
    try:
        yield
    finally:
        ctypes.util.find_library = search


with _bundled_libraries():
    import sdl2
    from sdl2 import sdlimage, sdlttf
