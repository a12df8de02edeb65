import asyncio
from dataclasses import dataclass
from enum import Enum

import pytest

import pyengine as pe


@dataclass
class Hurt:
    amount: int


class Door(Enum):
    OPEN = 1
    SHUT = 2


@pe.prefab
def guard():
    return (pe.Shape(),)


def test_a_script_runs_to_its_first_await_at_once_and_then_in_game_time(world):
    async def script():
        log.append(world.time)
        await pe.sleep(0.5)
        log.append(world.time)
        await pe.next_tick()
        log.append(world.time)

    log = []
    task = world.start_script(script())
    assert log == [0]
    world.step(40)
    assert log == [0, 0.5, 31 / 60]
    assert task.finished


def test_chained_tweens_and_nested_coroutines_lose_no_tick(world):
    async def walk(x):
        return await world.tween(entity, 0.5, x=x)

    async def patrol():
        while await walk(30) and await walk(0):
            laps.append(world.time)

    entity, laps = world.spawn(), []
    world.start_script(patrol(), entity=entity)
    world.step(195)
    assert (laps, entity.transform.x) == ([1, 2, 3], 15)


def test_awaiting_a_task_tells_whether_it_finished(world):
    async def script():
        log.append(await slow)
        log.append(await slow)
        log.append(await world.start_script(pe.sleep(0.1)))

    slow, log = world.after(10, print), []
    world.start_script(script())
    slow.cancel()
    assert log == []
    world.step(7)
    assert log == [False, False, True]


def test_a_script_hears_every_message_to_its_entity_or_to_subscribers_once(world):
    async def script():
        while True:
            heard.append((await pe.receive(Hurt)).amount)

    entity, other, heard = world.spawn(), world.spawn(), []
    world.start_script(script(), entity=entity)
    entity.send(Hurt(1))
    entity.send("something else")
    entity.send(Hurt(2))
    other.send(Hurt(99))
    assert heard == [1, 2]
    world.post(Hurt(3))
    world.post(Hurt(4), to=entity)
    world.post(Hurt(98), to=other)
    world.post(Hurt(5))
    world.step(2)
    assert heard == [1, 2, 3, 4, 5]


def test_a_wait_for_a_message_can_time_out(world):
    async def script():
        for _ in range(2):
            log.append((await pe.receive(Door.OPEN, timeout=1), world.time))

    log = []
    world.start_script(script())
    world.post(Door.SHUT)
    world.post(Door.OPEN, delay=0.5)
    world.step(120)
    assert log == [(Door.OPEN, 0.5), (None, 1.5)]


def test_a_condition_is_asked_now_and_once_a_tick(world):
    async def script():
        log.append((await pe.until(lambda: True), world.time))
        log.append((await pe.until(lambda: world.time >= 0.5), world.time))
        log.append((await pe.until(lambda: False, timeout=0.5), world.time))
        try:
            await pe.until(lambda: 1 / (world.time - 1.5) > 0)
        except ZeroDivisionError:
            log.append("raised inside")

    log = []
    world.start_script(script())
    world.step(120)
    assert log == [(True, 0), (True, 0.5), (False, 1), "raised inside"]


@pytest.mark.parametrize("end", ["destroy", "unload", "cancel"])
@pytest.mark.parametrize("wait", [lambda: pe.sleep(0.1), lambda: pe.receive(Hurt), lambda: pe.until(list)])
def test_finally_runs_at_once_when_a_script_is_ended(world, end, wait):
    async def script():
        try:
            await wait()
            log.append("went on")
        finally:
            log.append(entity[pe.Shape].width)

    entity, log = world.spawn(guard()), []
    task = world.start_script(script(), entity=entity)
    world.step()
    getattr(task if end == "cancel" else entity, end)()
    assert log == [16]
    entity.send(Hurt(1))
    world.post(Hurt(1))
    world.step(10)
    assert (log, task.active, task.finished) == ([16], False, False)


def test_a_script_that_destroys_its_own_entity_runs_on_to_its_next_await(world):
    async def script():
        try:
            await pe.next_tick()
            entity.destroy()
            log.append("destroyed")
            await pe.next_tick()
            log.append("went on")
        finally:
            log.append("finally")

    entity, log = world.spawn(), []
    world.start_script(script(), entity=entity)
    world.step()
    assert log == ["destroyed", "finally"]


def test_a_script_for_a_dead_entity_never_begins(world):
    async def script():
        raise AssertionError

    entity = world.spawn()
    entity.destroy()
    assert not world.start_script(script(), entity=entity).active


def test_an_exception_reaches_the_caller_of_step_with_the_entity_named(world):
    async def script():
        await pe.sleep(0.1)
        raise KeyError("lost")

    task = world.start_script(script(), entity=world.spawn(name="guard"))
    other = world.start_script(pe.sleep(0.1))
    with pytest.raises(KeyError, match="lost") as caught:
        world.step(60)
    assert caught.value.__notes__[0].endswith("script on entity 'guard' (id 1)")
    world.step()
    assert (task.active, task.finished, other.finished) == (False, False, True)


def test_all_of_an_entitys_scripts_end_though_one_raises(world):
    async def script(number):
        try:
            await pe.sleep(1)
        finally:
            log.append(number)
            raise KeyError(number)

    entity, log = world.spawn(), []
    for number in range(3):
        world.start_script(script(number), entity=entity)
    with pytest.raises(KeyError, match="2"):
        entity.destroy()
    assert log == [2, 1, 0]


def test_an_await_in_the_finally_of_an_ending_script_is_explained(world):
    async def script():
        try:
            await pe.sleep(1)
        finally:
            await pe.sleep(1)

    task = world.start_script(script())
    with pytest.raises(pe.EngineError, match="cannot await"):
        task.cancel()
    world.step(200)
    assert not task.active


def test_a_script_cannot_await_asyncio_itself_or_another_worlds_task(world):
    async def script():
        await pe.next_tick()
        for awaited in (asyncio.sleep(0), task, pe.World().after(1, print)):
            with pytest.raises(pe.EngineError) as caught:
                await awaited
            log.append(str(caught.value))

    log = []
    task = world.start_script(script())
    world.step()
    assert task.finished
    for text, words in zip(log, ("without asyncio", "its own task", "another world"), strict=True):
        assert words in text


class Hopper(pe.Component):
    wait: float

    def update(self, dt):
        self.wait -= dt
        if self.wait < 0:
            self.wait = 0.5
            self.world.start_script(self.hop(), entity=self.entity)

    async def hop(self):
        await self.world.tween(self.transform, 0.1, y=self.world.random.random())
        if await pe.receive(Door, timeout=0.1):
            self.entity.destroy()


def test_scripts_started_from_a_native_update_give_the_same_world_as_from_python():
    def outcome(native):
        world = pe.World(1, compile=native)
        for _ in range(300):
            world.spawn(Hopper(world.random.random()))
        world.every(0.4, lambda: world.post(Door.OPEN))
        world.step(90)
        assert (world.explain(Hopper).native_updates > 0) == native
        return [(entity.id, entity.transform.y) for entity in world]

    assert outcome(True) == outcome(False)
    assert 0 < len(outcome(True)) < 300


def test_mistakes_in_starting_are_explained(world):
    async def script():
        await pe.sleep(1)

    with pytest.raises(TypeError, match=r"call it: script\(\)"):
        world.start_script(script)
    with pytest.raises(TypeError, match="async def"):
        world.start_script(None)
    task = world.start_script(coroutine := script())
    with pytest.raises(ValueError, match="started already"):
        world.start_script(coroutine)
    for wrong, words in ((pe.sleep(-1), "0 or more"), (pe.receive("x"), "class"), (pe.until(1), "lambda")):
        with pytest.raises(pe.EngineError, match=words):
            world.start_script(wrong)
    world.step(60)
    assert task.finished
