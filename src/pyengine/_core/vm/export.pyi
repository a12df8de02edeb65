from typing import Any

from pyengine._core.vm.blocks.program import Program
from pyengine._core.vm.ir.routine import Routine

LANE_OPERATIONS: list[str]
OPERATIONS: dict[str, int]
STEPS: list[int]

def export_routine(routine: Routine) -> dict[str, Any]: ...
def export_program(program: Program) -> dict[str, Any]: ...
def export_layout(intrinsics: dict[str, int]) -> dict[str, Any]: ...

__test__: dict[str, str]
