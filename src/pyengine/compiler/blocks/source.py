"""Finding a function's syntax tree, and making sure that it is the code that would run."""

import __future__

import ast
import functools
import linecache
import os
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType, FunctionType

from pyengine.compiler.blocks.values import Leave

_FUTURE_FLAGS = __future__.annotations.compiler_flag


@dataclass(frozen=True)
class Definition:
    """A function's code, and the source that compiles to it."""

    code: CodeType
    tree: ast.FunctionDef | ast.Lambda
    class_name: str  # of the innermost class around it, or empty

    @functools.cached_property
    def local_names(self) -> frozenset[str]:
        """From 3.12 the code lists its comprehensions' variables too, even one named as a global is."""
        outer = {self.mangle(name) for name in _declared_outer(self.tree)}
        return frozenset((*self.code.co_varnames, *self.code.co_cellvars)) - outer

    def mangle(self, name: str) -> str:
        """The name as Python sees it here, which differs for `__private` ones."""
        owner = self.class_name.lstrip("_")
        return f"_{owner}{name}" if owner and name.startswith("__") and not name.endswith("__") else name


def source_file(code: CodeType) -> str:
    """Where its source is. PyInstaller names files from its bundle, not from the working folder."""
    bundle = getattr(sys, "_MEIPASS", None)
    return os.path.join(bundle, code.co_filename) if bundle else code.co_filename


def find_definition(function: FunctionType) -> Definition:
    """Raises Leave if there is no source, or if it was edited after the function was made."""
    code = function.__code__
    text = ""
    for _ in range(2):  # the second time with the file read again, as after a reload
        text = "".join(linecache.getlines(source_file(code), function.__globals__))
        candidates = _definitions(text, code.co_filename, code.co_flags & _FUTURE_FLAGS)
        for definition in candidates.get((code.co_firstlineno, code.co_name), ()):
            if definition.code == code:
                return definition
        linecache.checkcache(source_file(code))
    if not text:
        raise Leave("its source is not available; define it in a file")
    raise Leave("its source no longer matches the code that is loaded")


@functools.lru_cache(maxsize=16)
def _definitions(text: str, filename: str, flags: int) -> dict[tuple[int, str], list[Definition]]:
    # The whole file is compiled, because a function's bytecode depends on the scopes around it.
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, filename)
            module = compile(tree, filename, "exec", flags, dont_inherit=True)
    except (SyntaxError, ValueError):
        return {}
    trees: dict[tuple[int, str], list[tuple[ast.FunctionDef | ast.Lambda, str]]] = {}
    for node, class_name in _functions(tree):
        if isinstance(node, ast.Lambda):
            key = (node.lineno, "<lambda>")
        else:
            key = (node.decorator_list[0].lineno if node.decorator_list else node.lineno, node.name)
        trees.setdefault(key, []).append((node, class_name))
    found: dict[tuple[int, str], list[Definition]] = {}
    for code in _codes(module):
        key = (code.co_firstlineno, code.co_name)
        if len(trees.get(key, ())) == 1:  # two lambdas on a line cannot be told apart
            found.setdefault(key, []).append(Definition(code, *trees[key][0]))
    return found


def _functions(tree: ast.AST) -> Iterator[tuple[ast.FunctionDef | ast.Lambda, str]]:
    pending = [(tree, "")]
    while pending:
        node, class_name = pending.pop()
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            yield node, class_name
        for child in ast.iter_child_nodes(node):
            inside = isinstance(node, ast.ClassDef) and isinstance(child, ast.stmt)
            pending.append((child, getattr(node, "name", "") if inside else class_name))


def _declared_outer(scope: ast.AST) -> Iterator[str]:
    for child in ast.iter_child_nodes(scope):
        if isinstance(child, ast.Global | ast.Nonlocal):
            yield from child.names
        elif not isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.expr):
            yield from _declared_outer(child)


def _codes(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _codes(constant)
