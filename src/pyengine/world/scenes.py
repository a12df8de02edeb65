"""A stack of worlds, for menus and changes of level."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Never, TypeAlias

from pyengine._core.ecs.world import WorldCore
from pyengine._core.support.errors import ArgumentError, BadValueError, StateError, reject_keywords
from pyengine.values.color import Color
from pyengine.world.changes import Claim, current_callback, current_claims
from pyengine.world.dropped import Dropped, origin_of
from pyengine.world.fade import Fade, FadeRequest, request_fade
from pyengine.world.outcome import Outcome
from pyengine.world.virtual_keys import VirtualKeys
from pyengine.world.window import Window

if TYPE_CHECKING:
    from pyengine.world.world import World

_Scene: TypeAlias = "World | Callable[[World], object]"

_FADE_KEYWORDS = ("fade", "fade_color")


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
        self._fade: Fade | None = None
        self._virtual_keys = VirtualKeys(world)
        self._window = Window()

    @property
    def top(self) -> World:
        """The world that is being played."""
        if not (worlds := self._seen()):
            raise StateError("the last scene was popped; check len(scenes), or push another")
        return worlds[-1]

    @property
    def fading(self) -> bool:
        """Whether a fade is under way."""
        return self._fade is not None

    def push(
        self,
        scene: _Scene,
        /,
        *,
        overlay: bool = False,
        fade: float = 0.0,
        fade_color: Color = "black",
        **unknown: Never,
    ) -> World:
        """Put a world on top, and return it. Under an `overlay`, the frozen one is still drawn.

        Given a function instead, this makes a world with the settings of the top one, and calls it with that.
        A script can await the world, for what is given to `pop`. `fade` is the length of a fade, in seconds.
        """
        reject_keywords("push()", unknown, ("overlay", *_FADE_KEYWORDS))
        _check_scene(scene)
        request = request_fade(fade, fade_color)
        if (copy := self._claim()) is not None:
            return self._pretend_to_enter(scene, copy)
        with self._changing(request):
            return self._enter(scene, dict(self._worlds), overlay, Outcome())

    def pop(
        self, result: object = None, *, fade: float = 0.0, fade_color: Color = "black", **unknown: Never
    ) -> World:
        """Take the top world off, and return it as it is. A game ends when its last world is popped.

        A script that awaits that world gets `result`.
        """
        reject_keywords("pop()", unknown, ("result", *_FADE_KEYWORDS))
        request = request_fade(fade, fade_color)
        if (copy := self._claim()) is not None:
            return copy.pop() if copy else self._latest
        with self._changing(request):
            return self._leave(result)

    def replace(
        self,
        scene: _Scene,
        /,
        *,
        overlay: bool = False,
        fade: float = 0.0,
        fade_color: Color = "black",
        **unknown: Never,
    ) -> World:
        """`pop` and `push` in one, which changes nothing if it raises.

        A script that awaits the old world goes on waiting, for the new one's result.
        """
        reject_keywords("replace()", unknown, ("overlay", *_FADE_KEYWORDS))
        _check_scene(scene)
        request = request_fade(fade, fade_color)
        if (copy := self._claim()) is not None:
            del copy[-1:]
            return self._pretend_to_enter(scene, copy)
        kept, top = dict(self._worlds), self.top
        del kept[top]
        self._dropped.add(top)
        with self._changing(request):
            return self._enter(scene, kept, overlay, top._outcome or Outcome())

    def clear(
        self,
        scene: _Scene | None = None,
        /,
        *,
        fade: float = 0.0,
        fade_color: Color = "black",
        **unknown: Never,
    ) -> None:
        """Take every world off, and leave only `scene`. With none, the game ends unless a push follows."""
        reject_keywords("clear()", unknown, _FADE_KEYWORDS)
        if scene is not None:
            _check_scene(scene)
        request = request_fade(fade, fade_color)
        if (copy := self._claim()) is not None:
            copy.clear()
            if scene is not None:
                self._pretend_to_enter(scene, copy)
            return
        with self._changing(request):
            if scene is None:
                while self._worlds:
                    self._leave(None)
                return
            outcomes = [world._outcome for world in self._worlds]
            for world in self._worlds:
                self._dropped.add(world)
            self._enter(scene, {}, False, Outcome())
            for outcome in filter(None, outcomes):
                outcome.end(None)

    def step(self, n: int = 1) -> None:
        """Run `n` ticks, each in the world that is then on top; fewer if the last one is popped.

        While a fade hides the old scene, its ticks go to no world.
        """
        if not isinstance(n, int) or n < 0:
            raise BadValueError(f"step() takes a whole number of ticks, 0 or more, not {n!r}")
        for _ in range(n):
            if self._fade is not None and self._step_fade(self._fade):
                continue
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
            claim = claims[self] = Claim(callback, worlds, self._end_tick, self._shown())
        return None if claim.owner == callback else claim.copy_for(callback)

    @contextmanager
    def _changing(self, request: FadeRequest) -> Iterator[None]:
        """Around a change that counts. A fade is from what was shown before this tick's first change."""
        claims, earlier, before = current_claims(create=False), self._fade, list(self._worlds)
        shown = claims[self].shown if claims and self in claims else self._shown()
        try:
            yield
        except BaseException:
            self._fade = earlier
            raise
        finally:
            self._virtual_keys.hand_to(self._latest)
        for world in before:
            if world not in self._worlds:
                world.audio._leave(covered=world is not before[-1], fade=request.seconds / 2)
        if request.seconds:
            self._fade = Fade(request, self._latest.tick_rate, shown, earlier)

    def _step_fade(self, fade: Fade) -> bool:
        """True if the fade takes this tick for itself."""
        is_leaving = bool(fade.leaving)
        fade.advance()
        if is_leaving:
            self._latest.audio._groups.skip_tick()
        self._latest.input._forget_presses()
        if fade.is_over:
            self._fade = None
        return is_leaving

    @property
    def _leaving(self) -> list[World]:
        """The worlds that are being faded out, which may have left the stack."""
        return [] if self._fade is None else self._fade.leaving

    @property
    def _is_playing(self) -> bool:
        """False once the last world has been popped, and has faded out."""
        return bool(self._seen() or self._leaving)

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
        self._ending = Claim(None, list(self._worlds), lambda: None, [])
        try:
            self._dropped.release([self, self._latest, *self._worlds], last=last)
        finally:
            self._ending = None

    def _shown(self) -> list[World]:
        """The worlds to draw, bottom first."""
        if self._leaving:
            return self._leaving
        shown: list[World] = []
        for world, overlay in reversed(self._worlds.items()):
            shown.insert(0, world)
            if not overlay:
                break
        return shown or [self._latest]

    def _leave(self, result: object) -> World:
        top = self.top
        self._dropped.add(top)
        del self._worlds[top]
        self._latest = next(reversed(self._worlds), top)
        self._latest.audio._take_over(top.audio)
        if top._outcome is not None:
            top._outcome.end(result)
        return top

    def _enter(self, scene: _Scene, under: dict[World, bool], overlay: bool, outcome: Outcome) -> World:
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
        world._outcome = outcome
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
        if world._settle is not None:  # a frame shows it before its first tick
            world._settle(world)
        return world


def _check_scene(scene: object) -> None:
    if not isinstance(scene, WorldCore) and (not callable(scene) or isinstance(scene, type)):
        raise ArgumentError(
            f"a scene is a pe.World, or a function that fills one, not {scene!r}; "
            "pass the function without calling it"
        )
