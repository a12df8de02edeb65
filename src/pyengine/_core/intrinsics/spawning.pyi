from collections.abc import Callable
from typing import Any

from pyengine._core.storage.layout import Field, Layout

MOST_PARTS: int
MOST_NUMBERS: int

def constructor_of(cls: type) -> tuple[Layout, tuple[Field, ...], dict[str, Field], list[float]] | None: ...
def runs_no_start(layout: Layout) -> bool: ...

component: Callable[..., Any]
spawn: Callable[..., Any]
spawn_unseen: Callable[..., None]
__test__: dict[str, str]
