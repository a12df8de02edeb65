from pyengine._core.render.batching import Batcher

def rasterize(
    frame: bytearray,
    stride: int,
    port: tuple[int, int, int, int],
    page: bytes | bytearray | None,
    page_width: int,
    page_stride: int,
    batcher: Batcher,
    first: int,
    count: int,
    blend: int,
    clip: tuple[int, int, int, int] | None = None,
) -> None: ...

__test__: dict[str, str]
