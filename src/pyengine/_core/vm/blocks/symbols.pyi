from enum import IntEnum
from typing import final

class Code(IntEnum):
    UNUSABLE = -1
    VARIANT_BITS = 28
    UNSURE = 134217728
    NONE = 268435456
    ENTITY_BIT = 61

@final
class Symbols:
    def code(self, value: object) -> int: ...

__test__: dict[str, str]
