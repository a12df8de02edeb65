import pickle
import threading

import pytest

import pyengine as pe
from pyengine.backends.sdl.library import sdl2

At = pe.Transform


@pytest.mark.parametrize(
    ("rotation", "options", "expected"),
    [
        (0, {}, ["....", "RRGB", "WYYY", "...."]),
        (0, {"flip_x": True}, ["....", "BGRR", "YYYW", "...."]),
        (0, {"flip_y": True}, ["....", "WYYY", "RRGB", "...."]),
        (90, {}, [".WR.", ".YR.", ".YG.", ".YB."]),
        (180, {}, ["....", "YYYW", "BGRR", "...."]),
        (-90, {}, [".BY.", ".GY.", ".RY.", ".RW."]),
        (90, {"flip_x": True}, [".YB.", ".YG.", ".YR.", ".WR."]),
        (0, {"tint": "red"}, ["....", "RR..", "RRRR", "...."]),
    ],
)
def test_a_sprite_is_centered_flipped_turned_and_tinted(world, look, png, rotation, options, expected):
    world.spawn(At(2, 2, rotation), pe.Sprite(png("a.png", "RRGB", "WYYY"), **options))
    assert look(4, 4).rows == expected


def test_scaling_is_crisp_and_transparency_shows_through(world, look, png):
    world.spawn(At(3, 1, scale_x=2, scale_y=2), pe.Sprite(png("a.png", "R G")))
    assert look(6, 2, background="blue").rows == ["RRBBGG"] * 2


def test_a_tint_stays_with_its_own_sprite(world, look, png):
    image = png("a.png", *["WWWW"] * 4)
    world.spawn(At(2, 4), pe.Sprite(image, tint="red", alpha=0.5))
    world.spawn(At(10, 4, rotation=30), pe.Sprite(image))
    frame = look(16, 8)
    assert frame[2, 4] == pytest.approx((128, 0, 0), abs=2)
    assert frame[10, 4] == (255, 255, 255)


def test_assigning_a_path_changes_the_picture(world, look, png):
    sprite = world.spawn(pe.Sprite(png("red.png", "R")))[pe.Sprite]
    assert look(1, 1).rows == ["R"]
    sprite.image = png("green.png", "G")
    assert isinstance(sprite.image, pe.Image)
    assert look().rows == ["G"]
    sprite.image = None
    assert look().rows == ["."]


def test_pictures_stay_with_their_sprites_as_others_come_and_go(world, look, png):
    images = {letter: pe.Image(png(f"{letter}.png", letter)) for letter in "RGB"}
    shown = {}
    for _ in range(20):
        for x in world.random.sample(range(8), 4):
            if x in shown:
                shown[x][1].destroy()
            letter = world.random.choice("RGB")
            shown[x] = letter, world.spawn(At(x, 0), pe.Sprite(images[letter]))
        assert look(8, 1).rows == ["".join(shown.get(x, ".")[0] for x in range(8))]


def test_a_subclass_may_have_a_default_image(world, look, png):
    class Hero(pe.Sprite):
        image = png("hero.png", "Y")

    world.spawn(Hero())
    world.spawn(At(1, 0), Hero(png("other.png", "B")))
    assert look(2, 1).rows == ["YB"]


def test_copies_are_drawn_alike(world, look, png):
    sprite = pe.Sprite(png("a.png", "W"), tint="red")
    world.spawn(pickle.loads(pickle.dumps(sprite)))
    world.spawn_many(2, At(1, 0), sprite)
    assert look(2, 1).rows == ["RR"]


def test_in_a_window_the_old_picture_stays_while_the_new_one_loads(world, windowed, png, tmp_path):
    gate = threading.Event()

    class Slow(pe.Image):
        def load(self):
            gate.wait(30)
            return super().load()

    def corner():
        windowed.frame()
        windowed.screenshot(tmp_path / "shot.png")
        return tuple(pe.Image(tmp_path / "shot.png").value.data[:3])

    sprite = world.spawn(pe.Sprite(png("red.png", "R")))[pe.Sprite]
    world.wait_for_resources()
    assert corner() == (255, 0, 0)
    sprite.image = Slow(png("green.png", "G"))
    assert corner() == (255, 0, 0)
    gate.set()
    world.wait_for_resources()
    assert corner() == (0, 255, 0)


def test_a_texture_is_freed_once_nothing_uses_it(world, look, png, monkeypatch):
    freed, destroy = [], sdl2.SDL_DestroyTexture
    monkeypatch.setattr(sdl2, "SDL_DestroyTexture", lambda texture: freed.append(destroy(texture)))
    world.spawn(pe.Sprite(png("a.png", "R")), name="dot")
    look()
    assert not freed
    world.find("dot").destroy()
    look()
    assert len(freed) == (look.renderer == "sdl-gpu")
    assert not look.games[0]._stage._textures._atlases


def test_an_image_too_large_for_the_renderer_is_named(world, look, png):
    entity = world.spawn(pe.Sprite(png("wide.png", "W" * 70_000)))
    with pytest.raises(pe.DisplayError, match=r"wide\.png'\) is 70000 x 1 pixels"):
        look()
    entity.destroy()
    assert look().box is None


def test_a_missing_image_is_reported_with_its_sprite(world):
    world.spawn(pe.Sprite("nowhere.png"), name="hero")
    with pe.Game(world, headless=True) as game:
        with pytest.raises(pe.ResourceError, match=r"nowhere\.png.*Sprite on entity 'hero'"):
            game.frame()
        game.frame()


def test_what_is_no_image_is_refused():
    with pytest.raises(TypeError, match=r"Sprite\.image: 3 is not an image"):
        pe.Sprite(3)
