"""An easing that overshoots holds a field at its limit."""

import inspect
import math

import pytest

import pyengine as pe
from pyengine.timing.field_limits import RANGES

EASINGS = [f"{way}_{curve}" for way in ("in", "out", "in_out") for curve in ("back", "elastic")]


def wild(time):
    return 1e9 if time < 0.5 else -1e9


def values(world, target, name, end, ease):
    task, seen = world.tween(target, 0.5, ease=ease, **{name: end}), []
    while task.active:
        world.step()
        seen.append(getattr(target, name))
    assert task.finished
    assert seen[-1] == end
    return seen


FIELDS = [  # with an end, and the least and most that it is held at
    (lambda: pe.Camera(zoom=40), "zoom", 1, 0.01, None),
    (lambda: pe.Text("Hit", size=64), "size", 1, 0.01, 8192),
    (lambda: pe.Text("Hit", wrap=64), "wrap", 1, 0.01, None),
    (lambda: pe.Particles(lifetime=9), "lifetime", 0.1, 0.01, None),
    (lambda: pe.Particles(rate=40), "rate", 0, 0, pytest.approx(1e6, abs=1)),
    (lambda: pe.Particles(burst=40), "burst", 0, 0, 1_000_000),
    (lambda: pe.Particles(variation=1), "variation", 0, 0, 1),
    (lambda: pe.Collider(16, 16), "width", 0, 0, None),
    (lambda: pe.Shape(), "alpha", 0, 0, 1),
    (lambda: pe.Label("Hit", padding=9), "padding", 0, 0, None),
    (lambda: pe.Shape(layer=2**62), "layer", 0, -(2**63), 2**63 - 1),
    (lambda: pe.Speaker(volume=1), "volume", 0, 0, 1),
    (lambda: pe.RigidBody(mass=50), "mass", 0.1, 0.01, None),
    (lambda: pe.RigidBody(), "friction", 0, 0, None),
]


@pytest.mark.parametrize(("make", "name", "end", "least", "most"), FIELDS)
def test_stock_fields_are_held_at_their_limits(make, name, end, least, most):
    for ease in *EASINGS, wild:
        world = pe.World()
        seen = values(world, world.add(make()), name, end, ease)
        assert min(seen) > 0 if least > 0 else min(seen) >= least
    assert min(seen) == least
    assert most is None or max(seen) == most


def test_so_are_settings_and_sounds(world, wav):
    voice = world.audio.play(wav("hum.wav", 1), loop=True)
    for target, name, end, limits in (
        (world, "time_scale", 0.5, (0.01, 100)),
        (world.input, "dead_zone", 0, (0, 0.9)),
        (voice, "volume", 0, (0, 1)),
        (voice, "pan", 1, (-1, 1)),
    ):
        seen = values(world, target, name, end, lambda time: wild(time) / 1e6)
        assert (min(seen), max(seen)) == limits


def test_each_half_of_a_pair_is_held_alone(world):
    camera = world.add(pe.Camera(size=(100, 10)))
    assert values(world, camera, "size", (10, 20), lambda time: 2)[0] == (0.01, 30)


def test_a_frame_stays_within_its_sheet(tmp_path):
    (tmp_path / "strip.svg").write_text('<svg width="64" height="8"></svg>')
    world = pe.World(assets=tmp_path)
    sprite = world.add(pe.Sprite(pe.Sheet("strip.svg", 8, 8), frame=2))
    world.wait_for_resources()
    assert set(values(world, sprite, "frame", 5, wild)) == {0, 5, 7}


def test_a_field_overshoots_as_far_as_it_has_room(world):
    shape = world.add(pe.Shape(alpha=0))
    assert max(values(world, shape, "alpha", 0.5, "out_back")) == pytest.approx(0.55, abs=0.001)
    assert min(values(world, shape.transform, "x", 10, "in_back")) == pytest.approx(-1, abs=0.01)
    assert max(values(world, shape, "alpha", 2, "out_back")) == 2


def test_an_easing_that_gives_no_number_is_still_an_error(world):
    world.tween(world.add(pe.Camera()), 1, ease=lambda time: math.nan, zoom=2.0)
    with pytest.raises(ValueError, match="zoom"):
        world.step()


def test_the_listed_limits_are_of_real_fields():
    for name, fields in RANGES.items():
        cls = getattr(pe, {"Drawable": "Sprite", "Widget": "Label"}.get(name, name))
        assert fields.keys() <= {name for base in cls.__mro__ for name in inspect.get_annotations(base)}, name
