"""Cloning and restoring an environment's state, and recording its episodes."""

import gc
import subprocess
import sys
import threading
import weakref
from pathlib import Path

import pytest

pytest.importorskip("gymnasium")

import numpy as np
from agents_games import Rooms, Walk, Walker, level, play, random_actions, walk
from gymnasium import spaces

import pyengine as pe


class Meddler(Rooms):
    """Uses all that is outside the game: attributes, `np_random`, options, and writes to the world."""

    max_steps = 50
    log = pe.transient(default_factory=list)

    def setup(self, world):
        level(world)
        self.hero = world.one(Walker)
        self.hero.transform.x += self.np_random.random() + self.reset_options.get("shift", 0)
        self.seen = {"places": [], "counts": np.zeros(2), "noise": np.random.default_rng(3)}

    def reward(self, world):
        earned, self.hero.earned = self.hero.earned, 0.0
        self.seen["places"].append(self.hero.transform.x)
        self.seen["counts"] += self.seen["noise"].random(2)
        self.late = getattr(self, "late", 0) + 1
        self.log.append(earned)
        return (
            earned + sum(self.seen["places"]) + self.seen["counts"][1] + self.np_random.random() + self.late
        )


def test_every_state_has_the_future_that_it_had_the_first_time():
    env, straight = Meddler(frame_skip=2), Meddler(frame_skip=2)
    actions = random_actions(env, 60)
    straight.reset(seed=1)
    future = play(straight, actions)
    assert {len(step[4]["scenes"]) for step in future} == {1, 2} and any(step[4]["fading"] for step in future)
    assert [step[3] for step in future[48:50]] == [False, True]

    env.reset(seed=1)
    states = []
    for at, action in enumerate(actions):
        states.append(env.clone_state())
        play(env, random_actions(env, 5, seed=at))
        env.restore_state(states[-1])
        assert play(env, [action]) == [future[at]]
    env.reset(seed=2)
    for at in np.random.default_rng(0).permutation(60):
        env.restore_state(states[at])
        assert play(env, actions[at : at + 8]) == future[at : at + 8]


def test_a_restore_leaves_transient_attributes_and_the_spaces_samples_alone():
    env = Meddler()
    env.reset(seed=1)
    env.action_space.seed(1)
    state, rollouts = env.clone_state(), []
    for _ in range(2):
        rollouts.append(play(env, [env.action_space.sample() for _ in range(5)]))
        env.restore_state(state)
    assert len(env.log) == 10 and rollouts[0] != rollouts[1]


def test_a_restore_undoes_the_end_of_the_game():
    env = Walk()
    env.reset()
    state = env.clone_state()
    env.world.post(pe.Quit())
    env.world.scenes.pop()
    assert env.step([0, 0])[2]
    env.restore_state(state)
    env.world.post(pe.Quit())
    assert env.step([0, 0])[2]
    env.restore_state(state)
    assert not env.step([0, 0])[2]


def test_a_state_does_not_keep_the_scenes_that_the_game_has_dropped(small_heap):
    env = Rooms()
    env.reset()
    env.step([0, 0, 1, 0, 0])
    menu, state = weakref.ref(env.world), env.clone_state()
    play(env, [[0, 0, 0, 0, 0], [0, 0, 1, 0, 0], [0, 0, 0, 0, 0]])
    state = env.clone_state()
    gc.collect()
    assert menu() is None and state


def test_what_cannot_be_cloned_is_refused_by_name():
    async def wait():
        await pe.sleep(10)

    env = Walk()
    env.reset()
    env.lock = threading.Lock()
    with pytest.raises(pe.SaveError, match=r"Walk.lock holds a _thread.lock.*pe.transient"):
        env.clone_state()
    del env.lock
    env.world.start_script(wait())
    with pytest.raises(pe.SaveError, match=r"clone_state\(exact=False\)"):
        env.clone_state()
    state = env.clone_state(exact=False)
    env.restore_state(state)
    with pytest.raises(ValueError, match="another environment"):
        Walk().restore_state(state)
    with pytest.raises(TypeError, match=r"what clone_state\(\) gave"):
        env.restore_state(env.world.snapshot())


def record(env, path, actions, **options):
    """With a detour that is undone after each step. Returns the total reward."""
    env.reset(**options)
    total = 0.0
    for action in actions:
        total += env.step(action)[1]
        state = env.clone_state()
        env.step(env.action_space.sample())
        env.restore_state(state)
    env.save_recording(path)
    return total


def test_a_recording_is_an_ordinary_one_of_the_steps_that_were_kept(tmp_path):
    env = Rooms(frame_skip=2, record=True)
    record(env, tmp_path / "run.rec", random_actions(env, 40))
    first = pe.replay(tmp_path / "run.rec", level)
    assert [scene.digest() for scene in first.scenes] == env.info(env.world)["scenes"]


def test_the_environment_replays_what_it_did_outside_the_games_input(tmp_path):
    env, other = Meddler(frame_skip=3, record=True), Meddler()
    total = record(env, tmp_path / "run.rec", random_actions(env, 20), options={"shift": 2})
    assert other.replay(tmp_path / "run.rec") == total and other.world.digest() == env.world.digest()
    with pytest.raises(pe.DivergenceError, match=r"tick 1 of 60.*recorded from 'Meddler'"):
        Rooms().replay(tmp_path / "run.rec")
    with pytest.raises(ValueError, match=r"not in Walk.action_space"):
        Walk().replay(tmp_path / "run.rec")


def test_an_act_of_the_games_own_is_recorded(tmp_path):
    class Steer(Walk):
        action_space = spaces.Dict(way=spaces.Box(-1, 1, (1,)), tap=spaces.Tuple([spaces.Discrete(2)]))

        def act(self, world, action):
            world.input.press("left", abs(float(action["way"][0])))
            if action["tap"][0]:
                world.input.press("right")
                world.input.release("right")

    env, other = Steer(record=True), Steer()
    env.action_space.seed(1)
    record(env, tmp_path / "run.rec", [env.action_space.sample() for _ in range(10)])
    other.replay(tmp_path / "run.rec")
    assert env.world.one(Walker).presses > 0
    assert pe.replay(tmp_path / "run.rec", walk).digest() == other.world.digest() == env.world.digest()


def test_what_cannot_be_recorded_is_refused_when_it_is_written(tmp_path):
    env = Walk()
    env.reset()
    with pytest.raises(pe.EngineError, match="record=True"):
        env.save_recording(tmp_path / "run.rec")
    env = Walk(record=True)
    with pytest.raises(pe.SaveError, match="cannot record"):
        env.reset(options={"start": object()})
    env.reset()
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(pe.SaveError, match="is not a recording"):
        env.save_recording(tmp_path / "notes.txt")


SCRIPT = """
import sys
sys.path.append({folder!r})
import pyengine as pe
from agents_games import level
pe.run(level, size=(64, 32))
"""


def test_the_games_own_script_replays_an_episode_in_a_window(tmp_path, display):
    env = Rooms(record=True)
    record(env, tmp_path / "run.rec", random_actions(env, 20), seed=3)
    (tmp_path / "main.py").write_text(SCRIPT.format(folder=str(Path(__file__).parent)))
    command = [sys.executable, "-m", "pyengine", "run", tmp_path, "--replay", tmp_path / "run.rec"]
    environment = display.environment | {"SDL_AUDIODRIVER": "dummy"}
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert "replayed 20 of 20 ticks with no divergence" in result.stderr
