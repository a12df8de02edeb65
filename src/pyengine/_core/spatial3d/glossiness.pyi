from collections.abc import Sequence
from typing import Any

def convert_factors(
    diffuse: Sequence[float], specular: Sequence[float]
) -> tuple[float, float, float, float]: ...
def convert_maps(diffuse: Any, specular: Any, factors: Sequence[float]) -> tuple[int, int, bytes, bytes]: ...

__test__: dict[str, str]
