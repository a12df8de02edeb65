"""The engine does what the plain model does, whatever a game asks and from wherever it asks."""

import collections

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule
from lockstep import Lockstep, play_at_random
from puppet import PLACES, VERBS, Move

pytestmark = pytest.mark.usefixtures("blocks")

numbers = st.integers(0, 999)
moves = st.builds(Move, st.sampled_from(VERBS), st.integers(0, 40), numbers, numbers)
inner_moves = st.builds(Move, st.sampled_from(VERBS), st.integers(0, 8), numbers, numbers, st.booleans())
traps = st.lists(st.tuples(st.sampled_from(PLACES), inner_moves), max_size=4)


class Games(RuleBasedStateMachine):
    @initialize(crowd=numbers, size=numbers)
    def begin(self, crowd, size):
        self.worlds = Lockstep()
        self.worlds.play(Move("spawn_prefab"))
        self.worlds.play(Move("spawn_many", 0, crowd, size))

    @rule(move=moves, traps=traps)
    def move(self, move, traps):
        self.worlds.play(move, traps)

    @rule(traps=traps)
    def step(self, traps):
        self.worlds.play(Move("step"), traps)


TestGames = Games.TestCase
TestGames.settings = settings(
    max_examples=40,
    stateful_step_count=40,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


@pytest.mark.parametrize("first_seed", [5, 20])
def test_long_random_games_agree_and_reach_every_place(first_seed):
    seen, block_calls = collections.Counter(), 0
    for seed in range(first_seed, first_seed + 5):
        worlds, reached = play_at_random(seed, rounds=200)
        seen += reached
        places = worlds.native.world._places()
        block_calls += sum(runner.block_calls for place in places for runner in place.runners)
    assert set(seen) == {*VERBS, *PLACES}
    assert block_calls > 1000
