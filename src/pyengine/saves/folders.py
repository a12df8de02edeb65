"""How saves name a game's files without depending on where it is installed, or on what they were called."""

import os
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from pyengine._core.support.errors import ArgumentError
from pyengine.ecs.game_modules import is_games
from pyengine.ecs.ownership import SAMPLES, is_sample
from pyengine.resources.paths import default_folder, portable_path
from pyengine.saves.user_folder import given_folders, user_folder

AS_GIVEN, ASSETS, SCRIPT = "", "<assets>", "<script>"
USER = "<user>"  # followed by the game's name
_MOST_PARTS = 40

_moves: dict[str, str] = {}


def moved_files(moves: Mapping[str, str], /) -> None:
    """Declare that files have been renamed or moved, so that old saves find them.

    Each old path maps to its new one, both from the asset folder. A folder takes all that is in it along.
    """
    if not isinstance(moves, Mapping):
        raise ArgumentError('moved_files() takes a dict, as in {"bush.png": "plants/shrub.png"}')
    names = {path: portable_path(path, "moved_files()").as_posix() for path in (*moves, *moves.values())}
    _moves.update({names[old]: names[new] for old, new in moves.items()})


def packages_of(classes: Iterable[type]) -> list[str]:
    """The game's modules and packages that define these classes."""
    modules = filter(is_games, {str(cls.__module__) for cls in classes})
    return sorted({SAMPLES if is_sample(name) else name.partition(".")[0] for name in modules} - {"__main__"})


def folder_of(anchor: str, assets: Path) -> Path:
    """Any other anchor is the name of a module; if that is not imported, the assets stand in for it."""
    if anchor.startswith(USER):
        return user_folder(anchor.removeprefix(USER))
    if anchor in (AS_GIVEN, SCRIPT):
        return Path(default_folder() if anchor else "")
    file = getattr(sys.modules.get(anchor), "__dict__", {}).get("__file__")
    return Path(file).parent if isinstance(file, str) else assets


def anchored(path: Path, anchors: Iterable[str], assets: Path) -> tuple[str, str]:
    """The anchor whose folder holds the path most closely, and the rest of the path."""
    best = AS_GIVEN, path
    for anchor in anchors if path.is_absolute() else ():
        folder = folder_of(anchor, assets)
        if path.is_relative_to(folder) and len(path.relative_to(folder).parts) < len(best[1].parts):
            best = anchor, path.relative_to(folder)
    return best[0], best[1].as_posix()


class Folders:
    """Those of one game: its assets, its script's, its packages' and its player's."""

    def __init__(self, assets: Path | None, packages: Iterable[str]) -> None:
        self.assets = assets or Path(default_folder())
        self.anchors = [*([ASSETS] if assets else []), *packages, SCRIPT]
        self.anchors += [USER + game for game in dict.fromkeys(given_folders().values())]
        self._by_prefix: dict[str, str] = {}
        for anchor in self.anchors:
            folder = folder_of(anchor, self.assets)
            if folder.is_absolute() and folder.parent != folder:
                for spelling in (str(folder), folder.as_posix()):
                    self._by_prefix.setdefault(spelling, anchor)
        self.prefixes = tuple(sorted(self._by_prefix, key=len, reverse=True))
        """The absolute paths of the folders, the closest first."""

    def split(self, text: str) -> tuple[str, str] | None:
        """The anchor and the rest, if the text is an absolute path within the game."""
        for prefix in self.prefixes:
            if text.startswith(prefix) and text[len(prefix) : len(prefix) + 1] in ("", "/", "\\"):
                return self._by_prefix[prefix], text[len(prefix) :]
        return None

    def join(self, anchor: str, rest: str) -> str:
        """The reverse of `split`, for the game as it is now."""
        return self.moved(str(folder_of(anchor, self.assets)) + rest)

    def moved(self, text: str) -> str:
        """A path, absolute or from the asset folder, after the moves that the game has declared."""
        if not _moves:
            return text
        path, is_absolute = Path(text), os.path.isabs(text)
        name = (Path(os.path.relpath(path, self.assets)) if is_absolute else path).as_posix()
        # A file that is there again was saved since, or else is no loss.
        for _ in _moves:
            old = next((str(it) for it in (name, *PurePosixPath(name).parents) if str(it) in _moves), None)
            if old is None or os.path.exists(self.assets / name):
                break
            name = _moves[old] + name[len(old) :]
            text = os.path.normpath(self.assets / name) if is_absolute else name
        return text

    def found_again(self, text: str) -> str:
        """For a save of version 1, which kept paths whole: where a file that has gone now is in the game."""
        if (
            not os.path.isabs(text)
            or len(text) > 4096
            or "\0" in text
            or "\n" in text
            or os.path.exists(text)
        ):
            return text
        parts = Path(text).parts
        for start in range(2, len(parts)) if len(parts) <= _MOST_PARTS else ():
            for prefix in self.prefixes:
                if os.path.exists(found := self.moved(os.path.join(prefix, *parts[start:]))):
                    return found
        return text
