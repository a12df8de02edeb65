"""A stack of worlds, for menus and changes of level."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Never, TypeAlias

from pyengine._core.ecs.world import WorldCore
from pyengine._core.support.errors import ArgumentError, BadValueError, StateError, reject_keywords
from pyengine.world.changes import Claim, current_callback, current_claims
from pyengine.world.dropped import Dropped, origin_of

if TYPE_CHECKING:
    from pyengine.world.world import World

_Scene: TypeAlias = "World | Callable[[World], object]"


class Scenes:
    """The stack that a world is in, as `world.scenes`. Only the top world is stepped and given input.

    A change shows at once, but the tick in which it is made runs to its end in the world that began it.
    Once one update, handler or other callback has changed the stack, no other can in that tick.
    """

    def __init__(self, world: World) -> None:
        self._worlds = {world: False}  # bottom first, each with whether it is an overlay
        self._latest = world  # the top, or the last one that was
        self._dropped = Dropped()
        self._unfinished = 0  # the setups, and the ticks with a change, that are still running
        self._ending: Claim | None = None  # keeps the scripts of dropped worlds from changing the stack

    @property
    def top(self) -> World:
        """The world that is being played."""
        if not (worlds := self._seen()):
            raise StateError("the last scene was popped; check len(scenes), or push another")
        return worlds[-1]

    def push(self, scene: _Scene, /, *, overlay: bool = False, **unknown: Never) -> World:
        """Put a world on top, and return it. Under an `overlay`, the frozen one is still drawn.

        Given a function instead, this makes a world with the settings of the top one, and calls it with that.
        """
        reject_keywords("push()", unknown, ("overlay",))
        _check_scene(scene)
        if (copy := self._claim()) is not None:
            return self._pretend_to_enter(scene, copy)
        return self._enter(scene, dict(self._worlds), overlay)

    def pop(self) -> World:
        """Take the top world off, and return it as it is. A game ends when its last world is popped."""
        if (copy := self._claim()) is not None:
            return copy.pop() if copy else self._latest
        top = self.top
        self._dropped.add(top)
        del self._worlds[top]
        self._latest = next(reversed(self._worlds), top)
        self._latest.audio._take_over(top.audio)
        return top

    def replace(self, scene: _Scene, /, *, overlay: bool = False, **unknown: Never) -> World:
        """`pop` and `push` in one, which changes nothing if it raises."""
        reject_keywords("replace()", unknown, ("overlay",))
        _check_scene(scene)
        if (copy := self._claim()) is not None:
            del copy[-1:]
            return self._pretend_to_enter(scene, copy)
        kept = dict(self._worlds)
        del kept[self.top]
        self._dropped.add(self.top)
        return self._enter(scene, kept, overlay)

    def step(self, n: int = 1) -> None:
        """Run `n` ticks, each in the world that is then on top; fewer if the last one is popped."""
        if not isinstance(n, int) or n < 0:
            raise BadValueError(f"step() takes a whole number of ticks, 0 or more, not {n!r}")
        for _ in range(n):
            if not self._worlds:
                self._release_dropped(last=True)
                return
            self._latest.step()

    def __len__(self) -> int:
        return len(self._seen())

    def __iter__(self) -> Iterator[World]:
        return iter(self._seen())

    def __contains__(self, world: object) -> bool:
        return isinstance(world, WorldCore) and world in self._seen()

    def __deepcopy__(self, memo: object) -> Scenes:
        return self

    def __repr__(self) -> str:
        return f"<Scenes {list(self._worlds)}>"

    def _seen(self) -> list[World]:
        """The stack, as the running callback sees it."""
        claims = current_claims(create=False)
        claim = self._ending or (None if claims is None else claims.get(self))
        if claim is not None and claim.copies:
            return list(claim.copies.get(current_callback(), self._worlds))
        return list(self._worlds)

    def _claim(self) -> list[World] | None:
        """None if the running callback may change the stack; or else the copy that it is to change."""
        if self._ending is not None:
            return self._ending.copy_for(current_callback())
        claims = current_claims(create=True)
        if claims is None:
            return None
        claim, callback, worlds = claims.get(self), current_callback(), list(self._worlds)
        if claim is None or claim.before == worlds:  # a change that failed or was undone does not count
            self._unfinished += claim is None
            claim = claims[self] = Claim(callback, worlds, self._end_tick)
        return None if claim.owner == callback else claim.copy_for(callback)

    def _end_tick(self) -> None:
        self._unfinished -= 1
        self._dropped.hold_scripted()

    def _pretend_to_enter(self, scene: _Scene, copy: list[World]) -> World:
        """A setup is not called, so the real top world stands in for the one that it would have filled."""
        copy.append(scene if isinstance(scene, WorldCore) else self._latest)
        return copy[-1]

    def _release_dropped(self, *, last: bool = False) -> None:
        """The core calls it before a tick, if `_dropped.due`."""
        if self._ending is not None or self._unfinished:
            return
        for music in self._latest.audio._groups.tracks:
            music._audio = self._latest.audio  # or it would keep the world that began it
        self._ending = Claim(None, list(self._worlds), lambda: None)
        try:
            self._dropped.release([self, self._latest, *self._worlds], last=last)
        finally:
            self._ending = None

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
        else:
            world, setup = self._latest._successor(), scene
            world._origin = origin_of(setup)
            self._dropped.lend_to(world)
        world._resources.cache.share_with(self._latest._resources.cache)
        world._parts_cache.share_with(self._latest._parts_cache)
        before = self._worlds, self._latest
        world._scenes, world._screen_size = self, self._latest._screen_size
        world.audio._take_over(self._latest.audio)
        world.input._take_over(self._latest.input)
        # First, so that the setup can push a scene over its own.
        self._worlds, self._latest = {**under, world: bool(overlay)}, world
        if setup is not None:
            self._unfinished += 1
            try:
                world.input._set_up(setup)
            except BaseException:
                self._worlds, self._latest = before
                self._latest.audio._take_over(world.audio)
                self._dropped.add(world)
                raise
            finally:
                self._unfinished -= 1
        return world


def _check_scene(scene: object) -> None:
    if not isinstance(scene, WorldCore) and (not callable(scene) or isinstance(scene, type)):
        raise ArgumentError(
            f"a scene is a pe.World, or a function that fills one, not {scene!r}; "
            "pass the function without calling it"
        )
