from collections.abc import Iterator
from types import TracebackType
from typing import Any, Generic, Self, TypeVar, final

from numpy.typing import ArrayLike, NDArray

_Views_co = TypeVar("_Views_co", covariant=True)

@final
class ArrayBlock(Generic[_Views_co]):
    def __enter__(self) -> _Views_co: ...
    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None: ...

@final
class Columns:
    def __getattr__(self, name: str, /) -> NDArray[Any]: ...
    def __setattr__(self, name: str, value: ArrayLike, /) -> None: ...
    def __iter__(self) -> Iterator[Self]: ...

__test__: dict[str, str]
