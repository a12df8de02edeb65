from typing import Self, final

from pyengine._core.mementos import Forms
from pyengine._core.world import WorldCore

@final
class Digester:
    def __new__(cls, world: WorldCore, forms: Forms) -> Self: ...
    def digest(self, rest: object) -> int: ...

__test__: dict[str, str]
