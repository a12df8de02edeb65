from typing import final

@final
class Batcher:
    def __len__(self) -> int: ...
    def records(self) -> tuple[memoryview, memoryview]: ...

__pyx_capi__: dict[str, object]
__test__: dict[str, str]
