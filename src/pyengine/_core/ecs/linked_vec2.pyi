from typing import Any, final

from pyengine._core.ecs.component import ComponentCore
from pyengine._core.values.vec2 import Vec2

@final
class LinkedVec2(Vec2):
    """A Vec2 that was read from two fields of a component, and for the rest of that tick writes to them."""

    def __init__(self, x: float, y: float, owner: ComponentCore, x_name: str, y_name: str) -> None: ...
    @property
    def is_linked(self) -> bool:
        """Whether changing it still changes its component."""
    @property
    def owner(self) -> Any: ...
    @property
    def x_name(self) -> str: ...
    @property
    def y_name(self) -> str: ...

__test__: dict[str, str]
