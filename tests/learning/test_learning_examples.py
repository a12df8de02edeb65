"""The examples in examples/learning, briefly. None of this starts Ray; `python3 dev.py cluster` does."""

import runpy
import sys

import pytest

pytest.importorskip("gymnasium")

import numpy as np
from gymnasium.utils.env_checker import check_env


@pytest.fixture
def example(pytestconfig, monkeypatch):
    folder = pytestconfig.rootpath / "examples/learning"
    monkeypatch.syspath_prepend(folder)
    yield lambda name: runpy.run_path(str(folder / f"{name}.py"))
    sys.modules.pop("catch", None)


def test_the_sample_passes_the_checks_and_a_restore_keeps_its_future(example):
    sample = example("sample")
    env = sample["LastRocket"]()
    check_env(env, skip_render_check=True)
    assert not sample["search"](env, most_states=6) and env.world.tick > 50
    state, futures = env.clone_state(), []
    for _ in range(2):
        futures.append([(env.step(move)[1], env.world.digest()) for move in sample["MOVES"] * 2])
        env.restore_state(state)
    assert futures[0] == futures[1]


def test_a_little_training_beats_random_play_on_unseen_seeds(example):
    train = example("train")
    env, random = train["Catch"](max_steps=75), np.random.default_rng(1)
    policy, seeds = train["train"](env, 3), range(train["FIRST_UNSEEN"], train["FIRST_UNSEEN"] + 20)
    chance = train["scores"](env, lambda _: int(random.integers(3)), seeds)
    gain, doubt = train["summary"](train["scores"](env, policy, seeds) - chance)
    assert gain > doubt


def test_the_bots_results_do_not_depend_on_what_it_played_before(example):
    play_all, jobs = example("bot")["play_all"], [(0, 1), (24, 1), (0, 2)]
    results = play_all(jobs)
    assert results == play_all(jobs[::-1])[::-1] and results[0].score > results[1].score
