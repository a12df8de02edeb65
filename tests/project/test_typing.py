"""A game passes mypy --strict and pyright with precise types, and both find its mistakes."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import pyengine as pe

# An ignore that silences nothing is an error, so each one asserts that the checker objects.
GAME = """
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum
from typing import assert_type

import pyengine as pe

class Signal(Enum):
    GO = 1

@dataclass
class Bounced:
    speed: float

class Velocity(pe.Component):
    dx: float = 0.0
    dy: float = 0.0

class Tank(pe.Component):
    fuel: float
    cargo: list[str] = field(default_factory=list)
    _: KW_ONLY
    leaks: bool = False

class Ball(pe.Component, after=Velocity, phase=pe.Phase.PHYSICS):
    velocity: Velocity = pe.sibling()
    tank: Tank | None = pe.sibling()
    trail: list[float] = pe.transient(default_factory=list)
    floor: float = 600.0

    def update(self, dt: float) -> None:
        self.transform.y += self.velocity.dy * dt
        self.enabled = self.world.random.random() < 0.5
        self.send(Bounced(self.velocity.dy))
        assert_type(self.world, pe.World)
        assert_type(self.entity, pe.Entity)

    @pe.on(Bounced)
    def jump(self, message: Bounced, sender: pe.Component | None) -> None:
        self.velocity.dy = -message.speed

class Fuel(pe.Manager[Tank], before=(Ball, Velocity)):
    rate = 1.0

    def each(self, tank: Tank, dt: float) -> None:
        tank.fuel -= self.rate * dt

class Dot(pe.Shape):
    kind = "ellipse"

    def update(self, seconds: float) -> None:
        self.color = "red"
        assert_type(self.color, tuple[int, int, int, int])

@pe.prefab
def spark(rate: float = 5) -> list[pe.Component]:
    return [Dot(2, 2, "gold", layer=1), pe.Particles(rate=rate), pe.Health(destroy_on_death=False)]

async def wait(world: pe.World) -> None:
    assert_type(await pe.receive(pe.Touch, timeout=1), pe.Touch | None)
    assert_type(await world.after(1, print), bool)
    assert_type(await world.start_script(pe.sleep(1)), bool)
    assert_type(await world.start_script(pe.receive(pe.Touch)), pe.Touch | None)

def mourn(batch: pe.Destroyed) -> None:
    assert_type(batch.entities[0], pe.Entity)

world = pe.World(seed=1, tick_rate=30)
ball = world.spawn(pe.Transform(x=10), Velocity(), Ball(500), Tank(1, leaks=True), name="ball")
ball.update_order = (Velocity, Ball)
assert_type(ball[Ball], Ball)
assert_type(ball.get(Tank), Tank | None)
assert_type(world.one(Ball), Ball)
assert_type(world.find(Signal.GO), pe.Entity | None)
assert_type(world.spawn_many(2, Velocity()), Sequence[pe.Entity])
assert_type(world.manager(Fuel), Fuel)
assert_type(world.manager(Fuel).components[0], Tank)
assert_type(list(world.query(Ball, without=Tank)), list[Ball])
assert_type(list(world.query(Ball, Tank, without=(Velocity,))), list[tuple[Ball, Tank]])
six = world.query(Ball, Tank, Velocity, pe.Transform, Ball, Tank)
assert_type(six, pe.Query[tuple[Ball, Tank, Velocity, pe.Transform, Ball, Tank]])
with world.query(pe.Transform, Velocity).arrays() as (transforms, velocities):
    transforms.x += velocities.dx
with world.query(Velocity).arrays() as velocities:
    velocities.dy = 0
world.subscribe(pe.Destroyed, mourn).cancel()
world.subscribe(Bounced, lambda message: print(message.speed))
world.subscribe(Signal.GO, lambda message: print(message.name))
world.post(Bounced(1), to=ball, delay=0.5)
world.spawn(spark(rate=2), pe.Text("1", size=16))
world.step(len({ball[Ball], ball[Tank]}))

def vectors(body: pe.Body, camera: pe.Camera) -> None:
    ball.transform.position = 1, 2
    ball.transform.position += body.velocity * 0.5
    body.velocity.y += 1
    assert_type(ball.transform.position, pe.Vec2)
    assert_type(body.velocity * body.velocity, float)
    camera.bounds = pe.Box(ball.transform.position, (8, 8))
    world.space.in_radius(ball.transform.position, 5)
    world.tween(ball, 1, position=pe.Vec2(1, 2))
    pe.Line([pe.Vec2(), (1, 1)])
    body.velocity = 3  # type: ignore[assignment]

def mistakes() -> None:
    Velocity(dx="fast")  # type: ignore[arg-type]
    Velocity(dz=1)  # type: ignore[call-arg]
    Tank()  # type: ignore[call-arg]
    Ball(trail=[])  # type: ignore[call-arg]
    Ball(velocity=Velocity())  # type: ignore[call-arg]
    ball[Ball].flor = 1  # type: ignore[attr-defined]
    ball[Ball].tank.fuel  # type: ignore[union-attr]
    ball[Ball].floor = "low"  # type: ignore[assignment]
    ball.transform.z  # type: ignore[attr-defined]
    ball[Ball].world = world  # type: ignore[misc]
    ball.add(Velocity)  # type: ignore[arg-type]
    world.spawn(nmae="ball")  # type: ignore[arg-type]
    world.subscribe(Bounced, mourn)  # type: ignore[arg-type]
    world.subscribe(Bounced, lambda message: message.sped)  # type: ignore[attr-defined]
    world.manager(Tank)  # type: ignore[type-var]
    pe.World(tickrate=30)  # type: ignore[arg-type]
    spark(rate="high")  # type: ignore[arg-type]
    Dot(color=3)  # type: ignore[arg-type]
    pe.Text("1", algin="left")  # type: ignore[call-arg]
    pe.Text("1").size = "big"  # type: ignore[assignment]
    pe.Body(grounded=True)  # type: ignore[call-arg]
    pe.Sprites  # type: ignore[attr-defined]
"""


PYRIGHT = {
    "typeCheckingMode": "standard",
    "enableTypeIgnoreComments": True,
    "reportUnnecessaryTypeIgnoreComment": "error",
    "reportUnusedExpression": "none",
}
COMMANDS = {
    "python": [],
    "mypy": ["-m", "mypy", "--strict", "--config-file="],
    "pyright": ["-m", "basedpyright", "--pythonpath", sys.executable],
}


@pytest.mark.parametrize("program", COMMANDS)
def test_a_game_runs_and_passes_strict_checks(program, tmp_path):
    (tmp_path / "game.py").write_text(GAME)
    (tmp_path / "pyrightconfig.json").write_text(json.dumps(PYRIGHT))
    # As an installed package: mypy then needs py.typed, and reports only the game's own errors.
    environment = {**os.environ, "PYTHONPATH": str(Path(pe.__file__).resolve().parent.parent)}
    command = [sys.executable, *COMMANDS[program], "game.py"]
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
