from typing import final

@final
class Executor: ...

__test__: dict[str, str]
