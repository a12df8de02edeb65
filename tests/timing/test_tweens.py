from itertools import pairwise
from types import SimpleNamespace

import pytest

import pyengine as pe

CURVES = ("quad", "cubic", "sine", "expo", "back", "elastic", "bounce")
EASINGS = ["linear", *(f"{way}_{curve}" for curve in CURVES for way in ("in", "out", "in_out"))]


class Score(pe.Component):
    points: int = 0
    label: str = ""


def path_of(ease, ticks=100):
    world = pe.World(tick_rate=ticks)
    place = world.spawn().transform
    world.tween(place, 1, x=1, ease=ease)
    return [0.0, *(world.step() or place.x for _ in range(ticks))]


def test_a_tween_moves_several_fields_evenly_and_finishes_on_time(world):
    entity = world.spawn(pe.Transform(x=10))
    tween = world.tween(entity, 1, x=70, y=-30)
    assert entity.transform.x == 10
    world.step(30)
    assert (entity.transform.x, entity.transform.y) == (40, -15)
    world.step(29)
    assert tween.active
    world.step()
    assert (entity.transform.x, entity.transform.y, tween.finished) == (70, -30, True)


@pytest.mark.parametrize("ease", EASINGS)
def test_every_easing_is_continuous_and_ends_exactly(ease):
    path = path_of(ease, 2000)
    assert max(abs(b - a) for a, b in pairwise(path)) < 0.01
    world = pe.World()
    place = world.spawn(pe.Transform(x=1e9 + 0.1)).transform
    world.tween(place, 0.1, x=0.3, ease=ease)
    world.step(6)
    assert place.x == 0.3


def test_easings_have_their_usual_shapes():
    assert path_of("in_quad")[50] == 0.25
    assert path_of("out_cubic")[50] == 0.875
    assert path_of("in_out_quad")[25::25] == [0.125, 0.5, 0.875, 1]
    assert max(path_of("out_back")) == pytest.approx(1.1, abs=0.001)
    assert path_of("out_bounce", 11)[4::2] == pytest.approx([1, 0.75, 1, 1])
    assert path_of(lambda t: t / 2)[98:] == [0.49, 0.495, 1]


def test_whole_numbers_stay_whole(world):
    score, seen = world.add(Score()), []
    world.tween(score, 0.1, points=2**62 + 1)
    for _ in range(6):
        world.step()
        seen.append(score.points)
    assert seen == sorted(seen)
    assert seen[-1] == 2**62 + 1


def test_any_object_can_be_a_target_and_can_be_tied_to_an_entity(world):
    mixer, owner = SimpleNamespace(volume=0), world.spawn()
    world.tween(mixer, 1, volume=1.0, entity=owner)
    world.step(15)
    owner.destroy()
    world.step(15)
    assert mixer.volume == 0.25


def test_a_cancelled_tween_leaves_the_value_where_it_is(world):
    entity = world.spawn()
    tween = world.tween(entity, 1, x=60)
    world.step(15)
    tween.cancel()
    world.step(60)
    assert (entity.transform.x, tween.finished) == (15, False)


@pytest.mark.parametrize("end", ["destroy", "unload"])
def test_a_tween_ends_with_the_entity_of_its_target(world, end):
    entity = world.spawn(pe.prefab(lambda: (Score(),))(), name="score")
    place = entity.transform
    tween = world.tween(place, 1, x=60)
    world.step(15)
    getattr(entity, end)()
    world.step(15)
    assert (place.x, tween.active) == (15, False)


def test_a_later_tween_takes_over_only_the_fields_that_it_names(world):
    place = world.spawn().transform
    both = world.tween(place, 1, x=60, y=60)
    world.step(15)
    back = world.tween(place, 0.25, x=0)
    world.step(15)
    assert (place.x, place.y, both.active, back.finished) == (0, 30, True, True)
    world.tween(place, 0, y=5)
    world.step(60)
    assert (place.x, place.y, both.active, both.finished) == (0, 5, False, False)


def test_a_failing_tween_is_named_and_ends(world):
    camera = world.spawn(pe.Camera(), name="eye")[pe.Camera]
    tween = world.tween(camera, 1, zoom=0.01, ease=lambda time: float("nan"))
    with pytest.raises(ValueError, match="above 0") as caught:
        world.step(60)
    assert caught.value.__notes__[0] == "in the tween of Camera.zoom on entity 'eye' (id 1)"
    world.step(60)
    assert not tween.active


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"pionts": 1}, "did you mean 'points'"),
        ({"points": 1, "easing": "linear"}, "did you mean 'ease'"),
        ({"points": 1, "ease": "quad_out"}, "did you mean"),
        ({"points": 1.5}, "points"),
        ({"points": 2**70}, "points"),
        ({"points": "1"}, "only numbers"),
        ({"points": float("nan")}, "finite"),
        ({"label": 1}, "only numbers"),
        ({}, "no field"),
    ],
)
def test_mistakes_are_explained_and_change_nothing(options, words):
    world = pe.World()
    score = world.add(Score(7))
    with pytest.raises((pe.EngineError, TypeError, OverflowError), match=words):
        world.tween(score, 1, **options)
    world.step(60)
    assert score.points == 7


def test_a_component_on_no_entity_is_refused(world):
    with pytest.raises(pe.EngineError, match="on no entity"):
        world.tween(Score(), 1, points=1)
