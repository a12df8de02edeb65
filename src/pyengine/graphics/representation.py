"""How an entity looks, kept apart from what it is."""

from __future__ import annotations

from enum import Enum
from typing import TYPE_CHECKING, Any, Never, TypeVar

from pyengine._core.support.errors import ArgumentError, UnavailableError, reject_keywords
from pyengine.ecs.component import Component, Transform
from pyengine.ecs.hooks import check_hooks

if TYPE_CHECKING:
    from pyengine._core.ecs.entity import Entity
    from pyengine.world.world import World

_C = TypeVar("_C", bound=Component)
_RESERVED = ("entity", "world", "show")
_HOOKS = {"start": (), "update": ("dt",), "stop": ()}


class Representation:
    """The look of one entity. `world.represent(name, cls)` has a game build one for each entity of a name.

    It reads its entity and should never change it. What it shows lives in a world of the game's own.
    """

    def __init_subclass__(cls, **options: Any) -> None:
        if "name" in options:
            raise ArgumentError(f"{cls.__name__} takes no name=; call world.represent(name, {cls.__name__})")
        super().__init_subclass__(**options)
        check_hooks(cls, _HOOKS)
        for name, value in vars(cls).items():
            if name in _RESERVED:
                raise ArgumentError(
                    f"{cls.__name__} redefines {name!r}, which every representation has; use another name"
                )
            if hasattr(value, "__topics__"):
                raise ArgumentError(
                    f"{cls.__name__}.{name} would never run, since @pe.on is for components; "
                    "read the entity in update(), or call self.world.subscribe() in start()"
                )

    @property
    def entity(self) -> Entity:
        """The entity that it shows."""
        return self.__bound("__entity__")

    @property
    def world(self) -> World:
        """Its entity's world."""
        return self.entity.world

    def show(self, drawn: _C, /, *others: Component, x: float = 0.0, y: float = 0.0, **unknown: Never) -> _C:
        """Draw a sprite, shape or text as if on a child of the entity at (x, y), and return it.

        `others`, such as a component that animates it or a mesh's `Transform3D`, go on the same entity.
        """
        reject_keywords("show()", unknown, ("x", "y"))
        root = self.__bound("__root__")
        offset = (Transform(x, y),) if x or y else ()
        root.world.spawn(drawn, *others, *offset, parent=root)
        return drawn

    def start(self) -> None:
        """Runs once, before the first frame in which its entity is alive and loaded."""

    def update(self, dt: float, /) -> None:
        """Runs before each frame. `dt` is the game time since its last call, which may be 0."""

    def stop(self) -> None:
        """Runs once, when it is dropped. Its entity may be gone by then."""

    def __bound(self, key: str) -> Entity:
        entity: Entity | None = vars(self).get(key)
        if entity is None:
            name = type(self).__name__
            raise UnavailableError(f"this {name} shows no entity; a game builds it, after world.represent()")
        return entity


def check_registration(name: object, cls: object) -> None:
    """Raise unless `world.represent` can take these."""
    if not isinstance(name, str | Enum):
        raise ArgumentError(
            f"represent() takes an entity's name first, a string or enum member, not {name!r}"
        )
    if cls is not None and not (isinstance(cls, type) and issubclass(cls, Representation)):
        raise ArgumentError(f"represent() takes a subclass of pe.Representation, not {cls!r}")
