from typing import final

@final
class Family: ...

@final
class Archetype: ...

@final
class Archetypes: ...

__test__: dict[str, str]
