"""Turning a doctest's examples into functions, since the tier takes nothing else.

CPython tests generator expressions, unpacking and much of generators only with doctests. An example becomes
the body of a function in which every name is global, and whose expression statements are displayed.
"""

import ast
import symtable
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType, FunctionType
from typing import Any
from unittest import mock

from conformance.forcing import Caller
from conformance.outcomes import Tier

_NAME, _DISPLAY = "example", "__display__"


class _Displayer(ast.NodeTransformer):
    """Does what the interactive prompt does with an expression outside any function or class."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        call = ast.Call(ast.Name(_DISPLAY, ast.Load()), [node.value], [])
        return ast.copy_location(ast.Expr(ast.copy_location(call, node)), node)

    def visit_FunctionDef(self, node: ast.AST) -> ast.AST:
        return node

    visit_AsyncFunctionDef = visit_ClassDef = visit_FunctionDef


def _unnested(code: CodeType) -> CodeType:
    """With the qualified names that its lambdas and generator expressions have at the top of a module."""
    constants = tuple(_unnested(item) if type(item) is CodeType else item for item in code.co_consts)
    return code.replace(co_consts=constants, co_qualname=code.co_qualname.removeprefix(f"{_NAME}.<locals>."))


def function_code(source: str, file: str, flags: int) -> CodeType:
    """Its one parameter is the display hook. Raises SyntaxError for what only a module may hold."""
    tree = ast.parse(f"def {_NAME}({_DISPLAY}): pass")
    function = tree.body[0]
    assert isinstance(function, ast.FunctionDef)
    names = [
        name for name in symtable.symtable(source, file, "exec").get_identifiers() if name.isidentifier()
    ]
    function.body += [ast.Global(names)] if names else []
    function.body += _Displayer().visit(ast.parse(source, file)).body
    module = compile(ast.fix_missing_locations(tree), file, "exec", flags, dont_inherit=True)
    return _unnested(next(item for item in module.co_consts if type(item) is CodeType))


@contextmanager
def examples_called_by(caller: Caller) -> Iterator[None]:
    """Doctest has no hook for this, so its `compile` and `exec` are shadowed."""

    def compile_example(source: str, file: str, mode: str, flags: int, dont_inherit: bool) -> CodeType:
        plain: CodeType = compile(source, file, mode, flags, dont_inherit)  # it may be meant to fail
        try:
            return function_code(source, file, flags)
        except SyntaxError:
            return plain

    def run_example(code: CodeType, namespace: dict[str, Any]) -> None:
        if code.co_name == _NAME:
            caller.call(FunctionType(code, namespace), sys.displayhook)
        else:
            caller.note(Tier.REFUSED, "it has an example that cannot be in a function")
            exec(code, namespace)

    with mock.patch.multiple("doctest", create=True, compile=compile_example, exec=run_example):
        yield
