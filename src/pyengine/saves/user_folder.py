"""Where a player's saves and settings go."""

import os
import sys
from pathlib import Path

from pyengine._core.support.errors import ArgumentError, BadValueError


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
