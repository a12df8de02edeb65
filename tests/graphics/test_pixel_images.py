"""Images that are made in code, and cameras that draw into them."""

import copy
import pickle

import numpy
import pytest

import pyengine as pe

At = pe.Transform
RED, BLUE = bytes((255, 0, 0, 255)), bytes((0, 0, 255, 255))
FOG = pe.Image.from_pixels(2, 1, RED * 2)


class Holder(pe.Component):
    image: pe.PixelImage


@pytest.mark.parametrize("width", [2, 1100], ids=["on an atlas", "on its own page"])
def test_each_change_shows_in_the_next_frame(world, look, width):
    image = pe.Image.from_pixels(width, 2, (RED + BLUE) * width)
    world.spawn(pe.Sprite(image, origin_x=0, origin_y=0))
    assert look(2, 2).rows == ["RB", "RB"]
    image.set_pixel(1, 0, "lime")
    assert look().rows == ["RG", "RB"]
    image.fill("yellow", (0, 1, 2, 1))
    image.set_pixels(BLUE + bytes(4), (0, 0, 1, 2))
    assert look().rows == ["BG", ".Y"]
    assert image.get_pixel(1, 0) == (0, 255, 0, 255)


def test_many_small_ones_share_a_batch_and_work_wherever_an_image_does(world, look):
    class Stamp(pe.Drawing):
        def draw(self, canvas):
            canvas.image(FOG, 0, 0)

    for x in range(4):
        world.spawn(At(x + 0.5, 0.5), pe.Sprite(pe.Image.from_pixels(1, 1, (RED, BLUE)[x % 2])))
    world.spawn(At(5, 0.5), Stamp())
    blue = pe.Image.from_pixels(1, 1, BLUE)
    world.spawn(At(6.5, 0.5), pe.Particles(burst=1, speed=0, size=1, end_color="white", image=blue))
    assert look(7, 1).rows == ["RBRBRRB"]
    assert look.games[0].renderer.draw_calls == 1


def test_it_is_rewound_and_saved_with_the_world(world, look, tmp_path):
    image = pe.Image.from_pixels(2, 1, RED + BLUE)
    world.spawn(At(1, 0.5), pe.Sprite(image), Holder(image))
    look(2, 1)
    snapshot, digest = world.snapshot(), world.digest()
    world.save(tmp_path / "game.save")
    for source in (snapshot, tmp_path / "game.save"):
        world.one(Holder).image.fill("lime")
        assert world.digest() != digest
        assert look().rows == ["GG"]
        world.restore(source)
        assert world.digest() == digest
        assert world.one(Holder).image is world.one(pe.Sprite).image
        assert look().rows == ["RB"]


def test_a_constant_that_is_changed_in_play_gets_its_saved_pixels_back(world, tmp_path):
    world.spawn(pe.Sprite(FOG))
    world.step()
    try:
        FOG.set_pixel(0, 0, "blue")
        world.save(tmp_path / "game.save")
        FOG.fill("red")
        world.restore(tmp_path / "game.save")
        assert world.one(pe.Sprite).image is FOG
        assert FOG.value.data == BLUE + RED
    finally:
        FOG.fill("red")


def test_it_takes_arrays_and_keeps_its_own_copy():
    rows = numpy.zeros((2, 3, 4), "uint8")
    rows[1, 2] = 1, 2, 3, 4
    image = pe.Image.from_pixels(3, 2, rows)
    flipped, before = pe.Image.from_pixels(3, 2, rows[::-1]), image.value
    rows[:] = 9
    twins = copy.copy(image), pickle.loads(pickle.dumps(image))
    image.fill("red")
    assert flipped.get_pixel(2, 0) == (1, 2, 3, 4) and before.data[-4:] == bytes((1, 2, 3, 4))
    assert [twin.get_pixel(2, 1) for twin in twins] == [(1, 2, 3, 4)] * 2
    assert isinstance(image, pe.Image) and image.ready and (image.width, image.height) == (3, 2)


@pytest.mark.parametrize(
    ("action", "words"),
    [
        (lambda: pe.Image.from_pixels(2, 2, bytes(12)), "take 16 bytes, but rgba has 12"),
        (lambda: pe.Image.from_pixels(0, 2), "cannot be 0 x 2"),
        (lambda: pe.Image.from_pixels(16384, 16384), "at most 67,108,864"),
        (lambda: pe.Image.from_pixels(2.0, 2), "whole numbers, not 2.0"),
        (lambda: pe.Image.from_pixels(1, 1, [0, 0, 0, 0]), "not a list"),
        (lambda: pe.Image.from_pixels(1, 1, numpy.zeros(4)), "one byte for each channel"),
        (lambda: pe.Image.from_pixels(3, 2, numpy.zeros((3, 2, 4), "uint8")), r"as \(2, 3, 4\)"),
        (lambda: FOG.set_pixel(-1, 0, "red"), r"\(-1, 0\) is not within the image"),
        (lambda: FOG.fill("red", (1, 0, 2, 1)), "is not within the image"),
        (lambda: pe.Camera(image=pe.Image("map.png")), "give pe.Image.from_pixels"),
    ],
)
def test_mistakes_are_named(action, words):
    with pytest.raises(pe.EngineError, match=words):
        action()


def test_a_camera_draws_a_minimap(world, look):
    minimap = pe.Image.from_pixels(4, 2)
    mark = world.spawn(At(105, 105), pe.Shape(10, 10, "red"))
    world.spawn(At(2, 1), pe.Sprite(minimap, screen=True))
    world.spawn(At(5.5, 0.5), pe.Shape(1, 1, "yellow"))
    assert look(6, 2, background="blue").rows == ["BBBBBY", "BBBBBB"]
    world.spawn(At(120, 110), pe.Camera(image=minimap, zoom=0.1))
    assert look().rows == ["RBBBBY", "BBBBBB"]
    mark.transform.position = 135, 115
    assert look().rows == ["BBBBBY", "BBBRBB"]
    assert minimap.value.data == bytes(32)  # drawing changes no state
    assert world.screen_to_world(1, 1) == (1, 1)


def test_a_camera_may_see_its_own_image_and_is_lit(world, look):
    image = pe.Image.from_pixels(4, 2)
    world.spawn(At(2, 1), pe.Camera(image=image))
    world.spawn(At(3, 1), pe.Sprite(image))
    world.spawn(At(0.5, 1), pe.Shape(1, 2))
    world.add(pe.Ambient("red"))
    for _ in range(3):
        frame = look(6, 2)
    assert frame.rows == ["RRRRR."] * 2
