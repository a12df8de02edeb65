from collections.abc import Iterable
from typing import Self, final

from pyengine.ecs.order import Phase

@final
class Rule:
    def __new__(
        _cls,
        cls: type,
        phase: Phase,
        before: tuple[type, ...],
        after: tuple[type, ...],
        subject: type | None = None,
        rank: int = 0,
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

def running_order(classes: Iterable[type]) -> list[type]: ...
def is_loose_end(rule: Rule, others: list[Rule]) -> bool: ...

__pyx_capi__: dict[str, object]
__test__: dict[str, str]
