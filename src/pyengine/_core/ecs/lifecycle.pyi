from typing import final

@final
class Lifecycle: ...

__test__: dict[str, str]
