from typing import final

@final
class Motion: ...

__test__: dict[str, str]
