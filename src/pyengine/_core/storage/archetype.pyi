from typing import final

@final
class Family: ...

@final
class Kind: ...

@final
class Kinds: ...

__test__: dict[str, str]
