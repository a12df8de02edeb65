"""What stays put on the screen while cameras move, and things turn round or jump."""

import random
from itertools import pairwise, repeat

import pytest

import pyengine as pe

At = pe.Transform


def edges(row, letter):
    return [x for x, (left, right) in enumerate(pairwise(row)) if left != right and letter in (left, right)]


@pytest.mark.parametrize(("zoom", "width"), [(1, 120), (1.37, 121), (2, 160)])
def test_things_that_stand_still_keep_their_spacing(world, look, png, zoom, width):
    dice, image = random.Random(2), png("red.png", "RRR")
    for at in range(6):
        drawn = (pe.Sprite(image), pe.Shape(2.6, 3, "red"), pe.Shape(4, 9, "red", kind="ellipse"))[at % 3]
        world.spawn(At(9 * at - 25 + dice.random(), 0, scale_y=4), drawn)
    camera = world.spawn(pe.Camera(zoom=zoom))
    patterns = set()
    for _ in range(12):
        camera.transform.x += 0.29
        found = edges(look(width, 2).rows[0], "R")
        patterns.add(tuple(x - found[0] for x in found))
    assert [len(pattern) for pattern in patterns] == [12]


def test_the_tiles_of_a_backdrop_keep_their_widths(world, look, png):
    world.add(pe.Backdrop(png("stripes.png", "RRB"), 0.37, 1))
    world.add(pe.Backdrop(png("fixed.png", "G" + " " * 99), 0, 0, repeat_x=False, origin_x=0))
    camera = world.spawn(pe.Camera())
    places = set()
    for _ in range(9):
        camera.transform.x += 0.41
        places.add(look(20, 2).rows[0].index("G"))
    assert places == {10}


@pytest.mark.parametrize("way", ["target", "smooth target", "on it", "on a child"])
def test_what_a_camera_follows_does_not_shake(world, look, png, way):
    hero = world.spawn(pe.Sprite(png("hero.png", "RRR")), pe.Body(vx=17))
    world.spawn(At(4.3, 0), pe.Shape(1.5, 2, "blue"), parent=hero)
    if way == "on it":
        hero.add(pe.Camera(zoom=1.5))
    elif way == "on a child":
        world.spawn(At(0.2, 0), pe.Camera(zoom=1.5), parent=hero)
    else:
        world.add(pe.Camera(hero, zoom=1.5, smoothing=0.05 * (way == "smooth target")))
    world.step(120)
    assert len({look(30, 2).rows[0] for _ in range(10)}) == 1


def test_a_target_that_stands_still_keeps_its_spacing_while_the_camera_glides(world, look):
    hero = world.spawn(At(0.3, 0), pe.Shape(3, 2, "red"))
    world.spawn(At(10.6, 0), pe.Shape(2, 2, "red"))
    camera = world.add(pe.Camera(hero, smoothing=0.1))
    look(60, 2)
    camera.offset_x = 9
    found = [edges(look().rows[0], "R") for _ in range(10)]
    assert len({tuple(x - row[0] for x in row) for row in found}) == 1
    assert found[0] != found[-1]


def test_a_smoothed_camera_glides_on_at_once_from_new_bounds(world):
    hero = world.spawn(At(300, 90))
    camera = world.add(pe.Camera(hero, smoothing=0.3, bounds=(0, 0, 320, 180)))
    world.step(5)
    camera.bounds, hero.transform.x = (320, 0, 1320, 180), 560
    lefts = []
    for _ in range(9):
        world.step()
        lefts.append(camera.view.left)
    assert lefts[0] > 320 and all(0 < new - old < 5 for old, new in pairwise(lefts))


@pytest.mark.parametrize("way", ["on it", "on it, following it", "on a child", "on a child, following it"])
def test_a_cameras_settings_work_wherever_it_is(world, way):
    settings = {"smoothing": 0.2, "offset_x": 30, "offset_y": -5, "bounds": (-200, -200, 260, 200)}
    hero = world.spawn(pe.Body(vx=120))
    apart = world.add(pe.Camera(hero, **settings))
    camera = pe.Camera(hero if "following" in way else None, **settings)
    if "child" in way:
        world.spawn(camera, parent=hero)
    else:
        hero.add(camera)
    for _ in range(12):
        world.step(5)
        assert camera.view == pytest.approx(apart.view)
    assert hero.transform.x == pytest.approx(120)
    hero.transform.x = -20
    camera.cut()
    assert camera.screen_to_world(160, 90) == pytest.approx((10, -5))


def test_a_camera_stays_where_it_is_when_it_loses_its_target(world):
    cameras = [world.add(pe.Camera(world.spawn(At(50, 0)), offset_x=20, smoothing=0.1)) for _ in range(2)]
    world.step()
    cameras[0].target.destroy()
    cameras[1].target = None
    world.step(3)
    assert [camera.screen_to_world(160, 90) for camera in cameras] == [(70, 0)] * 2


class Turn(pe.Component):
    def update(self, dt):
        self.transform.x += 4
        if self.world.tick == 2:
            self.transform.scale_x = -1


def test_a_child_changes_sides_at_once_and_keeps_up_with_its_parent(world, windowed, play):
    hero = world.spawn(At(20, 4), pe.Shape(1, 8, "blue"), Turn())
    arm = world.spawn(At(5, 0), parent=hero)
    world.spawn(At(5, 0), pe.Shape(1, 8, "red"), parent=arm)
    gaps, places = [], set()

    def frames():
        for length in repeat(1 / 240, 18):
            row = windowed._platform.screen.read()[: 3 * 64]
            gaps.append(row[0::3].index(255) - row[2::3].index(255))
            places.add(row[2::3].index(255))
            yield length

    play(frames())
    assert set(gaps) == {10, -10} and len(places) > 12
