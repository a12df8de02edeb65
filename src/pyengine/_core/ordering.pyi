from typing import Self, final

from pyengine.order import Phase

@final
class Rule:
    def __new__(
        _cls,
        cls: type,
        phase: Phase,
        before: tuple[type, ...],
        after: tuple[type, ...],
        subject: type | None = None,
    ) -> Self: ...
    @property
    def cls(self) -> type: ...
    @property
    def phase(self) -> Phase: ...
    @property
    def before(self) -> tuple[type, ...]: ...
    @property
    def after(self) -> tuple[type, ...]: ...
    @property
    def subject(self) -> type | None: ...

def is_loose_end(rule: Rule, others: list[Rule]) -> bool: ...

__pyx_capi__: dict[str, object]
__test__: dict[str, str]
