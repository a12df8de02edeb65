"""What a script gets by awaiting a scene."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any

from pyengine.timing.waits import Wait


@dataclass(slots=True)
class Outcome:
    """The end of one stay in a stack. It does not refer to the world, which can be dropped meanwhile."""

    ended: bool = False
    result: object = None

    def end(self, result: object) -> None:
        self.ended, self.result = True, result

    def wait(self) -> Generator[object, Any, Any]:
        if not self.ended:
            yield Wait(condition=lambda: self.ended)
        return self.result
