"""A game as a Gymnasium environment: its steps, spaces, pictures and errors."""

import copy
import gc
import os
import pickle
import subprocess
import sys
import time

import pytest

pytest.importorskip("gymnasium")

import gymnasium as gym
import numpy as np
from agents_games import Rooms, Walk, Walker, play, random_actions, walk
from gymnasium import spaces
from gymnasium.utils.env_checker import check_env

import pyengine as pe

RIGHT, STILL = [0, 1], [0, 0]


def started(base=Walk, **attributes):
    env = type("Mine", (base,), attributes)()
    env.reset(seed=1)
    return env


def test_it_passes_gymnasiums_checks_in_every_render_mode(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    with gym.make(gym.envs.registration.EnvSpec("Walk-v0", Walk), render_mode="rgb_array") as env:
        check_env(env.unwrapped)
        assert env.action_space == spaces.MultiBinary(2)


def test_an_episode_is_the_game_in_a_world_of_that_seed():
    env, world = Walk(frame_skip=3), pe.World(7)
    env.reset(seed=7)
    walk(world)
    env.step(RIGHT)
    world.input.press("right")
    world.step(3)
    assert env.world.digest() == world.digest()


def test_unseeded_episodes_differ_and_each_has_a_seed_that_repeats_it():
    env, runs = Walk(), {}
    env.reset(seed=1)
    for _ in range(3):
        env.reset()
        runs[env.np_random_seed] = env.np_random.random(), play(env, [STILL] * 3)
    assert len({str(run) for run in runs.values()}) == 3
    for seed, run in runs.items():
        env.reset(seed=seed)
        assert (env.np_random.random(), play(env, [STILL] * 3)) == run


def test_an_action_is_pressed_once_for_as_long_as_it_is_held():
    env = started(frame_skip=2)
    assert [env.step(action)[0][1] for action in (RIGHT, RIGHT, STILL, RIGHT)] == [1, 1, 1, 2]


def test_frame_skip_sums_rewards_and_stops_at_the_end():
    env = started(frame_skip=20, ended=lambda self, world: world.tick == 27, max_steps=2)
    assert [env.step(RIGHT)[1:4] for _ in range(2)] == [(20.0, False, False), (7.0, True, False)]
    assert env.world.tick == 27 and env.metadata["render_fps"] == 3


def test_each_episode_is_truncated_after_max_steps():
    env = Walk(max_steps=3)
    for _ in range(2):
        env.reset()
        assert [env.step(STILL)[2:4] for _ in range(3)] == [(False, False), (False, False), (False, True)]


@pytest.mark.parametrize("end", [lambda world: world.post(pe.Quit()), lambda world: world.scenes.pop()])
def test_a_game_that_ends_itself_terminates(end):
    env = started(Rooms, frame_skip=10)
    top = env.world.scenes.replace(walk)
    top.after(0.05, lambda: end(top))
    assert env.step([0] * 5)[2] is True and env.world is top and top.tick < 10


def test_a_held_action_stays_held_but_is_not_pressed_in_the_next_scene():
    env = started(Rooms)
    level = env.world
    for _ in range(3):
        observation, reward, *_ = env.step([0, 1, 1, 0, 0])
    assert len(level.scenes) == 2 and (observation[1], reward, env.world.one(Walker).earned) == (0, 1, 2)
    env.step([0, 0, 0, 0, 0])
    env.step([0, 0, 1, 0, 0])
    assert env.world is level and not level.input.held("right") and not level.input.pressed("menu")


@pytest.mark.parametrize("vector", [gym.vector.SyncVectorEnv, gym.vector.AsyncVectorEnv])
def test_a_vector_environment_plays_as_single_ones_do(vector):
    def make():
        return Walk(frame_skip=8)

    envs, singles = vector([make, make]), [make(), make()]
    envs.reset(seed=5)
    together = [envs.step(np.array([RIGHT, STILL]))[0].tolist() for _ in range(7)]
    envs.close()
    for at, (env, action) in enumerate(zip(singles, (RIGHT, STILL), strict=True)):
        env.reset(seed=5 + at)
        ended = False
        for observations in together:
            observation, _, ended, *_ = (env.reset()[0], 0, False) if ended else env.step(action)
            assert observation.tolist() == observations[at]
    assert together[4][0] == [32, 0]  # the first had begun again


@pytest.mark.parametrize(
    ("space", "action", "values"),
    [
        (spaces.MultiBinary(2), (True, False), [1, 0]),
        (spaces.MultiBinary(2), np.array([0.0, 1.0]), [0, 1]),
        (spaces.Discrete(2), 0, [1, 0]),
        (spaces.Discrete(3), 0, [0, 0]),
        (spaces.Discrete(3, start=-1), np.int32(1), [0, 1]),
        (spaces.Box(0, 1, (2,)), [0.25, 0.5], [0.25, 0.5]),
    ],
)
def test_the_usual_action_spaces_push_the_actions(space, action, values):
    env = started(action_space=space)
    env.step(action)
    assert [env.world.input.value(name) for name in env.actions] == values


@pytest.mark.parametrize(
    ("space", "action", "why"),
    [
        (spaces.MultiBinary(2), [0, 1, 0], r"shape is \(3,\)"),
        (spaces.MultiBinary(2), [0, 257], r"257 at \[1\]"),
        (spaces.MultiBinary(2), [0, 0.5], "whole numbers"),
        (spaces.MultiBinary(2), "left", "shape"),
        (spaces.MultiBinary(2), ["left", "right"], ""),
        (spaces.MultiBinary(2), None, "shape"),
        (spaces.Discrete(3), 3, "from 0 to 2"),
        (spaces.Discrete(3), 1.0, "integer"),
        (spaces.Box(0, 1, (2,)), [0, float("nan")], r"nan at \[1\]"),
    ],
)
def test_a_wrong_action_names_the_space_and_changes_nothing(space, action, why):
    env = started(action_space=space)
    before = env.world.digest()
    with pytest.raises(ValueError, match=f"the action .* is not in Mine.action_space, .*{why}") as caught:
        env.step(action)
    assert str(space) in str(caught.value) and env.world.digest() == before


@pytest.mark.parametrize(
    ("space", "good", "bad"),
    [
        (spaces.Box(0, 1, (2,)), [0.1, 1], [0.1, 1.1]),
        (spaces.Box(0, 1, (9, 9)), np.ones((9, 9)), np.full((9, 9), np.nan)),
        (spaces.Box(0, 1, (), np.float64), 0.5, [0.5]),
        (spaces.Box(0, 255, (2,), np.uint8), [0, 255], np.array([0, 256])),
        (spaces.MultiDiscrete([2, 3], start=[1, 1]), [2, 3], [0, 3]),
        (spaces.Dict(at=spaces.Discrete(2)), {"at": 1}, {"at": 2}),
        (spaces.Dict(at=spaces.Discrete(2)), {"at": True}, {"to": 1}),
        (spaces.Tuple([spaces.Discrete(2), spaces.Text(3)]), [1, "abc"], [1, "abcd"]),
    ],
)
def test_an_observation_takes_its_spaces_type_or_names_the_space(space, good, bad):
    observations = [bad, good, good]
    env = started(observation_space=space, observe=lambda self, world: observations.pop())
    observation = env.step(STILL)[0]
    assert observation in space and observation is not good
    with pytest.raises(ValueError, match=r"the observation (?s:.*) not in Mine.observation_space") as caught:
        env.step(STILL)
    assert str(space) in str(caught.value)


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ({"actions": ("left", "rihgt")}, "'rihgt', which the game has not bound; did you mean 'right'"),
        ({"actions": "left"}, "a tuple of the names"),
        ({"actions": ("left", "left")}, "each once"),
        ({"actions": ()}, "a tuple of the names"),
        ({"observation_space": None}, "needs an observation_space"),
        ({"frame_skip": 0}, "frame_skip is a whole number"),
        ({"max_steps": 1.5}, "max_steps is a whole number"),
        ({"render_mode": "rgb"}, "no render_mode 'rgb'; did you mean 'rgb_array'"),
        ({"reward": lambda self, world: None}, r"Mine.reward\(\) gave None"),
        ({"reward": lambda self, world: float("nan")}, "not a finite number"),
        ({"action_space": spaces.Box(-1, 1, (2,))}, "gives -1.0 for 'left'"),
        ({"action_space": spaces.Box(-1, 1, (2,)), "actions": ("left",)}, "define act"),
    ],
)
def test_a_mistake_in_the_class_is_named(attributes, message):
    with pytest.raises(pe.EngineError, match=message):
        started(**attributes).step([-1, 0] if "action_space" in attributes else STILL)


def test_there_is_no_step_before_a_reset_or_after_one_that_failed():
    env = type("Mine", (Walk,), {"setup": lambda self, world: walk(world) or self.reset_options["x"]})()
    with pytest.raises(pe.EngineError, match=r"call reset\(\) first"):
        env.step(STILL)
    env.reset(options={"x": 1})
    with pytest.raises(KeyError):
        env.reset()
    with pytest.raises(pe.EngineError, match=r"call reset\(\) first"):
        env.step(STILL)


def test_a_game_with_no_keys_and_a_class_with_its_own_init_work():
    class Bare(Walk):
        def __init__(self):
            self._episode = self._started = self.size = self.steps = 0

        def setup(self, world):
            world.add(Walker())

    assert started(Bare).step(RIGHT)[1] == 1


def test_it_can_be_copied_only_before_its_first_episode():
    env = pickle.loads(pickle.dumps(Walk(frame_skip=2)))
    env.reset()
    assert env.frame_skip == 2 and env.observation_space is not Walk.observation_space
    with pytest.raises(TypeError, match="clone_state"):
        copy.deepcopy(env)


def test_pictures_follow_steps_resets_and_restores():
    def walker_at():
        frame = env.render()
        assert frame.shape == (32, 64, 3) and frame.dtype == np.uint8
        return round(np.argwhere((frame == (255, 0, 0)).all(axis=2))[:, 1].mean() + 0.5)

    with Walk("rgb_array", frame_skip=10) as env:
        env.reset(seed=1)
        state = env.clone_state()
        env.step(RIGHT)
        assert walker_at() == 42
        env.reset()
        env.step([1, 0])
        assert walker_at() == 22
        env.restore_state(state)
        assert walker_at() == 32


def test_drawing_and_closing_change_nothing():
    plain, drawn = started(Rooms), started(Rooms)
    for action in random_actions(plain, 20):
        drawn.pixels()
        drawn.close()
        assert play(drawn, [action]) == play(plain, [action])


def test_how_long_files_take_changes_nothing_and_they_are_read_once(small_heap):
    reads = []

    class Slow(pe.Resource):
        def load(self):
            reads.append(time.sleep(0.02))

    class Loaded(Walker):
        file: Slow = None

    def setup(self, world):
        walk(world)
        world.after(0.02, lambda: world.add(Loaded(file=Slow("level.txt"))))

    env = started(setup=setup, observe=lambda self, world: (0, 0), ended=lambda self, world: False)
    runs = []
    for _ in range(2):
        env.reset(seed=1)
        gc.collect()
        play(env, [RIGHT] * 4)
        runs.append((env.world.digest(), env.world.one(Loaded).earned))
    assert runs[0] == runs[1] and runs[0][1] > 0 and len(reads) == 1


def test_a_reset_compiles_nothing_again(no_hurry, monkeypatch):
    from pyengine.compiler.blocks import compilation as blocks
    from pyengine.compiler.ir import compilation as specialised

    class Drift(pe.Component):
        def update(self, dt):
            self.transform.x += self.world.input.axis("left", "right")

    def setup(self, world):
        walk(world)
        world.spawn_many(300, Drift())

    env = started(setup=setup, frame_skip=10)
    play(env, [STILL] * 30)
    for module, name in (blocks, "compile_method"), (specialised, "begin"):
        monkeypatch.setattr(module, name, lambda *_: pytest.fail("it compiled again"))
    env.reset()
    play(env, [STILL] * 30)
    assert env.world.explain(Drift).tier == "blocks" and env.world.explain().python_updates == 0


WITHOUT_GYMNASIUM = """
import sys, runpy
sys.modules["gymnasium"] = sys.modules["numpy"] = None
from pyengine import *
try:
    class Drive(Environment): pass
except EngineError as error:
    print(error)
from api import entries, pins
print(*pins.lines([entries.read("Environment")]), sep="\\n")
"""


def test_without_gymnasium_all_imports_and_the_error_names_the_extra(pytestconfig):
    path = os.pathsep.join([str(pytestconfig.rootpath), *sys.path])
    command = [sys.executable, "-c", WITHOUT_GYMNASIUM]
    error, *lines = subprocess.check_output(
        command, env=os.environ | {"PYTHONPATH": path}, text=True
    ).splitlines()
    assert "pyengine-ecs[gym]" in error
    assert lines and set(lines) <= set(
        (pytestconfig.rootpath / "api/pinned.txt").read_text("utf-8").splitlines()
    )


WATCHING = """
import ctypes, sys, time
from agents_games import Walk
import pyengine.backends.sdl.library as library

with Walk("human", frame_skip=6) as env:
    env.reset(seed=1)
    env.reset(seed=2)
    began = time.monotonic()
    print(sum(env.step([0, 1])[1] for _ in range(3)), time.monotonic() - began > 0.15, flush=True)
    input()
    env.step([0, 0])
    print(env.world.input.held("left"), env.world.input.mouse.position)
    library.sdl2.SDL_PushEvent(ctypes.byref(library.sdl2.SDL_Event(library.sdl2.SDL_QUIT)))
    try:
        env.step([0, 0])
    except KeyboardInterrupt:
        print("closed")
"""


def test_the_window_keeps_to_the_games_speed_ignores_devices_and_can_be_closed(display):
    path = os.pathsep.join([os.path.dirname(__file__), *sys.path])
    environment = display.environment | {"PYTHONPATH": path, "SDL_AUDIODRIVER": "dummy"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", WATCHING], env=environment, **pipes) as child:
        assert child.stdout.readline() == "18.0 True\n"
        display.do("mousemove", 400, 240, "keydown", "a")
        said = child.communicate("\n", timeout=120)[0]
    assert said == f"False {pe.World().input.mouse.position}\nclosed\n"
