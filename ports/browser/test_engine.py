"""The parts of the engine that the wheel supplies in a way of their own, in one packaged game."""

import base64
import struct
import sys

from ports.browser.tabs import package

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

CELLS = base64.b64encode(zstd.compress(struct.pack("<2I", 0, 0))).decode()
MAP = f"""<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
<layer name="ground" width="2" height="1"><data encoding="base64" compression="zstd">{CELLS}</data></layer>
</map>"""
GAME = """
import json
import iniconfig  # any library that is only Python
import pyengine as pe
from pyengine.compiler import slicing

switches, start = [], slicing._Worker._start
slicing._Worker._start = lambda worker: switches.append(start(worker)) or switches[-1]

class Nested(pe.Component):
    def __init__(self):
        Nested()

class Late(pe.Component):
    def update(self, dt):
        for turn in range(30):
            self.transform.x += self.transform.y * turn + dt

class Director(pe.Component):
    def update(self, dt):
        world = self.world
        if world.tick == 5:
            world.spawn_many(2000, Late())
        if world.tick > 5 and world.explain(Late).tier == "blocks":
            try:
                Nested()
            except RecursionError:
                print("found", json.dumps([world.find("ball").transform.y > 0, set(switches) == {True}]))
            raise SystemExit

def setup(world):
    world.load_map("level.tmx")
    world.spawn(pe.Collider(4, 4), pe.RigidBody(vy=60), name="ball")
    world.spawn(Director())

pe.run(setup)
"""


def test_libraries_work_a_late_class_compiles_in_slices_and_endless_recursion_raises(wheel, visit, tmp_path):
    (tmp_path / "game").mkdir()
    (tmp_path / "game/main.py").write_text(GAME)
    (tmp_path / "game/level.tmx").write_text(MAP)
    tab = visit(package(tmp_path / "game/main.py", tmp_path / "out", wheel))
    assert tab.reports("found") == [True, True]
