from typing import Self, final

from pyengine._core.ecs.world import WorldCore

@final
class Obstacles:
    def __new__(
        cls, world: WorldCore, collider_class: type, mover_classes: tuple[type, ...], mask: int
    ) -> Self: ...

__test__: dict[str, str]
