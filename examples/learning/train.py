"""Train a small policy to play catch.py, and compare it with random play on seeds that it has never seen.

    python examples/learning/train.py [--generations 20] [--watch]

The policy is one matrix. The cross-entropy method tries a crowd of them, and draws the next crowd from around
the best. It needs the `gym` extra, and `pip install tqdm`.
"""

import argparse
import sys
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
from catch import LANES, Catch
from tqdm import trange

CROWD, BEST, EPISODES = 32, 8, 2  # in a generation
FIRST_UNSEEN = 1_000_000  # training uses only the seeds below this

Policy = Callable[[np.ndarray], int]


def choose(weights: np.ndarray, observation: np.ndarray) -> int:
    return int(np.argmax(weights @ observation.ravel()))


def scores(env: Catch, policy: Policy, seeds: Iterable[int]) -> np.ndarray:
    totals = []
    for seed in seeds:
        observation, _ = env.reset(seed=int(seed))
        total, over = 0.0, False
        while not over:
            observation, reward, terminated, truncated, _ = env.step(policy(observation))
            total, over = total + reward, terminated or truncated
        totals.append(total)
    return np.array(totals)


def train(env: Catch, generations: int) -> Policy:
    random = np.random.default_rng(0)
    mean, spread = np.zeros((3, 2 * LANES)), np.ones((3, 2 * LANES))
    for _ in (bar := trange(generations, desc="training")):
        crowd = random.normal(mean, spread, (CROWD, *mean.shape))
        seeds = random.integers(FIRST_UNSEEN, size=EPISODES)  # the same for all, so that luck cancels out
        results = np.array([scores(env, partial(choose, weights), seeds).mean() for weights in crowd])
        best = crowd[np.argsort(results, kind="stable")[-BEST:]]
        mean, spread = best.mean(axis=0), best.std(axis=0) + 0.1
        bar.set_postfix(score=f"{results.mean():.1f}")
    return partial(choose, mean)


def summary(values: np.ndarray) -> tuple[float, float]:
    """The mean, and half the width of its 95% confidence interval."""
    return values.mean(), 1.96 * values.std(ddof=1) / np.sqrt(len(values))


def main() -> None:
    parser = argparse.ArgumentParser(description="Train a policy to play catch.py.")
    parser.add_argument("--generations", type=int, default=20)
    parser.add_argument("--watch", action="store_true", help="then show it playing, in a window")
    options = parser.parse_args()

    env, random = Catch(), np.random.default_rng(1)
    policy = train(env, options.generations)
    unseen = range(FIRST_UNSEEN, FIRST_UNSEEN + 100)
    trained, chance = scores(env, policy, unseen), scores(env, lambda _: int(random.integers(3)), unseen)
    print(f"mean score on {len(unseen)} unseen seeds, with its 95% confidence interval")
    for name, values in ("random", chance), ("trained", trained), ("gain", trained - chance):
        print("{:>8} {:5.1f} +- {:.1f}".format(name, *summary(values)))
    gain, doubt = summary(trained - chance)
    if gain <= doubt:
        sys.exit("it is no better than random play; train it for more generations")
    if options.watch:
        with Catch("human") as shown:
            scores(shown, policy, unseen[:1])


if __name__ == "__main__":
    main()
