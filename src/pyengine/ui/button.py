"""The button."""

import inspect
from collections.abc import Callable
from dataclasses import KW_ONLY, field
from functools import partial

from pyengine._core.support.errors import ArgumentError
from pyengine.ecs import state_tests as be
from pyengine.ecs.checked import checked
from pyengine.ui.control import Activated, Control
from pyengine.ui.widget import as_callback, call_back


class Button(Control):
    """A `Label` that the mouse, keys or a pad can choose: `pe.Button("Play", on_activate=start)`.

    One that is not `enabled` is dimmed and passed over. If its entity has a `Sprite`, that is its background.
    """

    _: KW_ONLY
    on_activate: Callable[[], object] | None = checked(as_callback)
    """Called with no arguments when it is activated."""
    message: object = None
    """Posted to the world when it is activated, after the `Activated`."""

    _on_activate: Callable[[], object] | None = field(default=None, init=False)

    __added__ = ("_on_activate",)
    __saved__ = be.tests(_on_activate=be.maybe(callable))

    def activate(self) -> None:
        """Do as a click does."""
        if inspect.isroutine(self.message) or isinstance(self.message, partial):
            raise ArgumentError(
                f"the message of Button({self.text!r}) is a function, which nothing would call; "
                "pass it as on_activate= instead"
            )
        callback = self.on_activate
        self._announce(Activated(self.entity), self.message)
        call_back(self, "on_activate", callback)
