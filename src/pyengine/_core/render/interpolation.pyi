from typing import final

@final
class Past: ...

__test__: dict[str, str]
