"""How a recording names the player's files, so that they are found on any machine.

A file in a user folder is "My Game/slots/1.sav". A save in the game's own folder or the working one is
"<game>/saves/1.sav". No other file has a name.
"""

import os
import re

from pyengine.saves.atomic_write import SAVE_PREFIX

BESIDE_GAME = "<game>"  # which no user folder can be called

_LONGEST = 1000
_PART = re.compile(r"(?!\.\.?$)[^\\/\0]+")


def is_name(name: object) -> bool:
    """Whether it is one that a recording may hold: none leads out of the folder that it is joined to."""
    if type(name) is not str or len(name) > _LONGEST:
        return False
    return all(_PART.fullmatch(part) for part in name.split("/"))


def is_save(path: str) -> bool:
    """Whether the engine wrote this file for a game."""
    try:
        if not os.path.isfile(path):
            return False
        with open(path, "rb") as stream:
            return stream.read(len(SAVE_PREFIX)) == SAVE_PREFIX
    except OSError:
        return False


class GameFolders:
    """The game's own folder and the working one. They share a name, since they often are the same."""

    def __init__(self, game_folder: str) -> None:
        folders = {os.path.abspath(game_folder), os.getcwd()}
        self._prefixes = sorted((os.path.join(folder, "") for folder in folders), key=len, reverse=True)

    def name_of(self, path: str) -> str | None:
        for prefix in self._prefixes:
            if os.path.join(path, "").startswith(prefix):
                return "/".join([BESIDE_GAME, *filter(None, path[len(prefix) :].split(os.sep))])
        return None
