"""The value of `entity.world_transform`."""

from typing import NamedTuple


class WorldTransform(NamedTuple):
    """Where an entity is in the world at one moment. To move it, assign to its `transform`.

    It is a named tuple of `x`, `y`, `rotation`, `scale_x` and `scale_y`.
    """

    x: float
    y: float
    rotation: float
    scale_x: float
    scale_y: float
