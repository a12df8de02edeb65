"""Noticing saved files, by comparing their sizes, times and identities a few times a second.

The system's change notifications follow a folder or a file, not a path, so they stop when an editor or
version control replaces one. They are also absent on network drives and in some containers. Polling has
neither fault. Each round looks at every file that the game uses, and at the next few hundred others in the
watched folders. Rounds run on the game's thread, a little in each frame.
"""

import os
import stat
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

_REST = 0.1  # least seconds between rounds; a save is over when a round finds no more changes
_LONGEST_SAVE = 0.8  # seconds; a constantly written log must not delay reloading for ever
_SHARE = 0.05  # the share of the game's time that looking may take
_SLICE = 0.001  # seconds that it may take in even the shortest frame
_FIRST_LOOK = 0.3  # most seconds that `watch` spends on a folder
_OTHERS_A_ROUND = 300
_COARSEST_CLOCK = 2.5  # seconds; FAT keeps times to the nearest two
_LARGEST_COMPARED = 1 << 20
_SKIPPED = ("__pycache__", "node_modules", "site-packages")

_Stamp = tuple[int, int, int, int]  # a file's two times, its size and its number


class Watcher:
    """Watches files and folders, which need not exist yet, until `close`."""

    def __init__(self) -> None:
        self._began = time.time_ns()
        self._files: set[str] = set()
        self._folders: dict[str, bool] = {}  # whether each is watched to any depth
        self._walked: set[str] = set()  # the folders whose every file has been seen
        self._stamps: dict[str, _Stamp | None] = {}
        self._checksums: dict[str, tuple[int, float]] = {}  # with the time until which each is needed
        self._changed: set[str] = set()  # in this round
        self._unsettled: set[str] = set()  # in earlier rounds, and not yet reported
        self._settled_at = self._polled_at = self._next_round_at = time.monotonic()
        self._spent = 0.0  # seconds, on this round
        self._walk = self._walk_all()
        self._round = self._look_at_some()

    def watch(self, path: Path, *, deep: bool) -> None:
        """Watch a file or a folder. A file saved since the watcher was made counts as a save."""
        name = os.fspath(path)
        if not os.path.isdir(name):
            self._files.add(name)
            self._look(name)
        elif name not in self._folders or deep:
            self._folders[name] = deep
            deadline = time.monotonic() + _FIRST_LOOK
            for _ in self._walk_folder(name):
                if time.monotonic() > deadline:
                    break

    def saved(self, *, wait: float = 0.0) -> set[Path]:
        """The files saved since the last call. If there are none, wait up to `wait` seconds for one."""
        deadline = time.monotonic() + wait
        while not (files := self._poll(deadline)) and (now := time.monotonic()) < deadline:
            time.sleep(max(min(self._next_round_at, deadline) - now, 0))
        return files

    def flush(self) -> set[Path]:
        """Every file that has changed and not been reported, even if it is still being written."""
        for name in self._files:
            self._look(name)
        for _ in self._walk_all():
            pass
        names, self._changed, self._unsettled = self._changed | self._unsettled, set(), set()
        return self._existing(names)

    def close(self) -> None:
        self._files.clear()
        self._folders.clear()

    def _poll(self, deadline: float) -> set[Path]:
        """Go on with the round, if one is due. At its end, return the files that have stopped changing."""
        began = time.monotonic()
        deadline = max(deadline, began + max(_SLICE, _SHARE * (began - self._polled_at)))
        self._polled_at = began
        if began < self._next_round_at:
            return set()
        is_cut_short = any(time.monotonic() > deadline for _ in self._round)
        now = time.monotonic()
        self._spent += now - began
        if is_cut_short:
            return set()
        self._next_round_at = now + max(_REST, self._spent / _SHARE)
        self._round, self._spent = self._look_at_some(), 0.0
        changed, self._changed = self._changed, set()
        settled: set[str] = set()
        if not changed or not self._unsettled or now - self._settled_at > _LONGEST_SAVE:
            settled, self._settled_at = self._unsettled - changed, now
        self._unsettled = (self._unsettled - settled) | changed
        return self._existing(settled)

    def _existing(self, names: set[str]) -> set[Path]:
        """A file that is gone is taken to be in the middle of a save."""
        return {Path(name) for name in names if self._stamps[name] is not None}

    def _look_at_some(self) -> Iterator[None]:
        for name in self._files | self._unsettled:
            self._look(name)
            yield
        steps = 0
        for _ in islice(self._walk, _OTHERS_A_ROUND):
            steps += 1
            yield
        if steps < _OTHERS_A_ROUND:
            self._walk = self._walk_all()

    def _walk_all(self) -> Iterator[None]:
        for folder in list(self._folders):
            yield from self._walk_folder(folder)

    def _walk_folder(self, top: str) -> Iterator[None]:
        is_known = top in self._walked
        for folder, below, names in os.walk(top):  # which passes over folders that cannot be read
            is_foreign = folder != top and ("pyvenv.cfg" in names or "conda-meta" in below)
            below[:] = [name for name in below if not name.startswith(".") and name not in _SKIPPED]
            if is_foreign or not self._folders.get(top):
                below.clear()
            yield
            for name in () if is_foreign else names:
                self._look(os.path.join(folder, name), is_new_if_unknown=is_known)
                yield
        self._walked.add(top)

    def _look(self, name: str, *, is_new_if_unknown: bool = False) -> None:
        stamp = _stamp_of(name)
        if name in self._stamps:
            has_changed = stamp != self._stamps[name]
        else:
            is_recent = stamp is not None and self._began < max(stamp[:2]) <= time.time_ns()
            has_changed = is_new_if_unknown or is_recent
        self._stamps[name] = stamp
        if name in self._checksums:
            checksum, needed_until = self._checksums[name]
            has_changed = has_changed or _checksum_of(name) != checksum
            if time.monotonic() > needed_until:
                del self._checksums[name]
        if has_changed:
            self._changed.add(name)
            # On a disk that keeps whole seconds, a second save may leave the stamp as it is.
            if stamp and name in self._files and stamp[0] % 10**9 == 0 and stamp[2] <= _LARGEST_COMPARED:
                self._checksums[name] = _checksum_of(name), time.monotonic() + _COARSEST_CLOCK


def _stamp_of(name: str) -> _Stamp | None:
    with suppress(OSError, ValueError):
        status = os.stat(name)
        if stat.S_ISREG(status.st_mode):
            return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
    return None


def _checksum_of(name: str) -> int:
    with suppress(OSError), open(name, "rb") as stream:
        return zlib.crc32(stream.read(_LARGEST_COMPARED))
    return 0
