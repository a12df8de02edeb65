"""A dense cluster whose members ignore each other still meets everything else."""

from itertools import combinations
from random import Random

import pytest

import pyengine as pe


@pytest.mark.parametrize("others", [0, 1, 60, 400])
def test_pairs_equal_brute_force(others):
    dice, world = Random(others), pe.World()
    kinds = [(2, 5)] * 300 + dice.choices([(1, -1), (4, 2), (4, 4), (8, 2), (2, 1)], k=others)
    dice.shuffle(kinds)
    boxes = [(dice.uniform(0, 30), dice.uniform(0, 30), *kind) for kind in kinds]
    entities = [world.spawn(pe.Transform(x, y), pe.Collider(10, 10, layer=a, mask=b)) for x, y, a, b in boxes]
    assert world.space.pairs() == [
        (one, two)
        for (one, a), (two, b) in combinations(zip(entities, boxes, strict=True), 2)
        if a[2] & b[3] and b[2] & a[3] and abs(a[0] - b[0]) < 10 and abs(a[1] - b[1]) < 10
    ]
