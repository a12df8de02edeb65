from typing import final

@final
class AabbForest: ...

__test__: dict[str, str]
