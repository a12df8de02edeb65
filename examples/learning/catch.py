"""Catch the gems and dodge the rocks: a small game, and the same game as an environment.

    python examples/learning/catch.py      # play it, with the arrow keys

train.py teaches a policy to play it, and sweep.py measures how hard it is.
"""

import gymnasium as gym
import numpy as np

import pyengine as pe

SIZE = WIDTH, HEIGHT = 160, 120
GEMS, ROCKS = 4, 4
LANES, LANE_WIDTH = 9, 12  # of what the agent sees, around its basket


class Falling(pe.Component):
    points: int
    speed: float = 0.0

    def start(self) -> None:
        self.drop()

    def drop(self) -> None:
        random = self.world.random
        self.world.teleport(self.entity, random.uniform(4, WIDTH - 4), random.uniform(-HEIGHT, 0))
        self.speed = random.uniform(50, 90)

    def update(self, dt: float) -> None:
        self.transform.y += self.speed * dt
        if self.transform.y > HEIGHT:
            self.drop()


class Basket(pe.Component):
    score: int = 0

    def update(self, dt: float) -> None:
        x = self.transform.x + 120 * self.world.input.axis("left", "right") * dt
        self.transform.x = min(max(x, 0), WIDTH)

    @pe.on(pe.Touch)
    def catch(self, touch: pe.Touch) -> None:
        self.score += touch.other[Falling].points
        touch.other[Falling].drop()


class Score(pe.Text):
    def update(self, dt: float) -> None:
        self.text = str(self.world.one(Basket).score)


def setup(world: pe.World, rocks: int = ROCKS) -> None:
    world.input.bind("left", "left", "a")
    world.input.bind("right", "right", "d")
    world.spawn(pe.Transform(WIDTH / 2, HEIGHT - 6), Basket(), pe.Collider(16, 4), pe.Shape(16, 4, "white"))
    world.spawn(pe.Transform(12, 8), Score("0"))
    for points, color in [(1, "gold")] * GEMS + [(-1, "gray")] * rocks:
        world.spawn(Falling(points), pe.Collider(6, 6), pe.Shape(6, 6, color))


class Catch(pe.Environment):
    """Twenty seconds of the game. `reset(options={"rocks": 9})` makes it harder."""

    actions = ("left", "right")
    action_space = gym.spaces.Discrete(3)  # neither, left or right
    observation_space = gym.spaces.Box(0, 1, (2, LANES))
    frame_skip = 4
    max_steps = 300
    screen_size = SIZE

    def setup(self, world: pe.World) -> None:
        setup(world, **self.reset_options)
        self.basket = world.one(Basket)
        self.score = 0

    def observe(self, world: pe.World) -> np.ndarray:
        """How low the lowest gem is in each lane, and then the lowest rock. The outer lanes have no end."""
        seen, x = np.zeros((2, LANES)), self.basket.transform.x
        for thing in world.query(Falling):
            lane = min(max(round((thing.transform.x - x) / LANE_WIDTH) + LANES // 2, 0), LANES - 1)
            row, depth = int(thing.points < 0), max(thing.transform.y / HEIGHT, 0)
            seen[row, lane] = max(seen[row, lane], depth * depth)
        return seen

    def reward(self, world: pe.World) -> float:
        gain, self.score = self.basket.score - self.score, self.basket.score
        return gain


if __name__ == "__main__":
    pe.run(setup, size=SIZE, title="Catch")
