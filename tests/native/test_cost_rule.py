"""Which passes run in blocks. The rule counts and reads no clock, so these tests count too."""

import pytest
from twins import define, xs

import pyengine as pe


@pytest.fixture
def _in_blocks():
    """Here the engine chooses."""


def test_a_method_that_nearly_always_exits_is_left_to_python_and_tried_again_later():
    namespace = define(
        "def update(self, dt):\n    if LOUD:\n        str(dt)\n    self.transform.x += 1\n", {"LOUD": True}
    )
    cls = type("Loud", (pe.Component,), {"update": namespace["update"]})
    world = pe.World()
    world.spawn_many(100, cls())
    world.step(200)
    assert "were not tried natively" in str(world.explain(cls))
    namespace["LOUD"] = False
    world.step(200)
    assert world.explain(cls).native_updates >= 7000
    assert xs(world) == [400] * 100
