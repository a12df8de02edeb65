"""A query's columns as numpy arrays."""

import sys

import numpy as np
import pytest

import pyengine as pe


class Mover(pe.Component):
    dx: float = 0.0
    steps: int = 0
    awake: bool = True
    label: str = ""


class Flier(Mover):
    height: float = 9.0


class Frozen(pe.Component):
    pass


def test_columns_line_up_whatever_the_order_of_attachment(world):
    entities = [world.spawn(pe.Transform(x=10 * n)) for n in range(6)]
    for n in (4, 1, 5, 0, 2):
        entities[n].add((Flier if n % 2 else Mover)(dx=n))
    entities[2].destroy()
    entities[5].add(Frozen())
    with world.query(pe.Transform, Mover, without=Frozen).arrays() as (transform, mover):
        transform.x += mover.dx
    assert [entity.transform.x for entity in entities] == [0, 11, 20, 30, 44, 50]


def test_each_kind_of_field_has_its_dtype_and_is_written_back(world):
    world.spawn_many(3, Mover())
    with world.query(Mover).arrays() as mover:
        assert (mover.dx.dtype, mover.steps.dtype, mover.awake.dtype) == (np.float64, np.int64, np.bool_)
        mover.dx = 2
        mover.steps[:] = [1, 2, 2**62]
        mover.awake = mover.steps > 1
    assert [(m.dx, m.steps, m.awake) for m in world.query(Mover)] == [
        (2, 1, False),
        (2, 2, True),
        (2, 2**62, True),
    ]


def test_an_empty_query_gives_empty_arrays(world):
    with world.query(Mover).arrays() as mover:
        mover.dx += 1
        assert mover.dx.shape == (0,)


def test_a_write_through_a_component_inside_the_block_is_kept(world):
    first, second = world.spawn_many(2, Mover())
    with world.query(Mover).arrays() as mover:
        mover.dx[0] = 1
        second[Mover].dx = 2
    assert (first[Mover].dx, second[Mover].dx) == (1, 2)


@pytest.mark.parametrize(
    "change",
    [
        lambda entity: entity.world.spawn(),
        lambda entity: entity.world.spawn_many(2),
        lambda entity: entity.world.step(),
        lambda entity: entity.add(Frozen()),
        lambda entity: entity.remove(Mover),
        lambda entity: entity.destroy(),
    ],
    ids=["spawn", "spawn_many", "step", "add", "remove", "destroy"],
)
def test_structural_changes_raise_inside_the_block_and_work_after_it(world, change):
    entity = world.spawn(Mover())

    def shape():
        return world.tick, len(world), len(entity.components)

    before = shape()
    with world.query(Mover).arrays(), pytest.raises(pe.EngineError, match=r"arrays\(\) block"):
        change(entity)
    assert shape() == before
    change(entity)
    assert shape() != before


def test_an_exception_ends_the_block_and_keeps_its_writes(world):
    entity = world.spawn(Mover())
    with pytest.raises(KeyError), world.query(Mover).arrays() as mover:
        mover.dx += 1
        raise KeyError
    world.step()
    assert entity[Mover].dx == 1


def test_after_the_block_arrays_no_longer_reach_the_world(world):
    entity = world.spawn(Mover(dx=1))
    with world.query(Mover).arrays() as mover:
        kept = mover.dx
    kept += 5
    world.step()
    assert entity[Mover].dx == 1


@pytest.mark.parametrize("name", ["label", "dz", "height"])
def test_only_the_named_classs_numeric_fields_are_columns(world, name):
    world.spawn(Flier())
    with world.query(Mover).arrays() as mover:
        with pytest.raises(AttributeError, match=f"Mover.*'{name}'"):
            getattr(mover, name)
        with pytest.raises(AttributeError, match=f"Mover.*'{name}'"):
            setattr(mover, name, 1)


def test_floats_are_not_rounded_into_an_int_column(world):
    entity = world.spawn(Mover(steps=3))
    with world.query(Mover).arrays() as mover, pytest.raises(TypeError, match=r"Mover\.steps"):
        mover.steps = mover.steps / 2
    assert entity[Mover].steps == 3


def test_arrays_work_inside_a_tick(world):
    class Wind(pe.Component):
        def update(self, dt):
            with self.world.query(pe.Transform, Mover).arrays() as (transform, mover):
                transform.x += mover.dx

    world.spawn(Wind())
    entity = world.spawn(Mover(dx=2))
    world.step(3)
    assert entity.transform.x == 6


def test_without_numpy_the_error_says_what_to_install(world, monkeypatch):
    monkeypatch.delitem(sys.modules, "numpy", raising=False)
    monkeypatch.setattr(sys, "path", [])
    with pytest.raises(ImportError, match="install"), world.query(Mover).arrays():
        pass
    assert world.spawn().alive
