"""What is amiss in a map reaches its author."""

import pytest
from mapmaker import item, layer, objects, properties

import pyengine as pe
from pyengine.tools.cli import main


@pe.prefab
def coin():
    return pe.Health()


@pe.prefab
def bat():
    return pe.Health()


@pytest.mark.parametrize(
    ("thing", "words"),
    [
        (item(1, type="Coins"), "did you mean 'coin'"),
        (item(1, type="Cion"), "did you mean 'coin'"),
        (item(1, type="Bta"), "did you mean 'bat'"),
        (item(1, name="Coin"), "did you mean 'Coin' as its class"),
        (properties(solid="yes"), "'solid' is ignored; make it a bool"),
    ],
)
def test_a_slip_is_shown_at_the_line_that_loads_the_map(make, world, thing, words):
    with pytest.warns(RuntimeWarning, match=rf"level\.tmx, line \d.*{words}") as caught:
        world.load_map(make.tmx(objects(thing)), [coin, bat])
    assert [warning.filename for warning in caught] == [__file__]


def test_markers_are_no_slip(make, world):
    things = item(1, type="Exit"), item(2, name="coin"), item(3, type="coin"), item(4, type="Boss")
    assert world.load_map(make.tmx(objects(*things)), [coin, bat]).warnings == ()


def test_a_warning_that_is_an_error_leaves_nothing_behind(make, world):
    with pytest.raises(RuntimeWarning):
        world.load_map(make.tmx(layer([1], tintcolor="#12")))
    assert len(world) == 0


def test_a_flood_of_warnings_is_cut_short(make, world):
    with pytest.warns(RuntimeWarning) as caught:
        level = world.load_map(make.tmx(*[layer([1], name=n, tintcolor="#12") for n in range(25)]))
    assert (len(caught), len(level.warnings)) == (10, 25)
    assert "and 15 more" in str(caught[-1].message)


def test_a_patch_that_brings_a_slip_is_shown_when_a_save_is_loaded(make, world, reopen):
    world.load_map(make.tmx(objects(item(1, type="coin"))), [coin])
    with pytest.warns(RuntimeWarning, match="did you mean 'coin'"):
        reopen(world, lambda: make.tmx(objects(item(1, type="coin"), item(2, type="coins"))))


def test_the_command_finds_a_damaged_image(make, capsys):
    make.file("colors.png", (make.folder / "colors.png").read_bytes()[:40])
    assert main(["map", str(make.tmx(layer([1, 1], [1, 1]))), "--strict"]) == 1
    assert "a game cannot load this map" in capsys.readouterr().err


@pytest.mark.parametrize("key", ["x", "y", "rotation"])
def test_a_position_of_null_is_an_error(make, world, key):
    file = make.json({"type": "objectgroup", "objects": [{"id": 3, "x": 1, "y": 1, "gid": None, key: None}]})
    with pytest.raises(pe.MapError, match=f"object 3: its {key} is null, but must be a number"):
        world.load_map(file)
