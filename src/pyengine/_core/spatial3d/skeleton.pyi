from collections.abc import Iterable
from typing import Self, final

from pyengine.resources.model_data import Channel, Matrix, Node

@final
class Skeleton:
    def __new__(cls, nodes: tuple[Node, ...]) -> Self: ...

@final
class Tracks:
    def __new__(cls, skeleton: Skeleton, channels: tuple[Channel, ...]) -> Self: ...

@final
class NodePoses:
    def __new__(cls, skeleton: Skeleton, layers: Iterable[tuple[Tracks, float, float]]) -> Self: ...
    def matrix(self, node: int) -> Matrix: ...
    def weights(self, node: int) -> tuple[float, ...]: ...
    def palette(self, joints: bytes, inverse_binds: bytes) -> bytes: ...

__test__: dict[str, str]
