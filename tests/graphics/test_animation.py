import pickle

import pytest

import pyengine as pe

pytestmark = pytest.mark.usefixtures("blocks")


class Ear(pe.Component):
    heard: list = []

    @pe.on(str)
    def note(self, message):
        self.heard.append((self.world.tick, message))

    @pe.on(pe.AnimationEnded)
    def end(self, message):
        self.note(message)


@pytest.fixture(params=[True, False], ids=["native", "python"])
def world(request, tmp_path):
    return pe.World(compile=request.param, assets=tmp_path)


def shown(entity, ticks):
    frames = []
    for _ in range(ticks):
        frames.append(entity[pe.Sprite].frame)
        entity.world.step()
    return frames


@pytest.mark.parametrize("frames", [[4, 5, 6], [2, 0, 1, 1], [7]])
def test_each_frame_lasts_exactly_its_time(world, frames):
    entity = world.spawn(pe.Sprite(), pe.Animation(pe.Clip(frames, fps=10)))
    assert shown(entity, 600) == [frames[tick // 6 % len(frames)] for tick in range(600)]


def test_a_clip_that_does_not_loop_stays_on_its_last_frame_and_says_so_once(world):
    entity = world.spawn(pe.Sprite(), pe.Animation({"die": pe.Clip([3, 4], 30, loop=False)}), Ear())
    assert shown(entity, 8) == [3, 3, 4, 4, 4, 4, 4, 4]
    assert entity[Ear].heard == [(3, pe.AnimationEnded("die"))]
    assert entity[pe.Animation].ended


@pytest.mark.parametrize(("fps", "ticks"), [(60, [0, 1, 3, 5, 7]), (240, [0, 0, 0, 1, 1])])
def test_messages_come_at_their_frames_even_those_that_are_skipped(world, fps, ticks):
    clip = pe.Clip(range(4), fps, messages={0: "left", 2: "right"})
    entity = world.spawn(pe.Sprite(), pe.Animation(clip), Ear())
    world.step(8)
    assert entity[Ear].heard[:5] == list(zip(ticks, ["left", "right"] * 3, strict=False))


def test_playing_the_current_clip_does_not_restart_it(world):
    clips = {"idle": pe.Clip([0]), "run": pe.Clip([1, 2, 3], 60)}
    entity = world.spawn(pe.Sprite(), pe.Animation(clips, "run"))
    animation = entity[pe.Animation]
    world.step()
    animation.play("run")
    assert shown(entity, 1) == [2]
    animation.play("run", restart=True)
    assert shown(entity, 1) == [1]
    animation.clip = "idle"
    assert (animation.clip, shown(entity, 2)) == ("idle", [0, 0])


def test_speed_scales_it(world):
    entity = world.spawn(pe.Sprite(), pe.Animation(pe.Clip(range(9), 60), speed=2))
    assert shown(entity, 2) == [0, 2]
    entity[pe.Animation].speed = 0
    assert shown(entity, 2) == [4, 4]


def test_a_handler_may_play_another_clip_or_destroy_the_entity(world):
    class Script(pe.Component):
        @pe.on(pe.AnimationEnded)
        def go_on(self, message):
            self.entity[pe.Animation].play("burst")

        @pe.on(str)
        def vanish(self, message):
            self.entity.destroy()

    clips = {"swell": pe.Clip([1], 60, loop=False), "burst": pe.Clip([5, 7, 9], 60, messages={2: "gone"})}
    entity = world.spawn(pe.Sprite(), pe.Animation(clips), Script())
    assert shown(entity, 3) == [1, 5, 7]
    assert not entity.alive


def test_a_handlers_exception_loses_no_message(world):
    class Faulty(pe.Component):
        @pe.on(int)
        def fail(self, message):
            raise KeyError

    clip = pe.Clip(range(4), 120, messages={1: 1, 2: "next"})
    entity = world.spawn(pe.Sprite(), pe.Animation(clip), Faulty(), Ear())
    with pytest.raises(KeyError):
        world.step()
    assert (entity[Ear].heard, entity[pe.Sprite].frame) == ([(0, "next")], 2)


def test_a_crowd_on_a_plain_loop_stays_native():
    world = pe.World()
    crowd = world.spawn_many(600, pe.Sprite(), pe.Animation(pe.Clip([3, 4, 5], 20)))
    world.step(1)
    calls = []
    cross = pe.Animation._cross
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pe.Animation, "_cross", lambda *arguments: calls.append(cross(*arguments)))
        world.step(30)
    assert world.explain(pe.Animation).compiled
    assert not calls
    assert {entity[pe.Sprite].frame for entity in crowd} == {4}


def test_frames_may_be_images(world, look, png):
    animation = pe.Animation(pe.Clip([png("r.png", "R"), png("g.png", "G")], fps=30))
    world.spawn(pe.Sprite(), pickle.loads(pickle.dumps(animation)))
    assert [look(1, 1).rows[0] for _ in range(5)] == list("RGGRR")


def test_an_unknown_clip_is_named_with_the_nearest_and_changes_nothing(world):
    clips = {"idle": pe.Clip([0]), "run": pe.Clip([1])}
    with pytest.raises(pe.EngineError, match="no clip 'rnu'; did you mean 'run'"):
        pe.Animation(clips, "rnu")
    animation = world.spawn(pe.Sprite(), pe.Animation(clips))[pe.Animation]
    with pytest.raises(pe.EngineError, match="did you mean 'run'"):
        animation.play("runs")
    assert animation.clip == "idle"


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: pe.Clip([]), "no frames"),
        (lambda: pe.Clip([0], fps=0), "fps: 0 cannot be used"),
        (lambda: pe.Clip([0.5]), "not a frame"),
        (lambda: pe.Clip([0], messages={1: "x"}), "from 0 to 0"),
        (lambda: pe.Animation({"run": [0, 1]}), r"pe\.Clip"),
        (lambda: pe.World().spawn(pe.Animation(pe.Clip([0]))), "needs a Sprite"),
    ],
)
def test_a_bad_option_is_named_with_its_fix(make, words):
    with pytest.raises(pe.EngineError, match=words):
        make()


def test_a_subclass_can_choose_the_first_clip(world):
    class Running(pe.Animation):
        clip = "run"

    hero = world.spawn(pe.Sprite(), Running({"idle": pe.Clip([0]), "run": pe.Clip([1])}))
    assert hero[pe.Sprite].frame == 1
    hero[Running].clip = "idle"
    assert hero[pe.Sprite].frame == 0
