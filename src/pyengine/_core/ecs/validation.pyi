from pyengine._core.ecs.world import WorldCore

def validate(world: WorldCore, *, at_rest: bool = True, queries: bool = True) -> None: ...

__test__: dict[str, str]
