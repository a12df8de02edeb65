"""No finalizer can crash pymunk. Each case has a process of its own, in case it does."""

import subprocess
import sys

import pytest

pytest.importorskip("pymunk")

GAME = """
import gc, signal
import pyengine as pe

def meddle(world):
    world.add(pe.RigidBody(4, 4)).push(0, -100)
    for rigid in world.query(pe.RigidBody):
        rigid.transform.x += 1
        rigid.push(1, 1)
    rigid.entity.destroy()

async def fuse(world):
    try:
        await pe.sleep(50)
    finally:
        meddle(world)
        world.step(2)

class Ghost(pe.Component):
    def __del__(self):
        meddle(self.world)
        revived.append(self.world)

def make():
    world = pe.World()
    world.spawn(pe.Transform(0, 16), pe.Collider(400, 16, solid=True))
    for x in range(3):
        world.spawn(pe.Transform(15 * x, 0), pe.RigidBody())
    world.step(5)
    return world

def haunt(world):
    world.start_script(fuse(world))
    world.add(Ghost())
    return world

revived = []
"""
CASES = {
    "collected_and_revived": """
for _ in range(10):
    haunt(make())
    gc.collect()
    world = revived.pop()
    world.step(30)
    assert all(rigid.transform.y < 8 for rigid in world.query(pe.RigidBody))
""",
    "left_at_exit": "worlds = [haunt(make()) for _ in range(5)]",
    "replaced": """
scenes = pe.World().scenes
for _ in range(10):
    scenes.replace(haunt(make()))
    scenes.step(3)
""",
    "collected_during_a_step": """
world = make()
class Litter:
    def __del__(self):
        if world.tick < 8:
            for rigid in world.query(pe.RigidBody):
                rigid.transform.x += 0.001
                rigid.push(1, 1)
            drop()
def drop():
    litter = Litter()
    litter.cycle = litter
gc.set_threshold(1, 1, 1)
drop()
world.spawn(pe.Transform(5, -5), pe.RigidBody())
world.step(5)
""",
}


@pytest.mark.parametrize("case", CASES)
def test_the_process_ends_normally(case):
    command = [sys.executable, "-X", "dev", "-c", GAME + CASES[case]]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stderr) == (0, "")
