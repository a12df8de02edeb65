"""The fuzzers' targets still fit the readers. Fuzzing itself is a command: see docs/fuzzing.md."""

import importlib
from pathlib import Path
from random import Random

import pytest


@pytest.mark.parametrize("name", ["maps", "models", "saves", "recordings"])
def test_a_target_accepts_its_seeds_and_gets_both_answers_from_mutants(name, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    target = importlib.import_module(f"fuzz.{name}")
    seeds, random = target.seeds(), Random(1)
    assert all(target.check(seed, tmp_path) for seed in seeds)
    mutants = [target.mutate(random.choice(seeds), random, lambda data: data[:-1]) for _ in range(30)]
    assert {target.check(mutant, tmp_path) for mutant in mutants} == {True, False}
