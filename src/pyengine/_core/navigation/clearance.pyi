from typing import final

LIMITS: tuple[int, int]

@final
class Layer: ...

__test__: dict[str, str]
