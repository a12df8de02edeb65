"""Finding a function's syntax tree, and making sure that it is the code that would run.

Only the function's own lines are parsed. Its bytecode also depends on the scopes around it, so they are
rebuilt in outline from its code object, and the tree is accepted if it then compiles to that very code.
"""

import __future__

import ast
import dis
import functools
import itertools
import linecache
import os
import re
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from inspect import CO_NESTED
from types import CodeType, FunctionType
from typing import TypeAlias

from pyengine.compiler.blocks.values import Leave
from pyengine.compiler.slicing import checkpoint, paced

_Function: TypeAlias = ast.FunctionDef | ast.Lambda
_FUTURE_FLAGS = __future__.annotations.compiler_flag
_MOST_ENDS = 50  # how many candidate ends of a function's source are tried
_SECONDS_A_TOKEN = 1.2e-6  # to parse it, and again to compile it
_DELIMITER = re.compile(rb"[,:;)\]}]")
_TOKEN = re.compile(r'#.*|"""[^"]*"""|\w+|\S')


@dataclass(frozen=True)
class Definition:
    """A function's code, and the source that compiles to it."""

    code: CodeType
    tree: _Function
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
    """The path of a code object's source. PyInstaller's paths are relative to its bundle."""
    bundle = getattr(sys, "_MEIPASS", None)
    return os.path.join(bundle, code.co_filename) if bundle else code.co_filename


def find_definition(function: FunctionType) -> Definition:
    """Raises Leave if there is no source, or if it was edited after the function was made."""
    code = function.__code__
    lines: list[str] = []
    for _ in range(2):  # the second time with the file read again, as after a reload
        checkpoint()
        lines = linecache.getlines(source_file(code), function.__globals__)
        texts = _lambda_texts(code, lines) if code.co_name == "<lambda>" else _def_texts(code, lines)
        for text in itertools.islice(texts, _MOST_ENDS):
            try:
                definition = _verified(code, code.co_qualname, text)
            except (SyntaxError, ValueError):
                continue
            if definition is not None:
                return definition
            if code.co_name != "<lambda>":
                break
        linecache.checkcache(source_file(code))
    if not lines:
        raise Leave("its source is not available")
    raise Leave("its source no longer matches the code that is loaded")


def _def_texts(code: CodeType, lines: Sequence[str]) -> Iterator[str]:
    """Candidate sources for a `def`, at its own lines and columns. A string or bracket can hide its end."""
    first = code.co_firstlineno
    if not 0 < first <= len(lines):
        return
    depth = _indentation(lines[first - 1])
    margin = "\n" * (first - 2) + "if 1:\n" if depth else "\n" * (first - 1)
    last = max(first, max((line or 0 for _, _, line in code.co_lines()), default=0))
    for end in paced(range(last, len(lines))):
        if _indentation(lines[end]) <= depth and lines[end].lstrip()[:1] not in ("", "#", ")", "]", "}"):
            yield margin + "".join(lines[first - 1 : end])
    yield margin + "".join(lines[first - 1 :])


def _lambda_texts(code: CodeType, lines: Sequence[str]) -> Iterator[str]:
    """The same for a lambda, whose code says where its body ends, short of any parentheses around that."""
    first = code.co_firstlineno
    last, end = max(((line or 0, column or 0) for _, line, _, column in code.co_positions()), default=(0, 0))
    if not 0 < first <= last <= len(lines):
        return
    own = "".join(lines[first - 1 : last - 1]).encode() + lines[last - 1].encode()[: end or None]
    for keyword in re.finditer(rb"\blambda\b", own.partition(b"\n")[0]):
        start = keyword.start()
        # Replace the text before the lambda with "(", inside which indentation does not matter.
        margin = "\n" * (first - 1) + "(".ljust(start) if start else "\n" * (first - 2) + "(\n"
        # Without columns, as for a constant body on 3.12, it may end at any delimiter.
        stops = [] if end else [mark.start() for mark in _DELIMITER.finditer(own, start)]
        for stop, closing in itertools.product([*stops, len(own)], range(1, 5)):
            yield margin + own[start:stop].decode(errors="replace") + "\n" + ")" * closing


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))


@functools.lru_cache(maxsize=256)
def _verified(code: CodeType, qualified_name: str, text: str) -> Definition | None:
    """None if the text is not this code's. Equal code objects may differ in their qualified names."""
    expected = _SECONDS_A_TOKEN * len(_TOKEN.findall(text.lstrip()))
    checkpoint(expected)
    with warnings.catch_warnings(action="ignore"):
        statements = ast.parse(text).body
    statement = statements[0].body[0] if statements and isinstance(statements[0], ast.If) else None
    statement = statement or next(iter(statements), None)
    tree = statement.value if isinstance(statement, ast.Expr) else statement
    if statement is None or not isinstance(tree, ast.FunctionDef | ast.Lambda):
        return None
    if getattr(tree, "name", "<lambda>") != code.co_name:  # such as the code of its annotations
        return None
    module, class_name = _outline(code, statement)
    checkpoint(expected)
    with warnings.catch_warnings(action="ignore"):
        compiled = compile(module, code.co_filename, "exec", code.co_flags & _FUTURE_FLAGS, dont_inherit=True)
    return Definition(code, tree, class_name) if code in _candidates(compiled, module, tree) else None


def _candidates(compiled: CodeType, module: ast.Module, tree: _Function) -> Iterable[CodeType]:
    """The codes that may be the tree's own. Only a lambda can share a name and a line with one inside it."""
    if isinstance(tree, ast.FunctionDef):
        return _codes(compiled)
    scope: ast.AST = module
    while isinstance(scope, ast.Module | ast.ClassDef | ast.FunctionDef):
        # The last, since those of its default values come before it.
        compiled = [constant for constant in compiled.co_consts if isinstance(constant, CodeType)][-1]
        scope = scope.body[-1]
    return (compiled,)


def _outline(code: CodeType, statement: ast.stmt) -> tuple[ast.Module, str]:
    """A module with the statement in scopes like those of the code, and the innermost class's name."""
    names = code.co_qualname.split(".")
    scopes = [
        (name.isidentifier() and inner != "<locals>", name if name.isidentifier() else "_")
        for name, inner in itertools.pairwise(names)
        if name != "<locals>"
    ]
    if code.co_flags & CO_NESTED and all(is_class for is_class, _ in scopes):
        scopes.insert(0, (False, "_"))
    variables = ", ".join(name for name in code.co_freevars if name.isidentifier())
    lines = [f"import {name}" for name in _imported_names(code, statement)]
    for depth, (is_class, name) in enumerate(scopes):
        lines.append(" " * depth + (f"class {name}:" if is_class else f"def {name}({variables}):"))
    module = ast.parse("\n".join([*lines, " " * len(scopes) + "pass"]))
    body = module.body
    while isinstance(body[-1], ast.ClassDef | ast.FunctionDef):
        body = body[-1].body
    body[-1] = statement
    return module, next((name for is_class, name in reversed(scopes) if is_class), "")


def _imported_names(code: CodeType, statement: ast.stmt) -> set[str]:
    """The names to declare as imported. `name.f()` compiles to a method call unless `name` is imported."""
    names = {
        node.func.value.id
        for node in paced(ast.walk(statement))
        if isinstance(node, ast.Call)
        and isinstance(node.func, ast.Attribute)
        and isinstance(node.func.value, ast.Name)
    }
    for each in (code, *_codes(code)) if names else ():
        instructions = (one for one in paced(dis.get_instructions(each)) if one.opname != "EXTENDED_ARG")
        for owner, load in itertools.pairwise(instructions):
            if (
                _loads_method(load)
                and not load.is_jump_target
                and owner.opname not in ("LOAD_ATTR", "LOAD_CONST")
            ):
                name = owner.argval[-1] if isinstance(owner.argval, tuple) else owner.argval
                names -= {one for one in names if one == name or _may_mangle_to(one, name)}
    return names


def _loads_method(instruction: dis.Instruction) -> bool:
    if sys.version_info < (3, 12):
        return instruction.opname == "LOAD_METHOD"
    return instruction.opname == "LOAD_ATTR" and bool((instruction.arg or 0) & 1)


def _may_mangle_to(name: str, mangled: object) -> bool:
    return name.startswith("__") and isinstance(mangled, str) and mangled.endswith(name)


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
