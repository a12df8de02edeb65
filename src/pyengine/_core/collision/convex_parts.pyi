from typing import final

@final
class Pieces: ...

__test__: dict[str, str]
