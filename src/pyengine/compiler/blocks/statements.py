"""Translating the statements of one function. Every path is worked out, and each entity takes its own.

`methods` runs one `Body` for each function. Branches become masks, and loops are unrolled. An entity that
needs more iterations than were unrolled, or reaches an unsupported statement, exits from blocks.
"""

import ast
import itertools
from collections.abc import Callable, Sequence
from functools import partial

from pyengine.compiler.blocks import comparisons, members
from pyengine.compiler.blocks.context import Branch, Context, State, quote
from pyengine.compiler.blocks.expressions import Expressions
from pyengine.compiler.blocks.graph import Node
from pyengine.compiler.blocks.values import NONE, Leave, Number, Value

RESULT = "return"  # the variable that holds a function's result; no real one has this name
# Every entity pays for every unrolled iteration, so few are unrolled unless the count is known.
_KNOWN_ITERATIONS, _FOR_ITERATIONS, _WHILE_ITERATIONS = members.MOST_ITEMS, 8, 4

_Step = Callable[[int], tuple[Node, Value]]  # iteration number -> (mask of the entities that run it, item)


class Body:
    """Each method returns whether any entity gets to the end of what it translated."""

    def __init__(self, context: Context, expressions: Expressions) -> None:
        self.context = context
        self.graph = context.graph
        self.flow = context.flow
        self.expressions = expressions
        self.returns: list[Branch] = []
        self._breaks: list[Branch] = []
        self._continues: list[Branch] = []

    def run(self) -> None:
        """Translate the whole function, filling `returns`."""
        tree = self.expressions.definition.tree
        body = tree.body if isinstance(tree, ast.FunctionDef) else [ast.Return(tree.body, lineno=tree.lineno)]
        if self._block(body):
            self._return(NONE)

    def _block(self, statements: Sequence[ast.stmt]) -> bool:
        for statement in statements:
            if not self.flow.calls:
                self.flow.line = statement.lineno
            if not self.flow.attempt(partial(self._statement, statement)):
                return False
        return True

    def _statement(self, node: ast.stmt) -> bool:
        expressions = self.expressions
        match node:
            case ast.Pass() | ast.Global() | ast.Nonlocal() | ast.Expr(ast.Constant()):
                pass
            case ast.AnnAssign(ast.Name(), _, None):
                pass
            case ast.Expr(value):
                expressions.value(value)
            case ast.Assign(targets, value):
                result = expressions.value(value)
                for target in targets:
                    self._assign(target, result)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._assign(target, expressions.value(value))
            case ast.AugAssign():
                self._augment(node)
            case ast.Assert(test):
                if __debug__:
                    self.flow.leave_if(self.graph.negate(expressions.condition(test)), "an assertion fails")
            case ast.If(test, body, otherwise):
                mask = expressions.condition(test)
                return self._branch(mask, partial(self._block, body), partial(self._block, otherwise))
            case ast.Match(subject, cases):
                return self._match(expressions.value(subject), cases)
            case ast.While(test):
                return self._loop(
                    node, lambda iteration: (expressions.condition(test), NONE), _WHILE_ITERATIONS
                )
            case ast.For(_, iterable):
                return self._loop(node, *self._steps(iterable))
            case ast.Break() | ast.Continue():
                (self._breaks if isinstance(node, ast.Break) else self._continues).append(self.context.here())
                return False
            case ast.Return(returned):
                self._return(NONE if returned is None else expressions.value(returned))
                return False
            case _:
                raise Leave(f"it uses {quote(node).split()[0].rstrip(':')}")
        return True

    def _return(self, value: Value) -> None:
        state = State({RESULT: (self.graph.true, value)}, dict(self.context.state.fields))
        self.returns.append(Branch(self.flow.path, state))

    def _assign(self, target: ast.expr, value: Value) -> None:
        mangle = self.expressions.definition.mangle
        match target:
            case ast.Name(name) if self.expressions.is_local(mangle(name)):
                self.context.state.variables[mangle(name)] = (self.graph.true, value)
            case ast.Attribute(owner, name):
                members.set_attribute(
                    self.context, self.expressions.value(owner), mangle(name), value, target
                )
            case ast.Tuple(targets) | ast.List(targets):
                items = members.items_of(self.context, value, target)
                if len(items) != len(targets):
                    raise Leave(f"it unpacks {len(items)} values into {quote(target)}")
                for each, item in zip(targets, items, strict=True):
                    self._assign(each, item)
            case _:
                raise Leave(f"it assigns {quote(target)}, which is not a local or a field")

    def _augment(self, node: ast.AugAssign) -> None:
        context, expressions, target = self.context, self.expressions, node.target
        if not isinstance(target, ast.Attribute):
            old = expressions.value(target)
            self._assign(target, expressions.binary(node.op, old, target, node.value, in_place=True))
            return
        owner, name = expressions.value(target.value), expressions.definition.mangle(target.attr)
        old = members.get_attribute(context, owner, name, target)
        new = expressions.binary(node.op, old, target, node.value, in_place=True)
        members.set_attribute(context, owner, name, new, target)

    def _jumps(self) -> int:
        return len(self.returns) + len(self._breaks) + len(self._continues)

    def _branch(self, mask: Node, chosen: Callable[[], bool], otherwise: Callable[[], bool]) -> bool:
        context, graph, flow = self.context, self.graph, self.flow
        entry, jumps = context.here(), self._jumps()
        ends: list[Branch] = []
        for side, work in ((mask, chosen), (graph.negate(mask), otherwise)):
            flow.path, context.state = graph.both(entry.path, side), entry.state.copy()
            if flow.path is not graph.false and flow.attempt(partial(context.weighed, side, work)):
                ends.append(context.here())
        if not ends:
            return False
        context.state = (
            ends[0].state if len(ends) == 1 else context.merge_states(mask, ends[0].state, ends[1].state)
        )
        # Entities that exited may stay on the path, which keeps it simple; those that jumped may not.
        flow.path = entry.path if self._jumps() == jumps else graph.any(end.path for end in ends)
        return True

    def _match(self, subject: Value, cases: Sequence[ast.match_case]) -> bool:
        if not cases:
            return True
        case = cases[0]
        if not self.flow.calls:
            self.flow.line = case.pattern.lineno
        if isinstance(case.pattern, ast.MatchAs) and case.pattern.pattern is None:
            mask = self.graph.true
            if case.pattern.name is not None:
                self._assign(ast.Name(case.pattern.name), subject)
        else:
            mask = self._pattern(subject, case.pattern)
        if case.guard is not None:
            guard = self.context.where(mask, partial(self.expressions.condition, case.guard))
            mask = self.graph.both(mask, guard or self.graph.false)
        return self._branch(mask, partial(self._block, case.body), partial(self._match, subject, cases[1:]))

    def _pattern(self, subject: Value, pattern: ast.pattern) -> Node:
        match pattern:
            case ast.MatchValue(value):
                return comparisons.compare(
                    self.context, ast.Eq(), subject, self.expressions.value(value), value
                )
            case ast.MatchSingleton(constant):
                return comparisons.compare(
                    self.context, ast.Is(), subject, self.context.constant(constant), pattern
                )
            case ast.MatchOr(patterns):
                mask = self.graph.false
                for each in patterns:
                    later = self.context.where(self.graph.negate(mask), partial(self._pattern, subject, each))
                    mask = self.graph.either(mask, later or self.graph.false)
                return mask
        raise Leave(f"it matches the pattern {quote(pattern)}")

    def _steps(self, iterable: ast.expr) -> tuple[_Step, int]:
        """The iterations of a `for`, and how many to unroll if entities may differ in their counts."""
        context, graph = self.context, self.graph
        match iterable:
            case ast.Call(function, [_, *_] as given, []) if len(given) <= 3 and self.expressions.is_builtin(
                function, range
            ):
                return self._range([self.expressions.number(argument) for argument in given])
        items = members.items_of(context, self.expressions.sequence(iterable), iterable)
        return (
            lambda iteration: (
                (graph.true, items[iteration]) if iteration < len(items) else (graph.false, NONE)
            ),
            _KNOWN_ITERATIONS,
        )

    def _range(self, given: list[Number]) -> tuple[_Step, int]:
        graph, numbers = self.graph, self.context.numbers
        self.flow.leave_if(graph.any(number.is_float for number in given), "range() is given a float")
        start, stop = (
            (graph.false, given[0].as_int) if len(given) == 1 else (given[0].as_int, given[1].as_int)
        )
        stride = given[2].as_int if len(given) == 3 else graph.true
        if stride.operation != "constant" or not 0 < abs(stride.detail) < 2**32:
            raise Leave("the step of its range() is not a plain number")

        def step(iteration: int) -> tuple[Node, Value]:
            item = numbers.binary(
                ast.Add(), numbers.of_int(start), numbers.of_int(graph.constant(iteration * stride.detail))
            )
            ordered = (item.as_int, stop) if stride.detail > 0 else (stop, item.as_int)
            return graph.apply("ilt", *ordered), item

        if stop.operation == "input" and start.operation == "constant":  # likely to stay as it is
            iterations = range(start.detail, self.context.assumptions.peek(stop.detail), stride.detail)
            return step, len(iterations[:_KNOWN_ITERATIONS]) or _FOR_ITERATIONS
        return step, _KNOWN_ITERATIONS if start.operation == stop.operation == "constant" else _FOR_ITERATIONS

    def _loop(self, node: ast.For | ast.While, step: _Step, most_iterations: int) -> bool:
        jumps = [(branches, len(branches)) for branches in (self.returns, self._breaks, self._continues)]
        try:
            return self.context.unroll(partial(self._unrolled, node, step, most_iterations))
        except Leave:
            for branches, length in jumps:
                del branches[length:]
            raise

    def _unrolled(self, node: ast.For | ast.While, step: _Step, most_iterations: int) -> bool:
        context, flow = self.context, self.flow
        path, line, outer = flow.path, flow.line, (self._breaks, self._continues)
        returns, finished = len(self.returns), list[Branch]()
        self._breaks = breaks = list[Branch]()
        try:
            for iteration in itertools.count():
                flow.line = line
                limit = _KNOWN_ITERATIONS if flow.path is path else most_iterations
                if not flow.attempt(partial(self._iteration, node, step, iteration, limit, finished)):
                    break
        finally:
            self._breaks, self._continues = outer
        jumps = self._jumps() - (len(self.returns) - returns)
        if finished:
            context.join(finished)
            if self._block(node.orelse):
                breaks.append(context.here())
        if not breaks:
            return False
        context.join(breaks)
        if self._jumps() == jumps:
            flow.path = path
        return True

    def _iteration(
        self, node: ast.For | ast.While, step: _Step, iteration: int, limit: int, finished: list[Branch]
    ) -> bool:
        context, graph, flow = self.context, self.graph, self.flow
        context.spend()
        mask, item = step(iteration)
        if mask is not graph.true:
            finished.append(Branch(graph.both(flow.path, graph.negate(mask)), context.state.copy()))
        path = flow.path = graph.both(flow.path, mask)
        if path is graph.false:
            return False
        if iteration >= limit:
            raise Leave(f"a loop runs more than {limit} times")
        if isinstance(node, ast.For):
            self._assign(node.target, item)
        self._continues = []
        jumps = self._jumps()
        if self._block(node.body):
            self._continues.append(context.here())
        if not self._continues:
            return False
        context.join(self._continues)
        if self._jumps() == jumps + len(self._continues):
            flow.path = path
        return True
