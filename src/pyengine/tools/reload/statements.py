"""What a module's top-level statements bind and use, and which of them are safe to run again."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)


@dataclass(frozen=True, eq=False)
class Statement:
    """One statement of a module or of a class's body."""

    node: ast.stmt

    @cached_property
    def text(self) -> str:
        """A dump of the syntax tree, which ignores position, comments and spacing."""
        return ast.dump(self.node)

    @cached_property
    def outline(self) -> str:
        """As `text`, but without the bodies of functions."""
        node = copy.deepcopy(self.node)
        for part in walk(node, into_classes=True):
            if isinstance(part, FUNCTIONS):
                part.body = []
        return ast.dump(node)

    @cached_property
    def binds(self) -> frozenset[str]:
        names = set()
        for part in walk(self.node):
            if isinstance(part, _DEFINITIONS):
                names.add(part.name)
            elif isinstance(part, ast.alias):
                names.add(part.asname or part.name.partition(".")[0])
            elif isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
                names.add(part.id)
        inner = (part.target for part in walk(self.node) if isinstance(part, ast.comprehension))
        return frozenset(
            names - {name.id for target in inner for name in ast.walk(target) if isinstance(name, ast.Name)}
        )

    @cached_property
    def uses(self) -> frozenset[str]:
        """The names that the statement reads, including attribute names and imported names."""
        names = set()
        for part in walk(self.node, into_classes=True):
            if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Load):
                names.add(part.id)
            elif isinstance(part, ast.Attribute):
                names.add(part.attr)
            elif isinstance(part, ast.ImportFrom):
                names.update(alias.name for alias in part.names)
            elif isinstance(part, ast.AugAssign) and isinstance(part.target, ast.Name):
                names.add(part.target.id)
        return frozenset(names)

    @cached_property
    def alters(self) -> frozenset[str]:
        """The names whose objects the statement mutates, as in `TABLE["a"] = 1` or `LEVELS.append(x)`."""
        targets: list[ast.expr] = []
        for part in walk(self.node):
            if isinstance(part, ast.Subscript | ast.Attribute) and not isinstance(part.ctx, ast.Load):
                targets.append(part)
            elif isinstance(part, ast.AugAssign):
                targets.append(part.target)
            elif isinstance(part, ast.Expr) and (method := _method_called(part)):
                targets.append(method)
        return frozenset(name for target in targets if (name := _root(target)))

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, (*_DEFINITIONS, *_IMPORTS))

    @property
    def is_inert(self) -> bool:
        node = self.node
        return isinstance(node, ast.Pass) or (
            isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        )

    def is_safe(self, fresh: set[str]) -> bool:
        """Whether the statement only defines and assigns, or calls methods of objects that are `fresh`."""
        for part in walk(self.node):
            if isinstance(part, ast.While | ast.With | ast.Raise | ast.Delete):
                return False
            if isinstance(part, ast.Name) and part.id == "__name__" and isinstance(self.node, ast.If):
                return False
            if isinstance(part, ast.AugAssign) and _root(part.target) not in fresh | self._assigned():
                return False
            if isinstance(part, ast.Expr) and not isinstance(part.value, ast.Constant):
                method = _method_called(part)
                if method is None or _root(method) not in fresh:
                    return False
        return True

    def _assigned(self) -> set[str]:
        plain = (part for part in walk(self.node) if isinstance(part, ast.Assign))
        return {target.id for part in plain for target in part.targets if isinstance(target, ast.Name)}


def walk(node: ast.AST, *, into_classes: bool = False) -> Iterator[ast.AST]:
    """The parts that run when a statement does, which leaves out the bodies of functions."""
    yield node
    for name, value in ast.iter_fields(node):
        closed = isinstance(node, (*FUNCTIONS, ast.Lambda)) or (
            isinstance(node, ast.ClassDef) and not into_classes
        )
        if not (closed and name == "body"):
            for part in value if isinstance(value, list) else [value]:
                if isinstance(part, ast.AST):
                    yield from walk(part, into_classes=into_classes)


def _method_called(line: ast.Expr) -> ast.Attribute | None:
    called = line.value.func if isinstance(line.value, ast.Call) else None
    return called if isinstance(called, ast.Attribute) else None


def _root(node: ast.expr) -> str | None:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def imports_in(tree: ast.Module) -> list[ast.stmt]:
    """The module-level imports, other than from `__future__`."""
    found = (part for part in walk(tree) if isinstance(part, _IMPORTS))
    return [part for part in found if getattr(part, "module", None) != "__future__"]


def variables_in(tree: ast.Module) -> set[str]:
    """The names that the module's functions assign."""
    return {name for part in ast.walk(tree) if isinstance(part, ast.Global) for name in part.names}


def attributes_set(function: ast.FunctionDef) -> dict[str, ast.expr]:
    """What the plain `self.name = ...` lines of a method's own block assign, the first for each name."""
    found: dict[str, ast.expr] = {}
    owner = function.args.args[0].arg if function.args.args else None
    for line in function.body:
        if isinstance(line, ast.Assign | ast.AnnAssign) and line.value is not None:
            for target in line.targets if isinstance(line, ast.Assign) else [line.target]:
                if isinstance(target, ast.Attribute) and getattr(target.value, "id", None) == owner:
                    found.setdefault(target.attr, line.value)
    return found
