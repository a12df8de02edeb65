from typing import final

@final
class PoseHistory: ...

__test__: dict[str, str]
