from typing import final

@final
class ConvexParts: ...

__test__: dict[str, str]
