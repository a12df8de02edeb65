from collections.abc import Sequence
from enum import Enum
from typing import Any, Never, NoReturn, Self, TypeVar, final, overload

from pyengine._core.storage.store import Handle
from pyengine._core.storage.world_transform import WorldTransform
from pyengine.ecs.component import Component, Transform
from pyengine.world.world import World

_T = TypeVar("_T")

@final
class Entity(Handle):
    """A thing in a world, made of components. `world.spawn()` makes one."""

    def __init__(self, *args: Never, **options: Never) -> None: ...
    @property
    def id(self) -> int:
        """A number that no other entity of this world ever has."""
    @property
    def alive(self) -> bool:
        """False from the moment of `destroy()`."""
    @property
    def world(self) -> World:
        """The world that it was spawned in."""
    @property
    def name(self) -> str | Enum | None:
        """A string or enum member for `world.find()`, or None. It need not be unique."""
    @name.setter
    def name(self, name: str | Enum | None) -> None: ...
    @property
    def transform(self) -> Transform:
        """Its position, rotation and scale, relative to its parent if it has one."""
    @property
    def world_transform(self) -> WorldTransform:
        """Its transform combined with those of its ancestors, as they are now."""
    @property
    def parent(self) -> Entity | None:
        """The entity that it moves and dies with, or None. Setting it keeps the transform's values."""
    @parent.setter
    def parent(self, parent: Entity | None) -> None: ...
    @property
    def children(self) -> tuple[Entity, ...]:
        """The living entities whose parent it is, in the order in which they became so."""
    @property
    def loaded(self) -> bool:
        """False between `unload()` and `load()`."""
    @property
    def _has_recipe(self) -> bool: ...
    @property
    def components(self) -> tuple[Component, ...]:
        """All its components in order of attachment, the transform first."""
    @property
    def update_order(self) -> tuple[type[Component], ...]:
        """Classes that swap places for this entity alone, from the next tick; empty if none do."""
    @update_order.setter
    def update_order(self, order: Sequence[type[Component]] | None) -> None: ...
    def __getitem__(self, cls: type[_T], /) -> _T: ...
    def __contains__(self, cls: type, /) -> bool: ...
    def __iter__(self) -> NoReturn: ...
    def get(self, cls: type[_T], /) -> _T | None:
        """Its component of this class, else its first of a subclass, else None."""
    def add(self, *components: Component) -> None:
        """Attach components and start them. If anything raises, none stays attached."""
    def remove(self, cls: type, /) -> None:
        """Stop and detach the component that `entity[cls]` gives."""
    def unload(self) -> None:
        """Stop and drop the components of a prefab's entity. Its id, name, transform and relatives stay."""
    def load(self) -> None:
        """Give an unloaded entity new components, by running its recipe again."""
    def destroy(self) -> None:
        """End it and its descendants, stopping the deepest first. Look-ups work until the tick ends."""
    def send(self, message: object) -> None:
        """Give a message to its components' handlers, at once."""
    def __hash__(self) -> int: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __copy__(self) -> Self: ...
    def __deepcopy__(self, memo: dict[int, Any]) -> Self: ...

@final
class Entities:
    def __len__(self) -> int: ...
    @overload
    def __getitem__(self, index: int, /) -> Entity: ...
    @overload
    def __getitem__(self, index: slice, /) -> Entities: ...
    def index(self, entity: Entity, *bounds: int) -> int: ...
    def count(self, entity: Entity) -> int: ...

__test__: dict[str, str]
