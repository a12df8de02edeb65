"""The stack of worlds, with no game. tests/app/test_stack.py has its input and drawing."""

import gc
import weakref

import pytest

import pyengine as pe


def empty(world):
    pass


def test_only_the_top_world_is_stepped_and_a_change_waits_for_no_tick(world):
    fired = []

    def menu(menu):
        menu.after(0.1, menu.scenes.pop)

    world.after(0.1, lambda: fired.append(world.scenes.push(menu)))
    world.after(0.2, lambda: fired.append("later"))
    world.scenes.step(10)
    assert (world.tick, fired[0].tick, list(world.scenes)) == (6, 4, [world, fired[0]])
    world.scenes.step(7)
    assert (world.tick, fired[0].tick, len(fired), world.scenes.top) == (11, 6, 1, world)
    world.scenes.step()
    assert fired[1] == "later"


def test_replace_keeps_what_is_underneath_and_frees_the_old_level(world):
    first = world.scenes.push(lambda level: level.every(1, print, entity=level.spawn()))
    second = first.scenes.replace(pe.World())
    assert list(second.scenes) == [world, second]
    assert first not in first.scenes
    first = weakref.ref(first)
    gc.collect()
    assert first() is None


def test_popping_the_last_world_ends_the_steps(world):
    world.after(0.1, world.scenes.pop)
    world.scenes.step(100)
    assert (world.tick, len(world.scenes)) == (6, 0)
    with pytest.raises(pe.EngineError, match="last scene was popped"):
        world.scenes.pop()


def test_a_popped_world_is_unharmed_and_can_return(world):
    menu = world.scenes.push(lambda menu: menu.spawn(name="cursor"))
    assert world.scenes.pop() is menu
    assert world.scenes.push(menu).find("cursor").alive


def test_a_new_world_inherits_settings_and_is_seeded_without_using_up_random_numbers(tmp_path):
    def numbers(seed):
        world = pe.World(seed, tick_rate=30, assets=tmp_path)
        world.input.bind("back", "escape")
        world.input.press("back")
        world.input.player(2).bind("back", "q")
        level = world.scenes.push(empty)
        assert [level.input.player(n).bindings["back"] for n in (1, 2)] == [("escape",), ("q",)]
        assert (level.tick_rate, level.assets, level.input.held("back")) == (30, tmp_path, False)
        assert world.random.random() == pe.World(seed).random.random()
        return level.random.random(), level.scenes.push(empty).random.random()

    assert numbers(1) == numbers(1)
    assert len({*numbers(1), *numbers(2)}) == 4


def test_a_setup_can_push_a_scene_over_its_own(world):
    level = world.scenes.replace(lambda level: level.scenes.push(empty, overlay=True))
    assert len(world.scenes) == 2
    assert next(iter(world.scenes)) is level


@pytest.mark.parametrize("change", ["push", "replace"])
def test_a_setup_that_raises_changes_nothing(world, change):
    with pytest.raises(ZeroDivisionError):
        getattr(world.scenes, change)(lambda level: (level.scenes.push(empty), 1 / 0))
    assert (list(world.scenes), world.scenes.top) == ([world], world)


def test_mistakes_are_explained(world):
    other = pe.World()
    other.scenes.push(empty)
    for scene, words in ((world, "already"), (other, "another stack"), (None, "without calling")):
        with pytest.raises(pe.EngineError, match=words):
            world.scenes.push(scene)
    with pytest.raises(TypeError, match="did you mean 'overlay'"):
        world.scenes.push(empty, overlaid=True)
    with pytest.raises(ValueError, match="whole number"):
        world.scenes.step(0.5)
    assert list(world.scenes) == [world]
