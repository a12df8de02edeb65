"""`pe.Environment`: a game as a Gymnasium environment.

This module can be imported without Gymnasium, so that `from pyengine import *` works. Subclassing then fails.
"""

from __future__ import annotations

import math
import os
import reprlib
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from functools import cached_property
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple, Never

from pyengine._core.support.errors import (
    ArgumentError,
    BadValueError,
    SaveError,
    StateError,
    reject_keywords,
    suggest,
)
from pyengine.ecs import determinism
from pyengine.ecs.transients import transient_fields
from pyengine.input.actions import ANYONE, BY_NAME
from pyengine.input.default_bindings import bind_missing
from pyengine.learning.episode import Episode
from pyengine.recordings.format import Recording
from pyengine.recordings.player import Player, folder_of
from pyengine.resources.paths import portable_path
from pyengine.values.color import Color
from pyengine.world.world import World

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from pyengine.learning.viewer import Viewer


def _refuse_subclass(cls: type) -> None:
    if cls.__module__ != __name__:
        raise StateError(
            "pe.Environment needs Gymnasium; install the 'gym' extra, as in pyengine-ecs[gym], "
            "or run: pip install gymnasium"
        )


try:
    import numpy as np
    from gymnasium import Env, Space, spaces

    from pyengine.learning.attributes import Contents
    from pyengine.learning.spaces import converter_for
except ModuleNotFoundError as error:
    if error.name not in ("numpy", "gymnasium"):
        raise
    if not TYPE_CHECKING:
        _STAND_IN = {"__init_subclass__": _refuse_subclass, "__class_getitem__": lambda cls, _: cls}
        Env = type("Env", (), {"__module__": "gymnasium", **_STAND_IN})

_KEYWORDS = ("render_mode", "frame_skip", "max_steps", "record")
_NOT_STATE = frozenset({"render_mode", "metadata", "spec", "_Environment__viewer"})
_PUSHED = BY_NAME, ANYONE


class Environment(Env[Any, Any]):
    """A game as a `gymnasium.Env`, which needs the `gym` extra.

    A subclass gives `actions`, `observation_space`, `setup` and `observe`, and usually `reward` and `ended`.
    Its methods are given the scene that is on top. A keyword that is left out keeps the class's value.
    `render_mode` is `"rgb_array"`, or `"human"` for a window in which steps keep to the game's speed.
    """

    metadata: dict[str, Any] = {"render_modes": ["human", "rgb_array"], "render_fps": 60}
    """Gymnasium's. `render_fps` is worked out from `tick_rate` and `frame_skip`."""
    actions: Sequence[str] = ()
    """The names of the input actions that the agent can push."""
    action_space: Space[Any]
    """Unless the class gives another, it is `MultiBinary`: whether each of `actions` is held."""
    observation_space: Space[Any]
    """What `observe` may return."""
    frame_skip: int = 1
    """How many ticks a step runs, with the same actions held."""
    max_steps: int | None = None
    """After this many steps, an episode is truncated."""
    record: bool = False
    """Whether episodes are recorded, for `save_recording`. That takes a digest in every tick."""
    tick_rate: float = 60
    """As for `World`."""
    compile: bool = True
    """As for `World`."""
    assets: str | os.PathLike[str] = ""
    """The asset folder, taken from that of the file that defines `setup`."""
    screen_size: tuple[int, int] = (320, 180)
    """As `size` for `Game`."""
    background: Color = "black"
    """As for `Game`."""
    world: World
    """The scene that is on top, from the first `reset` on."""
    reset_options: Mapping[str, Any] = {}
    """The `options` that this episode's `reset` was given, for `setup` to read."""

    # These names are mangled, so that a subclass may use any others.
    __episode: Episode | None = None
    __viewer: Viewer | None = None
    __to_action: Callable[[Any], Any]
    __to_observation: Callable[[Any], Any]

    def __init__(
        self,
        render_mode: str | None = None,
        *,
        frame_skip: int | None = None,
        max_steps: int | None = None,
        record: bool | None = None,
        **unknown: Never,
    ) -> None:
        reject_keywords(f"{type(self).__name__}()", unknown, _KEYWORDS)
        for name, value in zip(_KEYWORDS, (render_mode, frame_skip, max_steps, record), strict=True):
            if value is not None:
                setattr(self, name, value)
        for name in ("action_space", "observation_space"):  # a space has random numbers of its own
            if isinstance(space := getattr(type(self), name, None), Space) and name not in vars(self):
                setattr(self, name, deepcopy(space))
        self.__check_settings()

    if not TYPE_CHECKING:

        @cached_property
        def action_space(self):
            return spaces.MultiBinary(len(self.__checked_actions(at_least=1)))

    def setup(self, world: World) -> None:
        """Fill the empty world of a new episode, as for `pe.run`, and set any attributes that it needs."""
        raise NotImplementedError(f"{type(self).__name__} needs a setup(self, world)")

    def observe(self, world: World) -> Any:
        """What the agent sees. It is checked, and copied as the type of `observation_space`."""
        raise NotImplementedError(f"{type(self).__name__} needs an observe(self, world)")

    def reward(self, world: World) -> float:
        """What the tick that has just run earned. A step's reward is the sum over its ticks."""
        return 0.0

    def ended(self, world: World) -> bool:
        """Whether the game is over, asked after each tick. A `pe.Quit` or the last `pop` ends it too."""
        return False

    def info(self, world: World) -> dict[str, Any]:
        """The `info` that `reset` and `step` return."""
        return {}

    def act(self, world: World, action: Any) -> None:
        """Push the input actions for a step. Override it for an action space that it does not know.

        It takes a number from 0 to 1 for each of `actions`, or a `Discrete` choice of one. If there is one
        more choice than there are `actions`, the first is none of them.
        """
        names, space = self.actions, self.action_space
        if action.__class__ is np.ndarray and action.shape == (len(names),):
            values = action.tolist()
        elif isinstance(space, spaces.Discrete) and (spare := int(space.n) - len(names)) in (0, 1):
            chosen = int(action) - int(space.start) - spare
            values = [at == chosen for at in range(len(names))]
        else:
            raise ArgumentError(
                f"{type(self).__name__}.action_space, {space}, does not match its {len(names)} actions; "
                "define act(self, world, action), and call world.input.press() there"
            )
        states = world.input._states
        for name, value in zip(names, values):  # noqa: B905
            if value != (states[name].sources.get(_PUSHED, 0) if name in states else 0):
                if not 0 <= value <= 1:
                    raise BadValueError(
                        f"{type(self).__name__}.action_space, {space}, gives {value} for {name!r}, but an "
                        "action is pushed from 0 to 1; narrow the space, or define act(self, world, action)"
                    )
                world.input._simulate(("action", name, ANYONE, float(value)))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Begin an episode in a new `pe.World(seed)`. Returns the observation and the info.

        With no `seed`, one is drawn from `np_random`. Either way, `np_random_seed` then repeats the episode.
        """
        return self.__begin(seed, options, self.record)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Run `frame_skip` ticks, or fewer if the game ends.

        Returns the observation, the reward, whether it has ended, whether it is truncated, and the info.
        """
        return self.__advance(action, self.frame_skip)

    def render(self) -> Any:
        """With the `render_mode` `"rgb_array"`, the same as `pixels`. Otherwise it gives None."""
        return self.pixels() if self.render_mode == "rgb_array" else None

    def pixels(self) -> NDArray[Any]:
        """The screen in any `render_mode`, as bytes by row, column and RGB. `observe` may call it."""
        episode = self.__started()
        pixels, (width, height) = self.__view().read(episode)
        return np.frombuffer(pixels, np.uint8).reshape(height, width, 3).copy()

    def close(self) -> None:
        """Close the window, if there is one. A later `reset` or `step` opens another."""
        viewer, self.__viewer = self.__viewer, None
        if viewer is not None:
            viewer.close()

    def clone_state(self, *, exact: bool = True) -> object:
        """All that the episode's future depends on: every scene, `np_random`, and this object's attributes.

        As with `world.snapshot()`, what cannot be kept raises `SaveError`, unless `exact` is false. To leave
        an attribute out, declare it with `pe.transient()`.
        """
        episode, attributes = self.__started(), self.__attributes()
        own = {name: value for name, value in attributes.items() if not name.startswith("_Environment__")}
        contents = Contents(own, type(self).__name__, exact=exact)
        return _State(self, attributes, contents, episode, episode.capture([own], [self], exact=exact))

    def restore_state(self, state: object, /) -> None:
        """Go back to what `clone_state` returned, in any episode. The same actions then do the same."""
        if not isinstance(state, _State):
            raise ArgumentError(f"restore_state() takes what clone_state() gave, not {reprlib.repr(state)}")
        if state.environment is not self:
            raise BadValueError("this state was cloned from another environment; restore it in that one")
        with state.episode.running():
            state.episode.restore(state.episode_state)
        state.contents.restore()
        for name in self.__attributes().keys() - state.attributes.keys():
            delattr(self, name)
        vars(self).update(state.attributes)

    def save_recording(self, path: str | os.PathLike[str]) -> None:
        """Write the episode so far as a recording, without the steps that `restore_state` has undone."""
        if (episode := self.__started()).lines is None:
            raise StateError(f"this episode was not recorded; make a {type(self).__name__}(record=True)")
        episode.save(path)

    def replay(self, path: str | os.PathLike[str]) -> float:
        """Play a recorded episode again, in a window if `render_mode` is `"human"`. Returns its total reward.

        Raises `DivergenceError` after the first step that goes differently.
        """
        recording, total = Recording(path), 0.0
        if recording.episode is None:
            raise SaveError(f"'{recording.path}' is not an environment's recording; play it with pe.replay()")
        self.__begin(*recording.episode, True)
        episode = self.__started()
        for action, checksums in recording.steps():
            try:
                (action,) = self.action_space.from_jsonable(action)
            except (TypeError, ValueError, LookupError, OverflowError):
                raise SaveError(f"'{recording.path}' has an action outside {self.action_space}") from None
            first = episode.ticks + 1
            total += self.__advance(action, len(checksums) or self.frame_skip)[1]
            for tick, (then, now) in enumerate(zip_longest(checksums, episode.checksums), first):
                if then != now:
                    player = Player(recording, check=True, game_folder="", name=type(self).__name__)
                    raise player.diverge(tick, "the world is not as it was")
        return total

    def __begin(
        self, seed: int | None, options: Mapping[str, Any] | None, record: bool
    ) -> tuple[Any, dict[str, Any]]:
        self.__check_settings()
        if not isinstance(getattr(self, "observation_space", None), Space):
            raise ArgumentError(f"{type(self).__name__} needs an observation_space, from gymnasium.spaces")
        names = self.__checked_actions(at_least=0)
        self.__to_action = converter_for(self.action_space)
        self.__to_observation = converter_for(self.observation_space)
        seed = int(self.np_random.integers(2**63)) if seed is None else seed
        super().reset(seed=seed)
        self.reset_options = dict(options or {})
        folder = os.path.join(folder_of(self.setup), portable_path(self.assets, "assets"))
        world = self.world = World(seed, tick_rate=self.tick_rate, compile=self.compile, assets=folder)
        world._screen_size = self.screen_size
        last, episode = self.__episode, Episode(world, seed, names)
        if last is not None:
            episode.take_files_of(last)
        if record:
            episode.begin_recording(type(self).__name__, seed, dict(self.reset_options))
        self.__episode = episode
        try:
            with episode.running():
                self.setup(world)
                world = self.world = episode.follow()
                world.wait_for_resources()
                self.__check_bound(world)
                if world._settle is not None:  # now, so that it makes no difference whether it is drawn
                    world._settle(world)
                if self.render_mode == "human":
                    self.__view().show(episode)
                return self.__observation(world), self.info(world)
        except BaseException:
            self.__episode = None
            raise

    def __advance(self, action: Any, ticks: int) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        episode = self.__episode or self.__started()
        try:
            action = self.__to_action(action)
        except (TypeError, ValueError, OverflowError) as error:
            raise self.__misfit("the action", action, "action_space", error) from None
        if episode.lines is not None:
            episode.checksums = []
            episode.note(("step", _plain(self.action_space.to_jsonable([action]))))
        total, ended, token = 0.0, False, determinism.current.set(episode)
        try:
            world = self.world = episode.follow()
            episode.is_acting = True
            self.act(world, action)
            episode.is_acting = False
            episode.steps += 1
            while ticks and not ended:
                ticks -= 1
                world = self.world = episode.tick()
                total += self.__checked_reward(self.reward(world))
                ended = bool(self.ended(world)) or episode.has_quit or not episode.scenes._worlds
                if self.render_mode == "human":
                    self.__view().show(episode)
            truncated = not ended and self.max_steps is not None and episode.steps >= self.max_steps
            return self.__observation(world), total, ended, truncated, self.info(world)
        finally:
            episode.is_acting = False
            determinism.current.reset(token)

    def __observation(self, world: World) -> Any:
        observation = self.observe(world)
        try:
            return self.__to_observation(observation)
        except (TypeError, ValueError, OverflowError) as error:
            raise self.__misfit("the observation", observation, "observation_space", error) from None

    def __misfit(self, what: str, value: object, space: str, why: Exception) -> BadValueError:
        where = f"{type(self).__name__}.{space}, {getattr(self, space)}"
        return BadValueError(f"{what} {reprlib.repr(value)} is not in {where}: {why}")

    def __checked_reward(self, reward: float) -> float:
        try:
            if math.isfinite(reward):
                return float(reward)
        except TypeError:
            pass
        raise BadValueError(f"{type(self).__name__}.reward() gave {reward!r}, which is not a finite number")

    def __checked_actions(self, at_least: int) -> Sequence[str]:
        names = self.actions
        are_names = isinstance(names, list | tuple) and all(isinstance(name, str) for name in names)
        if not are_names or not at_least <= len(names) == len(set(names)):
            raise ArgumentError(
                f"{type(self).__name__}.actions is a tuple of the names of input actions, each once, "
                f"such as ('left', 'right'), not {names!r}"
            )
        return names

    def __check_settings(self) -> None:
        if self.render_mode not in (None, *self.metadata["render_modes"]):
            hint = suggest(str(self.render_mode), self.metadata["render_modes"])
            raise BadValueError(f"there is no render_mode {self.render_mode!r}; {hint}")
        for name, count in ("frame_skip", self.frame_skip), ("max_steps", self.max_steps):
            if not (isinstance(count, int) and count >= 1) and (name, count) != ("max_steps", None):
                raise BadValueError(f"{name} is a whole number, 1 or more, not {count!r}")
        self.metadata = {**self.metadata, "render_fps": self.tick_rate / self.frame_skip}

    def __check_bound(self, world: World) -> None:
        if not world.input._bindings:  # a game that only agents play needs no keys
            bind_missing(world.input, dict.fromkeys(self.actions, ()))
        bound = {name for scene in (world, *world.scenes) for name in scene.input._bindings}
        for name in self.actions:
            if name not in bound:
                raise BadValueError(
                    f"{type(self).__name__}.actions has {name!r}, which the game has not bound; "
                    f"{suggest(name, bound)} (if a later scene binds it, call world.input.bind({name!r}) "
                    "in setup too)"
                )

    def __started(self) -> Episode:
        if self.__episode is None:
            raise StateError(f"this {type(self).__name__} has no episode yet; call reset() first")
        return self.__episode

    def __attributes(self) -> dict[str, Any]:
        left_out = _NOT_STATE | transient_fields(type(self)).keys()
        return {name: value for name, value in vars(self).items() if name not in left_out}

    def __view(self) -> Viewer:
        if self.__viewer is None:
            from pyengine.learning.viewer import Viewer

            title, headless = type(self).__name__, self.render_mode != "human"
            self.__viewer = Viewer(title, self.screen_size, self.background, headless=headless)
        return self.__viewer


class _State(NamedTuple):
    environment: Environment
    attributes: dict[str, Any]
    contents: Contents
    episode: Episode
    episode_state: tuple[Any, ...]

    def __repr__(self) -> str:
        return f"<a state of {type(self.environment).__name__}>"


def _plain(value: Any) -> Any:
    """With lists in place of tuples and arrays, as JSON gives it back."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value
