"""The world: everything that one running game holds."""

import math
import os
from collections.abc import Callable, Coroutine, Generator, Hashable, Iterable, Mapping, Sequence
from copy import copy
from enum import Enum
from functools import cached_property, partial
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, Never, Self, TypeVar, overload

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.hooks import Hooks
from pyengine._core.ecs.inspection import component_counts
from pyengine._core.ecs.world import WorldCore
from pyengine._core.support.errors import ArgumentError, BadValueError, StateError, reject_keywords
from pyengine._core.values.box import Box
from pyengine.audio.audio import Audio
from pyengine.compiler.explain import Explanation, explain
from pyengine.compiler.imports import import_compilers
from pyengine.compiler.jobs import BlockJob, compile_method
from pyengine.ecs import determinism
from pyengine.ecs.component import Component, Transform
from pyengine.ecs.constants import note_constants
from pyengine.ecs.services import Service
from pyengine.graphics.representation import Representation, check_registration
from pyengine.input.input import Input
from pyengine.physics.space import Space
from pyengine.resources.resource import PATIENCE, Cache, Resource
from pyengine.resources.tracker import Tracker
from pyengine.timing.agenda import Agenda
from pyengine.timing.deferred import Deferred
from pyengine.timing.script import Script
from pyengine.timing.task import Task
from pyengine.timing.timer import Timer
from pyengine.timing.tween import Tween
from pyengine.timing.waits import next_tick
from pyengine.values.color import Color
from pyengine.values.points import Point, base_3d, coordinates
from pyengine.world.changes import was_ignored
from pyengine.world.outcome import Outcome
from pyengine.world.scenes import Scenes
from pyengine.world.window import Window

if TYPE_CHECKING:
    from pyengine.saves.snapshot import Snapshot, Snapshotter
    from pyengine.scene3d.rays import Raycaster, RayHit3D
    from pyengine.tilemap.arguments import Prefabs
    from pyengine.tilemap.level import Level
    from pyengine.ui.elements import Layouts
    from pyengine.values.points3d import Point3D

_C = TypeVar("_C", bound=Component)
_R = TypeVar("_R")


class World(WorldCore):
    """Entities and the ticks that update them. It needs no window, and many can run in one process.

    `seed` seeds `random`. With `compile=False` every method runs in Python, with the same results.
    `assets` is the folder in which resources are found; by default, that of the game's main script.
    """

    # CPython reads a slot quickly, but not the other attributes of an object with a base in C.
    __slots__ = ("__dict__", "__weakref__", "audio", "input", "random")
    _hooks: Hooks  # set by the core
    _settle: Callable[["World"], None] | None = None  # lays out its widgets, once it has any
    _layouts: "Layouts | None" = None  # the core tells it of changes of parent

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
        super().__init__(tick_rate, Transform)
        note_constants()
        self.compile = compile
        self._resources = Tracker(self._hooks, assets)
        self._parts_cache = Cache(self._resources.cache.folder)  # for its representations' parts
        self._origin: Hashable = None  # stands for the setup function that made it as a scene
        self._seed = seed
        self.random: Random = Random(determinism.seed_for(seed))
        """The world's own random numbers; use these, and a seed replays the game exactly."""
        self.input: Input = Input(self)
        """The named actions by which a player, a test or a bot plays."""
        self.audio: Audio = Audio(self)
        """Its sounds, music and volumes."""
        self._screen_size = (320, 180)  # a Game sets its own
        self._teleported: set[int] | None = None  # ids, while a renderer wants to know
        self._part_roots: dict[int, Entity] = {}  # by id: the root of that entity's representation
        self._carriers: dict[Entity, Entity] = {}  # among representations' parts: root -> whom it shows
        self._map_options: dict[Path, Any] = {}  # how each map was loaded, for reloading it
        self._time_scale = 1.0
        self._deferred = Deferred(self._callbacks)
        self._restores = 0  # counts them, for whatever keeps its own picture of the state
        self._scenes = Scenes(self)
        self._outcome: Outcome | None = None  # of its latest push
        self._representations: dict[str | Enum, type[Representation]] = {}
        if (present := determinism.current.get()) is not None:
            present.note_world(self)

    @cached_property
    def space(self) -> Space:
        """Where its colliders are."""
        from pyengine.physics.body import Body
        from pyengine.physics.collider import Collider

        return Space(self, Collider, Body)

    def _view_centers(self) -> list[tuple[float, float, float]]:
        """The place and rotation of each view that the screen shows."""
        from pyengine.graphics.camera import shown_cameras

        shots = [camera._shot() for camera in shown_cameras(self)]
        width, height = self._screen_size
        return [(shot.x, shot.y, shot.rotation) for shot in shots] or [(width / 2, height / 2, 0.0)]

    @property
    def compile(self) -> bool:
        """Whether methods run natively where they can. Changing it changes nothing but speed."""
        return self._compile

    @compile.setter
    def compile(self, compile: bool) -> None:
        self._compile = bool(compile)
        self._use_compiler(BlockJob if compile else None)
        if compile and self._native.is_loading():
            import_compilers()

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

    def add(self, component: _C) -> _C:
        """Run a component on its own, such as a HUD. It gets an ordinary entity, and is returned."""
        if not isinstance(component, Component):
            raise ArgumentError(f"world.add() takes one component, not {component!r}; spawn() takes the rest")
        self.spawn(component)
        return component

    @property
    def time_scale(self) -> float:
        """How fast a window plays it, from 0.01 to 100. Ticks come more or less often; `dt` is the same."""
        return self._time_scale

    @time_scale.setter
    def time_scale(self, scale: float) -> None:
        if not isinstance(scale, int | float) or not 0.01 <= scale <= 100:
            raise BadValueError(f"time_scale is from 0.01 to 100, not {scale!r}; to stop, set world.paused")
        self._time_scale = float(scale)

    def after(
        self, seconds: float, action: Callable[[], object], *, entity: Entity | None = None
    ) -> Task[bool]:
        """Call `action` once, after this much game time, unless `entity` dies or unloads first."""
        return Timer(self.manager(Agenda), entity, "after()", seconds, action, 1)

    def every(
        self,
        seconds: float,
        action: Callable[[], object],
        *,
        entity: Entity | None = None,
        times: int | None = None,
    ) -> Task[bool]:
        """Call `action` each time this much game time has passed, `times` times or until it is ended."""
        return Timer(self.manager(Agenda), entity, "every()", seconds, action, times)

    def tween(
        self,
        target: object,
        seconds: float,
        /,
        *,
        ease: str | Callable[[float], float] = "linear",
        entity: Entity | None = None,
        **ends: float | Point | Box | Color,
    ) -> Task[bool]:
        """Move numbers, points, boxes or colors to end values: `world.tween(door, 0.5, y=40)`.

        It ends with `entity`, by default that of the target, and takes its fields from any earlier tween.
        """
        return Tween(self.manager(Agenda), entity, target, seconds, ease, ends)

    @overload
    def start_script(
        self, coroutine: Coroutine[Any, Any, None], /, *, entity: Entity | None = None
    ) -> Task[bool]: ...
    @overload
    def start_script(
        self, coroutine: Coroutine[Any, Any, _R], /, *, entity: Entity | None = None
    ) -> Task[_R | None]: ...
    def start_script(
        self, coroutine: Coroutine[Any, Any, object], /, *, entity: Entity | None = None
    ) -> Task:
        """Run a coroutine to its first `await` now, and the rest in game time. It ends with `entity`.

        Awaiting the task gives what it returns; or, if its function returns no value, whether it finished.
        """
        return Script(self.manager(Agenda), entity, coroutine)

    @property
    def scenes(self) -> Scenes:
        """The stack of worlds that it is, or was last, in. At first it is alone there."""
        return self._scenes

    @property
    def window(self) -> Window:
        """The game's window: `world.window.fullscreen = True`."""
        return self._scenes._window

    def __await__(self) -> Generator[object, Any, Any]:
        """In a script, wait until this scene is popped. Gives the result that was passed to `pop`."""
        if was_ignored():  # `push` returned a scene that another callback is waiting for
            return next_tick().__await__()
        if self._outcome is None:
            raise StateError(f"{self!r} was never pushed; write 'await world.scenes.push(scene)'")
        return self._outcome.wait()

    def represent(self, name: str | Enum, cls: type[Representation] | None, /) -> None:
        """Have any game that shows this world build a `cls` for each entity of this name. None undoes it."""
        check_registration(name, cls)
        if cls is None:
            self._representations.pop(name, None)
        else:
            self._representations[name] = cls

    def _successor(self) -> "World":
        """An empty world with these settings. Its seed comes from this one's state, and leaves that be."""
        seed = f"{copy(self.random).getrandbits(64)} {self.tick} {len(self._scenes)}"
        world = World(seed, tick_rate=self.tick_rate, compile=self._compile, assets=self.assets)
        world._native.started = self._native.started
        world.input._bind_like(self.input)
        world._representations.update(self._representations)
        return world

    def teleport(self, entity: Entity, x: float | Point, y: float | None = None) -> None:
        """Set an entity's position, so that no frame shows it or its descendants on the way there."""
        if not isinstance(entity, Entity) or entity.world is not self:
            raise ArgumentError(f"teleport() takes an entity of this world, then x and y, not {entity!r}")
        if base_3d(type(x)):
            raise ArgumentError("world.teleport() is for 2D; use entity[pe.Transform3D].teleport(position)")
        goal = Transform(*coordinates("teleport", x, y))  # checks both before either is set
        entity.transform.x, entity.transform.y = goal.x, goal.y
        self._note_teleport(entity)

    def _note_teleport(self, entity: Entity) -> None:
        moved = [entity]
        for member in moved:
            moved += member.children
            if member.world is self and member.id in self._part_roots:
                moved.append(self._part_roots[member.id])
            for component in member.components:
                if hasattr(type(component), "__teleported__"):
                    component.__teleported__()  # type: ignore[attr-defined]
        if self._teleported is not None:
            self._teleported.update(member.id for member in moved if member.world is self)

    def screen_to_world(self, x: float | Point, y: float | None = None) -> tuple[float, float]:
        """The point of the world that is shown at this point of the screen, by whichever camera is there."""
        from pyengine.graphics.camera import screen_to_world

        return screen_to_world(self, *coordinates("screen_to_world", x, y))

    def raycast_3d(
        self,
        origin: "Point3D",
        direction: "Point3D",
        *,
        distance: float = math.inf,
        mask: int = -1,
        ignore: Entity | None = None,
    ) -> "RayHit3D | None":
        """The first triangle of a `Mesh` that a ray meets within `distance`, or None. It needs no window.

        It sees the meshes whose `layer` is in `mask`, hidden ones too, but not `ignore` and its descendants.
        """
        return self._raycaster.cast(origin, direction, distance, mask, ignore)

    @cached_property
    def _raycaster(self) -> "Raycaster":
        from pyengine.scene3d.rays import Raycaster

        return Raycaster(self)

    def load_map(
        self,
        path: str | os.PathLike[str],
        prefabs: "Prefabs" = (),
        *,
        x: float = 0.0,
        y: float = 0.0,
        solid: Iterable[str] | None = None,
        strict: bool = False,
        **unknown: Never,
    ) -> "Level":
        """Spawn a Tiled map with its origin at (x, y), or else raise `MapError` and spawn nothing.

        An object's class picks one of `prefabs`, and its properties become the arguments. `solid` names the
        layers that collide; by default the map says. With `strict`, what would be a warning is an error.
        """
        from pyengine.tilemap.loading import load_map

        reject_keywords("load_map()", unknown, ("prefabs", "x", "y", "solid", "strict"))
        return load_map(self, path, prefabs, (x, y), solid, strict)

    def defer(self, action: Callable[[], object], /) -> None:
        """Call `action` just after the present or next tick has ended, when it may save or restore.

        An action that defers itself runs again after the next tick.
        """
        if not callable(action):
            raise ArgumentError(f"defer() takes a function, not {action!r}; pass it without calling it")
        self._deferred.add(action)

    @cached_property
    def _services(self) -> dict[str, Service]:
        from pyengine.world.services import services_of

        return services_of(self)

    @cached_property
    def _snapshotter(self) -> "Snapshotter":
        from pyengine.saves.snapshot import Snapshotter

        return Snapshotter(self)

    def snapshot(self, *, exact: bool = True) -> "Snapshot":
        """Its state, for `restore`. Call it between ticks, or through `defer`.

        A running script, a rigid body or a value that is no state raises `SaveError`. With `exact=False`, a
        restore instead ends the script, rebuilds the body, and leaves the value as it finds it.
        """
        return self._snapshotter.take(exact=exact)

    def restore(self, state: "Snapshot | str | os.PathLike[str]", /) -> None:
        """Take on the state of a snapshot, or of the save at a path. Call it as `snapshot`.

        No `start` or `stop` runs; `Restored` is sent. Its window, subscribers and representations stay.
        Another world's snapshot is copied as if through a save.
        """
        from pyengine.saves.snapshot import Snapshot

        if isinstance(state, Snapshot) and state._world is self:
            self._snapshotter.restore(state)
        elif isinstance(state, Snapshot | str | os.PathLike):
            from pyengine.saves.reader import SaveFile

            SaveFile(state).restore(self)
        else:
            raise ArgumentError(f"restore() takes what snapshot() returned, or a save's path, not {state!r}")

    def save(
        self, path: str | os.PathLike[str], *, exact: bool = True, info: Mapping[str, Any] | None = None
    ) -> None:
        """Write its state to a file, whole or not at all, or raise `SaveError`. Call it as `snapshot`.

        With `exact=False`, running scripts are saved as ended, and rigid bodies by position and velocity.
        `info` is plain data, such as a slot's caption, which `pe.save_info` reads without loading the world.
        """
        from pyengine.saves.writer import save

        save(self, path, exact=exact, info=info)

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        *,
        compile: bool = True,
        assets: str | os.PathLike[str] | None = None,
    ) -> Self:
        """A new world from a save, or else `SaveError`. The game's classes must have been imported."""
        from pyengine.saves.reader import SaveFile

        file = SaveFile(path)
        world = cls(tick_rate=file.tick_rate, compile=compile, assets=assets or file.assets)
        file.restore(world)
        world._compile_if_loading()
        return world

    def digest(self) -> str:
        """A hash of its state, as 16 hexadecimal digits. Worlds that run in lockstep have the same."""
        return self._snapshotter.digest()

    def explain(self, cls: type | None = None, /) -> Explanation:
        """How a component's `update` and handlers or a manager's `each` run; with no class, all of them."""
        compiler = partial(compile_method, world=self) if self._compile else None
        return explain(self._places(), component_counts(self), cls, compiler)

    def __repr__(self) -> str:
        return f"<World at tick {self.tick}, {len(self)} entities>"
