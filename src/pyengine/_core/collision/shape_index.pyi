from typing import final

@final
class ShapeIndex: ...

__test__: dict[str, str]
