from collections.abc import Callable, Sequence
from enum import IntFlag
from typing import Any, Self, final

from typing_extensions import disjoint_base

from pyengine._core.spatial3d.placements import Placements

class Trait(IntFlag):
    CASTS_SHADOW = 1
    FADED = 2
    ADDED = 4
    ON_SCREEN = 8
    FACING = 16
    UPRIGHT = 32
    HIDDEN = 64
    IN_VIEW = 128
    MIRRORED = 256
    BLENDED = 512
    ANIMATED = 1024

@disjoint_base
class Look:
    has_opaque: bool
    has_blended: bool
    def __init__(self, center: Sequence[float], radius: float) -> None: ...

@final
class PoolItems:
    def __new__(cls, pool: Any) -> Self: ...

@final
class MeshTable:
    def __new__(cls, placements: Placements, kind: type, animator: type) -> Self: ...
    def reset(self) -> None: ...
    def update(self, look_of: Callable[[Any], Look | None]) -> None: ...

__test__: dict[str, str]
