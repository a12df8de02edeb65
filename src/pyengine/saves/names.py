"""The classes and functions that a save may name. They are looked up, and never imported."""

import builtins
import collections
import dataclasses
import importlib
import math
import sys
from enum import Enum
from types import FunctionType, MethodType
from typing import Any

import pyengine
from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.world import WorldCore
from pyengine._core.values.box import Box
from pyengine._core.values.vec2 import Vec2
from pyengine.audio.audio import Audio
from pyengine.ecs.component import Component
from pyengine.ecs.game_modules import is_games, subclasses
from pyengine.ecs.manager import Manager
from pyengine.ecs.ownership import is_engines
from pyengine.ecs.prefabs import FACTORIES, Recipe
from pyengine.input.actions import Actions
from pyengine.resources.resource import Resource
from pyengine.saves.evolution import SUCCESSORS, renames
from pyengine.saves.value_kinds import FORMER_NAMES, WRAPPERS
from pyengine.timing.task import Task
from pyengine.values.points import base_3d

ENGINE, PYTHON = "pyengine", "python"

# The engine's private classes that state may hold. These names are part of the format; their modules are not.
PRIVATE = {
    "Agenda": "timing.agenda",
    "Ear": "timing.script",
    "Focus": "ui.focus",
    "Layouts": "ui.elements",
    "Lookout": "gameplay.expiry",
    "MapFile": "tilemap.source",
    "Movement": "physics.body",
    "Navigation": "navigation.agent",
    "PadKey": "ui.pad_keyboard",
    "Pins": "scene3d.pin",
    "Plates": "ui.label",
    "RigidBodies": "physics.rigid_body",
    "Script": "timing.script",
    "Shot": "graphics.camera",
    "Tether": "timing.agenda",
    "Timer": "timing.timer",
    "Touches": "physics.collider",
    "Touches3D": "scene3d.triggers",
    "Tween": "timing.tween",
    "Wait": "timing.waits",
    "_Streaming": "gameplay.streamed",
}
_RENAMED = {name: cls for cls, name in FORMER_NAMES.items()}
_WORDS = "abs bool dict float frozenset int list max min object print round set setattr str tuple"
_HARMLESS = {
    **{name: getattr(builtins, name) for name in _WORDS.split()},
    **{name: getattr(collections, name) for name in ("Counter", "OrderedDict", "deque")},
    **{cls.__name__: cls for cls in WRAPPERS},
    **{name: getattr(math, name) for name in ("cos", "sin", "sqrt")},
}
_WORLD_METHODS = frozenset({"add", "after", "every", "post", "spawn", "spawn_many", "teleport", "tween"})
_CONTAINERS = (list, dict, set, collections.deque)


def name_for(definition: Any) -> tuple[str, str] | None:
    """(module, qualified name), or None if a load would not find it."""
    module, name = str(definition.__module__), definition.__qualname__
    if _HARMLESS.get(name) is definition:
        return PYTHON, name
    if is_engines(module):
        name = FORMER_NAMES.get(definition, name)
        return (ENGINE, name) if _stock(name) is definition else None
    if not _is_allowed(definition):
        return None
    if isinstance(definition, type) or definition is FACTORIES.get((module, name)):
        return module, name
    return (module, name) if _member(module, name) is definition else None


def is_factory(definition: Any) -> bool:
    """Whether it is the function within a prefab, which has the same name."""
    return FACTORIES.get((definition.__module__, definition.__qualname__)) is definition


def find(module: str, name: str, *, factory: bool) -> Any:
    """What has that name now, or None."""
    if module in (ENGINE, PYTHON):
        return _stock(name) if module == ENGINE else _HARMLESS.get(name)
    found = FACTORIES.get((module, name)) if factory else _member(module, name)
    if not _is_allowed(found):
        found = SUCCESSORS.get(f"{module}.{name}") or SUCCESSORS.get(name)
        found = getattr(found, "__wrapped__", None) if factory else found
    if found is None:
        namesakes = {
            candidate.__module__: candidate  # the latest of each module
            for candidate in _namesakes(name, factory)
            if _is_allowed(candidate)
            and (candidate.__module__ == module or not candidate.__module__.startswith("pyengine."))
        }
        found = namesakes.get(module) or (namesakes.popitem()[1] if len(namesakes) == 1 else None)
    return found if _is_allowed(found) else None


def method_of(owner: object, name: str) -> Any:
    """A bound method that a save may name, or None. The instance has no say in it."""
    cls = owner if isinstance(owner, type) else type(owner)
    if not any(name in vars(base) for base in cls.__mro__):
        name = renames(cls).get(name, name)
    base = next((base for base in cls.__mro__ if name in vars(base)), None)
    if base is None or (name.startswith("__") and name.endswith("__")):
        return None
    found = vars(base)[name]
    if isinstance(owner, type):
        return (
            found.__get__(None, cls) if isinstance(found, classmethod) and is_games(base.__module__) else None
        )
    if not callable(found) or not hasattr(found, "__get__") or isinstance(found, staticmethod | type):
        return None
    if isinstance(owner, WorldCore) and is_engines(base.__module__):
        allowed = name in _WORLD_METHODS
    elif is_engines(base.__module__):
        allowed = isinstance(owner, Entity | Component | Manager | Task | Actions | Audio) and name[0] != "_"
    else:
        allowed = base in _CONTAINERS or isinstance(owner, Component | Manager) or is_games(base.__module__)
    return found.__get__(owner, cls) if allowed else None


def method_name(method: Any) -> str | None:
    """The name under which `method_of` gives this very method."""
    owner = method.__self__
    names = [getattr(method, "__name__", "")]
    if isinstance(method, MethodType):  # a private name is mangled, and any may be an alias
        classes = (owner if isinstance(owner, type) else type(owner)).__mro__
        names += [name for base in classes for name, value in vars(base).items() if value is method.__func__]
    return next((name for name in names if method_of(owner, name) == method), None)


def _stock(name: str) -> type | None:
    if name in _RENAMED:
        return _RENAMED[name]
    if name in PRIVATE:
        return getattr(importlib.import_module(f"pyengine.{PRIVATE[name]}"), name)  # type: ignore[no-any-return]
    if name not in pyengine.__all__:
        return None
    found = getattr(pyengine, name)
    is_data = isinstance(found, type) and (
        dataclasses.is_dataclass(found)
        or issubclass(found, Component | Resource | Recipe | Enum | tuple | Vec2 | Box)
        or found is base_3d(found)
    )
    return found if is_data else None


def _is_allowed(definition: object) -> bool:
    if not isinstance(definition, type | FunctionType) or is_engines(str(definition.__module__)):
        return False
    if isinstance(definition, type) and issubclass(definition, Component | Manager | Resource | Enum):
        return True
    return is_games(str(definition.__module__))


def _member(module: str, name: str) -> Any:
    """Through dictionaries alone, so that no module's `__getattr__` imports anything."""
    found: Any = sys.modules.get(module)
    for depth, part in enumerate(name.split(".")):
        if depth and not isinstance(found, type):
            return None
        found = getattr(found, "__dict__", {}).get(part)
    return found.__func__ if isinstance(found, staticmethod) else found


def _namesakes(name: str, factory: bool) -> list[Any]:
    """Those in other modules, as when a script was `__main__`, and classes that are made inside functions."""
    if factory:
        return [function for (_, other), function in list(FACTORIES.items()) if other == name]
    classes = [cls for cls in subclasses(object) if vars(type)["__qualname__"].__get__(cls) == name]
    members = [_member(module, name) for module in list(sys.modules)]
    return [
        *(cls for cls in classes if isinstance(cls.__module__, str)),
        *(member for member in members if type(member) is FunctionType and member.__qualname__ == name),
    ]
