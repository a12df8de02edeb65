"""What awaiting a script gives."""

import pytest

import pyengine as pe


async def answer(value):
    await pe.sleep(0.1)
    return value


async def answer_or_none(value):
    await pe.sleep(0.1)
    return value or None


async def seven_or_nothing(wanted):
    await pe.sleep(0.1)
    if wanted:
        return 7


async def no_answer(early):
    try:
        await pe.sleep(0.1)
        if early:
            return
    finally:
        print(end="")


class Keeper(pe.Component):
    task: pe.Task | None = None


def awaited(world, task):
    async def script():
        log.append(await task)

    log = []
    world.start_script(script())
    world.step(10)
    assert log[0] is task.result
    return log[0]


@pytest.mark.parametrize(
    ("function", "argument", "expected"),
    [
        *[(answer, value, value) for value in ("sword", 0, False, None)],
        (answer_or_none, 3, 3),
        (answer_or_none, 0, None),
        (seven_or_nothing, True, 7),
        (seven_or_nothing, False, None),
        (no_answer, True, True),
        (no_answer, False, True),
    ],
)
def test_a_script_gives_what_it_returns_or_else_that_it_finished(function, argument, expected):
    world = pe.World()
    task = world.start_script(function(argument))
    assert awaited(world, task) is expected
    assert awaited(world, task) is expected


@pytest.mark.parametrize(("function", "expected"), [(answer, None), (no_answer, False)])
def test_a_cancelled_script_gives_nothing(world, function, expected):
    task = world.start_script(function(True))
    world.after(0.05, task.cancel)
    assert awaited(world, task) is expected


def test_a_kept_result_is_part_of_the_state(tmp_path):
    worlds = pe.World(seed=1), pe.World(seed=1)
    for world, value in zip(worlds, ("sword", "shield"), strict=True):
        world.add(Keeper(world.start_script(answer(value))))
        world.step(10)
    assert worlds[0].digest() != worlds[1].digest()
    worlds[0].save(tmp_path / "a.sav")
    loaded = pe.World.load(tmp_path / "a.sav")
    assert loaded.digest() == worlds[0].digest()
    assert awaited(loaded, next(iter(loaded.query(Keeper))).task) == "sword"
