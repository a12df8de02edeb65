from enum import IntEnum
from types import CodeType
from typing import Any, Never, NoReturn, Self, final

class Generic(IntEnum):
    LOAD = 0
    FETCH = 1
    TAKE = 2
    STORE = 3
    CONSTANT = 4
    POP = 5
    COPY = 6
    SWAP = 7
    APPLY = 8
    CALL = 9
    CALL_SPREAD = 10
    UNPACK = 11
    JUMP = 12
    BRANCH = 13
    FOR = 14
    RETURN = 15
    YIELD = 16
    RERAISE = 17

UNBOUND: Any
ABSENT: Any
HIDDEN_FILES: set[str]
TRAMPOLINE: str

@final
class Frame:
    def __new__(
        cls, body: object, position: int, slots: list[Any], callee: Frame | None = None, error: object = None
    ) -> Self: ...
    def __call__(self, *args: Never, **kwargs: Never) -> object: ...
    def __iter__(self) -> Self: ...
    def __next__(self) -> object: ...

def suspended_generator(body: object, position: int, *slots: object) -> Frame: ...
def unbound_local(name: str | None) -> NoReturn: ...
def escape_generator(error: BaseException) -> BaseException: ...
def add_traceback(error: BaseException, stand_in: CodeType | None, namespace: dict[str, Any]) -> None: ...
def hide_file_of(function: object, *arguments: object) -> None: ...

__pyx_capi__: dict[str, object]
__test__: dict[str, str]
