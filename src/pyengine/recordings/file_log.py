"""Noting what a recorded game learns of the player's files, as they were before it changed them.

A file's content is noted only if the game reads it. One that it merely looks at or lists has its name, size
and time noted, and the rest are not mentioned.
"""

import os
import stat
import threading
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress

from pyengine.input.input import Event
from pyengine.recordings.file_names import BESIDE_GAME, GameFolders, is_name, is_save
from pyengine.recordings.format import DATA_BYTES, LATEST_TIME
from pyengine.saves.routing import Access, Router
from pyengine.saves.user_folder import name_in_user_folder


class FileLog(Router):
    """Leaves every path as it is. `note` takes a line, and returns False once the recording is full."""

    def __init__(self, game_folder: str, note: Callable[[Event], bool]) -> None:
        self._folders = GameFolders(game_folder)
        self._note = note
        self._lock = threading.RLock()
        self._seen: set[str] = set()
        self._old_folders: set[str] = set()  # those that were there before the game ran
        self._unread: dict[str, tuple[str, int]] = {}  # by its name now: its first name, and first size

    def route(self, path: str, access: Access) -> str:
        with self._lock:
            if (name := self._name_of(path, access)) is not None:
                self._look(path, name, quietly=access is Access.SAVE)
                if access in (Access.READ, Access.UPDATE):
                    self._read(path, name)
                elif access in (Access.REPLACE, Access.SAVE) and not os.path.isdir(path):
                    self._unread.pop(name, None)
                elif access is Access.LIST:
                    with suppress(OSError):
                        self.listing(path)
        return path

    def route_move(self, source: str, target: str) -> tuple[str, str]:
        with self._lock:
            old_name = self._name_of(source, Access.LOOK)
            new_name = self._name_of(target, Access.REPLACE if old_name is None else Access.SAVE)
            self.route(source, Access.LOOK)
            self.route(target, Access.LOOK)
            if new_name is None or os.path.isdir(source):
                self._read_all(source)  # since there is no following it
            if new_name is not None and os.path.exists(source):
                self._seen.add(new_name)
                self._unread.pop(new_name, None)
                if old_name in self._unread:
                    self._unread[new_name] = self._unread.pop(old_name)
        return source, target

    def listing(self, path: str) -> list[str] | None:
        is_users = name_in_user_folder(path) is not None
        if not is_users and self._folders.name_of(path) is None:
            return None
        self.route(path, Access.LOOK)
        names = sorted(os.listdir(path))  # since the system's order would differ in a replay
        for name in names:
            self.route(os.path.join(path, name), Access.LOOK)
        return names if is_users or any(is_save(os.path.join(path, name)) for name in names) else None

    def _name_of(self, path: str, access: Access) -> str | None:
        if (name := name_in_user_folder(path)) is None:
            name = self._folders.name_of(path)
            if name is None or not (access is Access.SAVE or name in self._seen or is_save(path)):
                return None
        return name if is_name(name) else None

    def _look(self, path: str, name: str, *, quietly: bool = False) -> None:
        if name in self._seen:
            return
        self._seen.add(name)
        parent = name.rpartition("/")[0]
        if parent and not name.startswith(BESIDE_GAME):
            self._look(os.path.dirname(path), parent)
            if parent not in self._old_folders:
                return
        if quietly:
            return
        try:
            status = os.stat(path)
        except OSError:
            return
        if stat.S_ISDIR(status.st_mode):
            self._old_folders.add(name)
            self._note(("folder", name))
        elif stat.S_ISREG(status.st_mode):
            self._unread[name] = name, status.st_size
            self._note(("file", name, status.st_size, min(max(status.st_mtime_ns, 0), LATEST_TIME)))

    def _read(self, path: str, name: str) -> None:
        first_name, left = self._unread.pop(name, (name, 0))  # what the game has appended is left out
        if left:
            with suppress(OSError), open(path, "rb") as stream:
                while data := stream.read(min(left, DATA_BYTES)):
                    left -= len(data)
                    if not self._note(("data", first_name, b64encode(data).decode())):
                        return

    def _read_all(self, path: str) -> None:
        self.route(path, Access.READ)
        if name_in_user_folder(path) is not None and os.path.isdir(path) and not os.path.islink(path):
            for name in self.listing(path) or ():
                self._read_all(os.path.join(path, name))
