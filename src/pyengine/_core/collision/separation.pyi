from typing import final

@final
class Separator: ...

__test__: dict[str, str]
