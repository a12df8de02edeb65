from typing import Self, TypeAlias

from typing_extensions import disjoint_base

from pyengine._core.component import ComponentCore
from pyengine._core.entity import Entity
from pyengine._core.world import WorldCore

_Pair: TypeAlias = tuple[Entity, Entity]
_Impact: TypeAlias = tuple[ComponentCore, Entity, float, float, float, bool]

@disjoint_base
class SpaceCore:
    def __new__(cls, world: WorldCore, collider_class: type, body_class: type) -> Self: ...
    def _move(self, dt: float) -> tuple[list[_Impact], Exception | None]: ...
    def _contacts(self, swept: bool) -> tuple[list[_Pair], list[_Pair], Exception | None]: ...

__test__: dict[str, str]
