"""Bodies that find themselves inside a solid: shots, and whatever is pushed or squeezed."""

import math

import pytest

import pyengine as pe


class Log(pe.Component):
    messages: list[object] = []

    @pe.on(pe.Hit)
    @pe.on(pe.Crushed)
    def note(self, message):
        self.messages.append(message)


def block(world, x, y, width, height, *extras, shape="box"):
    return world.spawn(pe.Transform(x, y), pe.Collider(width, height, solid=True, shape=shape), *extras)


def heard(entity, cls):
    return [message for message in entity[Log].messages if isinstance(message, cls)]


def hero_on_a_floor(world, *, solid=False):
    block(world, 0, 2, 900, 4)
    return world.spawn(pe.Transform(0, -8), pe.Collider(10, 16, solid), pe.Body(gravity=900), Log())


@pytest.mark.parametrize("size", [(32, 32), (200, 16), (200, 200)])
@pytest.mark.parametrize("drive", ["transform", "fast", "growth"])
def test_a_body_under_a_press_is_told_once_and_stays(size, drive):
    world = pe.World()
    hero = hero_on_a_floor(world)
    press = block(world, 3, -30 - size[1] / 2, *size)
    for tick in range(40):
        if drive == "growth":
            press[pe.Collider].height += 2 * (tick < 28)
        else:
            press.transform.y += (tick < 28) if drive == "transform" else 7 * (tick < 4)
        world.step()
    assert tuple(hero.transform.position) == (0, -8)
    assert heard(hero, pe.Crushed) == [pe.Crushed(press)] and hero[pe.Body].crushed
    press.destroy()
    hero[pe.Body].vx = 60
    world.step()
    assert not hero[pe.Body].crushed and hero.transform.x == 1


def test_a_body_between_two_closing_walls_is_crushed_and_passes_through_neither():
    world = pe.World()
    walls = [block(world, 20 * side, 0, 2, 200, pe.Body(-30 * side)) for side in (-1, 1)]
    hero = world.spawn(pe.Collider(10, 10), pe.Body(), Log())
    world.step(90)
    assert math.hypot(*hero.transform.position) < 1
    assert [crush.other in walls for crush in heard(hero, pe.Crushed)] == [True]


def test_a_body_at_the_edge_of_a_press_steps_aside():
    world = pe.World()
    hero = hero_on_a_floor(world)
    press = block(world, 18, -40, 32, 32)
    for _ in range(24):
        press.transform.y += 1
        world.step()
    assert tuple(hero.transform.position) == (-3, -8) and not heard(hero, pe.Crushed)


def test_a_body_that_grows_under_a_low_ceiling_can_walk_out():
    world = pe.World()
    hero = hero_on_a_floor(world)
    block(world, 0, -68, 100, 100)
    world.step()
    hero[pe.Collider].height, hero.transform.y = 24, -12
    world.step()
    assert hero[pe.Body].crushed and hero.transform.x == 0
    for _ in range(70):
        hero[pe.Body].vx = 60
        world.step()
        assert hero.transform.y == -12
    assert hero.transform.x >= 70 and not hero[pe.Body].crushed


def test_a_body_that_a_crowd_closes_in_on_is_not_thrown_out_of_it():
    world = pe.World()
    hero = world.spawn(pe.Collider(12, 12, shape="circle"), pe.Body(), pe.Health(99, grace=9))
    spots = [(14 * x + y, 14 * y) for x in range(-5, 5) for y in range(-5, 5) if math.hypot(x, y) > 1.5]
    crowd = [block(world, x, y, 10, 10, pe.Body(), pe.Damage(), shape="circle") for x, y in spots]
    for _ in range(120):
        before = hero.transform.position
        for one in crowd:
            one[pe.Body].velocity = (before - one.transform.position + (1e-9, 0)).normalize() * 60
        world.step()
        assert math.dist(before, hero.transform.position) < 8
    assert hero[pe.Health].points == 98


def test_a_moving_solid_hurts_the_body_that_it_pushes():
    world = pe.World()
    hero = world.spawn(pe.Collider(10, 10), pe.Body(), pe.Health(5, grace=9), Log())
    spikes = block(world, -20, 0, 10, 50, pe.Damage())
    for _ in range(20):
        spikes.transform.x += 1
        world.step()
    assert hero.transform.x == 10 and hero[pe.Health].points == 4
    assert hero[Log].messages == [pe.Hit(spikes, 1, 0)] * 10


@pytest.mark.parametrize("target_kind", ["box", "circle", "crowd", "crate"])
@pytest.mark.parametrize("x", [-10.5, -3, 0, 9])
@pytest.mark.parametrize("solid", [False, True])
def test_a_shot_that_starts_inside_a_solid_target_hits_it_once(target_kind, x, solid):
    world = pe.World()
    body = [pe.Body()] if target_kind in ("crowd", "crate") else []
    shape = "circle" if target_kind in ("circle", "crowd") else "box"
    target = block(world, 0, 0, 20, 20, pe.Health(5), *body, shape=shape)
    world.step()
    collider = pe.Collider(2, 2, solid, shape="circle")
    shot = world.spawn(pe.Transform(x, 0), collider, pe.Body(600), pe.Damage(single_use=True))
    world.step(3)
    assert target[pe.Health].points == 4 and not shot.alive


def test_a_shot_that_starts_in_a_tile_hits_the_grid():
    world = pe.World()
    grid = world.spawn(pe.GridCollider(16, 16, {1: pe.CellShape(0, 0, 16, 16)}, [[1]] * 9))
    shot = world.spawn(pe.Transform(12, 70), pe.Collider(2, 2), pe.Body(600), Log())
    world.step(3)
    assert [hit.other for hit in shot[Log].messages] == [grid]


def test_a_shot_that_only_grazes_its_gun_as_it_leaves_hits_nothing():
    world = pe.World()
    block(world, 0, 0, 20, 20)
    shot = world.spawn(pe.Transform(11, 0), pe.Collider(4, 4), pe.Body(600), Log())
    world.step(3)
    assert shot[Log].messages == []
