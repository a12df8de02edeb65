"""One game that does whatever it is told to, on the engine or on the model, and notes all that it sees."""

import enum
import functools
from collections import deque
from dataclasses import dataclass
from types import SimpleNamespace

from pyengine import DeadEntityError, MissingComponentError, OrderError

PLACES = ("start", "stop", "update", "handler", "added", "removed", "each", "manager", "subscriber")
PLAIN = {str, int, float, bool, type(None)}
TICK_RATE = 64
CROWD = 60  # above this many entities, the game stops spawning in bulk


class Tantrum(Exception):
    """The game's own mistake."""


ERRORS = (
    Tantrum,
    DeadEntityError,
    MissingComponentError,
    OrderError,
    ValueError,
    RuntimeError,
    AttributeError,
)


class Signal(enum.Enum):
    GO = 1
    HALT = 2


@dataclass(frozen=True)
class Note:
    number: int


@dataclass(frozen=True)
class Urgent(Note):
    pass


@dataclass(frozen=True)
class Move:
    """Something to do. The numbers choose among whatever there is at the time; a `who` of 0 is the caller."""

    verb: str
    who: int = 0
    what: int = 0
    how: int = 0
    caught: bool = True


@functools.cache
def define(pe):
    """The game's classes. Their updates run natively, and now and then leave that path to call the game."""

    class Counted(pe.Component):
        count: int = 0

    class Velocity(Counted):
        dx: float = 1.0

    class Mover(Counted):
        velocity: Velocity = pe.sibling()

        def update(self, dt):
            self.transform.x += self.velocity.dx * dt
            self.count += 1
            if self.count % 7 == 0:
                self.world.game.reach("update", self)

    class Racer(Mover):
        pass

    class Gravity(Counted, before=(Mover,)):
        velocity: Velocity | None = pe.sibling()

        def update(self, dt):
            if self.velocity is not None:
                self.velocity.dx = self.velocity.dx * 0.5 + self.transform.y + 3

    class Chaser(Counted, phase=pe.Phase.LATE):
        target: pe.Entity | None = None

        def update(self, dt):
            if self.target is not None and self.target.alive:
                self.transform.y = self.transform.y * 0.5 + self.target.transform.x * 0.25

    class Actor(Counted):
        def start(self):
            self.world.game.reach("start", self)

        def stop(self):
            self.world.game.reach("stop", self)

        @pe.on(Note)
        def hear(self, message, sender):
            self.world.game.reach("handler", self, message, sender)

    class Star(Actor, after=(Mover,)):
        def update(self, dt):
            self.world.game.reach("update", self)

        @pe.on(Signal.GO)
        def obey(self, message):
            self.world.game.reach("handler", self, message)

    class Tank(Counted):
        @pe.on(pe.Restored)
        def wake(self, message):
            self.count += 100

    class Reserve(Tank, Actor):
        pass

    class Fuel(pe.Manager[Tank], before=(Gravity,)):
        rate = 1

        def added(self, tank):
            self.world.game.reach("added", tank)

        def removed(self, tank):
            self.world.game.reach("removed", tank)

        def update(self, dt):
            self.rate = len(self.components) % 3 + 1
            self.world.game.reach("manager", None)

        def each(self, tank, dt):
            tank.count += self.rate
            tank.transform.y += 1
            if tank.count % 5 == 0:
                self.world.game.reach("each", tank)

    class Audit(pe.Manager[Reserve]):
        def added(self, reserve):
            self.world.game.reach("added", reserve)

        def removed(self, reserve):
            self.world.game.reach("removed", reserve)

        def update(self, dt):
            pass

        def each(self, reserve, dt):
            reserve.count *= -1

    @pe.prefab
    def troop(count):
        return Velocity(), Star(count=count), Racer(), Tank()

    classes = (Velocity, Mover, Racer, Gravity, Chaser, Actor, Star, Tank, Reserve)
    return SimpleNamespace(**locals())


class Game:
    def __init__(self, pe, world, check=None):
        self.pe, self.world, self.cast, self.check = pe, world, define(pe), check
        world.game = self
        self.log, self.moves = [], 0
        self.traps = {place: deque() for place in PLACES}
        # What a game would keep, whatever has become of it since.
        self.entities, self.components = deque(maxlen=8), deque(maxlen=6)
        self.loops, self.subscriptions, self.snapshots = deque(maxlen=3), [], deque(maxlen=3)
        self.subscribe(None, 0, 1)

    def reach(self, place, component, *details):
        """The engine has called the game, which makes the next move that was left for this place."""
        self.note(place, component, *details)
        if self.traps[place]:
            if self.check:
                self.check(self.world, at_rest=False)
            self.play(self.traps[place].popleft(), component)

    def play(self, move, caller=None):
        self.moves += 1
        try:
            self.note(move.verb, getattr(self, move.verb)(self.choose(move.who, caller), move.what, move.how))
        except ERRORS as error:
            self.note(move.verb, next(cls for cls in ERRORS if isinstance(error, cls)))
            if not move.caught:
                raise

    def choose(self, who, caller=None):
        if who == 0 and caller is not None:
            return caller.entity
        entities = (list(self.entities) if who % 3 == 1 else list(self.world)) or list(self.entities)
        entity = entities[-(who // 3) % len(entities)] if entities else self.world.spawn()
        self.entities.append(entity)
        return entity

    def note(self, *things):
        self.log.append(self.describe(things))

    def describe(self, thing):
        """In terms that are equal between worlds."""
        pe, cls = self.pe, type(thing)
        if cls is tuple or cls is list:
            return [each if type(each) in PLAIN else self.describe(each) for each in thing]
        if cls is pe.Entity:
            return thing.id, thing.alive
        if cls is pe.Transform:
            return thing.x, thing.y
        if isinstance(thing, pe.Component):
            owner = getattr(thing, "entity", None)
            speed = thing.dx if cls is self.cast.Velocity else None
            return cls.__name__, owner and owner.id, thing.enabled, thing.count, speed
        if cls is pe.Destroyed:
            return "Destroyed", self.describe([(entity, entity.components) for entity in thing.entities])
        if cls in (pe.Spawned, pe.Loaded, pe.Unloaded):
            return cls.__name__, self.describe(thing.entity)
        if cls is pe.Restored:
            return "Restored"
        return thing.__name__ if isinstance(thing, type) else thing

    def survey(self):
        """All that can be seen of the world, and through what the game has kept."""
        self.note(self.world.tick, len(self.world), self.world.find("ann"), self.world.find(Signal.GO))
        for entity in self.world:
            self.note(entity, entity.name, entity.parent, entity.children, entity.components)
        self.note(*self.entities, *self.components)

    def some(self, what, most=3):
        """Up to `most` classes, from the digits of a number."""
        digits = [int(digit) for digit in str(what)[-most:]]
        return [self.cast.classes[digit - 1] for digit in digits if digit]

    def make(self, what, how):
        classes = self.some(what) if how % 16 == 15 else dict.fromkeys(self.some(what))
        made = [cls(count=how % 11) for cls in classes]
        if how % 2 == 0 and self.cast.Velocity not in classes:
            made.append(self.cast.Velocity(dx=float(how % 5)))
        return made

    def one(self, what):
        return self.cast.classes[what % len(self.cast.classes)]

    def message(self, what):
        return (Note(what), Urgent(what), Signal.GO, Signal.HALT, "unheard")[what % 5]

    # The verbs.

    def spawn(self, entity, what, how):
        made = self.make(what, how)
        self.components.extend(made[:1])
        options = ({}, {}, {"name": "ann"}, {"parent": entity}, {"order": self.order(what + how)})[how % 5]
        self.entities.append(self.world.spawn(self.pe.Transform(x=float(how % 7)), *made, **options))

    def spawn_many(self, entity, what, how):
        count = 1 if len(self.world) > CROWD else 1 + how % 24
        self.entities.append(self.world.spawn_many(count, *self.make(what, how))[-1])

    def spawn_prefab(self, entity, what, how):
        self.entities.append(self.world.spawn(self.cast.troop(what % 7)))

    def add(self, entity, what, how):
        made = [part for part in self.make(what, how) if how % 8 == 7 or entity.get(type(part)) is None]
        self.components.extend(made[:1])
        entity.add(*made)

    def reattach(self, entity, what, how):
        if self.components:
            (entity.add if how % 2 else self.world.spawn)(self.components[what % len(self.components)])

    def remove(self, entity, what, how):
        attached = [type(part) for part in entity.components]
        entity.remove(attached[-1 - what % len(attached)] if how % 4 else self.one(what))

    def destroy(self, entity, what, how):
        entity.destroy()

    def cull(self, entity, what, how):
        for index, each in enumerate(self.world):
            if (index + what) % (how % 3 + 1) == 0:
                each.destroy()

    def reparent(self, entity, what, how):
        entity.parent = self.choose(what) if how % 4 else None

    def rename(self, entity, what, how):
        entity.name = ("ann", Signal.GO, None)[what % 3]

    def order(self, what):
        return tuple(dict.fromkeys(self.some(what)))

    def reorder(self, entity, what, how):
        attached = [type(part) for part in entity.components[:0:-1]]
        entity.update_order = tuple(attached[: 2 + what % 3]) if how % 2 else self.order(what)

    def unload(self, entity, what, how):
        entity.unload()

    def load(self, entity, what, how):
        entity.load()

    def write(self, entity, what, how):
        part = entity.components[what % len(entity.components)]
        if part is entity.transform:
            part.x = part.y = float(how)
        elif isinstance(part, self.cast.Chaser):
            part.target = self.choose(how)
        else:
            part.count = how

    def write_kept(self, entity, what, how):
        if self.components:
            self.components[what % len(self.components)].count = how

    def toggle(self, entity, what, how):
        entity.components[-1 - what % len(entity.components)].enabled = how % 3 == 2

    def look(self, entity, what, how):
        pose, cls = entity.world_transform, self.one(what)
        return pose.x, pose.y, entity.loaded, entity.update_order, entity.get(cls), self.world.entity(how)

    def count(self, entity, what, how):
        components = self.world.manager(self.cast.Fuel).components
        return len(self.query(what, how)), sorted(map(self.describe, components))

    def send(self, entity, what, how):
        listeners = list(self.world.query(self.cast.Actor)) if how % 3 else []
        entity = listeners[how % len(listeners)].entity if listeners else entity
        (entity.components[-1] if how % 2 else entity).send(self.message(what))

    def post(self, entity, what, how):
        delay = (0, 0, 0.4, 0.6, 2, 3)[how // 2 % 6] / TICK_RATE
        self.world.post(self.message(what), to=None if how % 2 else entity, delay=delay)

    def subscribe(self, entity, what, how):
        if len(self.subscriptions) > 4 or (self.subscriptions and how % 3 == 0):
            self.subscriptions.pop(what % len(self.subscriptions)).cancel()
        else:
            topic, number = (
                (object, Note, Signal.GO, self.pe.Spawned, self.pe.Destroyed)[what % 5],
                self.moves,
            )
            listener = functools.partial(self.reach, "subscriber", None, number)
            self.subscriptions.append(self.world.subscribe(topic, listener))

    def query(self, what, how):
        classes = self.some(what, 1 + how % 2) or [self.cast.Counted]
        return self.world.query(*classes, without=(self.one(how),) if how % 3 == 0 else ())

    def begin_loop(self, entity, what, how):
        self.loops.append(iter(self.query(what, how)))

    def continue_loop(self, entity, what, how):
        if self.loops:
            return [next(self.loops[what % len(self.loops)], None) for _ in range(1 + how % 4)]

    def arrays(self, entity, what, how):
        with self.world.query(self.one(what)).arrays() as columns:
            columns.count[::2] += 1
            self.play(Move(VERBS[how % len(VERBS)], what, how // 7, how // 3))
            return columns.count.tolist()

    def step(self, entity, what, how):
        self.world.step()

    def snapshot(self, entity, what, how):
        self.snapshots.append(self.world.snapshot())

    def restore(self, entity, what, how):
        if self.snapshots:
            self.loops.clear()  # what one visits after a restore is not defined
            self.world.restore(self.snapshots[what % len(self.snapshots)])

    def tantrum(self, entity, what, how):
        raise Tantrum


# Some are listed twice or more, to be chosen more often.
VERBS = (
    *("step", "spawn", "add", "remove", "destroy", "tantrum", "send", "post") * 3,
    *("reparent", "write", "continue_loop", "reorder", "unload", "load") * 2,
    *("spawn_many", "spawn_prefab", "reattach", "cull", "rename", "write_kept", "toggle"),
    *("look", "count", "subscribe", "begin_loop", "arrays", "snapshot", "restore"),
)
