"""A stack of worlds, for menus and changes of level."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Never, TypeAlias

from pyengine._core.ecs.world import WorldCore
from pyengine._core.support.errors import ArgumentError, BadValueError, StateError, reject_keywords

if TYPE_CHECKING:
    from pyengine.world.world import World

_Scene: TypeAlias = "World | Callable[[World], object]"


class Scenes:
    """The stack that a world is in, as `world.scenes`. Only the top world is stepped and given input.

    A change shows at once, but the tick in which it is made runs to its end in the world that began it.
    """

    def __init__(self, world: World) -> None:
        self._worlds = {world: False}  # bottom first, each with whether it is an overlay
        self._latest = world  # the top, or the last one that was

    @property
    def top(self) -> World:
        """The world that is being played."""
        if not self._worlds:
            raise StateError("the last scene was popped; check len(scenes), or push another")
        return self._latest

    def push(self, scene: _Scene, /, *, overlay: bool = False, **unknown: Never) -> World:
        """Put a world on top, and return it. Under an `overlay`, the frozen one is still drawn.

        Given a function instead, this makes a world with the settings of the top one, and calls it with that.
        """
        reject_keywords("push()", unknown, ("overlay",))
        return self._enter(scene, dict(self._worlds), overlay)

    def pop(self) -> World:
        """Take the top world off, and return it as it is. A game ends when its last world is popped."""
        top = self.top
        del self._worlds[top]
        self._latest = next(reversed(self._worlds), top)
        self._latest.audio._take_over(top.audio)
        return top

    def replace(self, scene: _Scene, /, *, overlay: bool = False, **unknown: Never) -> World:
        """`pop` and `push` in one, which changes nothing if it raises."""
        reject_keywords("replace()", unknown, ("overlay",))
        kept = dict(self._worlds)
        del kept[self.top]
        return self._enter(scene, kept, overlay)

    def step(self, n: int = 1) -> None:
        """Run `n` ticks, each in the world that is then on top; fewer if the last one is popped."""
        if not isinstance(n, int) or n < 0:
            raise BadValueError(f"step() takes a whole number of ticks, 0 or more, not {n!r}")
        for _ in range(n):
            if not self._worlds:
                return
            self._latest.step()

    def __len__(self) -> int:
        return len(self._worlds)

    def __iter__(self) -> Iterator[World]:
        return iter(list(self._worlds))

    def __contains__(self, world: object) -> bool:
        return isinstance(world, WorldCore) and world in self._worlds

    def __deepcopy__(self, memo: object) -> Scenes:
        return self

    def __repr__(self) -> str:
        return f"<Scenes {list(self._worlds)}>"

    def _shown(self) -> list[World]:
        """The worlds to draw, bottom first."""
        shown: list[World] = []
        for world, overlay in reversed(self._worlds.items()):
            shown.insert(0, world)
            if not overlay:
                break
        return shown or [self._latest]

    def _enter(self, scene: _Scene, under: dict[World, bool], overlay: bool) -> World:
        if isinstance(scene, WorldCore):
            world, setup = scene, None
            if world in under:
                raise BadValueError(f"{world!r} is in the stack already; pop back to it, or make another")
            if world.scenes is not self and world in world.scenes and len(world.scenes) > 1:
                raise BadValueError(f"{world!r} is in another stack; pop it from that one first")
        elif callable(scene) and not isinstance(scene, type):
            world, setup = self._latest._successor(), scene
        else:
            raise ArgumentError(
                f"a scene is a pe.World, or a function that fills one, not {scene!r}; "
                "pass the function without calling it"
            )
        before = self._worlds, self._latest
        world._scenes, world._screen_size = self, self._latest._screen_size
        world.audio._take_over(self._latest.audio)
        world.input._take_over(self._latest.input)
        # First, so that the setup can push a scene over its own.
        self._worlds, self._latest = {**under, world: bool(overlay)}, world
        if setup is not None:
            try:
                world.input._set_up(setup)
            except BaseException:
                self._worlds, self._latest = before
                self._latest.audio._take_over(world.audio)
                raise
        return world
