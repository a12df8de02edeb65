from collections.abc import Iterable
from typing import Self, final

from pyengine._core.vm.blocks.guards import Source
from pyengine._core.vm.blocks.uniforms import Input
from pyengine._core.vm.machine_code import Tiering

LANE_OPERATIONS: list[str]

@final
class Program:
    def __new__(
        cls,
        function: object,
        *,
        sources: tuple[Source, ...],
        inputs: Iterable[tuple[Input, int]] = (),
        refusal: tuple[int | None, str] | None = None,
        sites: tuple[tuple[int | None, str], ...] = (),
        registers: int = 0,
        constants: Iterable[float] = (),
        prologue: Iterable[tuple[str, int, tuple[int, ...], object]] = (),
        body: Iterable[tuple[str, int, tuple[int, ...], object]] = (),
        loads: Iterable[tuple[int, int, int]] = (),
        stores: Iterable[tuple[int, int, int]] = (),
        dt_register: int = -1,
        exit_register: int = -1,
        work: float = 0,
        least_work: float = 0,
        inlined: Iterable[object] = (),
        hazardous: bool = False,
    ) -> Self: ...
    @property
    def function(self) -> object: ...
    @property
    def refusal(self) -> tuple[int | None, str] | None: ...
    @property
    def sites(self) -> tuple[tuple[int | None, str], ...]: ...
    @property
    def least_rows(self) -> int | None: ...
    @property
    def tiering(self) -> Tiering: ...

__test__: dict[str, str]
