"""Where the player's files really are. A recording notes what the game reads, and a replay diverts it."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto


class Access(Enum):
    """What is about to be done with a path."""

    LOOK = auto()  # at whether it exists, its size or its time
    LIST = auto()
    READ = auto()
    UPDATE = auto()  # both read and write it
    APPEND = auto()
    TOUCH = auto()  # make it if it is missing, or change its mode or time
    REPLACE = auto()  # its old content is gone, as when it is truncated or removed
    SAVE = auto()  # the engine replaces it with a save, data or settings


class Router:
    """Sees each use of a file before it happens. Paths are absolute and normalised."""

    def route(self, path: str, access: Access) -> str:
        """The path to use instead, or the same one."""
        raise NotImplementedError

    def route_move(self, source: str, target: str) -> tuple[str, str]:
        """As `route`, for a rename."""
        raise NotImplementedError

    def listing(self, path: str) -> list[str] | None:
        """The names in a folder, or None if it is no concern of this router."""
        raise NotImplementedError


class _Thread(threading.local):
    is_unrouted = False


_thread = _Thread()
_router: Router | None = None  # for the whole process, since a game may save from a thread


def current_router() -> Router | None:
    return None if _thread.is_unrouted else _router


@contextmanager
def routing(router: Router) -> Iterator[None]:
    global _router
    before, _router = _router, router
    try:
        yield
    finally:
        _router = before


@contextmanager
def unrouted() -> Iterator[None]:
    """Inside the block, this thread's paths mean what they say."""
    before, _thread.is_unrouted = _thread.is_unrouted, True
    try:
        yield
    finally:
        _thread.is_unrouted = before


@contextmanager
def routed(path: str | os.PathLike[str], access: Access) -> Iterator[str]:
    """Gives the path to use, for a block whose many calls are all one access."""
    router = current_router()
    with unrouted():
        absolute = "" if router is None else os.path.abspath(path)
        actual = absolute if router is None else router.route(absolute, access)
        yield os.fspath(path) if actual == absolute else actual
