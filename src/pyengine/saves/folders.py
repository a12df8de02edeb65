"""How saves name a game's files without depending on where it is installed."""

import sys
from collections.abc import Iterable
from pathlib import Path

from pyengine.resources.paths import default_folder

AS_GIVEN, ASSETS, SCRIPT = "", "<assets>", "<script>"


def anchored(path: Path, anchors: Iterable[str], assets: Path) -> tuple[str, str]:
    """The anchor whose folder holds the path most closely, and the rest of the path."""
    best = AS_GIVEN, path
    for anchor in anchors if path.is_absolute() else ():
        folder = folder_of(anchor, assets)
        if path.is_relative_to(folder) and len(path.relative_to(folder).parts) < len(best[1].parts):
            best = anchor, path.relative_to(folder)
    return best[0], best[1].as_posix()


def folder_of(anchor: str, assets: Path) -> Path:
    """Any other anchor is the name of a module; if that is not imported, the assets stand in for it."""
    if anchor in (AS_GIVEN, SCRIPT):
        return Path(default_folder() if anchor else "")
    file = getattr(sys.modules.get(anchor), "__dict__", {}).get("__file__")
    return Path(file).parent if isinstance(file, str) else assets
