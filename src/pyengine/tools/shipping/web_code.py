"""Reading a module for what it imports, and for what a browser cannot do."""

import ast
import warnings
from collections.abc import Iterator
from typing import NamedTuple

MISSING_MODULES = frozenset(
    {
        *(
            "curses",
            "dbm",
            "ensurepip",
            "fcntl",
            "grp",
            "idlelib",
            "lzma",
            "msvcrt",
            "pty",
            "pwd",
            "readline",
        ),
        *("resource", "sqlite3", "ssl", "syslog", "termios", "tkinter", "tty", "turtle", "venv", "winreg"),
        "winsound",
    }
)
"""The parts of the standard library that Pyodide lacks."""

# These can be imported, and fail when they are used. A module stands for all that it holds.
_LACKS = {
    "threads": (
        *("threading.Thread", "threading.Timer", "_thread.start_new_thread", "asyncio.to_thread"),
        "concurrent.futures.ThreadPoolExecutor",
    ),
    "processes": (
        *("subprocess", "multiprocessing", "os.system", "os.popen", "os.fork", "os.startfile"),
        "concurrent.futures.ProcessPoolExecutor",
    ),
    "sockets": ("socket", "socketserver", "http.client", "http.server", "urllib.request.urlopen"),
}


class Import(NamedTuple):
    module: str
    """Or a name in a module, as in `math.pi`."""
    is_certain: bool
    """It is not in a function, an `if` or a `try`."""


def parse(source: bytes, python: str) -> ast.Module:
    """Raises SyntaxError or ValueError, also for syntax that is newer than this version of Python."""
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source, feature_version=(3, int(python.split(".")[1])))


def imports(tree: ast.Module) -> Iterator[Import]:
    """The absolute imports, but for those that only a type checker follows."""
    waiting: list[tuple[ast.AST, bool]] = [(tree, True)]
    for node, is_certain in waiting:
        if isinstance(node, ast.Import):
            yield from (Import(alias.name, is_certain) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (Import(f"{node.module}.{alias.name}", is_certain) for alias in node.names)
        elif isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING"):
            waiting += [(child, is_certain) for child in node.orelse]
        elif not isinstance(node, ast.expr):
            goes_on = is_certain and isinstance(node, ast.Module | ast.ClassDef)
            waiting += [(child, goes_on) for child in ast.iter_child_nodes(node)]


def names(tree: ast.Module) -> set[str]:
    """Each attribute that is used and each name that is imported."""
    found = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    return found | {node.name for node in ast.walk(tree) if isinstance(node, ast.alias)}


def impossible_uses(tree: ast.Module) -> dict[str, tuple[int, str]]:
    """For each thing that a browser lacks and the module uses, the line and the name of its first use."""
    meanings = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                meanings[alias.asname or top] = alias.name if alias.asname else top
        elif isinstance(node, ast.ImportFrom) and not node.level:
            meanings |= {alias.asname or alias.name: f"{node.module}.{alias.name}" for alias in node.names}
    uses: dict[str, tuple[int, str]] = {}
    for node in ast.walk(tree):
        root, attributes = node, ""
        while isinstance(root, ast.Attribute):
            attributes, root = f".{root.attr}{attributes}", root.value
        if isinstance(root, ast.Name) and root.id in meanings:
            name = meanings[root.id] + attributes
            for lack, users in _LACKS.items():
                is_first = lack not in uses or root.lineno < uses[lack][0]
                if is_first and any(f"{name}.".startswith(f"{user}.") for user in users):
                    uses[lack] = root.lineno, name
    return uses
