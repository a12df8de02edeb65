"""The first level of the sample game as an environment, played by a tree search that knows none of its rules.

    python examples/learning/sample.py [--record FILE]     # search for a way through
    python examples/learning/sample.py --replay FILE       # watch what it found, in a window

It needs the `gym` extra, and `pip install tqdm`.
"""

import argparse
import heapq
import itertools
import sys

import gymnasium as gym
import numpy as np
from tqdm import tqdm

import pyengine as pe
from pyengine.samples import shooter
from pyengine.samples.shooter.referee import Referee, State

TILE = 16
AROUND = [(across * TILE, down * TILE) for down in range(-2, 3) for across in range(-1, 4)]
MOVES = [(0, 1, 0, 1), (0, 1, 1, 1), (0, 0, 0, 1), (0, 0, 1, 1), (1, 0, 0, 0)]


class LastRocket(pe.Environment):
    """The reward is the tiles gained to the right. An episode ends with a death, or with the level."""

    actions = ("left", "right", "jump", "shoot")
    observation_space = gym.spaces.Dict(
        hero=gym.spaces.Box(-1e4, 1e4, (5,)),  # x, y, vx, vy and health
        solid=gym.spaces.MultiBinary(len(AROUND)),
    )
    frame_skip = 12
    max_steps = 600
    screen_size = shooter.SIZE

    def setup(self, world: pe.World) -> None:
        self.referee = shooter.play(world)[Referee]
        self.hero = world.find("player")
        self.x = self.hero.transform.x

    def observe(self, world: pe.World) -> dict[str, object]:
        if not self.hero.alive:
            return {"hero": np.zeros(5), "solid": np.zeros(len(AROUND))}
        (x, y), body = self.hero.transform.position, self.hero[pe.Body]
        return {
            "hero": [x, y, body.vx, body.vy, self.hero[pe.Health].points],
            "solid": [bool(world.space.at_point(x + dx, y + dy, solid=True)) for dx, dy in AROUND],
        }

    def reward(self, world: pe.World) -> float:
        before, self.x = self.x, self.hero.transform.x if self.hero.alive else self.x
        return (self.x - before) / TILE

    def ended(self, world: pe.World) -> bool:
        return self.referee.state is not State.PLAYING

    def info(self, world: pe.World) -> dict[str, object]:
        return {"cleared": self.referee.state is State.CLEARED, "score": self.referee.score}


def search(env: LastRocket, most_states: int = 5000) -> bool:
    """Best first: go on from the state that has earned most. If it clears the level, `env` is left there."""
    env.reset(seed=1)
    order, seen = itertools.count(), set()
    frontier = [(0.0, next(order), env.clone_state())]
    with tqdm(desc="states", total=most_states) as bar:
        while frontier and bar.n < most_states:
            cost, _, state = heapq.heappop(frontier)
            for move in MOVES:
                env.restore_state(state)
                observation, reward, terminated, truncated, info = env.step(move)
                if info["cleared"]:
                    return True
                place = (*np.round(observation["hero"] / (8, 8, 200, 100, 1)), move[2])
                if not (terminated or truncated or place in seen):
                    seen.add(place)
                    heapq.heappush(frontier, (cost - reward, next(order), env.clone_state()))
            bar.update()
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description="Search for a way through the sample's first level.")
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--record", metavar="FILE", help="keep the way that it finds")
    either.add_argument("--replay", metavar="FILE", help="watch a recording")
    options = parser.parse_args()
    with LastRocket("human" if options.replay else None, record=bool(options.record)) as env:
        if options.replay:
            env.replay(options.replay)
        elif not search(env):
            sys.exit("it found no way through")
        print(shooter.summary(env.world))
        if options.record:
            env.save_recording(options.record)


if __name__ == "__main__":
    main()
