from pyengine._core.lineup import Lineup

QUADS_AT_ONCE: int
TEXELS_OFFSET: int
COLORS_OFFSET: int
TRIANGLES_SIZE: int

def triangulate(target: bytearray, lineup: Lineup, first: int, count: int) -> None: ...

__test__: dict[str, str]
