"""Tweens of colors."""

import pytest

import pyengine as pe

FIELDS = [
    (pe.Shape, "color"),
    (pe.Sprite, "tint"),
    (pe.Text, "color"),
    (pe.Label, "background"),
    (pe.Button, "color"),
    (pe.Button, "focus_background"),
    (pe.Line, "color"),
    (pe.Polygon, "color"),
    (pe.Particles, "color"),
    (pe.Particles, "end_color"),
]


class Glow(pe.Component):
    named: pe.Color = "red"
    three: tuple[int, int, int] = (200, 0, 0)


@pytest.mark.parametrize(("cls", "name"), FIELDS)
def test_a_color_moves_evenly_and_survives_a_save(cls, name, tmp_path):
    world = pe.World()
    component = world.add(cls(**{name: (200, 0, 40)}))
    world.tween(component, 1, **{name: "#0064ff37"})
    world.step(15)
    assert getattr(component, name) == (150, 25, 94, 205)
    world.save(tmp_path / "a.sav")
    loaded = pe.World.load(tmp_path / "a.sav")
    for each in world, loaded:
        each.step(45)
        assert getattr(next(iter(each.query(cls))), name) == (0, 100, 255, 55)
    assert loaded.digest() == world.digest()


def test_transparent_and_no_end_color_darken_nothing(world):
    out, back = world.add(pe.Shape(color="gold")), world.add(pe.Shape(color="transparent"))
    sparks = world.add(pe.Particles(color="red"))
    world.tween(out, 1, color="transparent")
    world.tween(back, 1, color="gold")
    world.tween(sparks, 1, end_color="blue")
    world.step(12)
    assert (out.color, back.color) == ((255, 215, 0, 204), (255, 215, 0, 51))
    assert sparks.end_color == (204, 0, 51, 51)
    world.step(48)
    assert out.color == (0, 0, 0, 0)


def test_an_overshoot_holds_each_channel_at_its_limit(world):
    shape = world.add(pe.Shape(color=(0, 255, 0)))
    world.tween(shape, 1, color=(255, 0, 100), ease="out_back")
    world.step(35)
    assert shape.color == (255, 0, 110, 255)


def test_a_games_own_color_fields(world):
    glow = world.add(Glow())
    world.tween(glow, 1, named="blue", three="black")
    world.step(12)
    assert (glow.named, glow.three) == ((204, 0, 51, 255), (160, 0, 0))


def test_what_is_no_color_is_refused(world):
    text = world.add(pe.Text("gold"))
    with pytest.raises(
        ValueError, match=r"the end of Text\.color: 'glod' is not a color; did you mean 'gold'"
    ):
        world.tween(text, 1, color="glod")
    with pytest.raises(TypeError, match=r"Text\.text is 'gold', but only numbers"):
        world.tween(text, 1, text="red")
