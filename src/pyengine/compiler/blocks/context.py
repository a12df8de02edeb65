"""The state of a method that is being translated, and how the states of different paths are joined.

Blocks have no jumps, so both sides of a branch are translated, each under a mask. Where the paths join, every
variable and field becomes a `select` between its two values (if-conversion).
"""

import ast
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, ClassVar, NamedTuple, TypeAlias, TypeVar

from pyengine.compiler.blocks.arithmetic import Arithmetic
from pyengine.compiler.blocks.assumptions import Assumptions
from pyengine.compiler.blocks.flow import Flow
from pyengine.compiler.blocks.graph import Node
from pyengine.compiler.blocks.identities import Identities
from pyengine.compiler.blocks.values import (
    NONE,
    OPAQUE,
    Choice,
    Items,
    Leave,
    Method,
    Number,
    Outside,
    Symbol,
    Value,
    Vector,
)
from pyengine.compiler.slicing import checkpoint

if TYPE_CHECKING:
    from pyengine.compiler.blocks.vectors import Vectors

Column: TypeAlias = tuple[type | Vector, int]  # or one number of a vector that the method has changed
Inliner: TypeAlias = Callable[["Context", Method, Sequence[Value], Mapping[str, Value]], Value]
_T = TypeVar("_T")
# Limits on `Graph.effort`, with loops unrolled and calls inlined. They bound the compile time.
_MOST_EFFORT, _MOST_LOOP_EFFORT = 100_000, 20_000


class _LongLoop(Exception):
    """Unrolling took too long. Unlike `Leave`, this is caught only at the outermost loop."""


@dataclass
class State:
    """A function's variables, and the fields that have been assigned, at one point."""

    # Name -> (mask where bound, value).
    variables: dict[str, tuple[Node, Value]] = field(default_factory=dict)
    fields: dict[Column, Node] = field(default_factory=dict)

    def copy(self) -> "State":
        return State(dict(self.variables), dict(self.fields))


class Branch(NamedTuple):
    """Some entities, and their state."""

    path: Node
    state: State


def quote(node: ast.AST) -> str:
    """A short piece of source, for a reason."""
    try:
        text = ast.unparse(node).partition("\n")[0]
    except ValueError:  # an integer with too many digits to print
        return "an expression"
    return text if len(text) <= 40 else f"{text[:37]}..."


class Context:
    """What a method and all that it inlines have in common."""

    make_vectors: ClassVar["type[Vectors] | None"] = None  # set by that module, which only 3D games import

    def __init__(self, assumptions: Assumptions, inline: Inliner) -> None:
        self.assumptions = assumptions
        self.graph = assumptions.graph
        self.flow = Flow(self.graph)
        self.numbers = Arithmetic(self.flow)
        self.identities = Identities(self.flow, assumptions.symbols)
        self.state = State()
        self.work = 0.0  # the expressions that one entity is likely to evaluate
        self.least_work = 0.0  # the expressions that every entity evaluates
        self.likelihood = 1.0  # of reaching this point, if both sides of a branch are equally likely
        self.vectors = None if self.make_vectors is None else self.make_vectors(self)
        self.merged: set[Vector] = set()  # those that a change would have to reach by several names
        self._inline = inline
        self._loop_limit: int | None = None

    def spend(self) -> None:
        """Count one step of translation, and give up if there have been too many."""
        self.graph.effort += 1
        checkpoint()
        if self._loop_limit is not None and self.graph.effort > self._loop_limit:
            raise _LongLoop
        if self.graph.effort > _MOST_EFFORT:
            raise Leave("it is too long")

    def count_work(self, expressions: float) -> None:
        """Note what the entities here would evaluate without blocks, for the cost rule."""
        self.work += expressions * self.likelihood
        if self.flow.path is self.graph.true:
            self.least_work += expressions

    def unroll(self, loop: Callable[[], _T]) -> _T:
        """Translate a loop. If it is too long, no entity pays for part of it: it is an exit as a whole."""
        if self._loop_limit is not None:
            return loop()
        flow, entry = self.flow, self.here()
        exits, line, work = dict(flow.exits), flow.line, (self.work, self.least_work)
        self._loop_limit = self.graph.effort + _MOST_LOOP_EFFORT
        try:
            return loop()
        except _LongLoop:
            flow.path, self.state = entry
            flow.exits, flow.line, (self.work, self.least_work) = exits, line, work
            raise Leave("a loop is too long to unroll") from None
        finally:
            self._loop_limit = None

    def call(self, method: Method, arguments: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
        return self._inline(self, method, arguments, keywords)

    def constant(self, value: object) -> Value:
        if type(value) is float or (
            type(value) in (int, bool) and isinstance(value, int) and abs(value) < 2**63
        ):
            return self.numbers.of_type(type(value), self.graph.constant(value))
        return NONE if value is None else self.identities.constant(value)

    def number(self, value: Value, node: ast.AST) -> Number:
        if not isinstance(value, Number):
            raise Leave(f"{quote(node)} is not a float, a 64-bit int or a bool")
        return value

    def field(self, column: Column, state: State | None = None) -> Node:
        owner, index = column
        assigned = (state or self.state).fields.get(column)
        return assigned or (
            owner.first[index] if isinstance(owner, Vector) else self.assumptions.load(owner, index)
        )

    def contents(self, vector: Vector, state: State | None = None) -> tuple[Node, ...]:
        return tuple(self.field((vector, place), state) for place in range(len(vector.first)))

    def here(self) -> Branch:
        return Branch(self.flow.path, self.state.copy())

    def weighed(self, mask: Node, work: Callable[[], _T]) -> _T:
        """Do `work` for one side of a branch, counting it only for the entities that may take that side."""
        likelihood = self.likelihood
        self.likelihood *= 1 if mask is self.graph.true else 0.5
        try:
            return work()
        finally:
            self.likelihood = likelihood

    def where(self, mask: Node, work: Callable[[], _T]) -> _T | None:
        """Evaluate part of an expression for some entities alone. None if there are none, or all exit."""
        before, self.state = self.state, self.state.copy()
        result = self.flow.where(mask, partial(self.weighed, mask, work))
        self.state = before if result is None else self.merge_states(mask, self.state, before)
        return result

    def either(self, mask: Node, first: Callable[[], Value], second: Callable[[], Value]) -> Value | None:
        """Evaluate `first` where the mask holds and `second` elsewhere. None if all exit."""
        results = self.where(mask, first), self.where(self.graph.negate(mask), second)
        return None if results == (None, None) else self.merge(mask, *results)

    def apply(self, choice: Choice, work: Callable[[Value], Value], node: ast.AST) -> Value:
        """Evaluate something for whichever object each entity has chosen."""
        self.spend()
        result = self.either(choice.mask, partial(work, choice.first), partial(work, choice.second))
        if result is None:
            raise Leave(f"it evaluates {quote(node)}")
        return result

    def join(self, branches: Sequence[Branch]) -> None:
        """Go on with the entities of all these branches."""
        self.state = branches[-1].state
        for path, state in reversed(branches[:-1]):
            self.state = self.merge_states(path, state, self.state)
        self.flow.path = self.graph.any(branch.path for branch in branches)

    def merge_states(self, mask: Node, first: State, second: State) -> State:
        graph, merged = self.graph, State()
        for column in first.fields | second.fields:
            merged.fields[column] = graph.select(mask, self.field(column, first), self.field(column, second))
        for name in first.variables | second.variables:
            bound_a, a = first.variables.get(name, (graph.false, None))
            bound_b, b = second.variables.get(name, (graph.false, None))
            merged.variables[name] = (graph.select(mask, bound_a, bound_b), self.merge(mask, a, b, merged))
        return merged

    def merge(
        self, mask: Node, first: Value | None, second: Value | None, state: State | None = None
    ) -> Value:
        """`first` where the mask holds and `second` elsewhere. None is a side that no entity takes."""
        if first is None or second is None or first == second:
            return first or second or OPAQUE
        if isinstance(first, Number) and isinstance(second, Number):
            return self.numbers.select(mask, first, second)
        if isinstance(first, Items) and isinstance(second, Items) and len(first.values) == len(second.values):
            return Items(
                tuple(self.merge(mask, a, b, state) for a, b in zip(first.values, second.values, strict=True))
            )
        if isinstance(first, Vector) and isinstance(second, Vector) and first.cls is second.cls:
            pairs = zip(self.contents(first, state), self.contents(second, state), strict=True)
            either = Vector(first.cls, tuple(self.graph.select(mask, a, b) for a, b in pairs))
            self.merged |= {first, second, either}
            return either
        if isinstance(first, Outside | Choice) and isinstance(second, Outside | Choice):
            return Choice(mask, first, second)
        one, other = self.identities.code_of(first), self.identities.code_of(second)
        return OPAQUE if one is None or other is None else Symbol(self.graph.select(mask, one, other))
