from pyengine._core.ecs.entity import Entity

def runs_no_stop(handle: Entity, cls: type | None) -> bool: ...

__test__: dict[str, str]
