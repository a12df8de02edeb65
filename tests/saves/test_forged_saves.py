"""A save with a good checksum, but with private state that no game could have reached, is refused."""

import copy
import random

import pytest
from forgery import ODD, put_together, take_apart
from park_game import FOLDER

import pyengine as pe
from pyengine._core.ecs.validation import validate
from pyengine._core.storage.layout import Storage
from pyengine.ecs.transients import transient_fields
from pyengine.saves.validation import tests_for as checks_for


@pytest.fixture
def saved(tmp_path):
    world = pe.World(1)
    hero = world.spawn(pe.Text("hi"), pe.Camera(), pe.GridCollider(4, 4, rows=[[1]]))
    world.after(1, hero.destroy, entity=hero)
    world.tween(hero, 1, x=9)
    world.step()
    world.save(tmp_path / "slot.sav")
    return tmp_path / "slot.sav"


def holder_of(document, name):
    """The first set of attributes that has this one."""
    sets = [attributes for pool in document["pools"] for _, attributes in pool["attributes"]]
    sets += [attributes for _, attributes in document["managers"]]
    sets += [entry[2] for entry in document["values"] if entry[0] == "object"]
    return next(attributes for attributes in sets if name in attributes)


def with_cell(document, blob, column, cell):
    start, _ = next(pool["columns"][column][1] for pool in document["pools"] if column in pool["columns"])
    return blob[:start] + cell.to_bytes(8, "little", signed=True) + blob[start + 8 :]


def assert_refused(file, cause):
    world = pe.World(assets=file.parent)
    timer = world.after(0.1, dict)
    digest = world.digest()
    with pytest.raises(pe.SaveError, match=rf"slot\.sav': it is malformed: .*{cause}"):
        world.restore(file)
    assert world.digest() == digest
    world.step(10)
    assert timer.finished


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("_target", 5, "Camera's _target"),
        ("_bounds", "wide", "Camera's _bounds"),
        ("_blocks", 1, "GridCollider's _blocks"),
        ("_spread", ..., "GridCollider's _spread"),
        ("_action", ..., "Timer's _action"),
        ("_period", 1e308, "Timer's _period"),
        ("_ease", "entity", "Tween's _ease"),
        ("_length", 0, "Tween's _length"),
        ("_later", 1, "Agenda's _later"),
        ("_due", 7, "do not agree"),
    ],
)
def test_a_wrong_or_missing_private_attribute_is_refused(saved, name, value, cause):
    document, blob = take_apart(saved)
    holder_of(document, name)[name] = value
    if value is ...:
        del holder_of(document, name)[name]
    assert_refused(put_together(saved, document, blob), cause)


@pytest.mark.parametrize(
    ("column", "cell"),
    [("_align", -1), ("_align", 3), ("_color", 2**32), ("_zoom", 0), ("_size", 2047 << 52 | 1)],
)
def test_a_choice_or_a_color_or_a_size_that_cannot_be_is_refused(saved, column, cell):
    document, blob = take_apart(saved)
    assert_refused(put_together(saved, document, with_cell(document, blob, column, cell)), column)


def test_a_dead_parent_of_a_living_child_is_refused(saved):
    world = pe.World()
    world.spawn(parent=world.spawn())
    world.save(saved)
    document, blob = take_apart(saved)
    document["mail"]["dying"] = [0]
    assert_refused(put_together(saved, document, blob), "living child")


def test_a_schedule_far_behind_the_clock_catches_up_at_once(saved):
    document, blob = take_apart(saved)
    document["mail"]["clock"] = 2**60
    world = pe.World.load(put_together(saved, document, blob))
    world.step()
    assert len(world) == 0


def test_a_component_that_has_not_started_is_left_waiting(saved):
    document, blob = take_apart(saved)
    start, _ = document["pools"][1]["flags"]
    world = pe.World.load(put_together(saved, document, blob[:start] + b"\4" + blob[start + 1 :]))
    world.step()
    validate(world)


@pytest.fixture
def saved_map(tmp_path):
    for name in ("park.tmx", "colors.png"):
        (tmp_path / name).write_bytes((FOLDER / name).read_bytes())
    world = pe.World(1, assets=tmp_path)
    ground = world.load_map("park.tmx").layer("ground")
    ground[0, 2], ground[70, 2] = 0, 2
    grid = ground.entity[pe.GridCollider]
    grid.define(99, pe.CellShape(0, 0, 1, 1))
    grid[1, 1] = 99
    world.spawn(copy.copy(ground))
    world.save(tmp_path / "slot.sav")
    return tmp_path / "slot.sav"


def member(document, name, *path):
    """The entry of a tuple within an attribute, and the place in it of the last index."""
    entry = document["values"][holder_of(document, name)[name][0]]
    for index in path[:-1]:
        entry = document["values"][entry[1 + index][0]]
    return entry, 1 + path[-1]


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ((0, 0), "hash"),
        ((0, 1, 0), -1),
        ((0, 2, 0, 0), 2**32),
        ((1,), None),
        ((2,), "ground"),
        ((4, 1, 0, 0), "group"),
        ((4, 1, 1), 7),
        ((4, 1, 1), None),  # cells, but no entity
        ((4, 1, 2), "name"),
        ((4, 1, 3, 0, 0, 0, 0), 2**40),
        ((4, 1, 3, 0, 0, 0, 2), (0, 0)),  # a mask of the wrong size
        ((4, 1, 3, 0, 0, 0, 3), (0, 0)),  # more gids than the mask has cells
        ((4, 1, 3, 3, 0), -1),
        ((4, 0, 1), (4, 1, 1)),  # one entity for two parts
    ],
)
def test_a_maps_record_that_cannot_be_is_refused(saved_map, path, value):
    document, blob = take_apart(saved_map)
    if isinstance(value, tuple):  # another part of the record
        entry, at = member(document, "_record", *value)
        value = entry[at]
    entry, at = member(document, "_record", *path)
    entry[at] = value
    assert_refused(put_together(saved_map, document, blob), "Level's _record")


def test_a_wrong_edition_or_cells_for_what_is_no_layer_are_refused(saved_map):
    document, blob = take_apart(saved_map)
    (first, at), (second, _) = (member(document, "_record", 4, part, 1) for part in (0, 1))
    first[at], second[at] = second[at], first[at]
    assert_refused(put_together(saved_map, document, blob), "not a tile layer")
    holder_of(document, "_edition")["_edition"] = 3
    assert_refused(put_together(saved_map, document, blob), "Layer's _edition")


@pytest.mark.parametrize("patched", [False, True])
def test_any_damage_to_a_maps_record_is_refused_or_harmless(saved_map, patched):
    world, dice = pe.World(assets=saved_map.parent), random.Random(1)
    world.restore(saved_map)
    if patched:
        file = saved_map.with_name("park.tmx")
        file.write_text(file.read_text().replace("<map ", '<map class="patched" '))
    whole, blob = take_apart(saved_map)
    tuples = [at for at, entry in enumerate(whole["values"]) if entry[0] == "tuple" and len(entry) > 1]
    for _ in range(300):
        document, digest = copy.deepcopy(whole), world.digest()
        entry = document["values"][dice.choice(tuples)]
        other = [dice.randrange(len(whole["values"]))]
        entry[dice.randrange(1, len(entry))] = dice.choice([other, dice.choice(ODD)])
        try:
            world.restore(put_together(saved_map, document, blob))
        except pe.SaveError:
            assert world.digest() == digest
        else:
            world.step()
            world.space.at_point(1, 1)
            world.save(saved_map)
        validate(world)


def test_every_private_attribute_of_a_stock_component_is_checked():
    stock = [cls for name in pe.__all__ if isinstance(cls := getattr(pe, name), type)]
    unchecked = [
        f"{cls.__name__}.{field.name}"
        for cls in stock
        if issubclass(cls, pe.Component)
        for field in cls.__layout__.fields
        if field.name.startswith("_") and field.storage is Storage.OBJECT
        if field.name not in (*checks_for(cls), *transient_fields(cls))
    ]
    assert unchecked == []
