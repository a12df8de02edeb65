"""A service is a part of a world's state that is kept outside its components, such as its input.

Snapshots, digests and saves treat all services alike, under the names in `World._services`.
"""

from contextlib import AbstractContextManager, nullcontext
from typing import Any


class Service:
    """Its state is a value that never changes, made of what a save can hold."""

    nbytes = 0
    """Roughly what a state takes. If above 0, snapshots share states that are equal."""
    holds_objects = False
    """Whether a snapshot must also capture the mutable objects that a state leads to."""
    first_version = 1
    """The first format of saves to have it. From an earlier save, its state is None."""

    def capture(self) -> Any:
        raise NotImplementedError

    def restoring(self, state: Any) -> AbstractContextManager[None]:
        """Entered before a restore changes anything, and left after `Restored` has been heard."""
        return nullcontext()

    def restore(self, state: Any) -> None:
        raise NotImplementedError

    def is_valid(self, saved: object) -> bool:
        """Whether something from a file is a state that `restore` can take."""
        raise NotImplementedError

    def adapt(self, saved: Any) -> Any:
        """The state to restore for a valid one from a file, which may be older than the game."""
        return saved

    def for_digest(self, state: Any, version: int) -> tuple[Any, ...]:
        """What a digest of that version includes of a state. Version 1 checks recordings of version 1."""
        return (state,)
