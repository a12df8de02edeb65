from typing import final

@final
class Bands: ...

__test__: dict[str, str]
