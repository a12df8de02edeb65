"""Definitions as they are written in the package's sources and stubs.

Run-time annotations differ between versions of Python, and the core has none, so types are read from here.
"""

import ast
import copy
import functools
import importlib
import itertools
from collections.abc import Iterator
from pathlib import Path

import pyengine as pe


@functools.cache
def statements(module: str) -> list[ast.stmt]:
    """A module's top level, with what stands under an `if`."""
    path = Path(pe.__file__).parent.joinpath(*module.split(".")[1:])
    files = (path.with_suffix(".pyi"), path.with_suffix(".py"), path / "__init__.py")
    file = next(file for file in files if file.exists())
    body = ast.parse(file.read_text(encoding="utf-8")).body
    return [inner for outer in body for inner in (outer.body if isinstance(outer, ast.If) else [outer])]


def definitions(module: str, name: str) -> list[ast.stmt]:
    """The statements that define a name; several for a function with overloads."""
    return [node for node in statements(module) if name_of(node) == name]


def name_of(node: ast.stmt) -> str | None:
    """The name that a statement defines, in a module, a class or on `self`."""
    match node:
        case ast.ClassDef(name=name) | ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name):
            return name
        case ast.AnnAssign(target=target) | ast.Assign(targets=[target]):
            match target:
                case ast.Name(id=name) | ast.Attribute(value=ast.Name(id="self"), attr=name):
                    return name
    return None


def with_docstrings(body: list[ast.stmt]) -> Iterator[tuple[ast.stmt, str]]:
    """Each statement, with the string that follows it if there is one."""
    for node, following in itertools.zip_longest(body, body[1:]):
        match following:
            case ast.Expr(value=ast.Constant(value=str(text))):
                yield node, " ".join(text.split())
            case _:
                yield node, ""


def type_text(module: str, annotation: ast.expr) -> str:
    """An annotation, with private aliases written out."""
    return ast.unparse(_Expansion(module).visit(copy.deepcopy(annotation))).replace("'", '"')


def default_text(module: str, default: ast.expr) -> str:
    """A parameter's default, with a private constant replaced by its value."""
    if isinstance(default, ast.Name) and default.id not in pe.__all__:
        return value_text(getattr(importlib.import_module(module), default.id))
    return ast.unparse(default).replace("'", '"').replace("math.", "")


def value_text(value: object) -> str:
    """A value as a game would write it."""
    return repr(value).replace("'", '"')


class _Expansion(ast.NodeTransformer):
    def __init__(self, module: str) -> None:
        self._module = module

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return self.visit(ast.parse(node.value, mode="eval").body) if isinstance(node.value, str) else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        return ast.Name(node.attr)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        return node if ast.unparse(node.value) == "Literal" else self.generic_visit(node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        # Joined again from the left, or an alias of a union would be shown in brackets.
        left, right = self.visit(node.left), self.visit(node.right)
        return ast.parse(f"{ast.unparse(left)} | {ast.unparse(right)}", mode="eval").body

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id not in pe.__all__ and (alias := _find_alias(self._module, node.id)):
            module, meaning = alias
            return _Expansion(module).visit(copy.deepcopy(meaning))
        return ast.Name(node.id.lstrip("_")[0]) if node.id.startswith("_") else node  # a type variable


def _find_alias(module: str, name: str) -> tuple[str, ast.expr] | None:
    for node in statements(module):
        match node:
            case ast.AnnAssign(annotation=ast.Name(id="TypeAlias"), value=value) if name_of(node) == name:
                return module, value
            case ast.ImportFrom(module=str(origin), names=names) if origin.startswith("pyengine."):
                if any(imported.name == name for imported in names):
                    return _find_alias(origin, name)
    return None
