from typing import Any, final

from pyengine._core.budget import Budget
from pyengine._core.pool import Pool
from pyengine.manager import Manager

@final
class Runner:
    @property
    def manager(self) -> Manager[Any] | None: ...
    @property
    def pool(self) -> Pool: ...
    @property
    def native_calls(self) -> int: ...
    @property
    def python_calls(self) -> int: ...
    def exits(self) -> dict[tuple[int | None, str], int]: ...

@final
class Native:
    @property
    def budget(self) -> Budget: ...
    started: bool
    def is_loading(self) -> bool: ...

def force_blocks(on: bool) -> None: ...

__test__: dict[str, str]
