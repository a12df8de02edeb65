from typing import final

@final
class DrawColumns: ...

__test__: dict[str, str]
