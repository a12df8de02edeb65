"""Where saves go, and how they name a game's files without depending on where it is installed."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from pyengine._core.support.errors import ArgumentError, BadValueError
from pyengine.resources.paths import default_folder

AS_GIVEN, ASSETS, SCRIPT = "", "<assets>", "<script>"


def user_folder(game: str, /) -> Path:
    """The platform's folder for this game's saves and settings. Saving a file in it makes it."""
    if not isinstance(game, str):
        raise ArgumentError(f"user_folder() takes the game's name as a string, not {game!r}")
    if game != game.strip(" .") or not game or any(letter in '<>:"/\\|?*' or letter < " " for letter in game):
        raise BadValueError(f"{game!r} cannot name a folder on every system; use letters, digits and spaces")
    if sys.platform == "win32":
        chosen, usual = os.environ.get("APPDATA", ""), "AppData/Roaming"
    elif sys.platform == "darwin":
        chosen, usual = "", "Library/Application Support"
    else:
        chosen, usual = os.environ.get("XDG_DATA_HOME", ""), ".local/share"
    return (Path(chosen) if os.path.isabs(chosen) else Path.home() / usual) / game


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
