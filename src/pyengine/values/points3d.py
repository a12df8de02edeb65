"""The types of arguments that are 3D points or rotations."""

from collections.abc import Sequence
from typing import TypeAlias

from pyengine._core.values.quat import Quat
from pyengine._core.values.vec3 import Vec3

Point3D: TypeAlias = Vec3 | Sequence[float]
"""A `Vec3`, or three numbers."""

Rotation: TypeAlias = Quat | Sequence[float]
"""A `Quat`, or its four numbers."""
