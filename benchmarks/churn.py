"""Logic while entities come and go, and after they have done so for a long time."""

import random
from collections.abc import Callable

import esper

import pyengine as pe
from benchmarks import classic, keel_logic, logic
from benchmarks.contest import Contender, Target, race
from benchmarks.logic import DT, ENTITIES, TICKS, Ball, PlainPosition, PlainVelocity, Velocity

TURNOVER = ENTITIES // 100
LONG = 600  # ticks, in which the whole population is replaced six times
ROUNDS = 15


class Health(pe.Component):
    points: int = 3


class Stunned(pe.Component):
    seconds: float = 1.0


def churning(spawn: Callable, destroy: Callable, tick: Callable, state: Callable) -> Contender:
    """Each tick replaces the same randomly chosen 1% of the entities, whatever the contender."""
    start = logic.starting_values(ENTITIES)
    entities = [spawn(*values) for values in start]
    chance = random.Random(3)
    victims = iter([chance.sample(range(ENTITIES), TURNOVER) for _ in range(ROUNDS * TICKS)])

    def run() -> None:
        for _ in range(TICKS):
            for index in next(victims):
                destroy(entities[index])
                x, y, dx, dy = start[index]
                entities[index] = spawn(x, y, dx, dy)
            tick()

    return Contender(run, lambda: sorted(state()))


def engine() -> Contender:
    world = pe.World()

    def spawn(x: float, y: float, dx: float, dy: float) -> pe.Entity:
        return world.spawn(pe.Transform(x, y), Velocity(dx, dy), Ball())

    return churning(spawn, pe.Entity.destroy, world.step, lambda: logic.state(world))


def keelpy() -> Contender:
    world, _ = keel_logic.populate([])

    def spawn(x: float, y: float, dx: float, dy: float) -> int:
        return world.spawn(keel_logic.Position(x, y), keel_logic.Velocity(dx, dy))

    def tick() -> None:
        world.flush()
        keel_logic.balls(world, DT)

    return churning(spawn, world.despawn, tick, lambda: keel_logic.state(world))


def esper_loop() -> Contender:
    esper.clear_database()

    def spawn(x: float, y: float, dx: float, dy: float) -> int:
        return esper.create_entity(PlainPosition(x, y), PlainVelocity(dx, dy))

    def tick() -> None:
        esper.clear_dead_entities()
        logic.esper_tick(DT)

    def state() -> logic.Start:
        return [(p.x, p.y, v.dx, v.dy) for _, (p, v) in esper.get_components(PlainPosition, PlainVelocity)]

    return churning(spawn, esper.delete_entity, tick, state)


def classic_design() -> Contender:
    world = classic.World([])
    order = ("ball",)

    def spawn(x: float, y: float, dx: float, dy: float) -> classic.Entity:
        position, velocity = PlainPosition(x, y), PlainVelocity(dx, dy)
        entity = classic.Entity(order, position=position, velocity=velocity, ball=logic.ClassicBall())
        world.entities.append(entity)
        return entity

    def state() -> logic.Start:
        pairs = [(entity.components["position"], entity.components["velocity"]) for entity in world.entities]
        return [(p.x, p.y, v.dx, v.dy) for p, v in pairs]

    return churning(spawn, classic.Entity.destroy, lambda: world.step(DT), state)


def during_churn() -> bool:
    contenders = {
        "pyengine": engine(),
        "keelpy": keelpy(),
        "esper": esper_loop(),
        "classic": classic_design(),
    }
    title = "A tick in which 1% die and 1% are spawned, per living entity"
    return race(title, contenders, ENTITIES * TICKS, [Target("pyengine", "keelpy", 3)], ROUNDS)


def worn_world() -> pe.World:
    """Balls of two kinds among scenery and drifters, after long churn and many changes of kind."""
    world = pe.World()
    chance = random.Random(4)
    start = logic.starting_values(2 * ENTITIES)

    def spawn(index: int) -> pe.Entity:
        x, y, dx, dy = start[index]
        kinds = ((Velocity(dx, dy), Ball()), (Health(), Ball(), Velocity(dx, dy)), (Velocity(dx, dy),), ())
        return world.spawn(pe.Transform(x, y), *kinds[index % 4])

    entities = [spawn(index) for index in range(len(start))]
    for _ in range(LONG):
        for index in chance.sample(range(len(start)), 2 * TURNOVER):
            entities[index].destroy()
            entities[index] = spawn(index)
        for entity in chance.sample(entities, TURNOVER):
            if Stunned in entity:
                entity.remove(Stunned)
            else:
                entity.add(Stunned())
        world.step()
    return world


def after_churn() -> bool:
    world = worn_world()

    def state() -> logic.Start:
        return [(t.x, t.y, v.dx, v.dy) for t, v, _ in world.query(pe.Transform, Velocity, Ball)]

    contenders = {
        "pyengine": Contender(lambda: world.step(TICKS), state),
        "pyengine, undisturbed": logic.engine(state(), Ball),
        "esper, undisturbed": logic.esper_loop(state()),
    }
    title = "Logic after long churn, among mixed kinds, per entity and tick"
    return race(title, contenders, ENTITIES * TICKS, [Target("pyengine", "esper, undisturbed", 20)])


def run() -> bool:
    return all([after_churn(), during_churn()])
