from typing import Any, final

from pyengine._core.ecs.component import ComponentCore
from pyengine._core.values.quat import Quat
from pyengine._core.values.vec3 import Vec3

@final
class LinkedVec3(Vec3):
    """A Vec3 that was read from a property of a component, and for the rest of that tick writes to it."""

    def __init__(self, x: float, y: float, z: float, owner: ComponentCore, name: str) -> None: ...
    @property
    def is_linked(self) -> bool:
        """Whether changing it still changes its component."""
    @property
    def owner(self) -> Any: ...
    @property
    def name(self) -> str: ...

@final
class LinkedQuat(Quat):
    """A Quat that was read from a property of a component, and for the rest of that tick writes to it."""

    def __init__(self, x: float, y: float, z: float, w: float, owner: ComponentCore, name: str) -> None: ...
    @property
    def is_linked(self) -> bool:
        """Whether changing it still changes its component."""
    @property
    def owner(self) -> Any: ...
    @property
    def name(self) -> str: ...

__test__: dict[str, str]
