"""Clips of frames, played on a sprite in step with the ticks."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from os import PathLike
from types import MappingProxyType
from typing import Any, Self

from pyengine._core.support.errors import ArgumentError, BadValueError, LimitError, suggest
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import Checked, CheckedComponent, checked, positive
from pyengine.ecs.delivery import Delivery
from pyengine.ecs.fields import sibling
from pyengine.ecs.order import Phase
from pyengine.graphics.sprite import Sprite
from pyengine.resources.media import Image

_NUDGE = 1e-6  # of a frame; without it, six sixths may add up to less than one
_MOST_STEPS = 10_000  # in one tick


@dataclass(frozen=True, slots=True)
class AnimationEnded:
    """Sent to an entity when a clip that does not loop has shown its last frame for its full time."""

    clip: str
    """The clip's name."""


class Clip(tuple[Any, ...]):
    """Frames to show in turn: `pe.Clip([0, 1, 2], fps=12)`. Each is a number in a sheet, an image or a path.

    `messages` maps a position in `frames` to a message, which the entity is sent when that is reached.
    """

    # A tuple, so that the images in it are found and loaded like any that a component holds.
    __slots__ = ()

    def __new__(
        cls,
        frames: Iterable[int | Image | str | PathLike[str]],
        fps: float = 10.0,
        *,
        loop: bool = True,
        messages: Mapping[int, object] | None = None,
    ) -> Self:
        if isinstance(frames, str) or not isinstance(frames, Iterable):
            raise ArgumentError(f"Clip() takes a list of frames, not {frames!r}; write Clip([0, 1, 2])")
        shown = tuple(map(_as_frame, frames))
        if not shown:
            raise BadValueError("Clip() was given no frames; give at least one")
        if not isinstance(messages, Mapping | None):
            raise ArgumentError(f"a Clip's messages are a dict, as {{2: Step()}}, not {messages!r}")
        for position in messages or ():
            if position not in range(len(shown)):
                raise BadValueError(
                    f"a Clip has a message at {position!r}; give a position from 0 to {len(shown) - 1}"
                )
        try:
            fps = positive(fps)
        except (ArgumentError, BadValueError) as error:
            raise type(error)(f"a Clip's fps: {error}") from None
        return super().__new__(cls, (shown, fps, bool(loop), dict(messages or {})))

    @property
    def frames(self) -> tuple[int | Image, ...]:
        """What it shows, in order."""
        return self[0]  # type: ignore[no-any-return]

    @property
    def fps(self) -> float:
        """Frames a second."""
        return self[1]  # type: ignore[no-any-return]

    @property
    def loop(self) -> bool:
        """Whether it starts again after its last frame, rather than stay on it."""
        return self[2]  # type: ignore[no-any-return]

    @property
    def messages(self) -> Mapping[int, object]:
        """What the entity is sent, by position in `frames`."""
        return MappingProxyType(self[3])

    def __getnewargs_ex__(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        return self[:2], {"loop": self[2], "messages": self[3]}

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def __repr__(self) -> str:
        return f"Clip({list(self.frames)}, fps={self.fps:g}, loop={self.loop})"


def _as_frame(frame: object) -> int | Image:
    if isinstance(frame, str | PathLike):
        return Image(frame)
    if isinstance(frame, Image) or (isinstance(frame, int) and frame >= 0):
        return frame
    raise ArgumentError(f"{frame!r} is not a frame; give its number in a sheet, a pe.Image or a path")


def _as_clips(clips: Mapping[str, Clip] | Clip) -> dict[str, Clip]:
    named = {"default": clips} if isinstance(clips, Clip) else clips
    if not isinstance(named, Mapping) or not all(isinstance(clip, Clip) for clip in named.values()):
        raise ArgumentError(f"{clips!r} is not a set of clips; give {{'run': pe.Clip([0, 1, 2]), ...}}")
    return dict(named)


class Animation(CheckedComponent, phase=Phase.LATE):
    """Plays clips on its entity's `pe.Sprite`: `pe.Animation({"run": pe.Clip([0, 1, 2]), ...})`.

    It starts on `clip`, or else on the first.
    """

    clips: Checked[Mapping[str, Clip] | Clip, dict[str, Clip]] = Checked(_as_clips)
    """By name. A clip that is given alone is called `"default"`."""
    clip: str = checked(str)
    """The name of the one that is playing. Assigning it is `play`."""
    _: KW_ONLY
    speed: float = 1.0
    """Multiplies every clip's `fps`. At 0 or less, it holds still."""

    _sprite: Sprite = sibling()
    _clips: dict[str, Clip] = field(default_factory=dict, init=False)
    _name: str = field(default="", init=False)
    _started: bool = field(default=False, init=False)
    _ended: bool = field(default=False, init=False)
    _fresh: bool = field(default=False, init=False)  # the clip's first message is still to be sent
    _fps: float = field(default=0.0, init=False)
    # A stretch is frames that count up by one with no message between, and so needs no Python.
    _position: float = field(default=0.0, init=False)  # in frames, from the clip's start
    _stretch_end: float = field(default=0.0, init=False)
    _offset: int = field(default=0, init=False)  # from a position in the stretch to the sprite's frame
    _circles: bool = field(default=False, init=False)  # the stretch is a whole loop
    _plays: int = field(default=0, init=False)

    __saved__ = be.tests(_clips=be.table(be.text, be.stock("Clip")), _name=be.text)

    @property
    def _clip(self) -> str:
        return self._name

    @_clip.setter
    def _clip(self, name: str) -> None:
        if self._started:
            self.play(name)
        else:
            self._name = name

    @property
    def ended(self) -> bool:
        """Whether a clip that does not loop has played to its end."""
        return self._ended

    def play(self, clip: str, *, restart: bool = False) -> None:
        """Show this clip from its first frame, unless it is the current one and `restart` is false."""
        found = self._find(clip)
        if not self._started:
            self._name = clip
        elif restart or clip != self._name:
            self._name, self._fps, self._ended = clip, found.fps, False
            self._plays += 1
            self._position, self._fresh = _NUDGE, True
            self._enter(found, 0)

    def __post_init__(self) -> None:
        if self._name:
            self._find(self._name)

    def start(self) -> None:
        """Show the first frame."""
        self._started = True
        self.play(self._name or next(iter(self._clips), ""), restart=True)

    def update(self, dt: float) -> None:
        """Move on through the clip."""
        if self._ended or not self.speed > 0:
            return
        position = self._position + self._fps * self.speed * dt
        if self._fresh or not position < self._stretch_end:
            if self._fresh or not self._circles:
                self._cross(position)
                return
            position %= self._stretch_end
        self._position = position
        self._sprite.frame = self._offset + int(position)

    def _find(self, name: str) -> Clip:
        if not isinstance(name, str) or name not in self._clips:
            names = map(str, self._clips)
            raise BadValueError(f"{type(self).__name__} has no clip {name!r}; {suggest(str(name), names)}")
        return self._clips[name]

    def _enter(self, clip: Clip, position: int) -> None:
        """Show the frame at this position, and find the stretch that it begins."""
        frames, _, loop, messages = clip
        first, end = frames[position], position + 1
        if isinstance(first, int):
            while end < len(frames) and frames[end] == first + end - position and end not in messages:
                end += 1
        else:
            self._sprite.image, first = first, 0
        self._sprite.frame = first
        self._stretch_end, self._offset = end, first - position
        self._circles = loop and end - position == len(frames) and not messages

    def _cross(self, goal: float) -> None:
        """Go to a later position, sending the messages on the way. A handler may play another clip."""
        clip, plays = self._find(self._name), self._plays
        frames, _, loop, messages = clip
        if not goal - self._position < _MOST_STEPS:
            raise LimitError(f"{self._name!r} would pass over {_MOST_STEPS:,} frames a tick; lower its speed")
        reached = 0 if self._fresh else None
        self._fresh = False
        with Delivery(None) as delivery:
            while True:
                if reached in messages:
                    delivery.send(self, messages[reached])
                    if self._plays != plays or not self._is_attached():
                        return
                if goal < self._stretch_end:
                    break
                reached = int(self._stretch_end)
                if reached >= len(frames) and not loop:
                    self._sprite.frame = self._offset + reached - 1
                    self._ended = True
                    delivery.send(self, AnimationEnded(self._name))
                    return
                if reached >= len(frames):
                    reached, goal = 0, goal - reached
                self._enter(clip, reached)
            self._position = goal
            self._sprite.frame = self._offset + math.floor(goal)

    def _is_attached(self) -> bool:
        return self.entity.alive and self.entity.get(type(self)) is self
