"""The model, a native world and a Python one in lockstep. As a script, it plays for as long as asked."""

import argparse
import collections
import random
import time

import plain_engine
from puppet import PLACES, TICK_RATE, VERBS, Game, Move

import pyengine as pe
from pyengine._core.ecs.validation import validate


class Lockstep:
    def __init__(self):
        self.expected = Game(plain_engine, plain_engine.World(tick_rate=TICK_RATE))
        self.native = Game(pe, pe.World(1, tick_rate=TICK_RATE, compile=True), validate)
        self.python = Game(pe, pe.World(1, tick_rate=TICK_RATE, compile=False), validate)

    def play(self, move, traps=(), survey=True):
        """Make a move, after leaving others at places where the engine calls the game."""
        for game in (self.expected, self.native, self.python):
            game.log.clear()
            for place, trap in traps:
                game.traps[place].append(trap)
            game.play(move)
            if survey:
                game.survey()
        for game in (self.native, self.python):
            validate(game.world)
            assert game.log == self.expected.log, first_difference(game, self.expected.log)


def first_difference(game, expected):
    pairs = zip([*game.log, "nothing"], [*expected, "nothing"], strict=False)
    index, (got, wanted) = next((index, pair) for index, pair in enumerate(pairs) if pair[0] != pair[1])
    before = "".join(f"  {line}\n" for line in expected[max(index - 12, 0) : index])
    return f"after\n{before}with compile={game.world.compile} came\n  {got}\nbut the model has\n  {wanted}"


def play_at_random(seed, rounds):
    """Returns the worlds, with a count of the moves that it made and of the places that it reached."""
    dice, worlds, seen = random.Random(seed), Lockstep(), collections.Counter()

    def move(caught, verb=None):
        who = dice.choice((0, dice.randrange(30), dice.randrange(200)))
        return Move(verb or dice.choice(VERBS), who, dice.randrange(1000), dice.randrange(1000), caught)

    for left in reversed(range(rounds)):
        places = [place for place in dice.choices(PLACES, k=4) if len(worlds.expected.traps[place]) < 4]
        usual = "step" if len(worlds.expected.world) > seed % 30 else "spawn_many"
        verb = usual if dice.random() < 0.2 else None
        traps = [(place, move(dice.random() < 0.4)) for place in places]
        worlds.play(move(True, verb), traps, survey=left % 10 == 0)
        seen.update(line[0] for line in worlds.expected.log if line and line[0] in (*VERBS, *PLACES))
    return worlds, seen


def play_as_asked():
    parser = argparse.ArgumentParser(description="Compare the engine with the model on random moves.")
    parser.add_argument("--moves", type=int, default=1_000_000, help="how many each world makes")
    parser.add_argument("--seed", type=int, default=0, help="of the first game; each next one adds 1")
    options = parser.parse_args()
    moves, seed = 0, options.seed
    while moves < options.moves:
        print(f"\r{moves:,} moves agree; playing seed {seed}", end="", flush=True)
        moves += play_at_random(seed, rounds=200)[0].expected.moves
        seed += 1
    print(f"\r{moves:,} moves agree, in {seed - options.seed:,} games and {time.process_time():.0f} s of CPU")


if __name__ == "__main__":
    play_as_asked()
