from typing import final

@final
class AabbTree: ...

__test__: dict[str, str]
