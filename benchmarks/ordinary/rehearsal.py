"""Playing the same game again with the same classes, to warm PyPy's JIT without moving the game on.

PyPy's machine code belongs to particular classes and functions, so a fresh copy of a game's module would be
cold. The module is kept, and what the game wrote to it is undone. That is done in place, and only where
something changed, since PyPy treats a global or an attribute that is never assigned as a constant.
"""

from collections import deque
from types import ModuleType
from typing import Any

from benchmarks.ordinary.compare import is_data
from benchmarks.ordinary.plain import stand_in
from benchmarks.ordinary.pure_values import Box, Vec2
from benchmarks.ordinary.session import Session


class ModuleState:
    """A module's globals, the attributes of its classes, and the contents of all that they hold."""

    def __init__(self, module: ModuleType) -> None:
        self.attributes: list[tuple[object, str, object]] = []
        self.contents: list[tuple[Any, Any]] = []
        self.keep(module)
        for value in vars(module).values():
            if isinstance(value, type) and value.__module__ == module.__name__:
                self.keep(value)

    def keep(self, value: Any) -> None:
        if isinstance(value, (list, deque, set, dict)):
            self.contents.append((value, value.copy()))
            for item in value.values() if isinstance(value, dict) else value:
                self.keep(item)
        for name, item in getattr(value, "__dict__", {}).items():
            if is_data(name, item):
                self.attributes.append((value, name, item))
                self.keep(item)

    def restore(self) -> None:
        for owner, name, value in self.attributes:
            if getattr(owner, name) is not value:
                setattr(owner, name, value)
        for container, contents in self.contents:
            if container != contents:
                container.clear()
                (container.update if isinstance(container, (set, dict)) else container.extend)(contents)


class Rehearsal(Session):
    """A session of one genre, all in pure Python, that can go back to its beginning."""

    def __init__(self, genre: str) -> None:
        super().__init__(stand_in(Vec2, Box))
        self.genre = genre
        self.load(genre)
        self.beginning = ModuleState(self.genres[genre])

    def restart(self) -> None:
        self.beginning.restore()
        self.new_world()
        self.load(self.genre)
