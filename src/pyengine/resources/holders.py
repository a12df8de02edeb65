"""Finding out whether a component holds a resource that no world has heard of.

Assigning a plain attribute tells the engine nothing, so worlds look when the game asks about the resource.
"""

from __future__ import annotations

import threading
import weakref
from typing import TYPE_CHECKING, Protocol

from pyengine.ecs import determinism

if TYPE_CHECKING:
    from pyengine._core.ecs.hooks import Hooks
    from pyengine.resources.resource import Resource


class Searcher(Protocol):
    """A world's tracker."""

    hooks: Hooks


_searchers: list[weakref.ref[Searcher]] = []  # the oldest first
_lock = threading.RLock()


def enlist(searcher: Searcher) -> None:
    """Have a world looked through for as long as it lives."""
    with _lock:
        _searchers[:] = [*(ref for ref in _searchers if ref() is not None), weakref.ref(searcher)]


def look_for(resource: Resource, *, again: bool) -> None:
    """Begin its load in the newest of this thread's worlds that holds it.

    Unless `again`, a search that failed is not repeated until some world has moved on.
    """
    if (present := determinism.current.get()) is not None and present.is_unrecorded:
        return
    found = [searcher.hooks for ref in _searchers[::-1] if (searcher := ref()) is not None]
    worlds = [hooks for hooks in found if hooks.thread == threading.get_ident()]
    for hooks in worlds:
        hooks.sweep_starting()
    moments = [hooks.moment for hooks in worlds]
    if again or moments != resource._sought_at:
        resource._sought_at = moments
        for hooks in worlds:
            if resource._shared_load is None:
                hooks.sweep()
