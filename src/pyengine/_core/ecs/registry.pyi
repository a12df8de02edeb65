from typing import Any, final

from pyengine._core.storage.pool import Record
from pyengine.ecs.manager import Manager

def register_manager(cls: type[Manager[Any]]) -> None: ...
def managers_of(component_class: type) -> list[type[Manager[Any]]]: ...
def is_started(record: Record) -> bool: ...

@final
class Registry: ...

__pyx_capi__: dict[str, object]
__test__: dict[str, str]
