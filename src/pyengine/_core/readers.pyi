from typing import final

@final
class Reader: ...

__test__: dict[str, str]
