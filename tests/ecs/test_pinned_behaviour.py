"""What games and their recordings depend on, and what moving or renaming the engine's code could change.

Recordings hold digests, so each version of the digest must stay as it is.
"""

import importlib
import pkgutil
import platform

import pytest

import pyengine as pe
from pyengine._core.ecs.ordering import running_order

SCHEDULE = {
    "INPUT": "Layouts Focus Controls",
    "UPDATE": "Lifetime Health Damage MouseLook KeyMovement Plates Platformer TopDown Patrol Agenda "
    "Navigation MouseLook3D FlyMovement",
    "PHYSICS": "Movement RigidBodies",
    "LATE": "Animation Camera Touches Lookout Particles Speaker _Streaming Animation3D BoneAttachment "
    "Touches3D Pins",
}
WITHOUT_COMPONENTS = tuple(
    f"pyengine.{name}" for name in ("samples", "tools", "__main__", "backends", "compiler", "learning")
)
DIGESTS = {
    1: ["3a0ce72df1464d3d", "4d791a0766d196f1", "9e005a349d681e5e"],
    2: ["9306f6461e89cd9f", "41cf6ef7693450eb", "8f6bfeee5fd69ced"],
}


def stock_classes():
    for module in pkgutil.walk_packages(pe.__path__, "pyengine."):
        if not module.name.startswith(WITHOUT_COMPONENTS):
            importlib.import_module(module.name)
    found = [pe.Component, pe.Manager]
    for cls in found:
        found += [child for child in cls.__subclasses__() if child not in found]
    return [
        cls
        for cls in found[2:]
        if cls.__module__.startswith("pyengine.") and not cls.__module__.startswith("pyengine.samples.")
    ]


@pytest.mark.parametrize("step", [1, -1], ids=["forwards", "backwards"])
def test_the_schedule_of_the_stock_classes(step):
    schedule = {}
    for cls in running_order(stock_classes()[::step]):
        schedule.setdefault(cls.__rule__.phase.name, []).append(cls.__name__)
    assert {phase: " ".join(names) for phase, names in schedule.items()} == SCHEDULE


def test_stock_classes_run_before_a_game_s_even_one_of_the_same_name():
    class Health(pe.Component):
        def update(self, dt):
            pass

    stock = [cls for cls in running_order(stock_classes()) if cls.__rule__.phase is pe.Phase.UPDATE]
    assert running_order([Health, *stock]) == [*stock, Health]


@pytest.mark.skipif(
    (platform.system(), platform.machine()) != ("Linux", "x86_64"), reason="a digest holds on one platform"
)
def test_the_digests_of_a_world_of_stock_components(world):
    world.spawn(
        pe.Transform(0, 100), pe.Collider(400, 20, solid=True), pe.Shape(400, 20, "gray"), name="floor"
    )
    for number in range(6):
        place = pe.Transform(world.random.uniform(-50, 50), 10 * number)
        parts = pe.Body(vx=number, gravity=300), pe.Collider(8, 8), pe.Health(3), pe.Dice()
        world.spawn(place, *parts, pe.Lifetime(0.5 * (number + 1)), pe.Text(f"crate {number}"))
    world.spawn(pe.Camera())
    digests = {1: [], 2: []}
    for _ in range(3):
        digests[1].append(world._snapshotter.digest(1))
        digests[2].append(world.digest())
        world.step(50)
    assert digests == DIGESTS
