from typing import final

@final
class Selection: ...

__test__: dict[str, str]
