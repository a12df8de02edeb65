import math

import pytest

import pyengine as pe

At = pe.Transform


def test_the_view_is_known_with_no_window(world):
    camera = world.spawn(At(100, 50), pe.Camera(size=(40, 20), zoom=2))[pe.Camera]
    assert camera.view == (90, 45, 110, 55)
    assert camera.view.contains(110, 45)
    assert not camera.view.contains(112, 50)
    assert camera.view.contains(112, 50, margin=2)


def test_the_view_takes_the_games_size_by_default(world):
    camera = world.spawn(pe.Camera())[pe.Camera]
    assert (camera.view.width, camera.view.height) == (320, 180)
    with pe.Game(world, size=(64, 32), headless=True):
        assert camera.view == (-32, -16, 32, 16)


def test_it_starts_on_its_target_and_follows_within_the_tick(world):
    class Walk(pe.Component):
        def update(self, dt):
            self.transform.x += 5

    hero = world.spawn(At(500, 20), Walk())
    eye = world.spawn(pe.Camera(hero, offset_y=-10)).transform
    assert (eye.x, eye.y) == (500, 10)
    world.step()
    assert eye.x == 505
    hero.destroy()
    world.step(3)
    assert eye.x == 505


@pytest.mark.parametrize("rate", [30, 120])
def test_smoothing_does_not_depend_on_the_tick_rate(rate):
    world = pe.World(tick_rate=rate)
    hero = world.spawn()
    eye = world.spawn(pe.Camera(hero, smoothing=0.5)).transform
    hero.transform.x = 100
    world.step(rate // 2)
    assert eye.x == pytest.approx(100 * (1 - 1 / math.e))


def test_bounds_hold_the_view_without_moving_the_cameras_entity(world):
    hero = world.spawn(At(-50, 500), pe.Camera(size=(40, 20), bounds=(0, 0, 100, 10)))
    world.step()
    assert hero[pe.Camera].view == (0, -5, 40, 15)
    assert (hero.transform.x, hero.transform.y) == (-50, 500)


def test_what_is_drawn_is_the_view(world, look):
    world.spawn(At(101, 50), pe.Shape(2, 1, "red"))
    camera = world.spawn(At(100, 50), pe.Camera(zoom=2))[pe.Camera]
    assert look(8, 4).rows == ["........", "....RRRR", "....RRRR", "........"]
    camera.size = (16, 8)
    assert look().rows == ["........", "........", "....RR..", "........"]


def test_the_screen_ignores_the_camera_and_covers_the_world(world, look):
    world.spawn(pe.Shape(1, 1, "red", screen=True))
    world.spawn(At(900, 0), pe.Shape(50, 50, "blue", layer=9), pe.Camera(zoom=3))
    assert look(3, 1).rows == ["RBB"]


def test_the_first_enabled_camera_is_drawn_from(world, look):
    first = world.spawn(At(100, 0), pe.Shape(color="red"), pe.Camera())
    world.spawn(At(200, 0), pe.Shape(color="blue"), pe.Camera())
    assert look(1, 1).rows == ["R"]
    first[pe.Camera].enabled = False
    assert look().rows == ["B"]


@pytest.mark.parametrize("zoom", [0.75, 1.1, 2.37])
def test_tiles_leave_no_gaps_at_any_zoom(world, look, png, zoom):
    tile = pe.Image(png("tile.png", *["GGGGG"] * 5))
    for index in range(144):
        world.spawn(At(index % 12 * 5, index // 12 * 5), pe.Sprite(tile))
    eye = world.spawn(At(25, 25), pe.Camera(zoom=zoom)).transform
    for _ in range(8):
        eye.x, eye.y = eye.x + 0.37, eye.y + 0.21
        assert set("".join(look(24, 24).rows)) == {"G"}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"zoom": 0}, r"Camera\.zoom: 0 cannot be used"),
        ({"target": "hero"}, "not an entity"),
        ({"bounds": (0, 0, 10)}, "left, top, right, bottom"),
        ({"bounds": (10, 0, 0, 10)}, "inside out"),
        ({"size": 5}, "width, height"),
    ],
)
def test_a_bad_option_is_named_with_its_fix(options, words):
    with pytest.raises(pe.EngineError, match=words):
        pe.Camera(**options)


def test_it_turns_with_its_entity_unless_it_is_upright(world, look):
    world.spawn(At(101.5, 50.5), pe.Shape(1, 1, "red"))
    camera = world.spawn(pe.Camera(size=(4, 4)))[pe.Camera]
    camera.entity.parent = world.spawn(At(100, 50, 90))
    assert look(4, 4).rows == ["..R.", "....", "....", "...."]
    camera.upright = True
    assert look().rows == ["....", "....", "...R", "...."]


def test_a_turned_view_is_the_rectangle_around_it(world):
    camera = world.spawn(At(0, 0, 90), pe.Camera(size=(40, 20)))[pe.Camera]
    assert camera.view == (-10, -20, 10, 20)


@pytest.mark.parametrize("rotation", [0, 37, 180])
def test_world_to_screen_says_where_a_point_is_drawn(world, look, rotation):
    world.spawn(At(103, 48), pe.Shape(2, 2, "red"))
    camera = world.spawn(At(100, 50, rotation), pe.Camera(zoom=1.5, viewport=(0.5, 0, 1, 1)))[pe.Camera]
    frame = look(32, 16)
    x, y = camera.world_to_screen(103, 48)
    assert frame[int(x), int(y)] == (255, 0, 0)
    assert camera.screen_to_world(x, y) == pytest.approx((103, 48))


def test_viewports_split_the_screen_under_one_hud(world, look):
    assert world.screen_to_world(3, 4) == (3, 4)
    world.spawn(At(100, 0), pe.Shape(99, 9, "red"), pe.Camera(viewport=(0, 0, 0.5, 1)))
    world.spawn(At(900, 0), pe.Shape(2, 9, "blue"), pe.Camera(viewport=(0.5, 0, 1, 1)))
    world.spawn(At(4, 0.5), pe.Shape(2, 1, screen=True))
    assert look(8, 2).rows == ["RRRWWBB.", "RRRR.BB."]
    assert [world.screen_to_world(x, 1) for x in (2, 7)] == [(100, 0), (901, 0)]


def test_an_inset_covers_the_main_view(world, look):
    world.spawn(At(900, 0), pe.Camera(viewport=(0.5, 0.5, 1, 1)))
    world.spawn(pe.Shape(color="red"), pe.Camera())
    assert look(2, 2, background="blue").rows == ["RR", "RB"]


def test_a_shake_moves_only_the_picture_and_dies_away(world, look):
    camera = world.spawn(pe.Shape(2, 2), pe.Camera())[pe.Camera]
    still, state = look(16, 16).box, world.random.getstate()
    camera.shake(4, 0.2)
    boxes = [look().box for _ in range(5)]
    assert len(set(boxes)) > 2
    assert all(box == pytest.approx(still, abs=4) for box in boxes)
    assert (camera.view, world.random.getstate()) == ((-8, -8, 8, 8), state)
    world.step(8)
    assert look().box == still


def test_a_cut_skips_the_smoothing(world):
    hero = world.spawn()
    camera = world.spawn(pe.Camera(hero, smoothing=1))[pe.Camera]
    world.teleport(hero, 500, 7)
    camera.cut()
    assert (camera.transform.x, camera.transform.y) == (500, 7)


def test_a_camera_with_a_parent_still_finds_its_target(world):
    eye = world.spawn(pe.Camera(world.spawn(At(30, 40))))
    eye.parent = world.spawn(At(5, 5, 90, 2, 2))
    world.step()
    assert eye.world_transform[:2] == (30, 40)


@pytest.mark.parametrize(("share", "row"), [(0, "RGBYRGBY"), (0.5, "GBYRGBYR"), (1, "BYRGBYRG")])
def test_a_backdrop_repeats_and_scrolls_by_its_share(world, look, png, share, row):
    world.add(pe.Backdrop(png("a.png", "RGBY"), share, repeat_y=False, origin_x=0, origin_y=0))
    world.spawn(At(8_000_002, 77), pe.Camera())
    assert look(8, 2).rows == ["........", row]


@pytest.mark.parametrize("rotation", [0, 45, 90, 200])
def test_a_backdrop_fills_a_turned_view_behind_everything(world, look, png, rotation):
    world.spawn(At(-321.4, 77.7, rotation), pe.Camera(zoom=0.8), pe.Shape(5, 5, "red"))
    world.add(pe.Backdrop(png("a.png", *["GGG"] * 5), 0.3, 0.3))
    assert set("".join(look(40, 12).rows)) == {"G", "R"}
