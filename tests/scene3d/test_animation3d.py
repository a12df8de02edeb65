"""Animation3D and BoneAttachment. An entity attached to the model's one moving bone shows the pose."""

import threading
from array import array
from dataclasses import replace

import pytest
from pytest import approx

import pyengine as pe
from pyengine.resources.model_data import Channel, ModelClip, ModelData, Node

LOADING = threading.Event()


def slide(name, duration, start, end):
    times, values = array("f", [0, duration]), array("f", [*start, *end])
    return ModelClip(
        name, times[1], (Channel(1, "translation", "linear", times.tobytes(), values.tobytes()),)
    )


class Robot(pe.Model):
    """Its hand is at x = the time in Walk, at y = the time in Run, and at z = the time in Wave."""

    def load(self):
        if self.path.name == "slow":
            LOADING.wait(10)
        hand = replace(pe.Model.cube().value.nodes[0], name="Hand", parent=0, translation=(0, 0, -8))
        clips = (
            slide("Walk", 1, (0, 0, 0), (1, 0, 0)),
            slide("Run", 0.5, (0, 0, 0), (0, 0.5, 0)),
            slide("Wave", 0.1, (0, 0, 0), (0, 0, 0.1)),
        )
        odd = Node("Odd", 0, (1, 2, 3), tuple(pe.Quat.from_euler(30, 40, 50)), (-2, 3, 4))
        return ModelData((Node("Root"), hand, odd), clips[1:] if self.path.name == "runner" else clips)


class Listener(pe.Component):
    heard: list[tuple[int, str]] = []

    @pe.on(pe.AnimationEnded)
    def note(self, message):
        self.heard.append((self.world.tick, message.clip))


def spawn(world, *clip, **options):
    robot = world.spawn(pe.Mesh(Robot("robot")), pe.Animation3D(*clip, **options), Listener())
    world.spawn(pe.BoneAttachment("Hand"), parent=robot, name="hand")
    world.wait_for_resources()
    return robot[pe.Animation3D]


def hand_after(world, ticks):
    world.step(ticks)
    return approx(tuple(world.find("hand")[pe.Transform3D].position), abs=1e-6)


def test_the_first_clip_plays_and_loops(world):
    animation = spawn(world)
    assert hand_after(world, 15) == (0.25, 0, 0)
    assert hand_after(world, 75) == (0.5, 0, 0)
    assert (animation.clip, animation.time, animation.ended) == ("Walk", approx(0.5), False)


def test_playing_the_current_clip_changes_only_its_speed(world):
    animation = spawn(world, "Walk", speed=0.5)
    world.step(30)
    animation.play("Walk", speed=2)
    assert hand_after(world, 15) == (0.5, 0, 0)
    animation.play("Walk", restart=True)
    assert hand_after(world, 30) == (0.25, 0, 0)
    animation.speed = -1
    assert hand_after(world, 30) == (0.25, 0, 0)


def test_a_clip_that_does_not_loop_ends_once_and_on_time(world):
    animation = spawn(world, "Wave", loop=False)
    for _ in range(20):
        animation.play("Wave", loop=False)
        world.step()
    assert (animation.ended, world.one(Listener).heard) == (True, [(5, "Wave")])
    assert hand_after(world, 1) == (0, 0, 0.1)


@pytest.mark.parametrize("change", [lambda it: it.play("Run"), lambda it: setattr(it, "clip", "Run")])
def test_the_next_clip_loops_at_its_own_speed(world, change):
    animation = spawn(world)
    world.step()
    animation.play("Wave", loop=False, speed=3)
    world.step(9)
    change(animation)
    assert hand_after(world, 45) == (0, 0.25, 0)
    assert (animation.loop, animation.ended) == (True, False)


def test_a_door_closes_by_playing_backward(world):
    animation = spawn(world, "Run", loop=False)
    world.step(60)
    animation.play("Run", loop=False, speed=-1)
    assert (hand_after(world, 15), animation.ended) == ((0, 0.25, 0), False)
    world.step(30)
    animation.play("Walk", loop=False, speed=-1)
    assert hand_after(world, 15) == (0.75, 0, 0)
    assert world.one(Listener).heard == [(29, "Run"), (89, "Run")]


def test_a_loop_can_be_told_to_finish_its_round(world):
    animation = spawn(world, "Run")
    world.step(75)
    animation.loop = False
    world.step(30)
    assert world.one(Listener).heard == [(89, "Run")]


def test_a_fade_can_be_asked_for_in_every_tick_and_turned_back(world):
    animation = spawn(world, "Walk")
    world.step(60)
    for _ in range(12):
        animation.play("Run", fade=0.4)
        world.step()
    assert hand_after(world, 0) == (0.1, 0.1, 0)
    animation.play("Walk", fade=0.2)
    assert hand_after(world, 6) == (0.3 * 0.75, 0.3 * 0.25, 0)
    assert hand_after(world, 12) == (0.5, 0, 0)


def test_restarting_with_a_fade_in_every_tick_keeps_a_save_small(world, tmp_path):
    animation, sizes = spawn(world, "Walk"), []
    for ticks in (5, 200):
        for _ in range(ticks):
            animation.play("Walk", fade=5, restart=True)
            world.step()
        world.save(tmp_path / "a.sav")
        sizes.append((tmp_path / "a.sav").stat().st_size)
    assert sizes[1] < sizes[0] + 100
    assert world.find("hand")[pe.Transform3D].z == approx(0)  # the weights still add up to 1


def test_a_blend_is_a_weighted_mean_and_an_empty_one_is_the_rest_pose(world):
    animation = spawn(world)
    animation.blend({"Walk": 0.25, "Run": 0.75})
    assert (hand_after(world, 24), animation.clip) == ((0.1, 0.3, 0), "Run")
    animation.blend({}, fade=0.1)
    assert (hand_after(world, 3), animation.clip) == ((0.45 / 8, 0.45 * 3 / 8, -4), "")
    assert hand_after(world, 9) == (0, 0, -8)


def test_synced_clips_share_one_phase(world):
    animation = spawn(world, "Walk")
    world.step(15)
    animation.blend({"Walk": 0.5, "Run": 0.5}, sync=True)
    phase = 0.25 + 0.3 / 0.75
    assert hand_after(world, 18) == (phase / 2, phase / 4, 0)
    animation.time = 0.2
    assert hand_after(world, 9) == (0.2, 0.1, 0)
    animation.play("Run")
    assert hand_after(world, 6) == (0, 0.3, 0)


def test_a_subclass_can_choose_the_first_clip(world):
    class Once(pe.Animation3D):
        loop = False

    class Greeting(Once):
        clip = "Wave"

    robot = world.spawn(pe.Mesh(Robot("robot")), animation := Greeting(), Listener())
    world.wait_for_resources()
    world.step(9)
    assert robot[Listener].heard == [(5, "Wave")]
    animation.clip = "Run"
    assert (animation.clip, animation.loop, animation.ended) == ("Run", True, False)


def test_it_can_be_read_after_its_entity_has_gone(world):
    animation = spawn(world, "Run")
    world.step(45)
    animation.entity.destroy()
    world.step(2)
    assert (animation.clip, animation.time) == ("Run", approx(0.25))


def test_it_waits_for_the_model(world):
    LOADING.clear()
    robot = world.spawn(pe.Mesh(Robot("slow")), animation := pe.Animation3D("Run"))
    world.spawn(pe.BoneAttachment("Hand"), parent=robot, name="hand")
    animation.play("Walk", loop=False, speed=-1)
    world.step(10)
    LOADING.set()
    world.wait_for_resources()
    assert hand_after(world, 15) == (0.75, 0, 0)


def test_another_model_takes_over_the_clips_that_it_has(world):
    animation = spawn(world)
    animation.blend({"Walk": 0.5, "Run": 0.5})
    world.step(6)
    animation.entity[pe.Mesh].model = Robot("runner")
    world.wait_for_resources()
    assert hand_after(world, 6) == (0, 0.1, -4)


def test_an_unknown_clip_or_bone_is_an_error_that_lists_the_known_ones(world):
    with pytest.raises(ValueError, match="no clip 'Fly' to play; choose from 'Walk', 'Run', 'Wave'"):
        spawn(world, "Fly")
        world.step()
    animation = spawn(world, "Run")
    with pytest.raises(ValueError, match="no clip 'walk' to play; did you mean 'Walk'"):
        animation.play("walk")
    assert animation.clip == "Run"
    with pytest.raises(ValueError, match="no bone 'RightHand'; did you mean 'Hand'"):
        world.spawn(pe.BoneAttachment("RightHand"), parent=animation.entity)
    with pytest.raises(ValueError, match="no clip to play; it has none"):
        world.spawn(pe.Mesh(pe.Model.cube()), pe.Animation3D())


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda it: it.play(0), "not a clip's name"),
        (lambda it: it.play("Run", fade=-1), "fade must be a finite number, 0 or more"),
        (lambda it: it.play("Walk", speed=float("nan")), "speed must be a finite number"),
        (lambda it: it.blend(["Walk"]), "takes weights by clip"),
        (lambda it: it.blend({"Run": -1}), "the weight of 'Run'"),
        (lambda it: setattr(it, "time", "1"), "time must be a number"),
    ],
)
def test_a_bad_argument_is_named_and_changes_nothing(mistake, words):
    world = pe.World()
    animation = spawn(world, "Walk")
    with pytest.raises(pe.EngineError, match=words):
        mistake(animation)
    assert hand_after(world, 6) == (0.1, 0, 0)


def test_a_fade_goes_on_alike_after_a_rewind_or_a_load(world, tmp_path):
    animation = spawn(world, "Walk")
    world.step(7)
    animation.play("Run", fade=0.4, loop=False)
    world.step(5)
    snapshot = world.snapshot()
    world.save(tmp_path / "a.sav")
    first = hand_after(world, 9), hand_after(world, 30), world.digest()
    world.restore(snapshot)
    for again in (world, pe.World.load(tmp_path / "a.sav")):
        again.wait_for_resources()
        assert (hand_after(again, 9).expected, hand_after(again, 30).expected, again.digest()) == first
        assert again.one(Listener).heard == [(36, "Run")]


def test_a_frame_between_ticks_gets_the_pose_of_its_moment(world):
    animation = spawn(world, "Walk")
    data = animation.entity[pe.Mesh].model.value
    world.step(29)
    animation.play("Run", fade=0.1)
    world.step()

    def halfway():
        return [part for _, *parts in animation._layers(data, 1 / 120) for part in parts]

    assert halfway() == approx([1 / 120, 1 / 12, 59 / 120, 11 / 12])
    animation.enabled = False
    world.step()
    assert halfway() == approx([1 / 60, 1 / 6, 0.5, 5 / 6])


def test_a_ray_meets_the_animated_pose(world):
    spawn(world, "Walk")
    world.step(30)
    assert world.raycast_3d((5, 0, 0), (-1, 0, 0)).distance == approx(4)


def test_an_attachment_takes_a_bones_turn_and_mirrored_scale(world):
    robot = spawn(world).entity
    place = world.spawn(pe.BoneAttachment("Odd"), parent=robot)[pe.Transform3D]
    assert (*place.position, *place.scale, *place.rotation.to_euler()) == approx(
        (1, 2, 3, -2, 3, 4, 30, 40, 50)
    )


def test_a_crowd_is_updated_in_blocks(blocks):
    world = pe.World()
    world.spawn_many(300, pe.Mesh(Robot("robot")), pe.Animation3D("Run"))
    world.wait_for_resources()
    world.step(20)
    assert world.explain(pe.Animation3D).tier == "blocks"
    assert [animation.time for animation in world.query(pe.Animation3D)] == approx([1 / 3] * 300)


def test_a_setup_gives_one_state_however_soon_the_model_loads():
    def digests(*, early):
        LOADING.clear()
        world, model = pe.World(1), Robot("slow")
        if early:
            LOADING.set()
            world.preload(model)
            world.wait_for_resources()
        world.spawn(pe.BoneAttachment("Hand"), parent=world.spawn(pe.Mesh(model), pe.Animation3D()))
        world.spawn(pe.Mesh(model), pe.Animation3D())[pe.Animation3D].play("Run", fade=1)
        LOADING.set()
        world.wait_for_resources()
        before = world.digest()
        world.step(3)
        return before, world.digest()

    assert digests(early=True) == digests(early=False)
