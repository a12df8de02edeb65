"""A scene's setup gives defaults. What the player chooses later holds everywhere, and outlasts a load."""

import pytest

import pyengine as pe


def level(world):
    world.input.bind("jump", "space")
    world.input.bind("accept", "e")


def menu(world):
    world.input.bind("accept", "enter")


def empty(world):
    pass


def keys(world, *actions):
    return " ".join(key for action in actions for key in world.input.bindings[action])


@pytest.fixture
def world():
    level(world := pe.World())
    return world


@pytest.fixture
def slot(tmp_path):
    return tmp_path / "slot.sav"


@pytest.fixture(params=["restore", "replace"])
def load(request, slot):
    def load(world):
        if request.param == "replace":
            return world.scenes.replace(pe.World.load(slot))
        world.restore(slot)
        return world

    return load


@pytest.mark.parametrize("ticks", [0, 2])
def test_a_rebinding_and_the_dead_zone_outlast_a_load(world, slot, load, ticks):
    world.step(ticks)
    world.save(slot)
    world.input.bind("jump", "k")
    world.input.player(2).bind("jump", "l")
    world.input.dead_zone = 0.4
    loaded = load(world)
    assert (keys(loaded, "jump"), loaded.input.dead_zone) == ("k", 0.4)
    assert loaded.input.player(2).bindings["jump"] == ("l",)
    loaded.input.press_key("k")
    assert loaded.input.pressed("jump")


def test_going_back_to_the_defaults_outlasts_a_load_too(world, slot, load):
    world.step()
    world.input.bind("jump", "k")
    world.input.dead_zone = 0.4
    world.save(slot)
    world.input.bind("jump", "space")
    world.input.dead_zone = 0.2
    loaded = load(world)
    assert (keys(loaded, "jump"), loaded.input.dead_zone) == ("space", 0.2)


def test_a_rebinding_outlasts_a_rewind_and_leaves_no_key_stuck(world):
    world.input.press_key("space")
    snapshot = world.snapshot()
    world.input.bind("jump", "k")
    world.restore(snapshot)
    assert (keys(world, "jump"), world.input.held("jump")) == ("k", False)


@pytest.mark.parametrize("options", [empty, pe.World], ids=["inheriting", "ready-made"])
def test_a_rebinding_reaches_the_scenes_below_and_those_to_come(world, options):
    scenes = world.scenes
    top = scenes.push(options if options is empty else options())
    top.step()
    top.input.bind("jump", "k")
    top.input.dead_zone = 0.5
    assert (keys(world, "jump"), world.input.dead_zone) == ("k", 0.5)
    scenes.pop()
    assert keys(scenes.replace(level), "jump") == "k"
    level(made := pe.World())
    assert (keys(scenes.replace(made), "jump"), made.input.dead_zone) == ("k", 0.5)


def test_scenes_keep_their_own_defaults_until_the_player_chooses(world):
    def wide(world):
        level(world)
        menu(world)
        world.input.dead_zone = 0.3

    top = world.scenes.push(wide)
    top.input.bind("accept", "enter")  # which changes nothing
    assert (keys(world, "accept"), keys(top, "accept")) == ("e", "enter")
    assert (world.input.dead_zone, top.input.dead_zone) == (0.2, 0.3)
    world.input.bind("accept", "k")
    assert [keys(scene, "accept") for scene in (world, top, world.scenes.push(menu))] == ["k"] * 3
    world.input.bind("accept", "e")
    assert [keys(scene, "accept") for scene in world.scenes] == ["e", "enter", "enter"]


def test_a_save_keeps_its_scenes_own_default_whichever_scene_loads_it(slot, load):
    menu(title := pe.World())
    title.scenes.push(level).save(slot)
    menu(title := pe.World())
    assert keys(load(title), "accept", "jump") == "e space"


def test_a_menus_own_default_does_not_follow_into_the_loaded_game(world, slot, load):
    world.save(slot)
    assert keys(load(world.scenes.push(menu)), "accept") == "e"


def test_a_save_supplies_only_what_the_game_has_not_bound(world, slot, load):
    world.input.bind("accept", "q")
    world.input.dead_zone = 0.4
    world.save(slot)
    bare = pe.World.load(slot)
    assert (keys(bare, "jump", "accept"), bare.input.dead_zone) == ("space q", 0.4)
    (other := pe.World()).input.bind("jump", "k")
    assert keys(load(other), "jump", "accept") == "k q"


@pytest.mark.parametrize("first", ["bind", "enter"])
def test_binding_the_defaults_in_a_loaded_world_undoes_nothing(world, slot, first):
    world.save(slot)
    world.input.bind("jump", "k")
    loaded = pe.World.load(slot)
    steps = [level, world.scenes.replace]
    for step in steps if first == "bind" else reversed(steps):
        step(loaded)
    assert keys(loaded, "jump") == "k"


class Jumper(pe.Component):
    key: str = "space"

    def start(self):
        self.world.input.bind("jump", self.key)


def test_a_component_that_binds_as_it_starts_gives_a_default(world):
    world.step()
    for _ in range(2):
        world.add(Jumper("w"))
        assert keys(world, "jump") == "w"
        world.input.bind("jump", "space")
        assert keys(world, "jump") == "space"
    world.input.bind("jump", "k")
    world.add(Jumper())
    assert keys(world, "jump") == "k"


def test_replacing_a_stock_default_in_a_setup_is_no_rebinding():
    world = pe.World()
    world.spawn(pe.Button("Go"))
    world.input.bind("ui_accept", "z")
    top = world.scenes.push(lambda top: top.input.bind("ui_accept", "x"))
    assert (keys(world, "ui_accept"), keys(top, "ui_accept")) == ("z", "x")


def test_only_a_version_1_digest_includes_bindings(world):
    new, old = world.digest(), world._snapshotter.digest(1)
    world.input.bind("jump", "k")
    world.input.dead_zone = 0.4
    assert (world.digest(), world._snapshotter.digest(1) == old) == (new, False)
