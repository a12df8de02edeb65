from typing import Self, final

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.world import WorldCore
from pyengine.ecs.component import Component
from pyengine.ecs.prefabs import Recipe

@final
class Stage:
    def __new__(cls, world: WorldCore) -> Self: ...
    def attach(self, handle: Entity, components: tuple[Component, ...], recipe: Recipe | None) -> None: ...
    def start(self) -> None: ...
    def undo(self, error: BaseException) -> None: ...

__test__: dict[str, str]
