"""Clips of frames, played on a sprite in step with the ticks."""

import math
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from os import PathLike
from typing import Any

from pyengine._core.support.errors import ArgumentError, BadValueError, LimitError, suggest
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import Checked, CheckedComponent, checked
from pyengine.ecs.delivery import Delivery
from pyengine.ecs.fields import sibling
from pyengine.ecs.order import Phase
from pyengine.graphics.sprite import Sprite
from pyengine.resources.clip import Clip
from pyengine.resources.sheet import Sheet, is_exported

_NUDGE = 1e-6  # of a frame; without it, six sixths may add up to less than one
_MOST_STEPS = 10_000  # in one tick


@dataclass(frozen=True, slots=True)
class AnimationEnded:
    """Sent to an entity when a clip that does not loop has shown its last frame for its full time."""

    clip: str
    """The clip's name."""


def _as_clips(clips: Mapping[str, Clip] | Clip | Sheet | str | PathLike[str]) -> dict[str, Clip] | Sheet:
    if isinstance(clips, str | PathLike) and is_exported(clips):
        return Sheet(clips)
    if isinstance(clips, Sheet):
        return clips
    named = {"default": clips} if isinstance(clips, Clip) else clips
    if not isinstance(named, Mapping) or not all(isinstance(clip, Clip) for clip in named.values()):
        raise ArgumentError(
            f"{clips!r} is not a set of clips; give {{'run': pe.Clip([0, 1, 2]), ...}} or a pe.Sheet"
        )
    return dict(named)


def _by_name(clips: dict[str, Clip] | Sheet) -> Mapping[str, Clip]:
    return clips.clips if isinstance(clips, Sheet) else clips


class Animation(CheckedComponent, phase=Phase.LATE):
    """Plays clips on its entity's `pe.Sprite`: `pe.Animation({"run": pe.Clip([0, 1, 2]), ...})`.

    Given a `pe.Sheet`, it waits for the file and plays its clips. It starts on `clip`, or else on the first.
    """

    clips: Checked[Mapping[str, Clip] | Clip | Sheet | str | PathLike[str], Mapping[str, Clip]] = Checked(
        _as_clips, _by_name
    )
    """By name. A clip that is given alone is called `"default"`."""
    clip: str = checked(str)
    """The name of the one that is playing. Assigning it is `play`."""
    _: KW_ONLY
    speed: float = 1.0
    """Multiplies every clip's `fps`. At 0 or less, it holds still."""

    _sprite: Sprite = sibling()
    _clips: dict[str, Clip] | Sheet = field(default_factory=dict, init=False)
    _name: str = field(default="", init=False)
    _started: bool = field(default=False, init=False)
    _ended: bool = field(default=False, init=False)
    _fresh: bool = field(default=False, init=False)  # the clip's first message is still to be sent
    _fps: float = field(default=0.0, init=False)
    # A stretch is frames that count up by one at one pace with no message between, and so needs no Python.
    _position: float = field(default=0.0, init=False)  # in frames, from the clip's start
    _stretch_end: float = field(default=0.0, init=False)
    _offset: int = field(default=0, init=False)  # from a position in the stretch to the sprite's frame
    _circles: bool = field(default=False, init=False)  # the stretch is a whole loop
    _plays: int = field(default=0, init=False)

    __saved__ = be.tests(
        _clips=lambda clips: be.stock("Sheet")(clips) or be.table(be.text, be.stock("Clip"))(clips),
        _name=be.text,
    )

    @classmethod
    def _kept_default(cls, name: str, default: Any) -> tuple[str, Any]:
        return "_name" if name == "_clip" else name, default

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
        if not self._started:
            if not (isinstance(self._clips, Sheet) and isinstance(clip, str)):  # which may not have loaded
                self._find(clip)
            self._name = clip
            return
        if isinstance(self._clips, Sheet) and clip == self._name and not restart:
            return  # games ask in every tick, and a sheet is slower to look in than a dict
        found = self._find(clip)
        if restart or clip != self._name:
            self._name, self._fps, self._ended = clip, found.fps, False
            self._plays += 1
            self._position, self._fresh = _NUDGE, True
            self._enter(found, 0)

    def __post_init__(self) -> None:
        if self._name:
            self.play(self._name)

    def start(self) -> None:
        """Show the first frame."""
        self._started = True
        if isinstance(self._clips, Sheet) and self._sprite.image is None:
            self._sprite.image = self._clips
        self.play(self._name or next(iter(self.clips), ""), restart=True)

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

    def _follow_sheet(self) -> None:
        """Its sheet has been read again, so the frames that it was about to show may have moved."""
        if self._started and self._is_attached():
            clips, has_ended = self.clips, self._ended and self._name in self.clips
            self.play(self._name if self._name in clips else next(iter(clips)), restart=True)
            if has_ended:  # without sending its messages again
                self._enter(clips[self._name], len(clips[self._name].frames) - 1)
                self._ended = True

    def _find(self, name: str) -> Clip:
        if isinstance(self._clips, Sheet):
            return self._clips.clip(name)
        if not isinstance(name, str) or name not in self._clips:
            names = map(str, self._clips)
            raise BadValueError(f"{type(self).__name__} has no clip {name!r}; {suggest(str(name), names)}")
        return self._clips[name]

    def _enter(self, clip: Clip, position: int) -> None:
        """Show the frame at this position, and find the stretch that it begins."""
        frames, _, loop, messages = clip[:4]
        first, end = frames[position], position + 1
        if len(clip) > 4:
            self._fps = clip._fps_at(position)
        if isinstance(first, int):
            while end < len(frames) and frames[end] == first + end - position and end not in messages:
                if len(clip) > 4 and clip._fps_at(end) != self._fps:
                    break
                end += 1
        else:
            self._sprite.image, first = first, 0
        self._sprite.frame = first
        self._stretch_end, self._offset = end, first - position
        self._circles = loop and end - position == len(frames) and not messages

    def _cross(self, goal: float) -> None:
        """Go to a later position, sending the messages on the way. A handler may play another clip."""
        clip, plays = self._find(self._name), self._plays
        frames, _, loop, messages = clip[:4]
        self._check_step(goal - self._position)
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
                fps = self._fps
                self._enter(clip, reached)
                if self._fps != fps:  # the time that is left over passes at the new frame's pace
                    goal = reached + (goal - reached) * self._fps / fps
                    self._check_step(goal - reached)
            self._position = goal
            self._sprite.frame = self._offset + math.floor(goal)

    def _check_step(self, frames: float) -> None:
        if not frames < _MOST_STEPS:
            raise LimitError(f"{self._name!r} would pass over {_MOST_STEPS:,} frames a tick; lower its speed")

    def _is_attached(self) -> bool:
        return self.entity.alive and self.entity.get(type(self)) is self
