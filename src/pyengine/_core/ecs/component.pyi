from typing import Any, Self

from pyengine._core.ecs.entity import Entity
from pyengine._core.storage.pool import Record
from pyengine.ecs.component import Transform
from pyengine.world.world import World

# __setattr__ is left out: declaring it would switch off attribute checks in games.
class ComponentCore(Record):
    def __init__(self, *args: Any, **keywords: Any) -> None: ...
    @property
    def entity(self) -> Entity:
        """The entity that it is, or was, attached to."""
    @property
    def world(self) -> World:
        """Its entity's world."""
    @property
    def transform(self) -> Transform:
        """Its entity's position, rotation and scale."""
    @property
    def enabled(self) -> bool:
        """While False, it gets no `update`, no manager's `each` and no message."""
    @enabled.setter
    def enabled(self, value: bool) -> None: ...
    def send(self, message: object) -> None:
        """Give a message to the handlers of its entity's components, at once."""
    def __deepcopy__(self, memo: dict[int, Any]) -> Self: ...

__test__: dict[str, str]
