"""The paths and modules that a game's code names, found without running it.

Each expression that could build a path is worked out as far as the text allows, with `*` for a part that is
known only while the game runs. Variables are matched by name alone, across all modules. So a result is only
a candidate: `choosing` keeps those that lead to real files.
"""

import ast
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path

HERE = "\0"
"""Begins a path that comes from `__file__`, and stands for the script's folder."""

_UNKNOWN = frozenset("*")
_MOST_VALUES = 64  # of one expression
_LONGEST_PATH = 1024
_JOINING = ("Path", "PurePath", "join", "str", "fspath", "abspath", "realpath", "normpath")
_JOINING_METHODS = ("joinpath", "glob", "resolve", "absolute", "as_posix")
_IMPORTING = ("import_module", "__import__", "run_module")
_PLACEHOLDER = re.compile(r"\{[^{}]*\}|%(\(\w+\))?[\d.]*[a-z]")


@dataclass(frozen=True)
class Mention:
    """A text that may be a path, and the file that has it."""

    text: str
    source: Path
    is_part: bool = False  # of a longer path, or kept in a variable; so a folder is not wanted whole
    is_asset_folder: bool = False  # given as `assets=`


class CodePaths:
    """Reads the modules of a game whose script is in `folder`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._nodes: dict[Path, list[ast.AST]] = {}
        self._assigned: dict[str, list[tuple[ast.expr, Path]]] = defaultdict(list)
        self._parts: set[ast.AST] = set()
        self._known: dict[ast.AST, frozenset[str]] = {}

    def read(self, file: Path, tree: ast.Module) -> None:
        self._nodes[file] = list(ast.walk(tree))[::-1]  # the deepest first, to keep recursion shallow
        self._known.clear()
        for node in self._nodes[file]:
            if isinstance(node, ast.Assign | ast.AnnAssign) and node.value is not None:
                for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                    if name := _last_name(target):
                        self._assigned[name].append((node.value, file))
                        self._parts.add(node.value)

    def mentions(self) -> Iterator[Mention]:
        for file, nodes in self._nodes.items():
            values = {node: self._values(node, file) for node in nodes if _is_value(node)}
            folders = {node.value for node in nodes if isinstance(node, ast.keyword) and node.arg == "assets"}
            for node, texts in values.items():
                for text in sorted(texts - _UNKNOWN):
                    yield Mention(text, file, node in self._parts, node in folders)

    def late_imports(self) -> set[str]:
        """Patterns for the names that are given to `importlib` and the like."""
        return {
            "*" * text.startswith(".") + text
            for file, nodes in self._nodes.items()
            for node in nodes
            if isinstance(node, ast.Call) and _last_name(node.func) in _IMPORTING and node.args
            for text in self._values(node.args[0], file)
        }

    def _values(self, node: ast.AST, file: Path) -> frozenset[str]:
        if node not in self._known:
            self._known[node] = _UNKNOWN  # for a variable that is built from itself
            texts = (text for text in self._work_out(node, file) if len(text) < _LONGEST_PATH)
            self._known[node] = frozenset(islice(texts, _MOST_VALUES)) or _UNKNOWN
        return self._known[node]

    def _work_out(self, node: ast.AST, file: Path) -> Iterable[str]:
        def combined(how: Callable[..., str], *operands: ast.expr) -> Iterator[str]:
            self._parts.update(operands)
            choices = product(*(sorted(self._values(operand, file)) for operand in operands))
            return (how(*texts) for texts in islice(choices, _MOST_VALUES))

        match node:
            case ast.Constant(value=str(text)) if "\0" not in text and "\n" not in text:
                return [text.replace("\\", "/")]
            case ast.Name(id="__file__"):
                return [f"{HERE}/{Path(os.path.relpath(file, self._folder)).as_posix()}"]
            case ast.FormattedValue(value=inner):
                return combined(str, inner)
            case ast.JoinedStr(values=parts):
                return combined(lambda *texts: "".join(texts), *parts)
            case ast.BinOp(left, ast.Add(), right):
                return combined(str.__add__, left, right)
            case ast.BinOp(left, ast.Div(), right):
                return combined(_joined, left, right)
            case ast.BinOp(template, ast.Mod()) | ast.Call(ast.Attribute(template, "format")):
                return combined(lambda text: _PLACEHOLDER.sub("*", text), template)
            case ast.Attribute(inner, "parent"):
                return combined(lambda text: f"{text}/..", inner)
            case ast.Subscript(ast.Attribute(inner, "parents"), ast.Constant(value=int(count))) if count < 99:
                return combined(lambda text: text + "/.." * (count + 1), inner)
            case ast.Call(function, [inner]) if _last_name(function) == "dirname":
                return combined(lambda text: f"{text}/..", inner)
            case ast.Call(ast.Attribute(inner, "with_name"), [name]):
                return combined(lambda text, last: f"{text}/../{last}", inner, name)
            case ast.Call(ast.Attribute(inner, method), arguments) if method in _JOINING_METHODS:
                is_module = _last_name(inner) == "glob"
                return combined(_joined, *([] if is_module else [inner]), *arguments)
            case ast.Call(function, arguments) if _last_name(function) in _JOINING:
                return combined(_joined, *arguments)
            case ast.Name(name) | ast.Attribute(_, name):
                texts = {text for value, home in self._assigned[name] for text in self._values(value, home)}
                return sorted(texts if name.isupper() else texts | _UNKNOWN)
        return ()


def _joined(*texts: str) -> str:
    start = max((index for index, text in enumerate(texts) if text.startswith((HERE, "/"))), default=0)
    return "/".join(text for text in texts[start:] if text)


def _last_name(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def _is_value(node: ast.AST) -> bool:
    return isinstance(node, ast.expr) and not isinstance(getattr(node, "ctx", None), ast.Store)
