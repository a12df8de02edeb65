from typing import TypeVar

from pyengine._core.storage.pool import Record

_T = TypeVar("_T")
_R = TypeVar("_R", bound=Record)

def copy_templates(templates: tuple[_T, ...]) -> tuple[_T, ...]: ...
def blank_component(cls: type[_R]) -> _R: ...

__pyx_capi__: dict[str, object]
__test__: dict[str, str]
