from collections.abc import Iterator
from types import GenericAlias
from typing import Any, Generic, TypeVar, final, overload

from pyengine._core.ecs.arrays import ArrayBlock, Columns
from pyengine._core.storage.pool import Record

_Row_co = TypeVar("_Row_co", covariant=True)

@final
class Query(Generic[_Row_co]):
    """The entities with certain components, always up to date. `world.query()` makes one."""

    @classmethod
    def __class_getitem__(cls, item: Any) -> GenericAlias: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[_Row_co]: ...
    @overload
    def arrays(self: Query[Record]) -> ArrayBlock[Columns]:
        """A `with` block that gives each class's numeric fields as row-aligned numpy arrays."""
    @overload
    def arrays(self: Query[tuple[object, ...]]) -> ArrayBlock[tuple[Columns, ...]]: ...

def loop_at(selection: object, position: int) -> Iterator[Any]: ...

__test__: dict[str, str]
