from typing import final

@final
class ContactEvents: ...

__test__: dict[str, str]
