from typing import final

@final
class Hooks: ...

__test__: dict[str, str]
