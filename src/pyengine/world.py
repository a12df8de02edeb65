"""The world: everything that one running game holds."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any, Never, TypeVar

from pyengine._core.errors import ArgumentError, reject_keywords
from pyengine._core.hooks import Hooks
from pyengine._core.world import WorldCore
from pyengine.component import Component, Transform
from pyengine.explain import Explanation, compile_method, explain
from pyengine.input import Input
from pyengine.resources.resource import PATIENCE, Resource
from pyengine.resources.tracker import Tracker
from pyengine.space import Space

_C = TypeVar("_C", bound=Component)


class World(WorldCore):
    """Entities and the ticks that update them. It needs no window, and many can run in one process.

    `seed` seeds `random`. With `compile=False` every method runs in Python, with the same results.
    `assets` is the folder in which resources are found; by default, that of the game's main script.
    """

    _hooks: Hooks  # set by the core

    def __init__(
        self,
        seed: int | str | None = None,
        *,
        tick_rate: float = 60,
        compile: bool = True,
        assets: str | os.PathLike[str] | None = None,
        **unknown: Never,
    ) -> None:
        reject_keywords("World()", unknown, ("seed", "tick_rate", "compile", "assets"))
        super().__init__(tick_rate, Transform, compile_method if compile else None)
        self._compile = bool(compile)
        self._resources = Tracker(self._hooks, assets)
        self.random = Random(seed)
        """The world's own random numbers; use these, and a seed replays the game exactly."""
        self.input = Input(self)
        """The named actions by which a player, a test or a bot plays."""
        self._screen_size = (320, 180)  # a Game sets its own

    @cached_property
    def space(self) -> Space:
        """Where its colliders are."""
        # Imported here because the stock components are a layer above the world.
        from pyengine.components.body import Body
        from pyengine.components.collider import Collider

        return Space(self, Collider, Body)

    @property
    def assets(self) -> Path:
        """The folder from which a resource's relative path is taken."""
        return Path(self._resources.cache.folder)

    @property
    def load_progress(self) -> float:
        """From 0 to 1, the share of the current loads that have ended. It is 1 when nothing is pending."""
        return self._resources.progress()

    def preload(self, *resources: Resource | Sequence[Any] | Mapping[Any, Any]) -> None:
        """Begin to load resources that no component holds yet. Keep them, or they are released again."""
        self._resources.preload(resources)

    def wait_for_resources(self, timeout: float | None = PATIENCE) -> None:
        """Block until all resources are ready, and start the components that waited for them.

        Raises `ResourceError` for one that failed, or is still loading after `timeout` seconds.
        """
        self._resources.wait(timeout)

    def add(self, component: _C, /) -> _C:
        """Run a component on its own, such as a HUD. It gets an ordinary entity, and is returned."""
        if not isinstance(component, Component):
            raise ArgumentError(f"world.add() takes one component, not {component!r}; spawn() takes the rest")
        self.spawn(component)
        return component

    def explain(self, cls: type | None = None, /) -> Explanation:
        """How a component's `update` or a manager's `each` runs; with no class, the whole schedule."""
        return explain(self._places(), cls, native=self._compile)

    def __repr__(self) -> str:
        return f"<World at tick {self.tick}, {len(self)} entities>"
