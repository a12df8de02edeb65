"""Telling a game's own modules from the engine's, the standard library's and other libraries'."""

import os
import sys
from collections.abc import Iterator
from types import ModuleType

from pyengine.ecs.component import Component
from pyengine.ecs.manager import Manager
from pyengine.ecs.ownership import is_sample

# What a packaged game may hold beside its own modules, where no folder tells them apart.
_LIBRARIES = frozenset({"numpy", "pymunk", "cffi", "pycparser", "sdl2", "sdl2dll", "PyInstaller"})
_STANDARD = os.path.dirname(os.__file__ or "") + os.sep


def is_games(module: str) -> bool:
    """Whether it is not installed as a library, or else is in a package that defines a component."""
    verdict = _by_place(module)
    return module.partition(".")[0] in _component_packages() if verdict is None else verdict


def game_modules() -> list[ModuleType]:
    """Those that have been imported."""
    packages = _component_packages()
    return [
        module
        for name, module in list(sys.modules.items())
        if type(module) is ModuleType
        and vars(module).get("__name__") == name
        and (name.partition(".")[0] in packages if (verdict := _by_place(name)) is None else verdict)
    ]


def _by_place(module: str) -> bool | None:
    """None for one that is installed as a library."""
    top = module.partition(".")[0]
    if top == "pyengine" or top in _LIBRARIES:
        return is_sample(module)
    file = getattr(sys.modules.get(module), "__dict__", {}).get("__file__")
    file = file if isinstance(file, str) else ""
    if {"site-packages", "dist-packages"}.isdisjoint(file.split(os.sep)):
        is_frozen = getattr(sys, "frozen", False)
        # A game's module may hide one of the standard library's, as `code.py` would.
        if top not in sys.stdlib_module_names or (file and not is_frozen and not file.startswith(_STANDARD)):
            return not file.endswith((".so", ".pyd"))
    return None


def _component_packages() -> set[str]:
    return {str(cls.__module__).partition(".")[0] for cls in (*subclasses(Component), *subclasses(Manager))}


def subclasses(cls: type) -> Iterator[type]:
    """At any depth, each once. Among those of one base, the earliest defined comes first."""
    queue, seen = [cls], {id(cls)}
    for base in queue:
        found: list[type] = type.__subclasses__(base)
        for subclass in found:
            if id(subclass) not in seen:
                seen.add(id(subclass))
                queue.append(subclass)
                yield subclass
