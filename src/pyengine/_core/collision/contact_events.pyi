from typing import final

@final
class Ledger: ...

__test__: dict[str, str]
