from typing import Self, final

from pyengine._core.entity import Entity
from pyengine._core.world import WorldCore
from pyengine.component import Component
from pyengine.prefabs import Recipe

@final
class Stage:
    def __new__(cls, world: WorldCore) -> Self: ...
    def attach(self, handle: Entity, components: tuple[Component, ...], recipe: Recipe | None) -> None: ...
    def start(self) -> None: ...
    def undo(self, error: BaseException) -> None: ...

__test__: dict[str, str]
