from typing import final

@final
class Inheritance: ...

__test__: dict[str, str]
