from typing import final

@final
class HitEvents: ...

__test__: dict[str, str]
