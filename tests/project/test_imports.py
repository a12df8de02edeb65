"""Most public names are imported when first used, and that changes nothing else."""

import subprocess
import sys

import pyengine as pe

SCHEDULE = """
import sys, pyengine as pe

class Mine(pe.Component, phase=pe.Phase.LATE):
    def update(self, dt): pass

arguments = {"Collider": (1, 1)}
components = [getattr(pe, name)(*arguments.get(name, ())) for name in sys.argv[1:]]
world = pe.World()
world.spawn(Mine(), *components)
print(world.explain())
"""


def schedule(*names):
    return subprocess.check_output([sys.executable, "-c", SCHEDULE, *names], text=True, timeout=120)


def test_every_public_name_is_there():
    assert [name for name in pe.__all__ if not hasattr(pe, name) or name not in dir(pe)] == []


def test_the_order_of_updates_does_not_depend_on_what_is_used_first():
    names = ["Speaker", "Collider", "Button", "Camera"]
    printed = schedule(*names)
    assert printed == schedule(*reversed(names))
    places = [printed.index(name) for name in ("Focus", "Camera", "Touches", "Speaker", "Mine")]
    assert places == sorted(places)
