from typing import final

@final
class Binding: ...

__test__: dict[str, str]
