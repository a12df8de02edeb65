from pyengine._core.render.batching import Batcher

def send(function: int, renderer: int, texture: int, batcher: Batcher, first: int, count: int) -> int: ...

__test__: dict[str, str]
