from typing import final

@final
class Contacts: ...

__test__: dict[str, str]
