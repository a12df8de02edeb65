"""Hot reload of one module: only the statements that changed, or depend on a change, run again.

`Project` calls `Module.apply`. Top-level statements are compared by syntax tree. Definitions are merged into
the existing functions and classes. A statement with side effects, or one that would replace part of the
running game, is reported and skipped.
"""

import __future__

import ast
import copy
import dataclasses
import linecache
import os
import sys
import warnings
import weakref
from collections.abc import Callable
from dataclasses import MISSING, dataclass, field
from enum import Enum
from functools import partial
from importlib.util import decode_source
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from pyengine._core.ecs.entity import Entity
from pyengine._core.ecs.inspection import component_counts
from pyengine.app.game import Game
from pyengine.ecs.component import Component
from pyengine.ecs.manager import Manager
from pyengine.tools.reload import classes, functions, instances
from pyengine.tools.reload.statements import FUNCTIONS, Statement, attributes_set, imports_in, variables_in
from pyengine.world.world import World

_PATCH, _MERGE = "__patch__", "__merge__"  # in a module's scope, while a class statement runs again
_SET_UP = ("__init__", "__post_init__", "start")
_PLAIN = (int, float, complex, str, bytes, tuple, frozenset, range, Enum)


@dataclass
class Changes:
    """What this reload has changed so far. It survives a failure, so that the next save can resume."""

    say: Callable[[str], None]
    unfinished: bool = False
    values: set[str] = field(default_factory=set)  # names that now hold something else
    functions: set[str] = field(default_factory=set)  # names of the edited functions
    classes: set[type] = field(default_factory=set)  # classes whose statements ran again
    # Functions left on old code.
    stuck: "weakref.WeakSet[FunctionType]" = field(default_factory=weakref.WeakSet)
    later: list[Callable[[], None]] = field(default_factory=list)  # to run after components are migrated


class Version:
    """A file's text, compiled as a whole. Making one raises `SyntaxError`."""

    def __init__(self, data: bytes, filename: str) -> None:
        self.data = data
        self.code: CodeType = compile(data, filename, "exec", dont_inherit=True)
        self.text = decode_source(data)
        with warnings.catch_warnings(action="ignore"):
            self.tree = ast.parse(data, filename)
        self.statements = [Statement(node) for node in self.tree.body]


class Module:
    """A module with the version of its file that it is running."""

    def __init__(self, module: ModuleType, data: bytes) -> None:
        self.module = module
        self.filename = str(module.__file__)
        self.path = Path(os.path.abspath(self.filename))  # not resolved, since a save may replace a link
        with warnings.catch_warnings(action="ignore"):  # the import has shown them
            self.version = self._latest = Version(data, self.filename)
        self._scope = vars(module)
        self._unsure: set[str] = set()  # names that a version bound before it failed
        self._show_source()

    def read(self) -> Version:
        """The file as it is now. One that is missing or empty is taken to be in the middle of a save."""
        try:
            data = self.path.read_bytes()
        except FileNotFoundError:
            data = b""
        if not data or data == self._latest.data:
            return self._latest
        linecache.cache.pop(self.filename, None)  # a SyntaxError takes its line from there
        try:
            return Version(data, self.filename)
        except (ValueError, LookupError) as error:  # null bytes, or a wrong encoding
            raise SyntaxError(str(error), (self.filename, 1, None, None)) from None
        finally:
            self._show_source()

    def edits(self, version: Version) -> list[Statement]:
        """The statements that are new or changed."""
        known = {statement.text for statement in self.version.statements}
        return [each for each in version.statements if each.text not in known or each.binds & self._unsure]

    def apply(self, version: Version, changes: Changes) -> None:
        """Run a version's edited statements, and any that depend on them or on `changes`."""
        if version is not self._latest:
            changes.stuck.update(functions.swap_code(self._latest.code, version.code))
            self._latest = version
            self._show_source()
        edits, variables = self.edits(version), variables_in(version.tree)
        earlier = {name: each for each in self.version.statements for name in each.binds}
        fresh: set[str] = set()
        for statement in version.statements:
            if statement.is_inert:
                continue
            edited = statement in edits
            if isinstance(statement.node, ast.ImportFrom) and not edited:
                self._import_again(statement, changes)
            elif edited or self._is_outdated(statement, changes, variables, fresh):
                self._consider(statement, edited, earlier, changes, fresh)
        self._drop_missing(earlier, changes)
        self.version, self._unsure = version, set()

    def _show_source(self) -> None:
        """Tracebacks and the compiler see the text that runs, whatever is being typed into the file."""
        lines = [line + "\n" for line in self._latest.text.split("\n")]
        linecache.cache[self.filename] = len(self._latest.data), None, lines, self.filename

    def _where(self, node: ast.stmt) -> str:
        return f"{self.path.name}, line {node.lineno}"

    def _is_outdated(
        self, statement: Statement, changes: Changes, variables: set[str], fresh: set[str]
    ) -> bool:
        if isinstance(statement.node, ast.ClassDef):
            cls = self._scope.get(statement.node.name)
            if isinstance(cls, type) and not changes.classes.isdisjoint(cls.__mro__[1:]):
                return True
        if statement.is_definition or not statement.binds:
            return bool(statement.uses & changes.values or statement.alters & fresh)
        if statement.alters & fresh:
            return True
        if not statement.uses & (changes.values | changes.functions) or statement.binds & variables:
            return False
        # Anything else may be the state of the game.
        return all(name.isupper() or isinstance(self._scope.get(name), _PLAIN) for name in statement.binds)

    def _consider(
        self,
        statement: Statement,
        edited: bool,
        earlier: dict[str, Statement],
        changes: Changes,
        fresh: set[str],
    ) -> None:
        node = statement.node
        outlines = () if statement.is_definition or not edited else self.version.statements
        if any(each.outline == statement.outline for each in outlines) and not statement.binds & self._unsure:
            return  # only function bodies under an `if` changed, and `swap_code` has updated those
        if not statement.is_definition and (self._is_live(statement) or not statement.is_safe(fresh)):
            cause = (
                "was edited"
                if edited
                else f"uses {min(statement.uses & (changes.values | fresh), default='a change')}"
            )
            changes.say(f"{self._where(node)} {cause}, but does not run again; restart for that")
            return
        before = {name: self._scope.get(name, MISSING) for name in statement.binds}
        was_unsure = bool(self._unsure & statement.binds)
        self._unsure |= statement.binds
        if isinstance(node, ast.ClassDef):
            old = earlier.get(node.name)
            self._note_set_up(node, old, changes)
            only_bodies = old is not None and old.outline == statement.outline and not was_unsure
            outdated = self._is_outdated(statement, changes, set(), set())
            if outdated or not only_bodies or len(changes.stuck):
                self._run_class(node, old, changes)
        else:
            self._run(node)
        for name, value in before.items():
            self._settle(name, value, changes, fresh)
        if isinstance(node, FUNCTIONS) and edited:
            changes.functions.add(node.name)
            if before[node.name] is not MISSING and (node.name == "setup" or self._is_running(node.name)):
                changes.say(f"{node.name}() has run already; its edit counts only if it is called again")

    def _is_live(self, statement: Statement) -> bool:
        """Whether a statement would start a game, or rebind a name that holds part of this one."""
        held = [self._scope.get(name) for name in statement.binds]
        attached = any(isinstance(value, Component) and hasattr(value, "entity") for value in held)
        parts = attached or any(isinstance(value, World | Game | Entity | Manager) for value in held)
        return parts or bool(statement.uses & {"run", "Game", "World"} and "(" in ast.unparse(statement.node))

    def _is_running(self, name: str) -> bool:
        frame: Any = sys._getframe()
        while frame and not (frame.f_globals is self._scope and frame.f_code.co_qualname == name):
            frame = frame.f_back
        return frame is not None

    def _settle(self, name: str, old: object, changes: Changes, fresh: set[str]) -> None:
        """Rebind a name to its old object, updated in place, if that can replace the new one."""
        new = self._scope.get(name, MISSING)
        if new is old or new is MISSING:
            return
        self._scope[name] = old  # in case merging raises
        self._scope[name] = new = classes.merge_classes(old, functions.merge_functions(old, new))
        if new is not old and not (isinstance(new, _PLAIN) and instances.same(old, new)):
            changes.values.add(name)
            fresh.add(name)
            if isinstance(old, type) and isinstance(new, type) and self._defines(old, name):
                changes.say(
                    f"{name} is a new class now; objects and subscriptions that exist keep the old one"
                )

    def _defines(self, cls: type, name: str) -> bool:
        return (cls.__module__, cls.__qualname__) == (self._scope["__name__"], name)

    def _run(self, node: ast.stmt, scope: dict[str, Any] | None = None) -> None:
        # A function's bytecode depends on which names its module imports, and must be that of the whole file.
        imports = ast.If(ast.Constant(False), [ast.Pass(), *imports_in(self._latest.tree)], [])
        tree = ast.fix_missing_locations(ast.Module([imports, node], []))
        flags = self._latest.code.co_flags & __future__.annotations.compiler_flag
        with warnings.catch_warnings(action="ignore"):
            code = compile(tree, self.filename, "exec", flags, dont_inherit=True)
        exec(code, self._scope if scope is None else scope)

    def _run_class(self, node: ast.ClassDef, old: Statement | None, changes: Changes) -> None:
        cls = self._scope.get(node.name)
        if not (isinstance(cls, type) and self._defines(cls, node.name) and classes.can_patch(cls)):
            self._run(node)
            return
        known = {Statement(part).text for part in getattr(old and old.node, "body", ())}
        kept: set[str] = set()
        redone = set(changes.values)
        for part in map(Statement, node.body):
            if part.text not in known or part.uses & redone or node.name in changes.values:
                redone |= part.binds
            elif isinstance(part.node, ast.Assign | ast.AnnAssign) and not callable(
                vars(cls).get(min(part.binds, default=""))
            ):
                kept |= part.binds  # may hold state, such as a counter or a registry
        patched = copy.copy(node)
        hook = ast.keyword("metaclass", ast.Name(_PATCH, ast.Load()))
        patched.keywords = [*(each for each in node.keywords if each.arg != "metaclass"), hook]
        patched.body = [line for part in node.body for line in _with_merging(part)]
        outlines = {Statement(part).outline for part in getattr(old and old.node, "body", ())}
        alike = {
            name for part in map(Statement, node.body) if part.outline in outlines for name in part.binds
        }

        def merge(name: str, new: object) -> object:
            inner = vars(cls).get(name)
            return inner if inner is not None and name in alike else classes.merge_classes(inner, new)

        self._scope |= {_PATCH: partial(classes.patch_class, cls, kept), _MERGE: merge}
        try:
            self._run(patched)
        finally:
            del self._scope[_PATCH], self._scope[_MERGE]
        changes.classes.add(cls)
        if dataclasses.is_dataclass(cls) and self._scope[node.name] is cls:
            instances.fill_dataclass(cls)

    def _note_set_up(self, node: ast.ClassDef, old: Statement | None, changes: Changes) -> None:
        """Queue the attributes that an edit adds to `__init__` or `start`, for existing instances."""
        cls = self._scope.get(node.name)
        earlier = {
            part.name: part
            for part in getattr(old and old.node, "body", ())
            if isinstance(part, ast.FunctionDef)
        }
        for method in node.body if isinstance(cls, type) and old is not None else ():
            if isinstance(method, ast.FunctionDef) and method.name in _SET_UP and isinstance(cls, type):
                was = earlier.get(method.name)
                if was is None or ast.dump(was) != ast.dump(method):
                    known = attributes_set(was) if was else {}
                    lines = [item for item in attributes_set(method).items() if item[0] not in known]
                    owner = method.args.args[0].arg if lines else ""
                    changes.later.append(
                        partial(instances.add_attributes, cls, owner, lines, self._scope, changes.say)
                    )
                    if not lines or len(method.body) != len(lines) + len(was.body if was else ()):
                        changes.say(f"{node.name}.{method.name}() does not run again for those that exist")

    def _import_again(self, statement: Statement, changes: Changes) -> None:
        """Take the new values of what an unchanged `from ... import` names."""
        node = statement.node
        assert isinstance(node, ast.ImportFrom)
        origins = {alias.asname or alias.name: alias.name for alias in node.names}
        if (
            not changes.values
            or node.module == "__future__"
            or not ("*" in origins or statement.uses & changes.values)
        ):
            return
        taken = {key: self._scope.get(key) for key in ("__name__", "__package__", "__spec__")}
        self._run(node, taken)
        later = {
            name for each in self._latest.statements if each.node.lineno > node.lineno for name in each.binds
        }
        for name, value in taken.items():
            if origins.get(name, name) in changes.values and name not in later:
                self._scope[name] = value
                changes.values.add(name)

    def _drop_missing(self, earlier: dict[str, Statement], changes: Changes) -> None:
        """Handle names deleted from the file. They stay defined for existing objects, but managers stop."""
        present = {name for statement in self._latest.statements for name in statement.binds}
        for name in sorted((earlier.keys() | self._unsure) - present):
            cls = self._scope.get(name)
            if isinstance(cls, type) and self._defines(cls, name):
                if issubclass(cls, Manager):
                    classes.retire(self._scope.pop(name))
                elif issubclass(cls, Component) and any(
                    cls in component_counts(world) for world in instances.every(World)
                ):
                    changes.say(f"{name} has left {self.path.name}, but the entities that have one keep it")


def _with_merging(part: ast.stmt) -> list[ast.stmt]:
    """Merge a nested class right after its statement, since the next line may take a default from it."""
    if not isinstance(part, ast.ClassDef):
        return [part]
    line = ast.parse(f"{part.name} = {_MERGE}({part.name!r}, {part.name})").body[0]
    return [part, ast.increment_lineno(line, part.lineno - 1)]
