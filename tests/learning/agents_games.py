"""Small games as environments."""

import gymnasium as gym
import numpy as np

import pyengine as pe


class Walker(pe.Component):
    presses: int = 0
    earned: float = 0.0

    def update(self, dt):
        self.transform.x += self.world.input.axis("left", "right") + self.world.random.uniform(-0.1, 0.1)
        if self.world.input.pressed("right"):
            self.presses += 1
        self.earned += self.world.input.value("right")


def walk(world):
    world.input.bind("left", "a")
    world.input.bind("right", "d")
    world.spawn(pe.Transform(32, 16), Walker(), pe.Shape(4, 4, "red"))


class Walk(pe.Environment):
    actions = ("left", "right")
    observation_space = gym.spaces.Box(-1000, 1000, (2,), np.float32)
    screen_size = (64, 32)

    def setup(self, world):
        walk(world)

    def observe(self, world):
        walker = world.one(Walker)
        return walker.transform.x, walker.presses

    def reward(self, world):
        return world.input.value("right")

    def ended(self, world):
        return world.one(Walker).transform.x > 59.5


class Doors(pe.Component):
    """Changes scene in every way: a menu, a room that is kept, and the next level after a fade."""

    depth: int
    shop: pe.World = pe.transient()

    def update(self, dt):
        world = self.world
        if world.input.pressed("menu"):
            world.scenes.push(menu, overlay=True)
        elif world.input.pressed("shop"):
            world.scenes.push(self.shop)
        elif world.input.pressed("next"):
            world.scenes.replace(lambda new: level(new, self.depth + 1), fade=0.1)


class Leave(pe.Component):
    action: str

    def update(self, dt):
        if self.world.input.pressed(self.action):
            self.world.scenes.pop()


def menu(world):
    walk(world)
    world.add(Leave("menu"))


def level(world, depth=0):
    for action in ("menu", "shop", "next"):
        world.input.bind(action)
    walk(world)
    doors = world.add(Doors(depth))
    doors.shop = pe.World()  # with no seed
    doors.shop.input.bind("shop")
    walk(doors.shop)
    doors.shop.add(Leave("shop"))
    walker = world.one(Walker)

    def push_on():
        walker.transform.y += 0.25
        world.defer(push_on)

    world.defer(push_on)


class Rooms(Walk):
    actions = ("left", "right", "menu", "shop", "next")

    def setup(self, world):
        level(world)

    def ended(self, world):
        return False

    def info(self, world):
        return {"scenes": [scene.digest() for scene in world.scenes], "fading": world.scenes.fading}


def play(env, actions):
    """All that the steps return, in a form that compares exactly."""
    return [(observation.tobytes(), *rest) for observation, *rest in map(env.step, actions)]


def random_actions(env, count, seed=0):
    return (np.random.default_rng(seed).random((count, len(env.actions))) < 0.3).astype(np.int8)
