"""The native core, built from src/core. Private: games use the names in `pyengine`."""

import sys as _sys

# Not asked of sysconfig, which is slow to import.
if "free-threading build" in _sys.version:
    raise ImportError(
        "pyengine needs the GIL, and this is a free-threaded build of Python; use an ordinary one"
    )

if _sys.platform == "emscripten":
    from pyengine._core.support.recursion import fit_to_browser

    fit_to_browser()
