"""When several callbacks change scene in one tick, only the first one's changes count."""

from functools import partial

import pytest

import pyengine as pe
from pyengine._core.vm.budget import set_allowance


def empty(world):
    pass


class Leave:
    pass


class Updater(pe.Component):
    act: object = None
    at: int = 3

    def update(self, dt):
        if self.world.tick == self.at:
            self.act()


class OtherUpdater(Updater):
    pass


class Member(pe.Component):
    act: object = None


class EachMember(pe.Manager[Member]):
    def each(self, member, dt):
        if self.world.tick == 3:
            member.act()


class Hearer(pe.Component):
    act: object = None

    @pe.on(Leave)
    def hear(self, message):
        self.act()


def by_manager(world, act):
    class Subject(pe.Component):
        pass

    class Boss(pe.Manager[Subject]):
        def update(self, dt):
            if self.world.tick == 3:
                act()

    world.add(Subject())


def by_send(world, act):
    hearer = world.spawn(Hearer(act))
    world.add(Updater(lambda: hearer.send(Leave())))


def by_subscriber(world, act):
    topic = type("Topic", (), {})
    world.subscribe(topic, lambda message: act())
    world.post(topic(), delay=4 / 60)


def by_script(world, act):
    async def script():
        await pe.sleep(4 / 60)
        act()

    world.start_script(script())


def by_listening_script(world, act):
    async def script():
        await pe.receive(Leave)
        act()

    ears = world.find("ears") or world.spawn(name="ears")
    world.start_script(script(), entity=ears)
    world.post(Leave(), to=ears, delay=4 / 60)


CALLERS = {
    "update": lambda world, act: world.add(Updater(act)),
    "other_class": lambda world, act: world.add(OtherUpdater(act)),
    "each": lambda world, act: world.add(Member(act)),
    "manager": by_manager,
    "send": by_send,
    "post": lambda world, act: world.post(Leave(), to=world.spawn(Hearer(act)), delay=4 / 60),
    "subscriber": by_subscriber,
    "timer": lambda world, act: world.after(4 / 60, act),
    "script": by_script,
    "listening_script": by_listening_script,
    "deferred": lambda world, act: world.after(4 / 60, lambda: world.defer(act)),
}


@pytest.fixture
def level(world, no_hurry):
    """The top of a stack of four."""
    return [world.scenes.push(empty) for _ in range(3)][-1]


@pytest.mark.parametrize("first", CALLERS)
def test_two_callbacks_pop_once(world, no_hurry, first):
    for second in CALLERS:
        scenes, popped = pe.World(compile=world.compile).scenes, []
        level = scenes.push(empty)
        for name in first, second:
            CALLERS[name](level, lambda popped=popped, scenes=scenes: popped.append(scenes.pop()))
        scenes.step(6)
        assert (len(scenes), popped, level.tick) == (1, [level, level], 4), second


@pytest.mark.parametrize("caller", CALLERS)
def test_one_callback_makes_several_changes_and_a_later_ones_loop_ends(level, caller):
    scenes, made = level.scenes, []

    def to_title():
        while len(scenes) > 1:
            scenes.pop()
        scenes.push(made.append)

    for _ in range(2):
        CALLERS[caller](level, to_title)
    scenes.step(6)
    assert len(made) == 1
    assert list(scenes)[1:] == made


@pytest.mark.parametrize("allowance", [0, 1e-4, 10])
def test_it_holds_among_many_entities_in_whichever_tier(level, allowance):
    class Door(pe.Component):
        opens: int = -1

        def update(self, dt):
            if self.world.tick == self.opens:
                self.world.scenes.pop()
                self.world.scenes.pop()

    level.spawn_many(300, Door())
    level.spawn_many(300, Door(40))
    before = set_allowance(allowance)
    try:
        level.scenes.step(45)
    finally:
        set_allowance(before)
    assert len(level.scenes) == 2


@pytest.mark.parametrize("inner_first", [True, False])
def test_a_handler_nested_by_send_is_another_callback(level, inner_first):
    scenes = level.scenes
    hearer = level.spawn(Hearer(lambda: scenes.push(empty)))
    steps = [scenes.pop, lambda: hearer.send(Leave()), scenes.pop]
    level.add(Updater(lambda: [step() for step in steps[inner_first:]]))
    scenes.step(4)
    assert len(scenes) == (5 if inner_first else 2)


def test_a_replace_after_anothers_push_leaves_the_menu_over_the_level(level):
    scenes, menu = level.scenes, pe.World()
    level.add(Updater(lambda: scenes.push(menu)))
    level.add(Updater(lambda: scenes.replace(pytest.fail)))
    scenes.step(4)
    assert list(scenes)[-2:] == [level, menu]


def test_subscribers_that_are_the_stacks_own_method_act_once(level):
    for _ in range(2):
        level.subscribe(pe.World, level.scenes.push)
    level.post(pe.World())
    level.step()
    assert len(level.scenes) == 5


def test_a_setup_belongs_to_the_callback_that_called_it(level):
    scenes = level.scenes
    for _ in range(2):
        level.add(Updater(partial(scenes.push, lambda new: (new.step(), new.scenes.push(empty)))))
    scenes.step(4)
    assert len(scenes) == 6


def test_a_change_that_failed_or_was_undone_leaves_the_way_open(level):
    scenes = level.scenes

    def dither():
        with pytest.raises(ZeroDivisionError):
            scenes.replace(lambda new: 1 / 0)
        scenes.push(empty)
        scenes.pop()

    level.add(Updater(dither))
    level.add(Updater(scenes.pop))
    scenes.step(4)
    assert len(scenes) == 3


def test_each_tick_may_change_scene_even_after_an_exception(level):
    scenes = level.scenes
    level.add(Updater(lambda: (scenes.pop(), 1 / 0), at=0))
    level.add(Updater(scenes.pop, at=1))
    with pytest.raises(ZeroDivisionError):
        level.step()
    level.step()
    assert len(scenes) == 2


def test_waiting_for_ignored_changes_does_not_hang(level):
    hearer = level.spawn(Hearer(level.scenes.pop))

    def close_all():
        while len(level.scenes) > 1:
            hearer.send(Leave())

    level.add(Updater(close_all, at=0))
    with pytest.raises(pe.LimitError, match="from one handler"):
        level.step()
