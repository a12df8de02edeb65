from typing import Self, final

@final
class Obstacles:
    def __new__(cls, colliders: object, mover_classes: tuple[type, ...], mask: int) -> Self: ...

__test__: dict[str, str]
