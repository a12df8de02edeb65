from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum
from types import FrameType
from typing import Any, Never, Self, TypeAlias, TypeVar, overload

from typing_extensions import disjoint_base

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.messages import Subscription
from pyengine._core.ecs.query import Query
from pyengine._core.ecs.schedule import Callbacks, Place
from pyengine._core.vm.runner import Native
from pyengine.compiler.jobs import BlockJob
from pyengine.ecs.component import Component, Transform
from pyengine.ecs.manager import Manager
from pyengine.ecs.prefabs import Recipe

_A = TypeVar("_A")
_B = TypeVar("_B")
_C = TypeVar("_C")
_D = TypeVar("_D")
_E = TypeVar("_E")
_F = TypeVar("_F")
_Member = TypeVar("_Member", bound=Enum)
_Manager = TypeVar("_Manager", bound=Manager[Any])
_Classes: TypeAlias = type | Sequence[type]

def current_step() -> tuple[WorldCore, FrameType | None] | None: ...

@disjoint_base
class WorldCore:
    _input_waits: bool
    def __init__(self, tick_rate: float, transform_class: type[Transform]) -> None: ...
    @property
    def tick(self) -> int:
        """How many ticks have ended."""
    @property
    def tick_rate(self) -> float:
        """Ticks in a second of game time. Every `update` is given its inverse as `dt`."""
    @property
    def time(self) -> float:
        """Seconds of game time, which a pause does not add to. During a tick, that of the tick's end."""
    @property
    def paused(self) -> bool:
        """While True, game time stands still: a tick runs `Phase.INPUT` and posts with no delay, and no more.

        A change counts from the next tick to begin.
        """
    @paused.setter
    def paused(self, paused: bool) -> None: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Entity]: ...
    def __contains__(self, entity: object, /) -> bool: ...
    def spawn(
        self,
        *components: Component | Recipe,
        name: str | Enum | None = None,
        parent: Entity | None = None,
        order: Sequence[type[Component]] | None = None,
        **unknown: Never,
    ) -> Entity:
        """Make an entity of these components, and start them. If anything raises, there is no entity.

        Among them may be a prefab's recipe, whose components the others replace by class.
        `order` lists classes that swap places in the tick for this entity alone.
        """
    def spawn_many(
        self,
        n: int,
        /,
        *components: Component | Recipe,
        name: str | Enum | None = None,
        parent: Entity | None = None,
        order: Sequence[type[Component]] | None = None,
        **unknown: Never,
    ) -> Sequence[Entity]:
        """Make `n` entities, each with deep copies of these components that share entities and resources."""
    def step(self, n: int = 1) -> None:
        """Run `n` ticks. If a component raises, the rest of that tick is skipped; the world stays usable."""
    def wait_for_compiler(self) -> None:
        """Finish compiling the methods of its components and managers, however long that takes.

        Otherwise a running game compiles them a little in each frame. It changes nothing but speed.
        """
    @overload
    def query(self, a: type[_A], /, *, without: _Classes = (), **unknown: Never) -> Query[_A]:
        """The entities with all of `classes` and none of `without`.

        A loop over it gives the component for one class, and a tuple of them for several.
        """
    @overload
    def query(
        self, a: type[_A], b: type[_B], /, *, without: _Classes = (), **unknown: Never
    ) -> Query[tuple[_A, _B]]: ...
    @overload
    def query(
        self, a: type[_A], b: type[_B], c: type[_C], /, *, without: _Classes = (), **unknown: Never
    ) -> Query[tuple[_A, _B, _C]]: ...
    @overload
    def query(
        self,
        a: type[_A],
        b: type[_B],
        c: type[_C],
        d: type[_D],
        /,
        *,
        without: _Classes = (),
        **unknown: Never,
    ) -> Query[tuple[_A, _B, _C, _D]]: ...
    @overload
    def query(
        self,
        a: type[_A],
        b: type[_B],
        c: type[_C],
        d: type[_D],
        e: type[_E],
        /,
        *,
        without: _Classes = (),
        **unknown: Never,
    ) -> Query[tuple[_A, _B, _C, _D, _E]]: ...
    @overload
    def query(
        self,
        a: type[_A],
        b: type[_B],
        c: type[_C],
        d: type[_D],
        e: type[_E],
        f: type[_F],
        /,
        *,
        without: _Classes = (),
        **unknown: Never,
    ) -> Query[tuple[_A, _B, _C, _D, _E, _F]]: ...
    @overload
    def query(self, *classes: type, without: _Classes = (), **unknown: Never) -> Query[Any]: ...
    def one(self, cls: type[_A], /) -> _A:
        """The component of this class, of which the world must have exactly one."""
    def find(self, name: str | Enum) -> Entity | None:
        """The earliest living entity of this name, or None."""
    def entity(self, id: int) -> Entity:
        """The entity with this id, until the end of the tick in which it dies."""
    def manager(self, cls: type[_Manager], /) -> _Manager:
        """This world's instance of a manager class, made now if none of its components has come yet."""
    def post(self, message: object, to: Entity | None = None, delay: float = 0.0, **unknown: Never) -> None:
        """Queue a message for the end of the tick nearest `delay` seconds from now.

        It goes to the handlers of the entity `to`, or else to the subscribers.
        """
    @overload
    def subscribe(self, topic: type[_A], listener: Callable[[_A], object], /) -> Subscription:
        """Call `listener` with each posted message of this class or enum member, until cancelled."""
    @overload
    def subscribe(self, topic: _Member, listener: Callable[[_Member], object], /) -> Subscription: ...
    def __deepcopy__(self, memo: dict[int, Any]) -> Self: ...
    @property
    def _stepping(self) -> bool: ...
    @property
    def _callbacks(self) -> Callbacks: ...
    @property
    def _clock(self) -> int: ...
    def _existing_manager(self, cls: type[_Manager]) -> _Manager | None: ...
    def _named(self, name: str | Enum) -> list[Entity]: ...
    @property
    def _native(self) -> Native: ...
    def _compile_if_loading(self) -> None: ...
    def _use_compiler(self, compiler: Callable[[type, Any, Any], BlockJob] | None) -> None: ...
    def _places(self) -> tuple[Place, ...]: ...
    @property
    def _next_id(self) -> int: ...
    def _started(self, cls: type[_A]) -> list[_A]: ...
    def _beyond(self, cls: type[_A], left: float, top: float, right: float, bottom: float) -> list[_A]: ...
    def _within(
        self, entities: Iterable[Entity], left: float, top: float, right: float, bottom: float
    ) -> list[Entity]: ...
    def _version(self, cls: type) -> int: ...

__test__: dict[str, str]
