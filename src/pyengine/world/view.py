"""The representations of one world's entities, and the world of their own in which their parts live."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.events import Unloaded
from pyengine._core.support.errors import annotate
from pyengine.ecs.component import Component
from pyengine.graphics.representation import Representation
from pyengine.timing.task import describe
from pyengine.world.world import World


class Carrier(Component):
    """Has its entity's descendants drawn on the model's entity with this id."""

    id: int


@dataclass(slots=True)
class _Built:
    cls: type[Representation]
    entity: Entity
    root: Entity
    shown_at: float  # game time
    components: tuple[Component, ...] = ()  # its entity's, when it was built
    instance: Representation | None = None  # None unless it is running


class View:
    """It looks at the model before each frame, so it misses no entity, however that came by its name."""

    def __init__(self, model: World) -> None:
        self.parts = World(0, tick_rate=model.tick_rate, compile=model._compile, assets=model.assets)
        self.parts._resources.cache = model._parts_cache
        self._model = model
        self._open = True
        self._built: dict[int, _Built] = {}  # by the entity's id
        self._clock = model._clock
        self._restores = model._restores
        # An entity may unload and load again between two frames, and then has new components.
        self._reloaded: set[int] = set()
        self._subscription = model.subscribe(Unloaded, lambda message: self._reloaded.add(message.entity.id))

    def refresh(self, lag: float) -> None:
        """Bring it up to date for a frame that shows the model as it was `lag` of a tick ago."""
        model = self._model
        now = model.time - (0 if model.paused else lag / model.tick_rate)
        self._step_parts()
        self._match(now)
        for built in list(self._built.values()):
            dt = max(now - built.shown_at, 0.0)
            built.shown_at = now
            if built.instance is not None and self._is_current(built):
                try:
                    built.instance.update(dt)
                except BaseException as error:
                    _blame(error, built, "update")
                    raise

    def close(self) -> None:
        """Drop every representation."""
        self._open = False
        self._subscription.cancel()
        with ExitStack() as all_of:
            for key in list(self._built):
                all_of.callback(self._drop, key)

    def _is_current(self, built: _Built) -> bool:
        """False if another representation's hook has taken its entity away, since `_match`."""
        self._follow_restores()
        return built.entity.alive and built.entity.loaded and built.entity.id not in self._reloaded

    def _follow_restores(self) -> None:
        """After a restore, a representation may hold an entity or components that are gone."""
        if self._restores != self._model._restores:
            self._restores = self._model._restores
            for key, built in self._built.items():
                if not built.entity.alive or not set(map(id, built.entity.components)) >= {
                    *map(id, built.components)
                }:
                    self._reloaded.add(key)

    def _step_parts(self) -> None:
        """A tick for each of the model's, up to a second's; else a paused one, to start what has loaded."""
        ticks = min(self._model._clock - self._clock, int(self._model.tick_rate) + 1)
        self._clock = self._model._clock
        self.parts.paused = ticks <= 0
        self.parts.step(max(ticks, 1))

    def _match(self, now: float) -> None:
        wanted = {
            entity.id: (cls, entity)
            for name, cls in self._model._representations.items()
            for entity in self._model._named(name)
            if entity.loaded
        }
        self._follow_restores()
        for key, built in list(self._built.items()):
            if key not in wanted or wanted[key][0] is not built.cls or key in self._reloaded:
                self._drop(key)
        self._reloaded.clear()
        for key in sorted(wanted.keys() - self._built.keys()):
            cls, entity = wanted[key]
            if self._open and entity.alive and entity.loaded:  # any hook may close the game, or restore
                self._build(cls, entity, now)

    def _build(self, cls: type[Representation], entity: Entity, now: float) -> None:
        components = entity.components
        built = _Built(cls, entity, self.parts.spawn(Carrier(entity.id)), now, components)
        self._built[entity.id] = built
        self.parts._carriers[built.root], self._model._part_roots[entity.id] = entity, built.root
        # In two steps, so that an __init__ can use the entity.
        instance = cls.__new__(cls)
        vars(instance).update(__entity__=entity, __root__=built.root)
        hooks: dict[str, Callable[[], object]] = {"__init__": instance.__init__, "start": instance.start}  # type: ignore[misc]
        for name, hook in hooks.items():
            try:
                hook()
            except BaseException as error:
                _blame(error, built, name)
                self._model._part_roots.pop(entity.id, None)
                built.root.destroy()
                raise
        built.instance = instance

    def _drop(self, key: int) -> None:
        built = self._built.pop(key, None)
        if built is None:
            return
        instance, built.instance = built.instance, None
        try:
            if instance is not None:
                instance.stop()
        except BaseException as error:
            _blame(error, built, "stop")
            raise
        finally:
            del self.parts._carriers[built.root]
            self._model._part_roots.pop(key, None)
            built.root.destroy()


def _blame(error: BaseException, built: _Built, hook: str) -> None:
    annotate(error, f"in {built.cls.__name__}.{hook} for {describe(built.entity)}")
