"""The frames of one animation, and how long each is shown."""

import math
from collections.abc import Iterable, Mapping
from os import PathLike
from types import MappingProxyType
from typing import Any, Self

from pyengine._core.support.errors import ArgumentError, BadValueError
from pyengine.ecs.checked import positive
from pyengine.resources.media import Image


class Clip(tuple[Any, ...]):
    """Frames to show in turn: `pe.Clip([0, 1, 2], fps=12)`. Each is a number in a sheet, an image or a path.

    `messages` maps a position in `frames` to a message, which the entity is sent when that is reached.
    `durations` gives each frame its own time in seconds, in place of `fps`.
    """

    # A tuple, so that the images in it are found and loaded like any that a component holds.
    # It has a fifth item, the durations, only if they differ.
    __slots__ = ()

    def __new__(
        cls,
        frames: Iterable[int | Image | str | PathLike[str]],
        fps: float = 10.0,
        *,
        loop: bool = True,
        messages: Mapping[int, object] | None = None,
        durations: Iterable[float] | None = None,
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
        fps = _checked("fps", fps)
        uneven: tuple[tuple[float, ...], ...] = ()
        if durations is not None:
            seconds = _as_durations(durations, len(shown))
            uneven = (seconds,) if len(set(seconds)) > 1 else ()
            fps = _checked("durations", len(seconds) / math.fsum(seconds) if uneven else 1 / seconds[0])
        return super().__new__(cls, (shown, fps, bool(loop), dict(messages or {}), *uneven))

    @property
    def frames(self) -> tuple[int | Image, ...]:
        """What it shows, in order."""
        return self[0]  # type: ignore[no-any-return]

    @property
    def fps(self) -> float:
        """Frames a second; the average, if their durations differ."""
        return self[1]  # type: ignore[no-any-return]

    @property
    def loop(self) -> bool:
        """Whether it starts again after its last frame, rather than stay on it."""
        return self[2]  # type: ignore[no-any-return]

    @property
    def messages(self) -> Mapping[int, object]:
        """What the entity is sent, by position in `frames`."""
        return MappingProxyType(self[3])

    @property
    def durations(self) -> tuple[float, ...]:
        """How many seconds each frame is shown for."""
        return self[4] if len(self) > 4 else (1 / self.fps,) * len(self.frames)

    def _fps_at(self, position: int) -> float:
        return 1 / self[4][position] if len(self) > 4 else self[1]  # type: ignore[no-any-return]

    def __getnewargs_ex__(self) -> tuple[tuple[Any, ...], dict[str, Any]]:
        return self[:2], {
            "loop": self[2],
            "messages": self[3],
            "durations": self[4] if len(self) > 4 else None,
        }

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def __repr__(self) -> str:
        pace = f"durations={list(self.durations)}" if len(self) > 4 else f"fps={self.fps:g}"
        return f"Clip({list(self.frames)}, {pace}, loop={self.loop})"


def _as_frame(frame: object) -> int | Image:
    if isinstance(frame, str | PathLike):
        return Image(frame)
    if isinstance(frame, Image) or (isinstance(frame, int) and frame >= 0):
        return frame
    raise ArgumentError(f"{frame!r} is not a frame; give its number in a sheet, a pe.Image or a path")


def _checked(what: str, value: object) -> float:
    try:
        return positive(value)
    except (ArgumentError, BadValueError) as error:
        raise type(error)(f"a Clip's {what}: {error}") from None


def _as_durations(durations: Iterable[float], count: int) -> tuple[float, ...]:
    if not isinstance(durations, Iterable):
        raise ArgumentError(f"a Clip's durations are a list of seconds, not {durations!r}")
    seconds = tuple(_checked("durations", duration) for duration in durations)
    if len(seconds) != count:
        raise BadValueError(f"a Clip has {count} frames and {len(seconds)} durations; give one for each")
    return seconds
