"""A stand-in for pyengine in plain Python: ordinary objects in lists, and a loop that calls `update`.

It is the baseline, so it does no more than a game with no engine would: it checks nothing, and a query is a
ready list. It has only what the games use. Unlike the engine, a loop still visits an entity that was
destroyed after the loop began; a game that relied on the difference would fail the comparison of results.
"""

from __future__ import annotations

import dataclasses
import itertools
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any, ClassVar

DT = 1 / 60
SIBLING = object()
DEFINITIONS = itertools.count()


def declared_fields(cls: type) -> dict[str, Any]:
    """The class's own annotations. Python 3.9 has no `inspect.get_annotations`."""
    return vars(cls).get("__annotations__", {}) if sys.version_info < (3, 10) else cls.__annotations__


class Component:
    rank: ClassVar[int]  # classes update in order of definition
    kinds: ClassVar[tuple[type, ...]] = ()
    siblings: ClassVar[dict[str, type]] = {}
    handlers: ClassVar[dict[type, Callable[[Any, Any], None]]] = {}
    manager: ClassVar[type[Manager] | None] = None
    entity: Entity
    world: World
    transform: Transform

    def __init_subclass__(cls) -> None:
        own, fields = dict(vars(cls)), declared_fields(cls)
        cls.rank, cls.kinds = next(DEFINITIONS), (*cls.kinds, cls)
        cls.handlers = cls.handlers | {item.topic: item for item in own.values() if hasattr(item, "topic")}
        cls.siblings = cls.siblings | {name: fields[name] for name in own if own[name] is SIBLING}
        if fields and "__init__" not in own:
            dataclasses.dataclass(eq=False)(cls)
        # CPython reads an instance's attribute more slowly if the class has one of the same name.
        for name in fields.keys() & vars(cls).keys():
            delattr(cls, name)

    def start(self) -> None:
        pass

    def send(self, message: object) -> None:
        for part in self.entity.components:
            if handler := part.handlers.get(type(message)):
                handler(part, message)


class Transform:
    def __init__(self, x: float = 0.0, y: float = 0.0) -> None:
        self.x, self.y, self.rotation, self.scale_x, self.scale_y = x, y, 0.0, 1.0, 1.0


class Image:
    def __init__(self, path: str) -> None:
        self.path = path


class Sprite(Component):
    def __init__(self, image: Image | None) -> None:
        self.image, self.flip_x = image, False


class Manager:
    world: World

    def __class_getitem__(cls, managed: type[Component]) -> type:
        def register(manager: type[Manager]) -> None:
            managed.manager = manager

        return type("Manager", (cls,), {"__init_subclass__": classmethod(register)})

    def update(self, dt: float) -> None:
        pass


class Entity(dict[type, Any]):
    """Its components by class."""

    __slots__ = ("components", "id", "world")
    components: tuple[Component, ...]
    id: int
    world: World

    def destroy(self) -> None:
        world = self.world
        if world.entities.pop(self.id, None):
            for part in self.components:
                for kind in part.kinds:
                    del world.members[kind][part]
                    world.lists.pop(kind, None)


class Mouse:
    def __init__(self) -> None:
        self.position = (0.0, 0.0)

    def move_to(self, x: float, y: float) -> None:
        self.position = (x, y)


class Input:
    def __init__(self) -> None:
        self.down: set[str] = set()
        self.fresh: set[str] = set()
        self.mouse = Mouse()
        # As quick as indexing what pygame.key.get_pressed() returns.
        self.held, self.pressed = self.down.__contains__, self.fresh.__contains__

    def bind(self, action: str) -> None:
        pass

    def press(self, action: str) -> None:
        if action not in self.down:
            self.down.add(action)
            self.fresh.add(action)

    def release(self, action: str) -> None:
        self.down.discard(action)

    def axis(self, negative: str, positive: str) -> float:
        return float((positive in self.down) - (negative in self.down))


class World:
    def __init__(self, seed: int, **engine_options: object) -> None:
        self.random, self.input = random.Random(seed), Input()
        self.tick, self.time, self.ids = 0, 0.0, itertools.count(1)
        self.entities: dict[int, Entity] = {}
        self.members: defaultdict[type, dict[Any, None]] = defaultdict(dict)
        self.lists: dict[type, list[Any]] = {}  # `members` as lists, each dropped when it is out of date
        self.joins: dict[tuple[type, type], tuple[list[Any], list[Any]]] = {}
        self.schedule: list[type[Component]] = []
        self.managers: dict[type, Any] = {}  # by the class that each manages
        self.updates: Counter[type] = Counter()

    def __iter__(self) -> Iterator[Entity]:
        return iter(self.entities.values())

    def spawn(self, *parts: Any) -> Entity:
        entity = Entity()
        transform, parts = (parts[0], parts[1:]) if type(parts[0]) is Transform else (Transform(), parts)
        entity.id, entity.world, entity.components = next(self.ids), self, parts
        entity[Transform] = transform
        self.entities[entity.id] = entity
        for part in parts:
            cls = type(part)
            entity[cls] = part
            part.entity, part.world, part.transform = entity, self, transform
            if cls not in self.updates:
                self.enrol(cls)
            for kind in cls.kinds:
                self.members[kind][part] = None
                self.lists.pop(kind, None)
            for name, sibling in cls.siblings.items():
                setattr(part, name, entity[sibling])
            part.start()
        return entity

    def enrol(self, cls: type[Component]) -> None:
        self.updates[cls] = 0
        if cls.manager:
            self.managers[cls] = cls.manager()
            self.managers[cls].world = self
        if cls.manager or hasattr(cls, "update"):
            self.schedule = sorted([*self.schedule, cls], key=lambda scheduled: scheduled.rank)

    def query(self, cls: type, other: type | None = None) -> list[Any]:
        if other is not None:
            return self.join(cls, other)
        try:
            return self.lists[cls]
        except KeyError:
            return self.lists.setdefault(cls, list(self.members[cls]))

    def join(self, first: type, second: type) -> list[Any]:
        parts, cached = self.query(second), self.joins.get((first, second))
        if cached is None or cached[0] is not parts:
            pairs = [(part.entity[first], part) for part in parts if first in part.entity]
            cached = self.joins[first, second] = parts, pairs
        return cached[1]

    def one(self, cls: type) -> Any:
        return self.query(cls)[0]

    def manager(self, cls: type) -> Any:
        return next(manager for manager in self.managers.values() if type(manager) is cls)

    def step(self) -> None:
        self.time, dt = (self.tick + 1) / 60, DT
        for cls, parts in [(cls, self.query(cls)) for cls in self.schedule]:
            self.updates[cls] += len(parts)
            if cls.manager:
                manager = self.managers[cls]
                manager.update(dt)
                for part in parts:
                    manager.each(part, dt)
            else:
                for part in parts:
                    part.update(dt)
        self.input.fresh.clear()
        self.tick += 1

    def preload(self, *images: Image) -> None:
        pass

    def wait_for_resources(self) -> None:
        pass


def on(topic: type) -> Callable[[Any], Any]:
    def mark(method: Any) -> Any:
        method.topic = topic
        return method

    return mark


def stand_in(vector: type, box: type) -> SimpleNamespace:
    """What the games import as `pyengine`, with these classes as `Vec2` and `Box`."""
    classes = {cls.__name__: cls for cls in (Component, Image, Manager, Sprite, Transform, World)}
    return SimpleNamespace(**classes, Vec2=vector, Box=box, on=on, sibling=lambda: SIBLING)
