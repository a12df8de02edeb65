from typing import final

@final
class Batcher:
    def __len__(self) -> int: ...

__pyx_capi__: dict[str, object]
__test__: dict[str, str]
