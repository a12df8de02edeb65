"""Checking the private state of the engine's own classes in a save.

A checksum shows damage, but anyone can work one out anew. A game's values are its own affair; refused here
are those that no game could have set, and that the engine's code takes for granted.
"""

import math
from collections import OrderedDict
from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.migration import attributes_of
from pyengine._core.values.bounds import Bounds
from pyengine._core.values.box import Box
from pyengine._core.values.vec2 import Vec2
from pyengine.ecs.checked import Checked
from pyengine.ecs.ownership import is_engines
from pyengine.physics.cell_blocks import SIDE
from pyengine.resources.media import Font, Image, Sound
from pyengine.saves.declarations import Unloadable
from pyengine.timing.agenda import Agenda, Tether
from pyengine.timing.easing import CURVES
from pyengine.timing.task import Task
from pyengine.timing.timer import Timer
from pyengine.timing.tween import Tween

Test = Callable[[Any], bool]

_ABSENT = object()
_READ_FROM_DICT = {"_blocks", "_table", "_spread", "_extent"}  # by the core, so a class's default will not do


def _a(cls: Any) -> Test:
    return lambda value: isinstance(value, cls)


def _stock(name: str) -> Test:
    """By name, so that loading imports only the components that it meets."""
    return lambda value: name in _engines_bases(type(value))


def _maybe(test: Test) -> Test:
    return lambda value: value is None or test(value)


def _row(*tests: Test) -> Test:
    return lambda value: (
        isinstance(value, tuple)
        and len(value) == len(tests)
        and all(test(item) for test, item in zip(tests, value, strict=True))
    )


def _many(cls: Any, test: Test) -> Test:
    return lambda value: isinstance(value, cls) and all(map(test, value))


def _table(key: Test, item: Test, cls: Any = dict) -> Test:
    return lambda value: isinstance(value, cls) and all(map(key, value)) and all(map(item, value.values()))


def _whole(value: Any) -> bool:
    return isinstance(value, int) and abs(value) < 1 << 128


def _number(value: Any) -> bool:
    return _whole(value) if isinstance(value, int) else isinstance(value, Real)


def _anything(value: Any) -> bool:
    return value is not _ABSENT


_ENTITY, _TEXT, _FLAG = _a(Entity), _a(str), _a(bool)
_POINT, _BOX = _row(_number, _number), _row(*[_number] * 4)
_TASKS = _table(_a(Task), _anything)
_BLOCKS = _table(_row(_whole, _whole), lambda block: type(block) is bytes and len(block) == 4 * SIDE * SIDE)


def _span(value: Any) -> bool:
    """A tween's first and last values."""
    return any(_row(test, test)(value) for test in (_a(Real), _POINT, _a(Vec2), _a(Box)))


def _rect(value: Any) -> bool:
    return isinstance(value, Bounds) and _BOX(value)


# These names are part of the format.
ATTRIBUTES: dict[str, dict[str, Test]] = {
    "Task": {
        "_agenda": _a(Agenda),
        "_entity": _maybe(_ENTITY),
        "_tether": _maybe(_a(Tether)),
        "_active": _FLAG,
        "_finished": _FLAG,
        "_due": _maybe(_whole),
        "_waiters": _table(_stock("Script"), _anything),
    },
    "Timer": {
        "_period": lambda period: _number(period) and 0 <= period < 1e38,
        "_action": callable,
        "_times": _maybe(_a(int)),
        "_calls": _whole,
        "_origin": _whole,
    },
    "Tween": {
        "_length": lambda ticks: _whole(ticks) and ticks > 0,
        "_target": _anything,
        "_ease": lambda ease: callable(ease) or (_TEXT(ease) and ease in CURVES),
        "_spans": _table(_TEXT, _span),
        "_origin": _whole,
    },
    "Script": {"_name": _TEXT, "_running": _FLAG, "_deadline": _maybe(_whole), "_ear": _maybe(_stock("Ear"))},
    "Ear": {"waits": _table(_stock("Script"), _stock("Wait"))},
    "Tether": {"tasks": _TASKS},
    "Agenda": {
        "tweens": _table(_a(Tween), _anything),
        "scripts": _table(_stock("Script"), _anything),
        "_later": _table(_whole, _TASKS),
        "_ready": _table(_a(Task), _anything, OrderedDict),
        "_clock": _whole,
    },
    "Animation": {"_clips": _table(_TEXT, _stock("Clip")), "_name": _TEXT},
    "Camera": {
        "_target": _maybe(_ENTITY),
        "_bounds": _maybe(_rect),
        "_viewport": _maybe(_rect),
        "_size": _maybe(_POINT),
    },
    "Damage": {"_victims": _many(list, _ENTITY), "_struck": _table(_ENTITY, _whole)},
    "Focus": {"_repeating": _maybe(_TEXT), "_repeat_in": _number, "_clicked": _maybe(_stock("Button"))},
    "GridCollider": {
        "_blocks": _BLOCKS,
        "_table": _table(_whole, _a(bytes)),
        "_spread": _BOX,
        "_extent": _BOX,
    },
    "Label": {"_plate": _maybe(_stock("Shape"))},
    "Level": {
        "_source": _stock("MapFile"),
        "_entities": _many(list, _ENTITY),
        "_layers": _many(list, _row(_TEXT, _ENTITY)),
        "_objects": _table(_a(int), _ENTITY),
    },
    "Line": {"_points": _many(tuple, _POINT)},
    "Lookout": {"_views": _many(list, _rect)},
    "MapDrawable": {"_source": _stock("MapFile")},
    "Particles": {"_image": _maybe(_a(Image)), "_puffs": _many(list, _row(*[_number] * 12))},
    "Polygon": {"_points": _many(tuple, _POINT)},
    "RigidBodies": {"_contacts": _table(_row(_ENTITY, _ENTITY), _anything)},
    "RigidBody": {"_points": _many(tuple, _POINT)},
    "Speaker": {"_sound": _maybe(_a(Sound)), "_begun": _maybe(_a(Sound))},
    "Sprite": {"_image": _maybe(_a(Image))},
    "Text": {"_text": _TEXT, "_wrap": _maybe(_number), "_font": _maybe(_a(Font))},
    "TileLayer": {"_blocks": _BLOCKS, "_solid": _maybe(_FLAG)},
    "Touches": {
        "_entries": _a(bytearray),
        "_bare": _many(list, _ENTITY),
        "_owed": _many(list, _row(_ENTITY, _ENTITY)),
    },
    "_Streaming": {"_far": _table(_number, _table(_ENTITY, _anything))},
}
_COLUMNS: dict[tuple[str, str], Test] = {  # besides those of `Checked` fields
    ("Button", "_resting_color"): lambda color: 0 <= color < 1 << 32,
    ("ImageLayer", "_index"): lambda index: index >= 0,
    ("Particles", "_owed"): lambda share: 0 <= share <= 1,
}


def tests_for(cls: type) -> dict[str, Test]:
    """For each attribute that it has of the engine's."""
    return {name: test for base in _engines_bases(cls) for name, test in ATTRIBUTES.get(base, {}).items()}


def check_objects(objects: Sequence[Any]) -> None:
    """Call it once they all have their attributes."""
    tests = {cls: tests_for(cls) for cls in set(map(type, objects))}
    for item in objects:
        for name, test in tests[type(item)].items():
            is_there = name not in _READ_FROM_DICT or name in attributes_of(item)
            if not (is_there and test(getattr(item, name, _ABSENT))):
                raise _malformed(type(item), name)
    if not all(_is_in_step(item) for item in objects if isinstance(item, Task | Agenda)):
        raise Unloadable("it is malformed: its timers and tweens do not agree with their schedule")


def check_column(cls: type, name: str, numbers: Sequence[Any]) -> None:
    """A private one that is kept within a range must be within it."""
    if not (name.startswith("_") and numbers):
        return
    bases = [base for base in cls.__mro__ if is_engines(str(base.__module__))]
    tests = [_COLUMNS[key] for base in bases if (key := (base.__name__, name)) in _COLUMNS]
    tests += [field.could_keep for base in bases if isinstance(field := vars(base).get(name[1:]), Checked)]
    if tests:
        extremes = min(numbers), max(numbers), *filter(math.isnan, numbers)
        if not all(test(number) for test in tests for number in extremes):
            raise _malformed(cls, name)


def _is_in_step(item: Task | Agenda) -> bool:
    if isinstance(item, Agenda):
        fields = [(id(tween._target), name) for tween in item.tweens for name in tween._spans]
        later = [(due, task) for due, tasks in item._later.items() for task in tasks]
        queued = [*item._ready, *(task for _, task in later)]
        return (
            len(set(fields)) == len(fields)
            and all(task._due == due and task not in item._ready for due, task in later)
            and all(task._active for task in queued if isinstance(task, Timer))
            and not any(isinstance(task, Tween) for task in queued)
        )
    agenda = item._agenda
    return not item._active or (
        (item._tether is None or item in item._tether.tasks)
        and (item._due is None or item in agenda._ready or item in agenda._later.get(item._due, ()))
        and (isinstance(item, Timer) or item in agenda.tweens or item in agenda.scripts)
    )


def _engines_bases(cls: type) -> list[str]:
    return [base.__name__ for base in cls.__mro__ if is_engines(str(base.__module__))]


def _malformed(cls: type, name: str) -> Unloadable:
    return Unloadable(f"it is malformed: a {cls.__name__}'s {name} is not of the right kind")
