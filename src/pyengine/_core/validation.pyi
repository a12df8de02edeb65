from pyengine._core.world import WorldCore

def validate(world: WorldCore, *, at_rest: bool = True) -> None: ...

__test__: dict[str, str]
