"""Where a player's saves and settings go."""

import os
import sys
from pathlib import Path

from pyengine._core.support.errors import ArgumentError, BadValueError
from pyengine.saves.routing import unrouted

# Each folder that has been given out, with its game's name. A game may keep one in a constant.
_GIVEN: dict[str, str] = {}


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
    folder = (Path(chosen) if os.path.isabs(chosen) else Path.home() / usual) / game
    if (spelling := os.path.normcase(os.path.abspath(folder))) not in _GIVEN:
        with unrouted():
            _GIVEN[spelling] = _GIVEN[os.path.normcase(os.path.realpath(folder))] = game
    return folder


def given_folders() -> dict[str, str]:
    """The absolute path of each folder that has been given out, with its game's name."""
    return _GIVEN


def name_in_user_folder(path: str) -> str | None:
    """For an absolute, normalised path in a game's folder, a name such as "My Game/slots/1.sav"."""
    folder = os.path.normcase(path)
    while folder not in _GIVEN:
        folder, last = os.path.split(folder)
        if not last:
            return None
    return _GIVEN[folder] + path[len(folder) :].replace(os.sep, "/")
