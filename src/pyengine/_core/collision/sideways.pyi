from typing import final

@final
class SidewaysPushes: ...

__test__: dict[str, str]
