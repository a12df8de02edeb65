"""Ray casts against meshes, and the camera's rays."""

import math
from random import Random

import pytest

import pyengine as pe

AHEAD = 0, 0, -1


def cube(world, z, **fields):
    return world.spawn(pe.Transform3D(z=z), pe.Mesh(pe.Model.cube(), **fields))


def test_the_nearest_triangle_is_found_with_its_point_and_normal(world):
    cube(world, -9)
    first = cube(world, -4)
    hit = world.raycast_3d((0, 0, 0), (0, 0, -7))  # along the seam of two triangles
    assert hit == pe.RayHit3D(first, pe.Vec3(0, 0, -3.5), pe.Vec3(0, 0, 1), 3.5)
    assert world.raycast_3d((0, 0, 0), AHEAD, distance=3.4) is None
    assert world.raycast_3d((0.6, 0, 0), AHEAD) is None
    assert world.raycast_3d((0, 0, -4), AHEAD).distance == 0.5


def test_masks_and_ignored_families_are_passed_but_hidden_meshes_are_not(world):
    ship, gun, ghost, wall = cube(world, -1), cube(world, -1), cube(world, -4, layer=2), cube(world, -6)
    gun.parent, wall[pe.Mesh].visible = ship, False
    world.spawn(pe.Transform3D(z=-3), pe.Billboard())
    assert world.raycast_3d((0, 0, 0), AHEAD, ignore=ship).other == ghost
    assert world.raycast_3d((0, 0, 0), AHEAD, ignore=ship, mask=1).other == wall


def test_answers_follow_moves_deaths_new_models_and_restores(world):
    def distance():
        hit = world.raycast_3d((0, 0, 0), AHEAD)
        return hit and hit.distance

    box = cube(world, -4)
    before = world.snapshot()
    box[pe.Mesh].model = pe.Model.cube(2)
    assert distance() == 3
    world.restore(before)
    box[pe.Mesh].model = pe.Model.cube(4)
    assert distance() == 2
    box[pe.Transform3D].z = -10
    assert distance() == 8
    box.destroy()
    assert distance() is None


def test_a_ray_meets_a_sphere_under_any_stretched_and_turned_parents(world):
    random, parent = Random(3), None
    for _ in range(3):
        place = pe.Transform3D(
            *(random.uniform(-3, 3) for _ in range(3)),
            scale=[random.choice((-2, 0.3, 1, 3)) for _ in range(3)],
            rotation=pe.Quat.from_euler(*(random.uniform(0, 360) for _ in range(3))),
        )
        child = world.spawn(place)
        child.parent, parent = parent, child
    parent.add(pe.Mesh(pe.Model.sphere(1, segments=96)))
    for _ in range(200):
        way = pe.Vec3([random.gauss(0, 1) for _ in range(3)]).normalize()
        aside = way.cross((1, 2, 3)).normalize() * (miss := random.choice((0.2, 0.97, 1.01)))
        start = place.to_world(aside + way * 5)
        hit = world.raycast_3d(start, place.to_world(aside) - start)
        assert (hit is None) == (miss > 1)
        assert hit is None or place.to_local(hit.point).length() == pytest.approx(1, abs=0.005)


def test_a_flattened_mesh_and_a_deep_hierarchy_can_be_hit(world):
    parent = None
    for _ in range(3000):
        child = world.spawn(pe.Transform3D(z=-1))
        child.parent, parent = parent, child
    parent.add(pe.Mesh(pe.Model.cube()))
    parent[pe.Transform3D].scale_z = 0
    assert world.raycast_3d((0.1, 0.2, 0), AHEAD).distance == 3000


@pytest.mark.parametrize(
    ("arguments", "keywords", "words"),
    [
        (((0, 0), AHEAD), {}, "not a 3D point"),
        (((0, 0, math.nan), AHEAD), {}, "finite"),
        (((0, 0, 0), (0, 0, 0)), {}, "points nowhere"),
        (((0, 0, 0), AHEAD), {"distance": -1}, "0 or more"),
        (((0, 0, 0), AHEAD), {"mask": "all"}, "bits of layers"),
        (((0, 0, 0), AHEAD), {"ignore": 3}, "one entity"),
    ],
)
def test_a_bad_cast_is_explained(arguments, keywords, words):
    with pytest.raises(pe.EngineError, match=words):
        pe.World().raycast_3d(*arguments, **keywords)


@pytest.mark.parametrize("orthographic", [False, True])
def test_a_screen_points_ray_leads_back_to_that_point(world, orthographic):
    carrier = world.spawn(pe.Transform3D(4, 5, 6, yaw=40, scale=(1, 3, 2)))
    eye = world.spawn(
        pe.Transform3D(1, 0, 0, pitch=20), pe.Camera3D(orthographic=orthographic, viewport=(0.5, 0, 1, 1))
    )
    eye.parent = carrier
    origin, direction = eye[pe.Camera3D].screen_to_ray(200, 30)
    assert direction.length() == pytest.approx(1)
    assert eye[pe.Camera3D].world_to_screen(origin + direction * 7) == pytest.approx((200, 30))


def test_fov_is_vertical(world):
    camera = world.add(pe.Camera3D(fov=90))
    assert camera.world_to_screen((0, 1, -1)) == pytest.approx((160, 0))
    with pytest.raises(pe.EngineError, match=r"Camera3D\.fov"):
        camera.fov = 180


def test_a_pin_keeps_a_2d_transform_over_its_place_and_off_the_screen_behind_the_camera(world):
    world.add(pe.Camera3D(fov=90))
    body = world.spawn(pe.Transform3D(1, 0, -2), pe.Pin3D())
    tag = world.spawn(pe.Transform3D(y=1), pe.Pin3D(), parent=body)
    world.step()
    assert tag.world_transform[:2] == pytest.approx((205, 45))
    body[pe.Transform3D].z = 2
    world.step()
    assert tag.world_transform.x < -1000


def test_a_subclass_of_billboard_can_be_upright_by_default():
    class Tree(pe.Billboard):
        upright = True

    assert (Tree()._facing, Tree(upright=False)._facing) == (pe.Billboard(upright=True)._facing, 1)
