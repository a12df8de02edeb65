from pyengine._core.render.batching import Batcher

def write_vertices(
    batcher: Batcher, first: int, count: int, positions: bytearray, texels: bytearray, colors: bytearray
) -> None: ...

__test__: dict[str, str]
