from typing import Self, final

@final
class ColumnMap:
    def __new__(cls, **by_role: str | float) -> Self: ...
    def plus(self, **by_role: str | float) -> ColumnMap: ...
    def items(self) -> list[tuple[str, str | float]]: ...

__pyx_capi__: dict[str, object]
__test__: dict[str, str]
