from typing import final

@final
class Bvh: ...

__test__: dict[str, str]
