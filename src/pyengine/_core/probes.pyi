from typing import final

@final
class Probes: ...

__test__: dict[str, str]
