"""Whatever happens in the middle of an operation, the world is whole afterwards."""

import contextlib

import pytest
from busy_world import OPERATIONS, Mood, Speed, Stranger, Talker, Tank, Walker, prepared
from interruptions import at_call, at_collection, moments

import pyengine as pe


def end_everything(busy):
    for entity in busy.world:
        entity.destroy()
    busy.world.step()
    busy.world.spawn_many(2, Speed())


def take_apart(busy):
    busy.hero.name = "renamed"
    busy.subscription.cancel()
    busy.hero.unload()
    for cls in (Walker, Talker, Tank, pe.Collider):
        for component in busy.world.query(cls):
            component.entity.remove(cls)
    busy.world.step()


def grow(busy):
    busy.world.spawn_many(1100, Speed())
    busy.world.spawn_many(20, Speed(), Walker(), pe.Collider(1, 1), pe.Body(), name=Mood.CALM)
    busy.loner.add(Stranger())
    busy.hero.parent = busy.loner


def rewind(busy):
    busy.world.restore(busy.beginning)


def interrupt(busy):
    raise KeyboardInterrupt


def run_interrupted(name, way, meddle, nth):
    busy, operation = prepared(name, meddle is rewind)

    def action():
        with contextlib.suppress(pe.EngineError):
            meddle(busy)

    count = None
    with contextlib.suppress(pe.EngineError, KeyboardInterrupt):
        count = way(nth, action, operation)
    busy.check(name)
    return count


def sweep(name, way, meddlers, most=6):
    prepared(name)[1]()  # the first time, it also imports and compiles
    count = run_interrupted(name, way, None, -1)
    for offset, meddle in enumerate(meddlers):
        for nth in moments(count, most, offset):
            try:
                run_interrupted(name, way, meddle, nth)
            except Exception as error:
                error.add_note(f"after {meddle.__name__} at moment {nth} of {count}")
                raise


# CPython drops what is raised while it closes a generator.
@pytest.mark.filterwarnings("ignore:Exception ignored.*generator:pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("name", OPERATIONS)
def test_a_signal_handler_may_do_anything(name):
    sweep(name, at_call, [end_everything, take_apart, grow, rewind, interrupt])


@pytest.mark.parametrize("name", OPERATIONS)
def test_a_finalizer_may_do_anything(name):
    sweep(name, at_collection, [end_everything, take_apart, grow, rewind])


def test_a_finalizer_may_use_a_manager_that_is_being_made():
    sweep("spawn", at_collection, [end_everything, take_apart, rewind], most=1000)
