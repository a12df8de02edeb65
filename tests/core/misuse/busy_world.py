"""A small world that uses every part of the core, and the operations that the tests interrupt in it."""

import contextlib
import copy
import enum
import pickle

import pyengine as pe
from pyengine._core.ecs.validation import validate


class Mood(enum.Enum):
    CALM = 1
    CROSS = 2


class Tantrum(Exception):
    pass


class Speed(pe.Component):
    dx: float = 1.0


class Wide(pe.Component):
    """More numbers than an object keeps inside itself."""

    a: int = 1
    b: int = 2
    c: int = 3
    d: float = 4.0
    e: float = 5.0
    f: bool = True
    items: list[int] = [1, 2]


class Walker(pe.Component):
    speed: Speed = pe.sibling()
    mood: Mood = Mood.CALM
    steps: int = 0

    def update(self, dt):
        self.transform.x += self.speed.dx * dt
        self.steps += 1
        if self.mood is Mood.CALM and self.steps > 1:
            self.mood = Mood.CROSS
        if self.steps == 9:
            self.send("tired")


class Talker(pe.Component):
    heard: int = 0

    def start(self):
        self.send("hello")

    def update(self, dt):
        self.heard += 1

    @pe.on(str)
    @pe.on(pe.Touch)
    def hear(self, message):
        self.heard += 1

    def stop(self):
        self.heard = -1


class Tank(pe.Component):
    fuel: float = 9.0


class Fuel(pe.Manager[Tank]):
    def added(self, tank):
        tank.fuel += 1

    def removed(self, tank):
        tank.fuel -= 1

    def each(self, tank, dt):
        tank.fuel -= dt


class Stranger(Tank, after=Walker):
    """The world has none at first."""

    speed: Speed | None = pe.sibling()

    def update(self, dt):
        self.fuel += 1


class Census(pe.Manager[Stranger]):
    pass


class Dud(pe.Component):
    def start(self):
        self.world.spawn(Talker(), parent=self.entity)
        raise Tantrum


class Mark(pe.Component):
    size: int = 0


class Breeder(pe.Component):
    """Makes each of the changes that specialised code has an intrinsic for."""

    def update(self, dt):
        entity = self.world.spawn(pe.Transform(dt), Speed(dt))
        entity.add(Mark(2))
        self.total = sum([mark.size for mark in self.world.query(Mark)])
        entity.remove(Mark)
        entity.destroy()
        self.world.spawn(Speed(2), Tank())


@pe.prefab
def guard():
    return Speed(), Walker(), Talker(), Tank()


class Busy:
    def __init__(self, rewinds=False):
        world = self.world = pe.World(seed=1)
        self.beginning = world.snapshot() if rewinds else None
        self.hero = world.spawn(guard(), name=Mood.CALM)
        self.loner = world.spawn(Talker(), Speed(), Walker(steps=8), Wide(), order=(Talker, Walker))
        self.crowd = world.spawn_many(12, Speed(), Walker())
        self.subscription = world.subscribe(object, self.listen)
        self.snapshot, self.digest = self.beginning, None

    def listen(self, message):
        pass

    def with_family(self):
        self.child = self.world.spawn(Talker(), Tank(), parent=self.hero, name="child")
        self.world.spawn(Talker(), parent=self.child, name=Mood.CALM)

    def with_unloaded_hero(self):
        self.hero.unload()

    def with_mail(self):
        self.with_family()
        self.world.post("now", to=self.loner)
        self.world.post(Mood.CROSS)
        self.world.post("later", delay=2 / 60)
        self.child.destroy()
        self.crowd[3].destroy()

    def with_colliders(self):
        world = self.world
        world.add(pe.GridCollider(8, 8, {1: pe.CellShape(0, 0, 8, 8)}, rows=[[0, 0], [0, 0], [1, 1]]))
        self.hero.add(pe.Collider(6, 6), pe.Body(vy=900))
        self.loner.add(pe.Collider(20, 20))

    def with_index(self):
        self.world.spawn_many(20, pe.Collider(4, 4, mask=0))
        for _ in range(40):
            self.world.space.at_point(0, 0)
        len(self.world.query(pe.Collider, pe.Transform))

    def with_breeder(self):
        self.world.spawn(Breeder())
        for _ in range(2):
            self.world.wait_for_compiler()
            self.world.step()

    def with_stray_collider(self):
        self.with_colliders()
        self.hero.transform.x = float("nan")
        self.world.spawn(pe.Collider(2, 2), pe.Body())

    def with_past(self):
        self.with_mail()
        self.snapshot, self.digest = self.world.snapshot(), self.world.digest()
        self.world.step()
        self.hero.destroy()
        self.loner.remove(Wide)
        self.world.spawn(Stranger(), name="child")

    def check(self, interrupted=None):
        """The world is whole, and goes on working."""
        world = self.world
        if interrupted == "restore":  # which has to be made again
            world.restore(self.snapshot)
            assert world.digest() == self.digest
        validate(world)
        world.space._validate()
        for entity in world:
            entity.transform.x = 0
        world.step()
        assert [walker.entity for walker in world.query(Walker)] == [each for each in world if Walker in each]
        entity = world.spawn(guard(), Stranger(), name=Mood.CROSS)
        world.step()
        assert entity[Walker].steps == 1 and entity[Stranger].fuel > 10 and world.find(Mood.CROSS).alive
        for entity in world:
            entity.destroy()
        world.step()
        validate(world)
        assert len(world) == 0 and world.find(Mood.CALM) is None


def use_arrays(busy):
    with busy.world.query(pe.Transform, Speed).arrays() as (transforms, speeds):
        transforms.x += speeds.dx


def ask_between_changes(busy):
    world = busy.world
    for x in (10, 20):
        world.spawn(pe.Transform(x), pe.Collider(4, 4, mask=0), parent=busy.hero)
        busy.hero.transform.y += 1
        world.space.shapecast(pe.Collider(2, 2), 50, 0, 0, 0)
        for collider, _ in world.query(pe.Collider, pe.Transform):
            collider.entity.destroy()
            len(world.query(pe.Collider, pe.Transform))
            break


def failing(operation):
    def run(busy):
        with contextlib.suppress(Tantrum, pe.EngineError):
            operation(busy)

    return run


# Each has what prepares the world for it, or None, and then the operation.
OPERATIONS = {
    "make a world": (None, lambda busy: pe.World()),
    "spawn": (None, lambda busy: busy.world.spawn(Stranger(), Talker(), parent=busy.hero, name=Mood.CROSS)),
    "spawn in order": (None, lambda busy: busy.world.spawn(guard(), Wide(), order=(Tank, Walker))),
    "spawn in bulk": (None, lambda busy: busy.world.spawn_many(1100, Speed())[-1]),
    "spawn copies": (None, lambda busy: busy.world.spawn_many(2, Talker(), Wide())),
    "undo a spawn": (None, failing(lambda busy: busy.world.spawn(Talker(), Tank(), Dud(), name="dud"))),
    "add": (None, lambda busy: busy.loner.add(Stranger(), Tank())),
    "undo an add": (None, failing(lambda busy: busy.loner.add(Tank(), Dud()))),
    "remove": (None, lambda busy: [busy.hero.remove(Talker), busy.hero.remove(Tank)]),
    "destroy": (None, lambda busy: busy.loner.destroy()),
    "destroy a family": (Busy.with_family, lambda busy: busy.hero.destroy()),
    "give a first parent": (None, lambda busy: setattr(busy.loner, "parent", busy.hero)),
    "change parent": (Busy.with_family, lambda busy: setattr(busy.child, "parent", busy.loner)),
    "rename": (Busy.with_family, lambda busy: setattr(busy.hero, "name", Mood.CROSS)),
    "reorder": (None, lambda busy: setattr(busy.hero, "update_order", (Tank, Talker))),
    "unload": (None, lambda busy: busy.hero.unload()),
    "load": (Busy.with_unloaded_hero, lambda busy: busy.hero.load()),
    "look": (Busy.with_family, lambda busy: [busy.crowd[5].components, busy.hero.children, repr(busy.hero)]),
    "send": (None, lambda busy: busy.hero.send("hello")),
    "post": (None, lambda busy: [busy.world.post("a", to=busy.hero), busy.world.post("b", delay=0.03)]),
    "subscribe": (None, lambda busy: [busy.world.subscribe(str, len), busy.subscription.cancel()]),
    "query": (None, lambda busy: [row[1].dx for row in busy.world.query(Walker, Speed, without=Tank)]),
    "arrays": (None, use_arrays),
    "copy": (None, lambda busy: [copy.deepcopy(busy.loner[Wide]), pickle.dumps(busy.hero[Talker])]),
    "step": (Busy.with_mail, lambda busy: busy.world.step(2)),
    "collide": (Busy.with_colliders, lambda busy: busy.world.step()),
    "collide astray": (Busy.with_stray_collider, failing(lambda busy: busy.world.step())),
    "pairs": (Busy.with_colliders, lambda busy: busy.world.space.pairs()),
    "pairs astray": (Busy.with_stray_collider, failing(lambda busy: busy.world.space.pairs())),
    "raycast": (Busy.with_colliders, lambda busy: busy.world.space.raycast(4, -50, 4, 50)),
    "ask between changes": (Busy.with_index, ask_between_changes),
    "change natively": (Busy.with_breeder, lambda busy: busy.world.step()),
    "snapshot": (Busy.with_mail, lambda busy: busy.world.snapshot()),
    "digest": (Busy.with_mail, lambda busy: busy.world.digest()),
    "restore": (Busy.with_past, lambda busy: busy.world.restore(busy.snapshot)),
}


def prepared(name, rewinds=False):
    busy = Busy(rewinds)
    prepare, operation = OPERATIONS[name]
    if prepare:
        prepare(busy)
    return busy, lambda: operation(busy)
