from typing import Any, final

@final
class SpatialQueries: ...

def owner_id(piece: tuple[Any, ...]) -> int: ...

__test__: dict[str, str]
