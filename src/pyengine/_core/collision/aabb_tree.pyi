from typing import final

@final
class BoxTree: ...

__test__: dict[str, str]
