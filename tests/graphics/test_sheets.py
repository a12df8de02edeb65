import pickle
import subprocess
import sys

import pytest

import pyengine as pe

At = pe.Transform


def test_frames_are_numbered_row_by_row(world, look, png):
    sheet = pe.Sheet(png("a.png", ".....", ".R.G.", ".....", ".B.Y.", "....."), 1, 1, margin=1, spacing=1)
    for frame in range(4):
        world.spawn(At(frame, 0), pe.Sprite(sheet, frame=frame))
    assert look(4, 1).rows == ["RGBY"]


def test_regions_may_have_any_size(world, look, png):
    sheet = pe.Sheet(png("a.png", "RGB", "WYY"), regions=[(0, 0, 1, 2), (1, 0, 2, 1)])
    sprite = world.spawn(pe.Sprite(pickle.loads(pickle.dumps(sheet)), origin_x=0, origin_y=0))[pe.Sprite]
    assert look(2, 2).rows == ["R.", "W."]
    sprite.frame = 1
    assert look().rows == ["GB", ".."]
    assert sprite.image.frame_count == 2


def test_frames_too_large_to_pack_are_drawn_too(world, look, png):
    sheet = pe.Sheet(png("a.png", *["RG"] * 299, "RB"), 1, 300)
    world.spawn(At(0, 2), pe.Sprite(sheet, frame=1, origin_y=1))
    assert look(2, 3).rows == ["G.", "B.", ".."]


@pytest.mark.parametrize(
    ("rotation", "options", "expected"),
    [
        (0, {}, ["....", "....", "..RG", "...."]),
        (0, {"flip_x": True}, ["....", "....", "GR..", "...."]),
        (90, {}, ["....", "....", ".R..", ".G.."]),
    ],
)
def test_a_sprite_turns_and_flips_about_its_origin(world, look, png, rotation, options, expected):
    world.spawn(At(2, 2, rotation), pe.Sprite(png("a.png", "RG"), origin_x=0, origin_y=0, **options))
    assert look(4, 4).rows == expected


def test_a_sprite_is_seen_whose_origin_is_far_off_screen(world, look, png):
    world.spawn(At(-1000, 0, scale_x=100), pe.Sprite(png("a.png", "R"), origin_x=-10))
    assert look(2, 1).rows == ["RR"]


def test_a_vast_sprite_is_drawn(world, look, png):
    world.spawn(At(1, 0, 0, 20_000, 20_000), pe.Sprite(png("a.png", "RG")))
    assert look(2, 1).rows == ["RG"]


@pytest.mark.parametrize(("blend", "color"), [("add", (200, 100, 100)), ("multiply", (100, 61, 61))])
def test_blend_modes_respect_alpha(world, look, png, blend, color):
    options = {"blend": blend, "alpha": 100 / 255}
    world.spawn(At(2.5, 0), pe.Sprite(png("a.png", "RRRR "), **options))
    world.spawn(At(5, 0), pe.Shape(1, 1, "red", **options))
    frame = look(6, 1, background=(100, 100, 100))
    assert frame[0, 0] == pytest.approx(color, abs=2)
    assert frame[5, 0] == pytest.approx(color, abs=2)
    assert frame[4, 0] == (100, 100, 100)


def test_alpha_and_tint_are_alike_across_a_sprite(world, look, png):
    world.spawn(At(3.5, 0), pe.Sprite(png("a.png", "Y" * 7), tint=(200, 100, 50), alpha=0.5))
    frame = look(7, 1, background="blue")
    assert len({frame[x, 0] for x in range(7)}) == 1
    assert frame[0, 0] == pytest.approx((100, 50, 127), abs=2)


def test_y_sorting_draws_the_lower_over_the_higher(world, look, png):
    low = world.spawn(At(0, 1), pe.Sprite(png("a.png", *"RRRRRRRR"), y_sort=True))
    high = world.spawn(At(0, 0), pe.Shape(1, 8, "blue", y_sort=True))
    world.spawn(At(0, 2), pe.Shape(1, 8, "yellow"))
    assert look(1, 1).rows == ["R"]
    high.transform.y = 2
    assert look().rows == ["B"]
    low[pe.Sprite].sort_offset = 5
    assert look().rows == ["R"]
    high[pe.Shape].layer = 1
    assert look().rows == ["B"]


def test_a_crowd_is_sorted_by_layer_then_y_then_age(world, look):
    ranks = {}
    for index in range(300):
        x, y, layer = world.random.randrange(8), world.random.randrange(4), world.random.randrange(3)
        world.spawn(At(x, y), pe.Shape(1, 20, (index % 256, index // 256, 0), layer=layer, y_sort=True))
        ranks.setdefault(x, []).append((layer, y, index))
    frame = look(8, 1)
    assert [frame[x, 0][0] + 256 * frame[x, 0][1] for x in range(8)] == [max(ranks[x])[2] for x in range(8)]


def test_mixed_art_text_and_shapes_are_one_batch(world, look, png):
    images = [pe.Image(png(f"{letter}.png", letter)) for letter in "RGB"]
    for x in range(30):
        world.spawn(At(x, 0), pe.Sprite(images[x % 3]))
        world.spawn(At(x, 9), pe.Text(str(x % 4)))
        world.spawn(At(x, 1), pe.Shape(1, 1, "yellow"))
    assert look(30, 12).rows[:2] == ["RGB" * 10, "Y" * 30]
    assert look.games[0].renderer.draw_calls == 1


def test_pictures_survive_others_taking_and_leaving_room(world, look, png):
    shown = {}
    for turn in range(40):
        x, letter = world.random.randrange(4), world.random.choice("RGBY")
        if x in shown:
            shown[x][1].destroy()
        width, height = world.random.randint(1, 900), world.random.randint(1, 70)
        image = png(f"{turn}.png", *[letter * width] * height)
        shown[x] = letter, world.spawn(At(2 * x + 1, 0.5, 0, 2 / width, 1 / height), pe.Sprite(image))
        assert look(8, 1).rows == ["".join(2 * shown.get(x, ".")[0] for x in range(4))]


@pytest.mark.parametrize("rotation", [0, 31])
@pytest.mark.parametrize("zoom", [0.75, 1.1, 2.37])
def test_a_tile_never_shows_its_neighbors_in_the_sheet(world, look, png, zoom, rotation):
    sheet = pe.Sheet(png("a.png", *["R" * 15] * 5, *["RRRRRGGGGGRRRRR"] * 5, *["R" * 15] * 5), 5, 5)
    for index in range(196):
        world.spawn(At(index % 14 * 5, index // 14 * 5), pe.Sprite(sheet, frame=4))
    eye = world.spawn(At(30, 30, rotation), pe.Camera(zoom=zoom)).transform
    for _ in range(8):
        eye.x, eye.y = eye.x + 0.37, eye.y + 0.21
        assert set("".join(look(24, 24).rows)) == {"G"}


REOPENING = """
import gc, sys
import pyengine as pe

IMAGE = pe.Image(sys.argv[1] + "/a.png")
for name in ("first", "second"):
    game = pe.Game(pe.World(), size=(1, 1), scale=1, headless=sys.argv[2] == "software")
    game.world.spawn(pe.Sprite(IMAGE))
    game.world.wait_for_resources()
    game.screenshot(f"{sys.argv[1]}/{name}.png")
    if name == "first":
        game.close()
        del game
        gc.collect()
"""


def test_an_image_outlives_its_game(look, png, tmp_path):
    look()  # which skips, or sets the environment for OpenGL
    png("a.png", "G")
    done = subprocess.run(
        [sys.executable, "-c", REOPENING, tmp_path, look.renderer],
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    for name in ("first", "second"):
        assert pe.Image(tmp_path / f"{name}.png").value.data == b"\0\xff\0\xff"


def test_a_frame_that_the_image_lacks_is_named(world, look, png):
    sprite = world.spawn(pe.Sprite(pe.Sheet(png("a.png", "RG"), 1), frame=2), name="hero")[pe.Sprite]
    with pytest.raises(pe.EngineError, match=r"'hero'.* frame 2, which Sheet\('a.png'\).* from 0 to 1"):
        look(1, 1)
    sprite.frame = 1
    assert look().rows == ["G"]


@pytest.mark.parametrize("options", [{"width": 3}, {"regions": [(1, 0, 2, 1)]}])
def test_a_sheet_smaller_than_its_frames_is_named(world, png, options):
    world.spawn(pe.Sprite(pe.Sheet(png("a.png", "RG"), **options)))
    with pytest.raises(pe.ResourceError, match=r"a\.png.* is 2 x 1 pixels"):
        world.wait_for_resources()


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: pe.Sheet("a.png"), "width and height, or else regions"),
        (lambda: pe.Sheet("a.png", 0, 4), "width is a whole number"),
        (lambda: pe.Sheet("a.png", regions=[(0, 0, 4)]), "x, y, width, height"),
        (lambda: pe.Sprite(blend="multipy"), "did you mean 'multiply'"),
        (lambda: pe.Sprite(tint="gren"), "did you mean 'green'"),
    ],
)
def test_a_bad_option_is_named_with_its_fix(make, words):
    with pytest.raises(pe.EngineError, match=words):
        make()
