from typing import final

@final
class Weights: ...

@final
class Pages: ...

@final
class Search: ...

@final
class FlowField: ...

__pyx_capi__: dict[str, object]
__test__: dict[str, str]
