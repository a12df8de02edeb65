from typing import Any, final

from pyengine.manager import Manager

@final
class Runner:
    @property
    def manager(self) -> Manager[Any] | None: ...
    @property
    def python_calls(self) -> int: ...

__test__: dict[str, str]
