"""The engine as its manual describes it, with lists and dicts and no thought for speed.

It has the names of `pyengine`, so one game runs on both. It leaves out resources, pauses and limits.
"""

import contextlib
import copy
import enum
import functools
import math
import types
import typing
from dataclasses import dataclass

import numpy

from pyengine import DeadEntityError, MissingComponentError, OrderError, Phase

DEFINED = []  # every component and manager class, the earliest first


@dataclass
class Spawned:
    entity: "Entity"


@dataclass
class Destroyed:
    entities: tuple


@dataclass
class Loaded:
    entity: "Entity"


@dataclass
class Unloaded:
    entity: "Entity"


@dataclass
class Restored:
    pass


def matches(topic, message):
    return message is topic if isinstance(topic, enum.Enum) else isinstance(message, topic)


@functools.cache
def members(cls, test):
    """The attributes of a class and its bases that pass a test, the bases' first."""
    found = {name: value for base in cls.__mro__[::-1] for name, value in vars(base).items()}
    return {name: value for name, value in found.items() if test(value)}


def is_handler(value):
    return hasattr(value, "topic")


def is_needed(value):
    return isinstance(value, sibling) and not value.optional


def counted(what):
    """Has the world note that this method is running."""

    def wrap(method):
        def run(self, *arguments):
            running = self.world._running
            running.append(what)
            try:
                return method(self, *arguments)
            finally:
                running.pop()

        return run

    return wrap


def on(topic):
    def mark(method):
        method.topic = topic
        return method

    return mark


def prefab(factory):
    return lambda *arguments: Recipe(factory, arguments)


@dataclass
class Recipe:
    factory: typing.Callable
    arguments: tuple

    def make(self):
        return self.factory(*self.arguments)


class sibling:
    def __set_name__(self, owner, name):
        annotation = owner.__annotations__[name]
        self.optional = bool(typing.get_args(annotation))
        self.cls = typing.get_args(annotation)[0] if self.optional else annotation

    def __get__(self, component, owner):
        return component.entity.get(self.cls) if self.optional else component.entity[self.cls]


class Scheduled:
    phase, before, after = Phase.UPDATE, (), ()

    def __init_subclass__(cls, phase=None, before=(), after=()):
        cls.phase = phase or cls.phase
        cls.before, cls.after = (*cls.before, *before), (*cls.after, *after)
        DEFINED.append(cls)


class Component(Scheduled):
    enabled = True
    _entity = None  # kept after it has been removed
    _place = None  # its number in the order of attachment, while it is attached
    _started = _leaving = False

    def __init__(self, **fields):
        vars(self).update(fields)

    @property
    def entity(self):
        if self._entity is None:
            raise AttributeError("not attached")
        return self._entity

    @property
    def world(self):
        return self.entity.world

    @property
    def transform(self):
        return self.entity.transform

    def send(self, message):
        self.entity.send(message, self)

    def start(self):
        pass

    def stop(self):
        pass

    def _is_present(self):
        return self._place is not None and self._entity.alive and not self._leaving

    @counted("hook")
    def _start(self):
        told = []
        try:
            for manager in self.world._managers_of(type(self)):
                if self._is_present():
                    manager.added(self)
                    told.append(manager)
            if self._is_present():
                self._started = True
                try:
                    return self.start()
                except Exception:
                    told = told if self._started else []  # or it has been stopped, and they were told so
                    self._started = False
                    raise
        except Exception:
            with contextlib.suppress(Exception):
                run_all((manager.removed, self) for manager in reversed(told))
            raise
        run_all((manager.removed, self) for manager in reversed(told))

    @counted("hook")
    def _stop(self):
        if self._started:
            self._started = False
            managers = self.world._managers_of(type(self))
            run_all([(self.stop,), *((manager.removed, self) for manager in reversed(managers))])


def run_all(calls):
    """All of them run, and then the first exception propagates."""
    errors = []
    for function, *arguments in calls:
        try:
            function(*arguments)
        except Exception as error:
            errors.append(error)
    if errors:
        raise errors[0]


def stop_all(components):
    run_all((component._stop,) for component in reversed(components))


class Transform(Component):
    x = y = 0.0


class Manager(Scheduled):
    def __class_getitem__(cls, subject):
        return type("Manager", (cls,), {"subject": subject})

    @property
    def components(self):
        parts = [part for entity in self.world for part in entity.components]
        return [part for part in parts if isinstance(part, self.subject) and part._started]


@functools.cache
def manager_classes(cls):
    return [each for each in DEFINED if hasattr(each, "each") and issubclass(cls, each.subject)]


def acting_classes(cls):
    """What a component class stands for in an entity's own order."""
    return [cls] if hasattr(cls, "update") else manager_classes(cls)


def find(components, cls):
    """The exact class, else the first attached subclass."""
    found = [part for part in components if type(part) is cls]
    return next(iter(found or [part for part in components if isinstance(part, cls)]), None)


def check_siblings(components):
    for part in components:
        for link in members(type(part), is_needed).values():
            if find(components, link.cls) is None:
                raise MissingComponentError


def check_order(components, order):
    classes = [type(find(components, cls) or cls()) for cls in order]
    if len({acting.phase for cls in classes for acting in acting_classes(cls)}) > 1:
        raise OrderError


class Entity:
    def __init__(self, world, id, name, order, recipe):
        self.world, self.id, self.alive, self.loaded = world, id, True, True
        self._name, self._order, self._recipe = name, order, recipe
        self._parts, self._parent, self._children = [], None, []

    def _reach(self):
        if self.world._entities.get(self.id) is not self:
            raise DeadEntityError
        return self

    @property
    def components(self):
        return tuple(self._reach()._parts)

    @property
    def transform(self):
        return self.components[0]

    @property
    def world_transform(self):
        above = self.parent.world_transform if self.parent else Transform()
        return Transform(x=above.x + self.transform.x, y=above.y + self.transform.y)

    @property
    def name(self):
        return self._name

    @name.setter
    def name(self, name):
        self._reach()._name = name

    @property
    def update_order(self):
        return self._order

    @update_order.setter
    def update_order(self, order):
        check_order(self.components, order)
        self._order = order

    def get(self, cls):
        return find(self.components, cls)

    def __contains__(self, cls):
        return self.get(cls) is not None

    def __getitem__(self, cls):
        if cls not in self:
            raise MissingComponentError
        return self.get(cls)

    @property
    def children(self):
        return tuple(child for child in self._reach()._children if child.alive)

    @property
    def parent(self):
        return self._reach()._parent

    @parent.setter
    def parent(self, parent):
        self._reach()
        ancestor = parent and parent._reach()
        while ancestor:
            if ancestor is self:
                raise ValueError
            ancestor = ancestor._parent
        if self.alive:
            self.world._check_unlocked()
            self._link(parent)
            if parent and not parent.alive:
                self.destroy()

    def _link(self, parent):
        if parent is not self._parent:
            if self._parent:
                self._parent._children.remove(self)
            if parent:
                parent._children.append(self)
            self._parent = parent

    def _attach(self, components):
        for part in components:
            self.world._attachments += 1
            part._entity, part._place, part._leaving = self, self.world._attachments, False
            self._parts.append(part)

    def _detach(self, components):
        for part in components:
            if part._place is not None:
                self._parts.remove(part)
                part._place = None

    def _drop(self, components):
        for part in components:
            part._leaving = True
        try:
            stop_all(components)
        finally:
            self._detach(components)

    def add(self, *components):
        if not self._reach().alive:
            return
        old = [type(part) for part in self._parts]
        self.world._admit([*self._parts, *components], self._order)
        self.world._check_new(components)
        self._attach(components)
        try:
            for part in components:
                part._start()
        except Exception:
            if self.alive:
                added = [part for part in self._parts if type(part) not in old]
                with contextlib.suppress(Exception):
                    self._drop(added)
                for part in added:
                    part._entity = None
            raise

    def remove(self, cls):
        if not self._reach().alive:
            return
        self.world._check_unlocked()
        part = self[cls]
        if cls is Transform:
            raise ValueError
        check_siblings([other for other in self._parts if other is not part])
        if not part._leaving:
            self._drop([part])

    def _is_changeable(self):
        if self._reach()._recipe is None:
            raise RuntimeError
        self.world._check_unlocked()
        return self.alive

    def unload(self):
        if self._is_changeable() and self.loaded:
            self.loaded = False
            self.world.post(Unloaded(self))
            rounds = iter(lambda: (self.alive and not self.loaded and self._parts[1:]) or None, None)
            run_all((self._drop, components) for components in rounds)

    def load(self):
        if self._is_changeable() and not self.loaded:
            self.loaded = True
            try:
                self.add(*self._recipe.make())
            except Exception:
                self.loaded = False
                raise
            if self.loaded:
                self.world.post(Loaded(self))

    def destroy(self):
        if self.alive:
            self.world._check_unlocked()
            self._die(announced=True)

    def _die(self, announced):
        doomed, level = [], [self]
        while level:
            doomed[:0] = level
            level = [child for parent in level for child in parent.children]
        for entity in doomed:
            entity.alive = False
        self.world._dying += doomed if announced else doomed[:-1]
        run_all((stop_all, entity._parts[:]) for entity in doomed)

    def _erase(self):
        for entity in (self, *self._children):
            entity._link(None)
        self._detach(self._parts[:])
        del self.world._entities[self.id]

    def _undo(self):
        if self.alive:
            components = self._parts[:]
            with contextlib.suppress(Exception):
                self._die(announced=False)
            self._erase()
            for part in components:
                part._entity = None

    @counted("send")
    def send(self, message, sender=None):
        for cls in [type(part) for part in self._parts]:
            for name, method in members(cls, is_handler).items():
                part = next((part for part in self._parts if type(part) is cls), None)
                if matches(method.topic, message) and part and part._is_present() and part.enabled:
                    getattr(part, name)(*(message, sender)[: method.__code__.co_argcount - 1])


@dataclass
class Query:
    world: "World"
    classes: tuple
    without: tuple

    def _matches(self, entity):
        return (
            entity.alive
            and all(cls in entity for cls in self.classes)
            and not any(cls in entity for cls in self.without)
        )

    def _entities(self):
        return [entity for entity in self.world if self._matches(entity)]

    def __len__(self):
        return len(self._entities())

    def __iter__(self):
        rows = (
            tuple(entity[cls] for cls in self.classes) for entity in filter(self._matches, self._entities())
        )
        return (row if len(row) > 1 else row[0] for row in rows)

    @contextlib.contextmanager
    def arrays(self):
        """Only for one class, and its field `count`."""
        parts = list(self)
        before = [part.count for part in parts]
        columns = types.SimpleNamespace(count=numpy.array(before, "int64"))
        self.world._blocks += 1
        try:
            yield columns
        finally:
            self.world._blocks -= 1
            for part, old, new in zip(parts, before, columns.count.tolist(), strict=True):
                if new != old:
                    part.count = new


@dataclass(eq=False)
class Subscription:
    topic: object
    listener: typing.Callable | None

    def cancel(self):
        self.listener = None


@dataclass
class Post:
    due: int  # the tick at whose end it is delivered
    message: object
    to: Entity | None = None
    audience: list | None = None  # those that have yet to hear it, once its delivery has begun


NOT_STATE = ("game", "_subscriptions", "_running", "_attachments")


def copy_of(state):
    return {name: value.copy() if type(value) in (list, dict) else value for name, value in state.items()}


class World:
    def __init__(self, tick_rate):
        self.tick_rate, self.tick = tick_rate, 0
        self._entities = {}  # by id: the living, and the dead through which look-ups still work
        self._last_id = self._attachments = 0
        self._classes = []  # of components, in order of arrival
        self._managers = {}
        self._posts, self._subscriptions, self._dying = [], [], []
        self._blocks, self._stepping, self._running = 0, False, []

    def __iter__(self):
        return iter([entity for entity in self._entities.values() if entity.alive])

    def __len__(self):
        return len(list(iter(self)))

    def find(self, name):
        return next((entity for entity in self if entity.name == name), None)

    def entity(self, id):
        if not 0 < id <= self._last_id:
            raise ValueError
        if id not in self._entities:
            raise DeadEntityError
        return self._entities[id]

    def query(self, *classes, without=()):
        return Query(self, classes, without)

    def manager(self, cls):
        if cls not in self._managers:
            self._managers[cls] = cls()
            self._managers[cls].world = self
        return self._managers[cls]

    def _managers_of(self, cls):
        return [self.manager(each) for each in manager_classes(cls)]

    def _check_unlocked(self):
        if self._blocks:
            raise RuntimeError

    def _check_not_in(self, *calls):
        if self._blocks or self._stepping or set(calls) & set(self._running):
            raise RuntimeError

    def _admit(self, components, order):
        classes = [type(part) for part in components]
        if len(set(classes)) < len(classes):
            raise ValueError
        check_siblings(components)
        for cls in classes:
            if cls not in self._classes:
                self._classes.append(cls)
                self._managers_of(cls)
        check_order(components, order)

    def _check_new(self, components):
        self._check_unlocked()
        if any(part._entity is not None for part in components):
            raise ValueError

    def spawn(self, *components, name=None, parent=None, order=()):
        recipe = components[0] if components and isinstance(components[0], Recipe) else None
        if recipe:
            components, name = recipe.make(), name or recipe.factory.__name__
        components = sorted(components, key=lambda part: type(part) is not Transform)
        if find(components, Transform) is None:
            components.insert(0, Transform())
        self._admit(components, order)
        if parent:
            parent._reach()
        self._check_new(components)
        self._last_id += 1
        entity = self._entities[self._last_id] = Entity(self, self._last_id, name, order, recipe)
        entity._attach(components)
        self.post(Spawned(entity))
        try:
            entity.parent = parent
            for part in components:
                part._start()
        except Exception:
            entity._undo()
            raise
        return entity

    def spawn_many(self, count, *templates):
        made = []
        try:
            for _ in range(count):
                made.append(self.spawn(*map(copy.copy, templates)))
        except Exception:
            for entity in reversed(made):
                entity._undo()
            raise
        return made

    def subscribe(self, topic, listener):
        self._subscriptions.append(Subscription(topic, listener))
        return self._subscriptions[-1]

    def post(self, message, to=None, delay=0.0):
        now = self.tick + self._stepping
        self._posts.append(
            Post(max(now + math.floor(delay * self.tick_rate + 0.5), self.tick + 1), message, to)
        )
        self._posts.sort(key=lambda post: post.due)

    def step(self):
        self._check_not_in("hook")
        self._stepping = True
        try:
            for *_, method, part, place in sorted(self._turns(), key=lambda turn: turn[0]):
                if part is None or (part._place == place and part._is_present() and part.enabled):
                    method(1 / self.tick_rate)
            self._deliver()
            for entity in [entity for entity in self._entities.values() if not entity.alive]:
                entity._erase()
        finally:
            self._stepping = False
            self.tick += 1

    def snapshot(self):
        self._check_not_in("hook")
        parts = [part for entity in self._entities.values() for part in entity._parts]
        things = [self, *self._entities.values(), *parts, *self._managers.values()]
        return [(thing, copy_of(vars(thing))) for thing in things]

    def restore(self, snapshot):
        self._check_not_in("hook", "send")
        for entity in self._entities.values():
            entity.alive = False
            for part in entity._parts:
                part._place, part._started = None, False
        for thing, state in snapshot:
            kept = {name: value for name, value in vars(thing).items() if name in NOT_STATE}
            thing.__dict__ = copy_of(state) | kept
        self._posts = [Post(post.due, post.message, post.to) for post in self._posts]
        for entity in self:
            entity.send(Restored())
        for subscription in self._subscriptions[:]:
            if subscription.listener and matches(subscription.topic, Restored()):
                subscription.listener(Restored())

    def _schedule(self):
        """By phase, then constraints, then definition."""

        def precedes(one, two):
            return one is not two and (issubclass(two, one.before) or issubclass(one, two.after))

        present = [cls for cls in (*self._classes, *self._managers) if hasattr(cls, "update")]
        involved = present[:]
        for cls in involved:  # one that is only named passes its constraints on
            involved += [named for named in (*cls.before, *cls.after) if named not in involved]
        left, ordered = [cls for cls in DEFINED if cls in involved], []
        while left:
            free = [cls for cls in left if not any(precedes(other, cls) for other in left)]
            ordered.append(min(free, key=lambda cls: (cls in present, cls.phase.value)))
            left.remove(ordered[-1])
        return [cls for cls in ordered if cls in present]

    def _turns(self):
        """(rank, method, component, its place in the order of attachment) for each call of a tick."""
        turn = {cls: index for index, cls in enumerate(self._schedule())}
        for cls, manager in self._managers.items():
            yield (turn[cls], -1), manager.update, None, None
        for entity in self:
            named = dict.fromkeys(filter(None, map(entity.get, entity.update_order)))
            listed = [
                (part, cls) for part in named for cls in sorted(acting_classes(type(part)), key=turn.get)
            ]
            moved = dict(zip(listed, sorted(turn[cls] for _, cls in listed), strict=True))
            for part in entity.components:
                calls = {
                    type(manager): types.MethodType(manager.each, part)
                    for manager in self._managers_of(type(part))
                }
                if hasattr(part, "update"):
                    calls[type(part)] = part.update
                for cls, method in calls.items():
                    taken = moved.get((part, cls), turn[cls])
                    rank = (
                        taken,
                        taken != turn[cls],
                        turn[cls],
                        self._classes.index(type(part)),
                        part._place,
                    )
                    yield rank, method, part, part._place

    def _deliver(self):
        while (is_due := self._posts and self._posts[0].due <= self.tick + 1) or self._dying:
            if not is_due:
                self.post(Destroyed(tuple(self._dying)))
                self._dying = []
            post = self._posts.pop(0)
            if post.to:
                post.to.send(post.message)
            elif not isinstance(post.message, Spawned) or post.message.entity.id in self._entities:
                self._publish(post)

    def _publish(self, post):
        def hearers(subscriptions):
            return [each for each in subscriptions if each.listener and matches(each.topic, post.message)]

        audience = hearers(post.audience or self._subscriptions)
        while audience:
            try:
                audience[0].listener(post.message)
            except Exception:
                if hearers(audience[1:]):
                    self._posts.insert(0, Post(post.due, post.message, None, audience[1:]))
                raise
            audience = hearers(audience[1:])
