"""Translating statements: both sides of a branch are worked out, and each entity takes its own."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from pyengine._core.layout import Storage
from pyengine.compiler.expressions import Column, Expressions, State, quote
from pyengine.compiler.flow import Flow
from pyengine.compiler.graph import Graph, Node
from pyengine.compiler.source import Definition
from pyengine.compiler.surroundings import Surroundings
from pyengine.compiler.values import MANAGER, Leave, Part, Site, Value

_STATEMENTS = {ast.For: "a loop", ast.While: "a loop", ast.Try: "try", ast.With: "with", ast.Match: "match"}


@dataclass(frozen=True)
class Translation:
    """A whole method, as the final value of each field that it may assign."""

    results: dict[Column, Node]
    exit_codes: Node
    sites: tuple[Site, ...]
    least_work: int  # about how many expressions Python evaluates on the shortest way through


class Translator:
    """Walks one method, once."""

    def __init__(self, graph: Graph, surroundings: Surroundings, definition: Definition) -> None:
        self.graph = graph
        self.flow = Flow(graph)
        self.expressions = Expressions(self.flow, surroundings, definition)
        self.definition = definition
        self._returns: list[tuple[Node, State]] = []
        self._least_work = 0

    def translate(self) -> Translation:
        """Raises Leave if no entity could get through the method natively."""
        self._bind_parameters()
        tree = self.definition.tree
        body = tree.body if isinstance(tree, ast.FunctionDef) else [ast.Expr(tree.body, lineno=tree.lineno)]
        if self._block(body):
            self._return()
        sites = tuple(self.flow.exits.values())
        if not self._returns or self.graph.true in self.flow.exits:
            line, reason = self.flow.exits.get(self.graph.true, sites[-1])
            raise Leave(reason, line)
        final = self._returns[-1][1]
        for path, state in reversed(self._returns[:-1]):
            final = State(fields=self._merge_fields(path, state, final))
        return Translation(final.fields, self.flow.exit_codes(), sites, self._least_work)

    def _bind_parameters(self) -> None:
        surroundings, signature = self.expressions.surroundings, self.definition.tree.args
        dt = self.expressions.numbers.of_float(self.graph.leaf("dt", uniform=True))
        values: list[Value] = [Part(surroundings.cls, self.graph.true), dt]
        if surroundings.manager is not None:
            values.insert(0, MANAGER)
        names = [self.definition.mangle(item.arg) for item in signature.posonlyargs + signature.args]
        if len(names) != len(values) or signature.vararg or signature.kwonlyargs or signature.kwarg:
            raise Leave("it takes other parameters than the hook's, as a decorator's wrapper does")
        if any(isinstance(node, ast.Yield | ast.YieldFrom) for node in ast.walk(self.definition.tree)):
            raise Leave("it has a yield")
        for name, value in zip(names, values, strict=True):
            self.expressions.state.variables[name] = (self.graph.true, value)

    def _block(self, statements: Sequence[ast.stmt]) -> bool:
        """Whether any entity gets to the end of them."""
        for statement in statements:
            self.flow.line = statement.lineno
            if not self.flow.attempt(partial(self._statement, statement)):
                return False
        return True

    def _statement(self, node: ast.stmt) -> bool:
        expressions = self.expressions
        match node:
            case ast.Pass() | ast.Global() | ast.Nonlocal() | ast.AnnAssign(ast.Name(), _, None):
                pass
            case ast.Expr(value):
                expressions.value(value)
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(items)) if len(targets) == len(items):
                for target, result in zip(targets, [expressions.value(item) for item in items], strict=True):
                    self._assign(target, result)
            case ast.Assign(targets, value):
                result = expressions.value(value)
                for target in targets:
                    self._assign(target, result)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._assign(target, expressions.value(value))
            case ast.AugAssign(target, operator, value):
                left, right = expressions.number(target), expressions.number(value)
                self._assign(target, expressions.numbers.binary(operator, left, right))
            case ast.Assert(test):
                self.flow.leave_if(self.graph.negate(expressions.condition(test)), "an assertion fails")
            case ast.If(test, body, otherwise):
                return self._branch(expressions.condition(test), body, otherwise)
            case ast.Return(returned):
                if returned is not None:
                    expressions.value(returned)
                self._return()
                return False
            case _:
                raise Leave(f"it uses {_STATEMENTS.get(type(node), quote(node).split()[0])}")
        return True

    def _return(self) -> None:
        self._least_work = self._least_work or self.expressions.visited
        self._returns.append((self.flow.path, self.expressions.state))

    def _assign(self, target: ast.expr, value: Value) -> None:
        expressions = self.expressions
        if isinstance(target, ast.Name) and expressions.is_local(name := self.definition.mangle(target.id)):
            expressions.state.variables[name] = (self.graph.true, value)
            return
        if not isinstance(target, ast.Attribute):
            raise Leave(f"it assigns {quote(target)}, which is not a local or a numeric field")
        owner = expressions.value(target.value)
        column, storage = expressions.field_of(owner, self.definition.mangle(target.attr), target)
        number = expressions.as_number(value, target)
        if storage is not Storage.FLOAT:
            wrong = number.is_float if storage is Storage.INT else self.graph.negate(number.is_bool)
            self.flow.leave_if(wrong, f"{quote(target)} is given a number of the wrong type")
        expressions.state.fields[column] = number.as_float if storage is Storage.FLOAT else number.as_int

    def _branch(self, mask: Node, body: Sequence[ast.stmt], otherwise: Sequence[ast.stmt]) -> bool:
        graph, flow, expressions = self.graph, self.flow, self.expressions
        entry, path, returns = expressions.state, flow.path, len(self._returns)
        ends: list[tuple[Node, State]] = []
        for side, statements in ((mask, body), (graph.negate(mask), otherwise)):
            flow.path, expressions.state = graph.both(path, side), entry.copy()
            if flow.path is not graph.false and self._block(statements):
                ends.append((flow.path, expressions.state))
        if not ends:
            return False
        expressions.state = ends[0][1] if len(ends) == 1 else self._merge(mask, ends[0][1], ends[1][1])
        # Entities that exited may stay on the path, which keeps it simple; those that returned may not.
        flow.path = path if len(self._returns) == returns else graph.either(ends[0][0], ends[-1][0])
        return True

    def _merge(self, mask: Node, first: State, second: State) -> State:
        merged = State(fields=self._merge_fields(mask, first, second))
        for name in first.variables | second.variables:
            bound_a, a = first.variables.get(name, (self.graph.false, None))
            bound_b, b = second.variables.get(name, (self.graph.false, None))
            merged.variables[name] = (
                self.graph.select(mask, bound_a, bound_b),
                self.expressions.merge(mask, a, b),
            )
        return merged

    def _merge_fields(self, mask: Node, first: State, second: State) -> dict[Column, Node]:
        current = self.expressions.current
        return {
            column: self.graph.select(mask, current(first, column), current(second, column))
            for column in first.fields | second.fields
        }
