"""`pe.Environment`: a step beside the same game on plain objects, the wrapper's own cost, and resets."""

import random
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any
from unittest.mock import patch

import gymnasium as gym
import numpy as np

import pyengine as pe
from benchmarks.back_ends import MACHINE_CODE, available_back_ends, back_end
from benchmarks.contest import OUTCOMES, Contender, Target, race, record
from pyengine.compiler.blocks import compilation as blocks
from pyengine.compiler.ir import compilation as specialised

ENTITIES = 1000
STEPS = 200  # in a round
SIDE = 1000.0
ACTIONS = ("left", "right", "up", "down")
OBSERVATIONS = gym.spaces.Box(-1e6, 1e6, (4,))
MOVES = list(np.random.default_rng(1).integers(2, size=(STEPS, len(ACTIONS)), dtype=np.int8))


class Ship(pe.Component):
    def update(self, dt: float) -> None:
        self.transform.x += 90 * self.world.input.axis("left", "right") * dt
        self.transform.y += 90 * self.world.input.axis("up", "down") * dt


class Chaser(pe.Component):
    """Steers towards the ship, and bounces off the walls."""

    ship: pe.Entity
    vx: float
    vy: float

    def update(self, dt: float) -> None:
        at, ship = self.transform, self.ship.transform
        dx, dy = ship.x - at.x, ship.y - at.y
        pull = 4000 * dt / (dx * dx + dy * dy + 100)
        self.vx += dx * pull
        self.vy += dy * pull
        at.x += self.vx * dt
        at.y += self.vy * dt
        if not 0 < at.x < SIDE:
            self.vx = -self.vx
        if not 0 < at.y < SIDE:
            self.vy = -self.vy


class OrdinaryChaser(pe.Component):
    """It keeps the ship's transform, which blocks cannot read, so it runs in specialised code."""

    ship: pe.Transform
    vx: float
    vy: float

    def update(self, dt: float) -> None:
        at = self.transform
        dx, dy = self.ship.x - at.x, self.ship.y - at.y
        pull = 4000 * dt / (dx * dx + dy * dy + 100)
        self.vx += dx * pull
        self.vy += dy * pull
        at.x += self.vx * dt
        at.y += self.vy * dt
        if not 0 < at.x < SIDE:
            self.vx = -self.vx
        if not 0 < at.y < SIDE:
            self.vy = -self.vy


def starting_values(generator: random.Random, count: int) -> list[list[float]]:
    return [[generator.uniform(*span) for span in [(0, SIDE)] * 2 + [(-50, 50)] * 2] for _ in range(count)]


class Chase(pe.Environment):
    actions = ACTIONS
    observation_space = OBSERVATIONS
    chasers = ENTITIES - 1

    def setup(self, world: pe.World) -> None:
        for action in ACTIONS:
            world.input.bind(action, action)
        self.ship = world.spawn(pe.Transform(SIDE / 2, SIDE / 2), Ship()).transform
        for x, y, vx, vy in starting_values(world.random, self.chasers):
            self.last = world.spawn(pe.Transform(x, y), self.chaser(vx, vy)).transform

    def chaser(self, vx: float, vy: float) -> pe.Component:
        return Chaser(self.ship.entity, vx, vy)

    def observe(self, world: pe.World) -> tuple[float, ...]:
        return self.ship.x, self.ship.y, self.last.x, self.last.y

    def reward(self, world: pe.World) -> float:
        return abs(self.ship.x - self.last.x)

    def ended(self, world: pe.World) -> bool:
        return self.ship.x < 0


class OrdinaryChase(Chase):
    def chaser(self, vx: float, vy: float) -> pe.Component:
        return OrdinaryChaser(self.ship, vx, vy)


class CompiledChaser(OrdinaryChaser):
    """A class of its own, since all worlds share the machine code of one."""


class CompiledChase(Chase):
    def chaser(self, vx: float, vy: float) -> pe.Component:
        return CompiledChaser(self.ship, vx, vy)


class Duel(Chase):
    chasers = 1


class PlainBody:
    __slots__ = ("ship", "vx", "vy", "x", "y")

    def __init__(self, x: float, y: float, vx: float, vy: float, ship: Any) -> None:
        self.x, self.y, self.vx, self.vy, self.ship = x, y, vx, vy, ship

    def update(self, dt: float) -> None:
        dx, dy = self.ship.x - self.x, self.ship.y - self.y
        pull = 4000 * dt / (dx * dx + dy * dy + 100)
        self.vx += dx * pull
        self.vy += dy * pull
        self.x += self.vx * dt
        self.y += self.vy * dt
        if not 0 < self.x < SIDE:
            self.vx = -self.vx
        if not 0 < self.y < SIDE:
            self.vy = -self.vy


class PlainChase(gym.Env):
    """The same game with no engine, and no checks."""

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        self.ship = PlainBody(SIDE / 2, SIDE / 2, 0, 0, None)
        self.chasers = [
            PlainBody(*row, self.ship) for row in starting_values(random.Random(seed), ENTITIES - 1)
        ]

    def step(self, action: Any) -> Any:
        (left, right, up, down), ship, last, dt = action.tolist(), self.ship, self.chasers[-1], 1 / 60
        ship.x += 90 * (right - left) * dt
        ship.y += 90 * (down - up) * dt
        for chaser in self.chasers:
            chaser.update(dt)
        observation = np.array((ship.x, ship.y, last.x, last.y), np.float32)
        return observation, abs(ship.x - last.x), ship.x < 0, False, {}


class ByHand(gym.Env):
    """The least that drives the same world: no checks, and it presses only what has changed."""

    def reset(self, *, seed: int | None = None, options: Any = None) -> Any:
        self.game, self.world, self.held = Duel(), pe.World(seed), [0] * len(ACTIONS)
        self.game.setup(self.world)

    def step(self, action: Any) -> Any:
        game, world, before, self.held = self.game, self.world, self.held, action.tolist()
        for name, was, value in zip(ACTIONS, before, self.held):  # noqa: B905
            if value != was:
                world.input.press(name, value)
        world.step()
        return np.array(game.observe(world), np.float32), game.reward(world), game.ended(world), False, {}


def playing(env: gym.Env, moves: list[Any] = MOVES) -> Contender:
    env.reset(seed=1)
    last: list[Any] = []

    def run() -> None:
        for move in moves:
            step = env.step(move)
        last[:] = step[0].tolist(), *step[1:]

    return Contender(run, lambda: last)


def wrapper() -> bool:
    costs = {}
    for how, moves in ("random actions", MOVES), ("one action held", MOVES[:1] * STEPS):
        contenders = {"pe.Environment": playing(Duel(), moves), "by hand": playing(ByHand(), moves)}
        race(f"An environment of 2 entities, {how}, per step", contenders, STEPS, [], 100)
        figures = OUTCOMES[-1].figures
        costs[how] = (figures["pe.Environment"] - figures["by hand"]) / 1000
    return record("What pe.Environment adds to a step", "µs", costs, [Target(how, 10.0) for how in costs])


def compilations(work: Callable[[], object]) -> int:
    """How many methods either tier began to compile."""
    with ExitStack() as patches:
        spies = [
            patches.enter_context(patch.object(module, name, wraps=getattr(module, name)))
            for module, name in ((blocks, "compile_method"), (specialised, "begin"))
        ]
        work()
    return sum(spy.call_count for spy in spies)


def resets() -> bool:
    """It must run first, while nothing is compiled."""
    envs = Chase(), OrdinaryChase()

    def episodes(count: int) -> None:
        for env in envs * count:
            playing(env).run()

    first = compilations(lambda: episodes(1))
    in_all = first + compilations(lambda: episodes(19))
    figures = {"20 episodes": in_all, "the first episode": first}
    return record("Compilations in an environment", "methods", figures, [Target(*figures)])


def steps() -> bool:
    envs = {"blocks": Chase(), "specialised code": OrdinaryChase()}
    contenders = {f"pyengine, in {tier}": playing(env) for tier, env in envs.items()}
    if MACHINE_CODE in available_back_ends():
        with back_end(MACHINE_CODE):
            playing(env := CompiledChase()).run()
            env.world.wait_for_compiler()
        if not env.world.explain(CompiledChaser).machine_code:
            raise SystemExit(f"the chasers have no machine code:\n{env.world.explain()}")
        contenders[f"{MACHINE_CODE}, in specialised code"] = playing(env)
    targets = [Target(name, "plain objects", 4) for name in contenders]
    contenders["plain objects"] = playing(PlainChase())
    met = race(f"An environment of {ENTITIES:,} entities, per step", contenders, STEPS, targets, 30)
    if envs["blocks"].world.explain(Chaser).tier != "blocks":
        raise SystemExit(f"the chasers did not run in blocks:\n{envs['blocks'].world.explain()}")
    return met


def run() -> bool:
    return all([resets(), steps(), wrapper()])
