"""A bot for catch.py, and the work that sweep.py shares out. It knows nothing of Ray."""

from functools import cache
from typing import NamedTuple

import numpy as np
from catch import LANES, Catch

MIDDLE = LANES // 2


class Result(NamedTuple):
    rocks: int
    seed: int
    score: float
    digest: str  # of the whole world at the end


def choose(observation: np.ndarray) -> int:
    """Head for the lane that has the lowest gem, less its lowest rock and its distance."""
    gems, rocks = observation
    lane = np.argmax(gems - 2 * rocks - 0.03 * abs(np.arange(LANES) - MIDDLE))
    return 0 if lane == MIDDLE else 1 if lane < MIDDLE else 2


@cache
def environment() -> Catch:
    return Catch()


def play(rocks: int, seed: int) -> Result:
    """It depends on nothing but its arguments, so it can run anywhere, and again if a worker dies."""
    env = environment()
    observation, _ = env.reset(seed=seed, options={"rocks": rocks})
    score, over = 0.0, False
    while not over:
        observation, reward, terminated, truncated, _ = env.step(choose(observation))
        score, over = score + reward, terminated or truncated
    return Result(rocks, seed, score, env.world.digest())


def play_all(jobs: list[tuple[int, int]]) -> list[Result]:
    return [play(*job) for job in jobs]
