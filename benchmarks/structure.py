"""Structural changes: spawning, destroying, adding and removing. Each timing includes making or freeing."""

from dataclasses import dataclass
from typing import Any

import esper
import xecs

import pyengine as pe
from benchmarks import classic, logic
from benchmarks.contest import Contender, Target, race
from benchmarks.logic import ENTITIES, PlainPosition, PlainVelocity, Velocity

BULK = 100_000
START = logic.starting_values(ENTITIES)


class Health(pe.Component):
    points: int = 3


class Stunned(pe.Component):
    seconds: float = 1.0


@dataclass(slots=True)
class PlainHealth:
    points: int
    entity: Any = None


@dataclass(slots=True)
class PlainStunned:
    seconds: float
    entity: Any = None


class Engine:
    def clear(self) -> None:
        self.world = pe.World()
        self.entities: list[pe.Entity] = []
        self.stunned = 0.0

    def spawn(self) -> None:
        spawn, transform = self.world.spawn, pe.Transform
        self.entities = [spawn(transform(x, y), Velocity(dx, dy), Health(3)) for x, y, dx, dy in START]

    def destroy(self) -> None:
        for entity in self.entities:
            entity.destroy()
        self.entities = []
        self.world.step()

    def add_and_remove(self) -> None:
        for entity in self.entities:
            entity.add(Stunned(2.0))
        self.stunned += sum([stunned.seconds for _, stunned in self.world.query(pe.Transform, Stunned)])
        for entity in self.entities:
            entity.remove(Stunned)

    def state(self) -> object:
        rows = self.world.query(pe.Transform, Velocity, Health)
        return [(p.x, p.y, v.dx, v.dy, h.points) for p, v, h in rows], self.stunned


class Spawner(pe.Component):
    def update(self, dt: float) -> None:
        self.made = [
            self.world.spawn(pe.Transform(x, y), Velocity(dx, dy), Health(3)) for x, y, dx, dy in START
        ]


class Destroyer(pe.Component):
    victims: list[pe.Entity]

    def update(self, dt: float) -> None:
        for entity in self.victims:
            entity.destroy()
        self.victims.clear()


class Stunner(pe.Component):
    victims: list[pe.Entity]
    total: float = 0.0

    def update(self, dt: float) -> None:
        for entity in self.victims:
            entity.add(Stunned(2.0))
        self.total += sum([stunned.seconds for _, stunned in self.world.query(pe.Transform, Stunned)])
        for entity in self.victims:
            entity.remove(Stunned)


class EngineInUpdate(Engine):
    """The same work, done by a component in one tick, which is timed whole."""

    def tick(self, component: pe.Component) -> None:
        director = self.world.spawn(component)
        self.world.step()
        director.destroy()

    def spawn(self) -> None:
        self.tick(spawner := Spawner())
        self.entities = spawner.made

    def destroy(self) -> None:
        self.tick(Destroyer(self.entities))

    def add_and_remove(self) -> None:
        self.tick(stunner := Stunner(self.entities))
        self.stunned += stunner.total


class Esper:
    def clear(self) -> None:
        esper.clear_database()
        self.entities: list[int] = []
        self.stunned = 0.0

    def spawn(self) -> None:
        spawn = esper.create_entity
        self.entities = [
            spawn(PlainPosition(x, y), PlainVelocity(dx, dy), PlainHealth(3)) for x, y, dx, dy in START
        ]

    def destroy(self) -> None:
        for entity in self.entities:
            esper.delete_entity(entity)
        self.entities = []
        esper.clear_dead_entities()

    def add_and_remove(self) -> None:
        for entity in self.entities:
            esper.add_component(entity, PlainStunned(2.0))
        rows = esper.get_components(PlainPosition, PlainStunned)
        self.stunned += sum([stunned.seconds for _, (_, stunned) in rows])
        for entity in self.entities:
            esper.remove_component(entity, PlainStunned)

    def state(self) -> object:
        rows = sorted(esper.get_components(PlainPosition, PlainVelocity, PlainHealth))
        return [(p.x, p.y, v.dx, v.dy, h.points) for _, (p, v, h) in rows], self.stunned


class Classic:
    def clear(self) -> None:
        self.world = classic.World([])
        self.stunned = 0.0

    def spawn(self) -> None:
        spawn = classic.Entity
        self.world.entities = [
            spawn((), position=PlainPosition(x, y), velocity=PlainVelocity(dx, dy), health=PlainHealth(3))
            for x, y, dx, dy in START
        ]

    def destroy(self) -> None:
        for entity in self.world.entities:
            entity.destroy()
        self.world.sweep()

    def add_and_remove(self) -> None:
        entities = self.world.entities
        for entity in entities:
            entity.add("stunned", PlainStunned(2.0))
        self.stunned += sum(
            [
                entity.components["stunned"].seconds
                for entity in entities
                if "stunned" in entity.components and "position" in entity.components
            ]
        )
        for entity in entities:
            entity.remove("stunned")

    def state(self) -> object:
        rows = [entity.components.values() for entity in self.world.entities]
        return [(p.x, p.y, v.dx, v.dy, h.points) for p, v, h in rows], self.stunned


def contend(title: str, action: str, baseline: str, factor: float) -> bool:
    def contender(design: Engine | Esper | Classic) -> Contender:
        def prepare() -> None:
            design.clear()
            if action != "spawn":
                design.spawn()

        return Contender(getattr(design, action), design.state, prepare)

    engines = {"pyengine, in an update": EngineInUpdate(), "pyengine, outside a tick": Engine()}
    designs = engines | {"esper": Esper(), "classic": Classic()}
    contenders = {name: contender(design) for name, design in designs.items()}
    return race(title, contenders, ENTITIES, [Target(name, baseline, factor) for name in engines], 25)


class XecsPosition(xecs.Component):
    x: xecs.Float = xecs.float_(default=1.0)
    y: xecs.Float = xecs.float_(default=2.0)


class XecsVelocity(xecs.Component):
    dx: xecs.Float = xecs.float_(default=3.0)
    dy: xecs.Float = xecs.float_(default=4.0)


class EngineInBulk:
    def clear(self) -> None:
        self.world = pe.World()

    def spawn(self) -> None:
        self.world.spawn_many(BULK, pe.Transform(1, 2), Velocity(3, 4))

    def state(self) -> object:
        return logic.state(self.world)


class XecsInBulk:
    """Its pools are allocated and filled beforehand, as it requires, so that part is not timed."""

    def clear(self) -> None:
        def system(commands: xecs.Commands) -> None:
            commands.spawn((XecsPosition, XecsVelocity), BULK)

        self.app = xecs.RealTimeApp()
        self.app.add_pool(XecsPosition.create_pool(BULK))
        self.app.add_pool(XecsVelocity.create_pool(BULK))
        self.app.add_startup_system(system)

    def spawn(self) -> None:
        self.app.update()

    def state(self) -> object:
        position, velocity = self.app.world.get_view(XecsPosition), self.app.world.get_view(XecsVelocity)
        columns = (position.x, position.y, velocity.dx, velocity.dy)
        return list(zip(*(column.numpy().tolist() for column in columns), strict=True))


def in_bulk() -> bool:
    designs = {"pyengine": EngineInBulk(), "xecs": XecsInBulk()}
    contenders = {name: Contender(one.spawn, one.state, one.clear) for name, one in designs.items()}
    return race(
        f"spawn_many, {BULK:,} entities, per entity", contenders, BULK, [Target("pyengine", "xecs", 3)]
    )


def run() -> bool:
    return all(
        [
            contend("Spawn, three components, per entity", "spawn", "esper", 3),
            contend("Destroy and free, per entity", "destroy", "classic", 2),
            contend("Add, query and remove, per entity", "add_and_remove", "classic", 2),
            in_bulk(),
        ]
    )
