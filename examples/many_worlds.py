"""Hundreds of seeded games, played by a bot on every core, to see how hard each level is.

    python examples/many_worlds.py [GAMES]

A world shares nothing with another, so a game is a function of its seed, in whichever process it runs.
The progress bar needs `pip install tqdm`.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

from tqdm import tqdm

import pyengine as pe

WIDTH, HEIGHT = 160, 120
SECONDS = 4  # to survive
LEVELS = {"easy": 6, "hard": 14}  # how many rocks


class Rock(pe.Component):
    speed: float = 0.0

    def start(self) -> None:
        random = self.world.random
        self.world.teleport(self.entity, random.uniform(0, WIDTH), random.uniform(-HEIGHT, 0))
        self.speed = random.uniform(90, 200)

    def update(self, dt: float) -> None:
        self.transform.y += self.speed * dt
        if self.transform.y > HEIGHT:
            self.entity.destroy()
            add_rock(self.world)


class Ship(pe.Component):
    def update(self, dt: float) -> None:
        x = self.transform.x + 90 * self.world.input.axis("left", "right") * dt
        self.transform.x = min(max(x, 0), WIDTH)

    @pe.on(pe.Touch)
    def crash(self, message: pe.Touch) -> None:
        if Rock in message.other:
            self.entity.destroy()


class Bot(pe.Component):
    """Ten times a second, it steers away from the lowest rock overhead, by the player's own actions."""

    def update(self, dt: float) -> None:
        if self.world.tick % 6 == 0:
            x, actions = self.transform.x, self.world.input
            places = [rock.transform for rock in self.world.query(Rock)]
            _, threat = max(((at.y, at.x) for at in places if abs(at.x - x) < 16), default=(0, x))
            actions.press("left", float(threat > x))
            actions.press("right", float(threat < x))


def add_rock(world: pe.World) -> None:
    world.spawn(Rock(), pe.Collider(10, 10), pe.Shape(10, 10, "gray"))


class Outcome(NamedTuple):
    level: str
    won: bool
    ticks: int
    digest: str  # of the whole world at the end


def play(seed: int) -> Outcome:
    """Only the seed and the outcome cross between processes."""
    level = list(LEVELS)[seed % len(LEVELS)]
    world = pe.World(seed)
    world.input.bind("left", "left")
    world.input.bind("right", "right")
    ship = world.spawn(pe.Transform(WIDTH / 2, HEIGHT - 10), Ship(), Bot(), pe.Collider(8, 8))
    for _ in range(LEVELS[level]):
        add_rock(world)
    while ship.alive and world.time < SECONDS:
        world.step()
    return Outcome(level, ship.alive, world.tick, world.digest())


def main(games: int) -> None:
    seeds = range(games)
    with ProcessPoolExecutor() as executor:
        outcomes = list(tqdm(executor.map(play, seeds, chunksize=10), "in parallel", total=games))
    in_series = [play(seed) for seed in tqdm(seeds, "in series")]
    if outcomes != in_series:
        sys.exit("the games played differently in series")
    print(f"{games} games, the same in parallel as in series")
    for level in LEVELS:
        wins = [outcome.won for outcome in outcomes if outcome.level == level]
        print(f"{level}: the bot won {sum(wins)} of {len(wins)}")


if __name__ == "__main__":  # each worker may import this file
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
# Prints: 200 games, the same in parallel as in series
# Prints: easy: the bot won 80 of 100
# Prints: hard: the bot won 26 of 100
