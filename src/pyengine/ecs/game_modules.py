"""Telling a game's own modules from the engine's, the standard library's and other libraries'."""

import os
import sys
import types
from collections.abc import Iterator
from types import ModuleType

from pyengine.ecs.component import Component
from pyengine.ecs.manager import Manager
from pyengine.ecs.ownership import is_sample

# What a packaged game may hold beside its own modules, where no folder tells them apart.
_LIBRARIES = frozenset(
    {"numpy", "pymunk", "gymnasium", "cffi", "pycparser", "sdl2", "sdl2dll", "PyInstaller"}
)
if sys.platform == "emscripten":
    _LIBRARIES |= {"js", "pyodide_js", "_pyodide_core"}
# These differ where the standard library is a zip, as in a browser, since `os` is built into Python.
_STANDARD = tuple(os.path.dirname(module.__file__ or "") + os.sep for module in (os, types))


def is_games(module: str) -> bool:
    """Whether it is not installed as a library, or else is in a package that defines a component."""
    verdict = _by_place(module)
    return module.partition(".")[0] in _component_packages() if verdict is None else verdict


def game_modules() -> list[ModuleType]:
    """Those that have been imported."""
    packages = _component_packages()
    return [
        module
        for name, module in sys.modules.copy().items()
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
        # By its file where that tells, since a game's `code.py` may hide the standard library's.
        has_place = file and not getattr(sys, "frozen", False)
        is_standard = file.startswith(_STANDARD) if has_place else top in sys.stdlib_module_names
        if not is_standard:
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
