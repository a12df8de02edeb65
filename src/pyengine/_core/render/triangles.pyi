from pyengine._core.render.batching import Lineup

def send(function: int, renderer: int, texture: int, lineup: Lineup, first: int, count: int) -> int: ...

__test__: dict[str, str]
