"""Hot reload of functions: existing function objects get the edited file's code.

`modules` calls this. Replacing `__code__` reaches every reference, including callbacks and closures. Old and
new code objects are matched by qualified name, then by content and order. A function whose free variables or
kind changed keeps its old code, and is reported.
"""

import gc
import inspect
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import TypeGuard

from pyengine.ecs.prefabs import FACTORIES


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """The code objects nested in this one, at any depth."""
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from codes_in(constant)


def fingerprint(code: CodeType) -> tuple[object, ...]:
    """A key for comparing code objects that ignores their position in the file."""
    constants = [fingerprint(each) if isinstance(each, CodeType) else repr(each) for each in code.co_consts]
    counts = code.co_argcount, code.co_kwonlyargcount, code.co_flags
    return code.co_code, code.co_names, code.co_varnames, code.co_freevars, counts, *constants


def successors(old: CodeType, new: CodeType) -> dict[CodeType, CodeType]:
    """Map each code object of a module's old version to its new version, where there is a clear match."""
    versions: dict[str, tuple[list[CodeType], list[CodeType]]] = defaultdict(lambda: ([], []))
    for side, module in enumerate((old, new)):
        for code in codes_in(module):
            versions[code.co_qualname][side].append(code)
    found: dict[CodeType, CodeType] = {}
    for before, after in versions.values():  # lambdas share a name, and so do a property's functions
        unchanged = defaultdict(list)
        for code in after:
            unchanged[fingerprint(code)].append(code)
        in_place = len(before) == len(after)
        for index, code in enumerate(before):
            twins = unchanged[fingerprint(code)]
            if in_place and after[index] in twins:
                found[code] = twins.pop(twins.index(after[index]))
        for code in before:
            if code not in found and (twins := unchanged[fingerprint(code)]):
                found[code] = twins.pop(0)
        edited = [code for code in before if code not in found]
        left = [code for code in after if code in unchanged[fingerprint(code)]]
        if len(edited) == len(left):
            found.update(zip(edited, left, strict=True))
    return found


def functions_of(filename: str) -> list[FunctionType]:
    """Every live function from a file, including methods, closures and decorated functions."""
    return [
        item
        for item in gc.get_objects()
        if type(item) is FunctionType and item.__code__.co_filename == filename
    ]


def swap_code(old: CodeType, new: CodeType) -> list[FunctionType]:
    """Give a module's functions their new code. Returns the functions that cannot take it."""
    pairs = successors(old, new)
    before, after = _by_unique_name(old), _by_unique_name(new)
    stuck = []
    for function in functions_of(old.co_filename):
        code = function.__code__
        successor = pairs.get(code)
        if successor is None and code.co_qualname in before and code.co_name != "<lambda>":
            successor = after.get(code.co_qualname)  # an earlier reload missed this function
        if successor is None:
            if code.co_name == "<lambda>":
                stuck.append(function)
        elif successor.co_freevars == code.co_freevars and _kind(successor) == _kind(code):
            function.__code__ = successor
        else:
            stuck.append(function)
    return stuck


def _by_unique_name(module: CodeType) -> dict[str, CodeType]:
    counts = Counter(code.co_qualname for code in codes_in(module))
    return {code.co_qualname: code for code in codes_in(module) if counts[code.co_qualname] == 1}


def _kind(code: CodeType) -> int:
    return code.co_flags & (inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR)


def _is_prefab(value: object) -> TypeGuard[FunctionType]:
    return isinstance(value, FunctionType) and "__prefab__" in vars(value)


def merge_functions(old: object, new: object) -> object:
    """The value for a name whose `def` ran again: the old function, updated, if possible; else the new."""
    inner_old, inner_new = old, new
    while isinstance(wrapped := getattr(inner_old, "__wrapped__", None), FunctionType):
        inner_old, inner_new = wrapped, getattr(inner_new, "__wrapped__", None)
    if not (isinstance(inner_old, FunctionType) and isinstance(inner_new, FunctionType)):
        return new
    if inner_old.__code__ != inner_new.__code__:
        return new
    for name in ("__defaults__", "__kwdefaults__", "__doc__"):
        setattr(inner_old, name, getattr(inner_new, name))
    if sys.version_info >= (3, 14):
        inner_old.__annotate__ = inner_new.__annotate__
    else:
        inner_old.__annotations__ = inner_new.__annotations__
    if _is_prefab(old) and _is_prefab(new) and old.__code__ is new.__code__:
        # A loaded map holds the old one, which must learn of new parameters.
        for cell, other in zip(old.__closure__ or (), new.__closure__ or (), strict=True):
            cell.cell_contents = inner_old if other.cell_contents is inner_new else other.cell_contents
        FACTORIES[inner_old.__module__, inner_old.__qualname__] = inner_old  # for saves
        return old
    if inner_old is not old or "<locals>" in inner_new.__code__.co_qualname:  # a decorator made it
        return new
    for mark in ("__topics__", "__isabstractmethod__"):
        vars(old).pop(mark, None)
    vars(old).update(vars(new))
    return old
