from typing import final

@final
class Budget:
    unlimited: bool

def set_allowance(seconds: float) -> float: ...
def begin_frame() -> None: ...
def end_frame() -> None: ...

__pyx_capi__: dict[str, object]
__test__: dict[str, str]
