from typing import final

@final
class Solids: ...

__test__: dict[str, str]
