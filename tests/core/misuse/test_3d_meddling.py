"""The 3D loops keep caches. Whatever happens to a world, even while they call Python, they stay right."""

import math
from random import Random

import pytest

import pyengine as pe
from pyengine._core.ecs.validation import validate
from pyengine._core.spatial3d.instances import InstanceList
from pyengine._core.spatial3d.mesh_table import MeshTable
from pyengine.scene3d.animation import Animation3D
from pyengine.scene3d.looks import drawn_look
from pyengine.scene3d.mesh import Drawable3D
from pyengine.scene3d.placed import placements_of
from pyengine.scene3d.rays import Raycaster

EVERYWHERE = [(0, 0, 0, 1)] * 6
CAMERA = 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0
NUMBERS = 0, 1, -2, 0.5, 3, 1e308, math.nan, -math.inf


class Rock(pe.Mesh): ...


class Meddler:
    def __init__(self, seed):
        self.world, self.random = pe.World(seed), Random(seed)
        self.snapshots = [self.world.snapshot()]

    def act(self):
        world, choose = self.world, self.random.choice
        entity, other = (choose([*world, world.spawn()]) for _ in range(2))
        kind = choose((pe.Mesh, Rock, pe.Billboard, pe.SphereTrigger, pe.BoxTrigger, pe.Flash))
        actions = [
            lambda: [world.spawn(choose((pe.Mesh, Rock))(pe.Model.cube())) for _ in range(12)],
            lambda: [each.destroy() for each in list(world)[:: choose((2, 3, 9))]],
            lambda: entity.add(kind()),
            lambda: entity.remove(choose((kind, pe.Transform3D))),
            lambda: setattr(entity, "parent", other),
            lambda: setattr(entity[pe.Mesh], "model", choose((None, pe.Model.sphere(), pe.Model.cone()))),
            lambda: setattr(entity[pe.Mesh], choose(("alpha", "glow")), choose(NUMBERS)),
            lambda: setattr(entity[pe.Transform3D], choose(("x", "qy", "scale_z")), choose(NUMBERS)),
            lambda: self.snapshots.append(world.snapshot()),
            lambda: world.restore(choose(self.snapshots)),
            world.step,
        ]
        try:
            choose(actions)()
        except pe.EngineError:
            return


def lister(world):
    placements, instances = placements_of(world), InstanceList()
    table = MeshTable(placements, Drawable3D, Animation3D)
    instances.add_table(table, pe.Material)
    return placements, table, instances


def drawn(instances):
    batches = instances.gather(CAMERA, EVERYWHERE, EVERYWHERE)
    return [(batch[0], *batch[3:]) for batch in batches], bytes(instances.records())


@pytest.mark.parametrize("seed", range(4))
def test_what_is_kept_equals_what_is_found_afresh(seed):
    meddler = Meddler(seed)
    world, most = meddler.world, 0
    placements, table, instances = lister(world)

    def meddling_look(drawable):
        if meddler.random.random() < 0.02:
            meddler.act()
        return drawn_look(drawable)

    for _ in range(150):
        restores = world._restores
        placements.remember()
        meddler.act()
        placements.start_frame(0.5, [1, 5, 99])
        table.update(meddling_look)
        meddler.act()
        drawn(instances)  # out of date, but harmless
        if restores != world._restores:
            table.reset()
        placements.reset()
        table.update(drawn_look)
        _, fresh_table, fresh = lister(world)
        fresh_table.update(drawn_look)
        assert drawn(instances) == drawn(fresh)
        most = max(most, len(fresh.records()))
        ray = (0.1, 0.2, 9), (0, 0, -1)
        assert world.raycast_3d(*ray) == Raycaster(world).cast(*ray, math.inf, -1, None)
    validate(world)
    assert most > 64 * 10
