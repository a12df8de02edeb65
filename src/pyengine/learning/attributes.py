"""Capturing what an environment's own attributes hold, as a snapshot captures a component's."""

from typing import Any

from gymnasium import Space
from numpy.random import Generator

from pyengine._core.snapshot.object_state import Forms, ObjectState
from pyengine._core.support.errors import SaveError
from pyengine.saves.snapshot import refusal
from pyengine.saves.value_kinds import Unsavable, classify, classify_leniently


class Contents:
    """Nothing is copied: a restore writes into the same objects. `owner` is for messages."""

    def __init__(self, attributes: dict[str, Any], owner: str, *, exact: bool) -> None:
        def refuse(place: object, field: str, value: object) -> None:
            if exact:
                why = str(refusal(place, field, value)).rpartition(";")[0]
                raise SaveError(f"{why}; declare it with pe.transient(), or keep plain data")

        self._generators: list[tuple[Generator, Any]] = []

        def meet(place: object, field: str, value: object) -> None:
            if isinstance(value, Generator):
                self._generators.append((value, value.bit_generator.state))
            elif not isinstance(value, Space):  # whose samples are the agent's, and should not repeat
                refuse(place, field, value)

        self._objects = ObjectState(Forms(classify if exact else classify_leniently), None, meet)
        try:
            for name, value in attributes.items():
                self._objects.add_value(value, f"{owner}.{name}", "")
        except Unsavable as error:
            refuse(*self._objects.place(), error.args[0])
        self._objects.close(None)

    def restore(self) -> None:
        self._objects.restore()
        for generator, state in self._generators:
            generator.bit_generator.state = state
