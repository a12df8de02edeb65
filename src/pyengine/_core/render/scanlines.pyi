from typing import Self, final

from pyengine._core.render.quads import Quads

@final
class Scanlines:
    def __new__(cls, quads: Quads) -> Self: ...

__test__: dict[str, str]
