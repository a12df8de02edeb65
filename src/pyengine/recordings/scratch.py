"""The files that a replay sees: a temporary folder that stands in for the watcher's own.

It begins with what the recording holds. Every path in a user folder leads into it, and so does every save,
wherever that is. Other paths, such as the game's assets, are left alone.
"""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from pyengine.recordings.file_hooks import hooked
from pyengine.recordings.file_names import BESIDE_GAME, GameFolders, is_save
from pyengine.recordings.format import CONTAINER, Recording
from pyengine.saves.routing import Access, Router
from pyengine.saves.settings import reopened
from pyengine.saves.user_folder import name_in_user_folder

_READING = (Access.LOOK, Access.LIST, Access.READ)
_MOST_PADDING = 1 << 30  # bytes of zeros, in all, that give unread files their sizes


@contextmanager
def scratch_files(recording: Recording, game_folder: str) -> Iterator[None]:
    """Inside the block, the player's files are those of the recording, and no change to them lasts."""
    working = os.getcwd()
    with tempfile.TemporaryDirectory(prefix="pyengine-replay-", ignore_cleanup_errors=True) as folder:
        root = os.path.realpath(folder)
        try:
            settings = reopened() if recording.version > 1 else nullcontext()
            with hooked(_Scratch(root, recording, game_folder)), settings:
                yield
        finally:
            if os.getcwd().startswith(root):
                os.chdir(working)


def _holds_a_save(folder: str) -> bool:
    return any(is_save(os.path.join(parent, name)) for parent, _, names in os.walk(folder) for name in names)


class _Scratch(Router):
    def __init__(self, root: str, recording: Recording, game_folder: str) -> None:
        self._root = os.path.join(root, "")
        self._folders = GameFolders(game_folder)
        self._has_files = recording.version > 1  # else the watcher's are copied, as the game asks for them
        self._copied: set[str] = set()
        self._diverted: set[str] = set()  # the stand-ins of files outside user folders
        os.mkdir(os.path.join(root, "user"))
        try:
            self._unpack(recording)
        except (OSError, ValueError, OverflowError) as error:
            cause = getattr(error, "strerror", None) or error
            raise CONTAINER.error(recording.path, f"its files cannot be unpacked: {cause}") from None

    def route(self, path: str, access: Access) -> str:
        if path.startswith(self._root):
            return path
        if (name := name_in_user_folder(path)) is not None:
            if not self._has_files:
                self._copy_user_folder(path, name)
            return self._place_of(name)
        stand_in = self._stand_in(path)
        if stand_in in self._diverted:
            return stand_in
        if access is Access.SAVE:
            return self._divert(stand_in)
        if access is Access.REPLACE and os.path.isdir(path) and _holds_a_save(path):
            os.makedirs(stand_in, exist_ok=True)
            return stand_in
        is_recorded = self._has_files and self._folders.name_of(path) is not None
        if (is_recorded or access not in _READING) and is_save(path):
            return self._divert(stand_in) if is_recorded else self._divert(stand_in, copy_of=path)
        if not os.path.lexists(path):  # so a recording can never replace one of the game's own files
            in_new_folder = not os.path.isdir(os.path.dirname(path)) and os.path.isdir(
                os.path.dirname(stand_in)
            )
            if os.path.exists(stand_in) or in_new_folder:
                return stand_in
        return path

    def route_move(self, source: str, target: str) -> tuple[str, str]:
        moved = self.route(source, Access.UPDATE)
        place = self.route(target, Access.REPLACE if moved == source else Access.SAVE)
        if (
            moved == source
            and place != target
            and not source.startswith(self._root)
            and os.path.exists(source)
        ):
            moved = self._divert(self._stand_in(source), copy_of=source)  # or it would go with the scratch
        return moved, place

    def listing(self, path: str) -> list[str] | None:
        if name_in_user_folder(path) is not None:
            return sorted(os.listdir(self.route(path, Access.LIST)))
        stand_in = self._stand_in(path)
        added = os.listdir(stand_in) if os.path.isdir(stand_in) else None
        if path.startswith(self._root) or (added is None and self._folders.name_of(path) is None):
            return None
        real = os.listdir(path) if added is None or os.path.isdir(path) else []
        candidates = {*real, *(added or ())}
        names = {
            name for name in candidates if os.path.lexists(self.route(os.path.join(path, name), Access.LOOK))
        }
        return None if added is None and names == candidates else sorted(names)

    def _place_of(self, name: str) -> str:
        first, *rest = name.split("/")
        return os.path.join(self._root, *(("game",) if first == BESIDE_GAME else ("user", first)), *rest)

    def _stand_in(self, path: str) -> str:
        if (name := self._folders.name_of(path)) is not None:
            return self._place_of(name)
        return os.path.join(self._root, "elsewhere", *path.replace(":", "").split(os.sep))

    def _divert(self, stand_in: str, copy_of: str | None = None) -> str:
        os.makedirs(os.path.dirname(stand_in), exist_ok=True)
        if copy_of is not None and os.path.isdir(copy_of):
            shutil.copytree(copy_of, stand_in, dirs_exist_ok=True)
        elif copy_of is not None:
            shutil.copy2(copy_of, stand_in)
        self._diverted.add(stand_in)
        return stand_in

    def _copy_user_folder(self, path: str, name: str) -> None:
        game, _, rest = name.partition("/")
        folder = path[: len(path) - len(rest)]
        if game not in self._copied:
            self._copied.add(game)
            if os.path.isdir(folder):
                shutil.copytree(folder, self._place_of(game), ignore_dangling_symlinks=True)

    def _unpack(self, recording: Recording) -> None:
        padding = _MOST_PADDING
        for name, file in recording.files.items():
            if os.name == "nt" and (
                ":" in name or any(part != part.rstrip(". ") for part in name.split("/"))
            ):
                continue  # Windows would take it for a drive, or for another name
            place = self._place_of(name)
            os.makedirs(place if file is None else os.path.dirname(place), exist_ok=True)
            if file is not None:
                with open(place, "xb") as stream:
                    stream.write(file.content)
                    if 0 < (missing := file.size - len(file.content)) <= padding:
                        padding -= missing
                        stream.truncate(file.size)
                os.utime(place, ns=(file.time, file.time))
