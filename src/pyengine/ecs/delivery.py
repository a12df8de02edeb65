"""Sending a batch of messages that would be lost for good if one handler's exception cut it short."""

from typing import Self

from pyengine._core.ecs.component import ComponentCore
from pyengine._core.ecs.entity import Entity
from pyengine._core.support.errors import annotate


class Delivery:
    """A `with` block that sends every message, and then raises the first failure."""

    def __init__(self, failure: Exception | None) -> None:
        self._failure = failure

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is None and self._failure is not None:
            raise self._failure

    def send(self, through: Entity | ComponentCore, message: object) -> None:
        try:
            through.send(message)
        except Exception as error:
            self.fail(error)

    def fail(self, error: Exception) -> None:
        if self._failure is None:
            self._failure = error
        else:
            annotate(self._failure, f"a later handler raised {type(error).__name__} too")
