"""The operations whose growth is measured. Each sets up for a size, and returns the work to time."""

import itertools
import random
import types
from collections.abc import Callable
from typing import Any, TypeAlias

import pyengine as pe

Work: TypeAlias = Callable[[], object]
Operation: TypeAlias = Callable[[int], Work]

OPERATIONS: list[tuple[str, int, Operation]] = []


def measured(title: str, size: int) -> Callable[[Operation], Operation]:
    def register(operation: Operation) -> Operation:
        OPERATIONS.append((title, size, operation))
        return operation

    return register


class Tag(pe.Component):
    value: int = 0

    @pe.on(str)
    def hear(self, message: str) -> None:
        self.value += 1


class Mover(pe.Component):
    def update(self, dt: float) -> None:
        self.transform.x += dt


def new_class(base: Any, members: dict[str, object] | None = None, **keywords: object) -> Any:
    return types.new_class("Made", (base,), keywords, lambda space: space.update(members or {}))


def crowd(size: int, **options: Any) -> tuple[pe.World, list[pe.Entity]]:
    world = pe.World()
    return world, list(world.spawn_many(size, Tag(), **options))


def for_each(items: Any, action: Callable[[Any], object], world: pe.World, ticks: int = 1) -> Work:
    def work() -> None:
        for item in items:
            action(item)
        world.step(ticks)

    return work


def nothing(*_: object) -> None:
    pass


@measured("spawn", 2000)
def spawn(size: int) -> Work:
    world = pe.World()
    return for_each(range(size), lambda _: world.spawn(Tag(), Mover()), world)


@measured("spawn_many", 10_000)
def spawn_many(size: int) -> Work:
    world = pe.World()
    return for_each([size], lambda count: world.spawn_many(count, Tag(), Mover()), world)


@measured("destroy", 2000)
def destroy(size: int) -> Work:
    world, entities = crowd(size)
    return for_each(entities, pe.Entity.destroy, world)


@measured("add and remove", 2000)
def add_and_remove(size: int) -> Work:
    world, entities = crowd(size)
    return for_each(entities, lambda entity: (entity.remove(Tag), entity.add(Mover())), world)


@measured("query", 2000)
def query(size: int) -> Work:
    world, _ = crowd(size)
    return lambda: list(world.query(pe.Transform, Tag, without=Mover))


@measured("count a class after each spawn", 1000)
def count_while_spawning(size: int) -> Work:
    world = pe.World()
    return for_each(range(size), lambda _: (world.spawn(Tag()), len(world.query(Tag))), world)


@measured("one() after each spawn", 1000)
def one_while_spawning(size: int) -> Work:
    world = pe.World()
    world.spawn(Mover())
    return for_each(range(size), lambda _: (world.spawn(Tag()), world.one(Mover)), world)


@measured("distinct names", 1000)
def distinct_names(size: int) -> Work:
    world = pe.World()
    return for_each(map(str, range(size)), lambda name: (world.spawn(name=name), world.find(name)), world)


@measured("rename to one name", 500)
def rename(size: int) -> Work:
    world, entities = crowd(size)
    random.Random(1).shuffle(entities)
    return for_each(entities, lambda entity: setattr(entity, "name", "same"), world)


@measured("find and destroy by one name", 2000)
def find_and_destroy(size: int) -> Work:
    world, entities = crowd(size, name="same")
    return for_each(entities, lambda _: world.find("same").destroy(), world)  # type: ignore[union-attr]


def classes_at_work(classes: list[Any]) -> Work:
    world = pe.World()
    return for_each(classes, lambda cls: world.spawn(cls()), world, 2)


@measured("define classes", 30)
def define_classes(size: int) -> Work:
    return lambda: [new_class(Mover) for _ in range(size)]


@measured("component classes", 30)
def many_classes(size: int) -> Work:
    return classes_at_work([new_class(Tag) for _ in range(size)])


@measured("classes with a manager each", 30)
def many_managers(size: int) -> Work:
    classes = [new_class(Tag) for _ in range(size)]
    for cls in classes:
        new_class(pe.Manager[cls])  # type: ignore[valid-type]
    return classes_at_work(classes)


@measured("classes, each after the last", 30)
def chained_classes(size: int) -> Work:
    classes = [new_class(Mover)]
    while len(classes) < size:
        classes.append(new_class(Mover, after=classes[-1]))
    world = pe.World(compile=False)
    return for_each(classes, lambda cls: world.spawn(cls()), world, 2)


@measured("fields of a class", 50)
def many_fields(size: int) -> Work:
    names = [f"field_{number}" for number in range(size)]
    members = {"__annotations__": dict.fromkeys(names, float)}
    return lambda: pe.World().spawn(new_class(pe.Component, members)(**dict.fromkeys(names, 1.0)))


ORDERED = [new_class(Mover) for _ in range(7)]


@measured("distinct update orders", 200)
def many_orders(size: int) -> Work:
    world = pe.World()
    orders = itertools.islice(itertools.permutations(ORDERED), size)
    return for_each(orders, lambda order: world.spawn(*(cls() for cls in ORDERED), order=order), world, 3)


@measured("children of one parent", 2000)
def many_children(size: int) -> Work:
    world, children = crowd(size)
    parent = world.spawn()

    def work() -> None:
        for child in children:
            child.parent = parent
        parent.destroy()
        world.step()

    return work


@measured("depth of a hierarchy", 2000)
def deep_hierarchy(size: int) -> Work:
    world, links = crowd(size)

    def work() -> None:
        for parent, child in itertools.pairwise(links):
            child.parent = parent
        for link in reversed(links):
            link.world_transform  # noqa: B018
        links[0].destroy()
        world.step()

    return work


@measured("branches, each adopted by the last", 1000)
def adopted_branches(size: int) -> Work:
    world, links = crowd(size)
    for link in links:
        world.spawn(parent=link)
    return for_each(itertools.pairwise(links), lambda pair: setattr(pair[1], "parent", pair[0]), world)


@measured("posts to entities", 2000)
def posts(size: int) -> Work:
    world, entities = crowd(size)
    return for_each(entities, lambda entity: world.post("hello", to=entity), world)


@measured("delayed posts, a tick apart", 1000)
def delayed_posts(size: int) -> Work:
    world = pe.World()
    return for_each(range(size), lambda tick: world.post("hello", delay=tick / 60), world, size)


@measured("subscribers of one class", 1000)
def subscribers(size: int) -> Work:
    world = pe.World()
    world.post("hello")
    return for_each(range(size), lambda _: world.subscribe(str, nothing), world)


@measured("subscriptions, each cancelled by a post", 300)
def cancelled_subscriptions(size: int) -> Work:
    world = pe.World()
    world.subscribe(pe.Subscription, pe.Subscription.cancel)
    return for_each([world.subscribe(str, nothing) for _ in range(size)], world.post, world)


@measured("message classes, with a subscriber each", 100)
def message_classes(size: int) -> Work:
    world = pe.World()
    classes = [new_class(object) for _ in range(size)]
    return for_each(classes, lambda cls: (world.subscribe(cls, nothing), world.post(cls())), world)


@measured("timers, a tick apart", 300)
def timers(size: int) -> Work:
    world = pe.World()
    return for_each(range(size), lambda tick: world.after(tick / 60, nothing), world, size)


@measured("timers that end with one entity", 2000)
def tethered_timers(size: int) -> Work:
    world, [entity] = crowd(1)
    for _ in range(size):
        world.after(1, nothing, entity=entity)
    return entity.destroy


@measured("tweens", 200)
def tweens(size: int) -> Work:
    world, entities = crowd(size)
    return for_each(entities, lambda entity: world.tween(entity, 0.05, x=1), world, 4)


@measured("scripts that await a message", 200)
def scripts(size: int) -> Work:
    async def listen() -> None:
        await pe.receive(str)

    world, entities = crowd(size)
    for entity in entities:
        world.start_script(listen(), entity=entity)
    return for_each(entities, lambda entity: (world.post(1), world.post("go", to=entity)), world)


def in_a_row(size: int, *components: pe.Component) -> tuple[pe.World, list[pe.Entity]]:
    world = pe.World()
    entities = list(world.spawn_many(size, *components))
    for number, entity in enumerate(entities):
        entity.transform.x = 7 * number
    world.step()
    return world, entities


@measured("moving colliders, spread out", 500)
def spread_colliders(size: int) -> Work:
    world, _ = in_a_row(size, pe.Collider(8, 8), pe.Body(vx=5))
    return lambda: world.step(3)


@measured("pairs of colliders in one spot", 10_000)
def touching_colliders(size: int) -> Work:
    world = pe.World()
    world.spawn_many(round((2 * size) ** 0.5), pe.Collider(8, 8))
    return lambda: (world.step(3), world.space.pairs())


@measured("colliders in one spot that ignore each other", 500)
def aloof_colliders(size: int) -> Work:
    world = pe.World()
    world.spawn_many(size, pe.Collider(8, 8, layer=2, mask=1), pe.Body(vx=5))
    world.spawn(pe.Collider(8, 8))
    return lambda: world.step(3)


@measured("bodies in one spot, on a floor", 500)
def bodies_on_a_floor(size: int) -> Work:
    world = pe.World()
    world.spawn_many(size, pe.Collider(8, 8, layer=2, mask=1), pe.Body(gravity=900))
    world.spawn(pe.Transform(y=8), pe.Collider(80, 8, solid=True))
    return lambda: world.step(3)


@measured("destroy touching colliders", 500)
def destroy_colliders(size: int) -> Work:
    world, entities = in_a_row(size, pe.Collider(8, 8), Tag())
    return for_each(entities, pe.Entity.destroy, world)


@measured("a ray from each collider", 300)
def rays(size: int) -> Work:
    world, _ = in_a_row(size, pe.Collider(8, 8))
    return for_each(range(0, 7 * size, 7), lambda x: world.space.raycast(x, -9, x, 9), world)


class Scout(pe.Component):
    def update(self, dt: float) -> None:
        self.transform.y += dt
        self.world.space.at_point(self.transform.x, self.transform.y)


@measured("each collider moves, then looks around", 200)
def move_and_look(size: int) -> Work:
    world, _ = in_a_row(size, pe.Collider(8, 8), Scout())
    return world.step


@measured("look around, then spawn", 300)
def look_and_spawn(size: int) -> Work:
    world, entities = in_a_row(size, pe.Collider(8, 8, mask=0))

    def act(entity: pe.Entity) -> None:
        x = entity.transform.x
        if not world.space.at_point(x, 20):
            world.spawn(pe.Transform(x, 20), pe.Collider(4, 4, mask=0))

    return for_each(entities, act, world)


@measured("destroy the nearest", 300)
def destroy_nearest(size: int) -> Work:
    world, _ = in_a_row(size, pe.Collider(8, 8, mask=0))

    def act(_: int) -> None:
        if nearest := world.space.nearest(0, 0):
            nearest.destroy()

    return for_each(range(size), act, world)


@measured("count a query, then destroy its first match", 1000)
def destroy_first_match(size: int) -> Work:
    world = pe.World()
    world.spawn_many(size, Tag(), Mover())

    def act(_: int) -> None:
        if len(world.query(Tag, Mover)):
            next(iter(world.query(Tag, Mover)))[0].entity.destroy()

    return for_each(range(size), act, world)


@measured("destroy touching rigid bodies", 60)
def destroy_rigid_bodies(size: int) -> Work:
    world, entities = in_a_row(size, pe.RigidBody(8, 8))
    return for_each(entities, pe.Entity.destroy, world)


class Value(pe.Resource[int]):
    def load(self) -> int:
        return 1


class Holder(pe.Component):
    held: object = None


@measured("resources", 100)
def resources(size: int) -> Work:
    world = pe.World()
    spawning = for_each(range(size), lambda number: world.spawn(Holder(Value(str(number)))), world)
    return lambda: (spawning(), world.wait_for_resources())


@measured("snapshot, restore and digest", 500)
def snapshots(size: int) -> Work:
    world = pe.World()
    entities = [world.spawn(Tag(), Holder([number]), name=str(number)) for number in range(size)]

    def work() -> None:
        snapshot = world.snapshot()
        for_each(entities, pe.Entity.destroy, world)()
        world.restore(snapshot)
        world.digest()

    return work


def drawn(size: int, make: Callable[[int], pe.Component]) -> Work:
    world = pe.World()

    def work() -> None:
        with pe.Game(world, size=(8, 8), headless=True) as game:
            for number in range(size):
                world.add(make(number))
            game.run(ticks=2)

    return work


@measured("shapes, each in its own layer", 1000)
def shapes(size: int) -> Work:
    return drawn(size, lambda number: pe.Shape(2, 2, layer=-number))


@measured("distinct texts", 200)
def texts(size: int) -> Work:
    return drawn(size, lambda number: pe.Text(str(number)))
