from collections.abc import Iterable, Mapping
from typing import Self, final

from pyengine._core.storage.layout import Layout
from pyengine._core.vm.blocks.symbols import Symbols

@final
class Source:
    def __new__(
        cls,
        layout: Layout,
        symbols: Symbols,
        *,
        assumed: Mapping[str, object] = ...,
        unshadowed: Iterable[str] = (),
        objects: Iterable[str] = (),
        vectors: Iterable[tuple[str, Iterable[type], int]] = ...,
        own: bool = True,
        required: bool = False,
    ) -> Self: ...
    @property
    def layout(self) -> Layout: ...

__test__: dict[str, str]
