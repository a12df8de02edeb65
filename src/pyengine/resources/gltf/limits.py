"""How large a model may be. A few bytes can stand for gigabytes, so sizes are counted before any work."""

from pyengine.resources.resource import OversizedFile

FILE_BYTES = 1 << 30  # of the model and the files that it names, together
FILES = 4096
JSON_VALUES = 10_000_000
ARRAY_BYTES = 1 << 30  # of vertices, indices and keyframes: once as decoded, and again as used
VERTICES = 1 << 24  # of one primitive
PIXELS = 1 << 29
NODES = 200_000  # with the instances of EXT_mesh_gpu_instancing
PIECES = 100_000  # primitives, counted for each node that draws them
DRAWN = 200_000_000  # indices and vertices, counted likewise, and again for each morph target and joint set
MORPH_TARGETS = 1024  # of one mesh
MORPH_WEIGHTS = 1_000_000  # of all nodes
JOINTS = 200_000  # of all skins
CHANNELS = 250_000


class Budget:
    """What is left of one limit."""

    def __init__(self, limit: int, what: str, advice: str = "simplify it, or split it") -> None:
        self._left = limit
        self._problem = f"it has more {what} than the limit of {limit:,}; {advice}"

    def spend(self, amount: int) -> None:
        self._left -= amount
        if self._left < 0:
            raise OversizedFile(self._problem)
