"""Control flow without jumps: which entities are at the current line, and which have left the block.

The translator keeps one `Flow` for a method. `path` is the mask of the entities that reach the code being
translated. Each exit is a mask with a reason, and `exit_codes` combines them for the executor.
"""

from collections.abc import Callable
from types import FunctionType
from typing import TypeVar

from pyengine.compiler.blocks.graph import Graph, Node
from pyengine.compiler.blocks.values import Leave, Site
from pyengine.ecs.ownership import is_engines

_T = TypeVar("_T")


class Flow:
    """An entity that exits carries on computing, to no effect: only its first exit counts."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.path = graph.true
        self.line = 0
        self.calls: list[FunctionType] = []  # being inlined, outermost first
        self.exits: dict[Node, Site] = {}

    def leave_if(self, mask: Node, reason: str) -> None:
        """Make the entities here for which `mask` holds exit."""
        if mask is self.graph.true:
            raise Leave(reason)
        self._exit(self.graph.both(self.path, mask), reason, is_check=True)

    def attempt(self, work: Callable[[], _T]) -> _T | None:
        """Do `work`; if blocks cannot, make all the entities here exit, and return None."""
        try:
            return work()
        except Leave as leave:
            self._exit(self.path, leave.site.reason, is_check=False)
            return None

    def where(self, mask: Node, work: Callable[[], _T]) -> _T | None:
        """Attempt `work` for those of the entities here for which `mask` holds."""
        outer, line = self.path, self.line
        self.path = self.graph.both(outer, mask)
        try:
            return None if self.path is self.graph.false else self.attempt(work)
        finally:
            self.path, self.line = outer, line

    def exit_codes(self) -> Node:
        """For each entity, the number of its first exit counting from 1, or else 0."""
        codes = self.graph.false
        for code, mask in reversed(list(enumerate(self.exits, 1))):
            codes = self.graph.select(mask, self.graph.constant(code), codes)
        return codes

    def _exit(self, mask: Node, reason: str, *, is_check: bool) -> None:
        if mask is self.graph.false:
            return
        if self.calls:
            called = self.calls[0]
            # Leave out reasons from inside an engine function, since the game cannot act on them.
            hidden = not is_check and is_engines(str(called.__module__))
            reason = f"it calls {called.__name__}()" + ("" if hidden else f", where {reason}")
        self.exits.setdefault(mask, Site(self.line, reason))
