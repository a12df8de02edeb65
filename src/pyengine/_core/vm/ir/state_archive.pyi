from typing import Any, final

@final
class Archive:
    def put(self, state: object) -> int: ...
    def get(self, place: int) -> Any: ...

__test__: dict[str, str]
