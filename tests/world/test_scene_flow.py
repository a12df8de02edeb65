"""Awaiting a scene, clearing the stack, fades and a bot's keys, with no game."""

import weakref

import pytest

import pyengine as pe


def empty(world):
    pass


def broken(world):
    raise KeyError("setup")


def asking(world, scene=empty, **options):
    async def ask():
        answers.append(await world.scenes.push(scene, **options))

    answers = []
    world.start_script(ask())
    return answers


class Seen(pe.Component, phase=pe.Phase.INPUT):
    """What each tick saw of "go": pressed, held or released."""

    log: list = []

    def update(self, dt):
        actions = self.world.input
        asks = actions.pressed, actions.held, actions.released
        self.log.append("".join(ask.__name__[0] for ask in asks if ask("go")))


def watched(world):
    world.input.bind("go", "space", "wheel_up")
    return world.add(Seen()).log


@pytest.mark.parametrize("fade", [0, 0.1])
def test_a_script_gets_what_its_scene_was_popped_with(world, fade):
    answers, scenes = asking(world, fade=fade), world.scenes
    shop = weakref.ref(scenes.top)
    inner = asking(scenes.top)
    scenes.step(10)
    scenes.pop("yes", fade=fade)
    scenes.step(10)
    assert (answers, inner) == ([], ["yes"])
    scenes.top.start_script(pe.sleep(100))
    scenes.pop(0, fade=fade)
    scenes.step(10)
    assert (answers, shop()) == ([0], None)


def test_a_replacement_answers_for_the_scene_and_clearing_answers_none(world):
    answers = asking(world)
    world.scenes.replace(empty)
    world.scenes.pop("page 2")
    world.step()
    cleared = asking(world)
    world.scenes.push(empty)
    world.scenes.clear(world)
    world.step()
    assert (answers, cleared, list(world.scenes)) == (["page 2"], [None], [world])


def test_a_kept_scene_gives_a_new_answer_each_time(world):
    shop = pe.World()
    for item in ("sword", None):
        answers = asking(world, shop)
        world.step()
        assert answers == []
        world.scenes.pop(item)
        world.step()
        assert answers == [item]


def test_an_ignored_push_does_not_get_the_other_scenes_answer(world):
    asked = []
    for scene in empty, empty, pe.World():
        world.after(0, lambda scene=scene: asked.append(asking(world, scene)))
    world.scenes.step(3)
    world.scenes.pop("sword")
    world.scenes.step()
    assert asked == [["sword"], [None], [None]]


def test_awaiting_a_world_that_was_never_pushed_is_refused(world):
    async def script():
        await pe.World()

    with pytest.raises(pe.EngineError, match="was never pushed"):
        world.start_script(script())


def test_clear_leaves_one_scene_or_none_and_changes_nothing_if_it_raises(world):
    scenes = world.scenes
    menu = scenes.push(empty)
    with pytest.raises(KeyError):
        scenes.clear(broken, fade=1)
    assert (list(scenes), scenes.fading) == ([world, menu], False)
    made = []
    for _ in range(2):
        menu.after(0, lambda: scenes.clear(made.append))
    scenes.step()
    assert list(scenes) == made and len(made) == 1
    scenes.push(empty)
    scenes.clear()
    assert len(scenes) == 0
    assert [scenes.push(empty)] == list(scenes)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"fade": -1}, "0 or more seconds"), ({"fade": True}, "seconds"), ({"fade_color": "blak"}, "'black'")],
)
def test_a_bad_fade_changes_nothing(world, options, message):
    with pytest.raises(pe.EngineError, match=message):
        world.scenes.replace(empty, **options)
    assert list(world.scenes) == [world]


def test_nothing_is_pressed_or_typed_during_a_fade_but_keys_are_held(world):
    scenes, heard = world.scenes, []
    room = scenes.replace(empty, fade=0.1)
    log, actions = watched(room), room.input
    room.every(1 / 60, lambda: heard.extend([*actions.text, *actions.pressed_keys]))
    for _ in range(5):
        actions.typing = True
        actions.type_text("x")
        actions.typing = False
        actions.mouse.scroll(0, -1)
        actions.release_key("space")
        actions.press_key("space")
        scenes.step()
    actions.release_key("space")
    scenes.step()
    assert (world.tick, room.tick, scenes.fading, heard) == (0, 3, False, [])
    assert not any("p" in seen for seen in log) and "h" in log[0]
    actions.press_key("space")
    scenes.step()
    assert (log[-1], heard) == ("ph", ["space"])


def test_a_bots_key_follows_the_top_scene_as_a_real_one_does(world):
    scenes, below = world.scenes, watched(world)
    world.input.press_key("space")
    scenes.step()
    above = watched(scenes.push(empty))
    scenes.step()
    scenes.top.input.release_key("space")
    scenes.step()
    scenes.top.input.press_key("space")
    menu = scenes.pop()
    scenes.step()
    world.input.release_key("space")
    scenes.step(2)
    assert (below, above) == (["ph", "h", "r", ""], ["h", "r"])
    assert not menu.input.held("go")


@pytest.mark.parametrize("on_top", [True, False])
@pytest.mark.parametrize("verbs", [("press", "release", "go"), ("press_key", "release_key", "space")])
def test_a_release_on_any_scene_leaves_nothing_stuck(world, verbs, on_top):
    (press, release, name), scenes, log = verbs, world.scenes, watched(world)
    world.after(0, lambda: (getattr(world.input, press)(name), scenes.push(empty)))
    scenes.step(2)
    getattr((scenes.top if on_top else world).input, release)(name)
    menu = scenes.pop()
    scenes.step(2)
    getattr(world.input, press)(name)
    scenes.step()
    assert log[-2:] == ["", "ph"] and not menu.input.held("go")


def test_a_press_that_was_rewound_reaches_no_other_scene(world):
    watched(world)
    before = world.snapshot()
    world.input.press_key("space")
    world.restore(before)
    assert not world.scenes.push(empty).input.held("go")
