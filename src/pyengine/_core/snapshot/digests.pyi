from typing import Any, Self, final

from pyengine._core.ecs.world import WorldCore
from pyengine._core.snapshot.object_state import Forms

@final
class Digester:
    def __new__(cls, world: WorldCore, forms: Forms) -> Self: ...
    def digest(
        self, rest: object, version: int, folders: tuple[str, ...], constants: dict[int, Any]
    ) -> int: ...

__test__: dict[str, str]
