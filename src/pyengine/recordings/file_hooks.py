"""Passing Python's own file functions through a `Router`, while a game is recorded or replayed.

A game reads and writes its user folder with `open`, `os`, `pathlib` and `shutil`, often through a path that
it worked out on import. Giving out another folder would miss those, so the few functions beneath them all are
wrapped instead, wherever a module holds them. A wrapper that outlives the block passes every call straight
on.
"""

import gc
import glob
import importlib
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from types import FunctionType, ModuleType
from typing import Any, Self

from pyengine.saves.routing import Access, Router, current_router, routed, routing, unrouted

_Function = Callable[..., Any]

_BY_ACCESS = {
    Access.LOOK: "stat lstat access readlink chdir getxattr listxattr",
    Access.LIST: "rmdir",
    Access.UPDATE: "truncate",
    Access.TOUCH: "mkdir mkfifo utime chmod chown chflags setxattr removexattr",
    Access.REPLACE: "remove unlink",
}
_PATH_TESTS = "exists lexists isfile isdir islink"  # in C on Windows, so they do not call os.stat
_PATH_KEYWORDS = ("file", "path", "database")
_IMPLEMENTATIONS = ("posix", "nt", "_io")  # the import system calls these


@contextmanager
def hooked(router: Router) -> Iterator[None]:
    """Inside the block, every thread's files go through the router."""
    wrappers = _wrappers()
    try:
        _substitute(wrappers)
        with routing(router):
            yield
    finally:
        _substitute({wrapper: original for original, wrapper in wrappers.items()})


def _wrappers() -> dict[_Function, _Function]:
    found: dict[_Function, _Function] = {
        open: _wrap_open(open),
        os.open: _wrap(os.open, _access_of_flags),
        os.listdir: _wrap_listing(os.listdir, lambda folder, names: names),
        os.scandir: _wrap_listing(os.scandir, _Entries),
        shutil.rmtree: _wrap(shutil.rmtree, _always(Access.REPLACE)),  # it works through descriptors
        os.rename: _wrap_move(os.rename),
        os.replace: _wrap_move(os.replace),
        os.symlink: _wrap_link(os.symlink, None),
    }
    if hasattr(os, "link"):  # a browser has no hard links
        found[os.link] = _wrap_link(os.link, Access.UPDATE)
    plain = [(getattr(os, name, None), how) for how, names in _BY_ACCESS.items() for name in names.split()]
    if sys.platform == "win32":
        plain += [(getattr(os.path, name), Access.LOOK) for name in _PATH_TESTS.split()]
    with suppress(ImportError):  # by name, or every packaged game would include it
        plain.append((importlib.import_module("sqlite3").connect, Access.UPDATE))
    return found | {function: _wrap(function, _always(how)) for function, how in plain if function}


def _substitute(replacements: dict[_Function, _Function]) -> None:
    """Replace functions in every module, registered or not: a game may say `from os import listdir`."""
    by_id = {id(old): new for old, new in replacements.items()}
    modules = [module for module in list(sys.modules.values()) if type(module) is ModuleType]
    unlisted = [
        names for names in gc.get_referrers(*replacements) if type(names) is dict and "__builtins__" in names
    ]
    for names in [*map(vars, modules), *unlisted]:
        if names.get("__name__") not in _IMPLEMENTATIONS:
            names.update(
                {name: by_id[id(value)] for name, value in list(names.items()) if id(value) in by_id}
            )
    # These two keep some in their classes, as static methods and as default arguments.
    for cls in [
        value for module in (glob, tempfile) for value in vars(module).values() if isinstance(value, type)
    ]:
        for name, value in list(vars(cls).items()):
            if isinstance(value, staticmethod) and id(value.__func__) in by_id:
                setattr(cls, name, staticmethod(by_id[id(value.__func__)]))
            elif isinstance(value, FunctionType) and value.__defaults__:
                value.__defaults__ = tuple(by_id.get(id(default), default) for default in value.__defaults__)


def _text_of(path: object, folder_descriptor: object = None) -> str | None:
    """The path as a string, or None if the router has no say in it."""
    if current_router() is None or not isinstance(path, str | bytes | os.PathLike):
        return None
    text = os.fsdecode(path)
    is_plain = text and "\0" not in text and (folder_descriptor is None or os.path.isabs(text))
    return text if is_plain else None


def _always(access: Access) -> Callable[..., Access]:
    return lambda *arguments, **options: access


def _access_of_mode(mode: object = "r", *arguments: object, **options: object) -> Access:
    letters = str(mode)
    if "w" in letters or "x" in letters:
        return Access.REPLACE if "w" in letters else Access.TOUCH
    return Access.UPDATE if "+" in letters else Access.APPEND if "a" in letters else Access.READ


def _access_of_flags(flags: int, *arguments: object, **options: object) -> Access:
    if flags & os.O_TRUNC:
        return Access.REPLACE
    if flags & os.O_WRONLY and flags & os.O_APPEND:
        return Access.APPEND
    return Access.UPDATE if flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT) else Access.READ


def _wrap(function: _Function, access_of: Callable[..., Access]) -> _Function:
    @wraps(function)
    def wrapper(*arguments: Any, **options: Any) -> Any:
        if not arguments:
            arguments = tuple(options.pop(name) for name in _PATH_KEYWORDS if name in options)
        if not arguments or (text := _text_of(arguments[0], options.get("dir_fd"))) is None:
            return function(*arguments, **options)
        with routed(text, access_of(*arguments[1:], **options)) as actual, _naming(text, actual):
            return function(arguments[0] if actual == text else actual, *arguments[1:], **options)

    return wrapper


def _wrap_open(function: _Function) -> _Function:
    routing_open = _wrap(function, _access_of_mode)

    @wraps(function)
    def wrapper(file: Any, *arguments: Any, **options: Any) -> Any:
        if _text_of(file) is None or options.get("opener"):  # an opener calls os.open, which is routed
            return function(file, *arguments, **options)
        stream = routing_open(file, *arguments, **options)
        buffer: Any = getattr(stream, "buffer", stream)
        raw: Any = getattr(buffer, "raw", buffer)
        raw.name = os.fspath(file)
        return stream

    return wrapper


def _wrap_move(function: _Function) -> _Function:
    @wraps(function)
    def wrapper(src: Any, dst: Any, **options: Any) -> Any:
        source, target = _text_of(src, options.get("src_dir_fd")), _text_of(dst, options.get("dst_dir_fd"))
        if source is not None and target is not None and (router := current_router()) is not None:
            paths = os.path.abspath(source), os.path.abspath(target)
            with unrouted():
                actual = router.route_move(*paths)
            src, dst = (src, dst) if actual == paths else actual
        return function(src, dst, **options)

    return wrapper


def _wrap_link(function: _Function, access: Access | None) -> _Function:
    @wraps(function)
    def wrapper(src: Any, dst: Any, *arguments: Any, **options: Any) -> Any:
        if access is not None and (source := _text_of(src, options.get("src_dir_fd"))) is not None:
            with routed(source, access) as actual:
                src = actual
        if (target := _text_of(dst, options.get("dst_dir_fd", options.get("dir_fd")))) is not None:
            with routed(target, Access.TOUCH) as actual:
                dst = actual
        return function(src, dst, *arguments, **options)

    return wrapper


def _wrap_listing(function: _Function, present: Callable[[Any, list[Any]], Any]) -> _Function:
    @wraps(function)
    def wrapper(path: Any = None) -> Any:
        text = _text_of("." if path is None else path)
        if text is None or (router := current_router()) is None:
            return function(path)
        with unrouted(), _naming(text, None):
            names = router.listing(os.path.abspath(text))
        if names is None:
            return function(path)
        folder = text if path is None else os.fspath(path)
        return present(folder, [os.fsencode(name) for name in names] if isinstance(folder, bytes) else names)

    return wrapper


@contextmanager
def _naming(given: str, actual: str | None) -> Iterator[None]:
    """An error names the path that the game gave, since the game may show it."""
    try:
        yield
    except OSError as error:
        if actual != given and error.filename is not None:
            error.filename = given
        raise


class _Entry:
    """As `os.DirEntry`, which cannot be made from Python. It has the path that the game knows."""

    def __init__(self, folder: Any, name: Any) -> None:
        self.name, self.path = name, os.path.join(folder, name)

    def __fspath__(self) -> Any:
        return self.path

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        return os.stat(self.path, follow_symlinks=follow_symlinks)

    def inode(self) -> int:
        return self.stat(follow_symlinks=False).st_ino

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return self._is(stat.S_ISDIR, follow_symlinks)

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return self._is(stat.S_ISREG, follow_symlinks)

    def is_symlink(self) -> bool:
        return self._is(stat.S_ISLNK, False)

    def is_junction(self) -> bool:
        return False

    def _is(self, test: Callable[[int], bool], follow_symlinks: bool) -> bool:
        try:
            return test(self.stat(follow_symlinks=follow_symlinks).st_mode)
        except OSError:
            return False


class _Entries:
    """As the iterator that `os.scandir` returns."""

    def __init__(self, folder: Any, names: list[Any]) -> None:
        self._entries = (_Entry(folder, name) for name in names)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> _Entry:
        return next(self._entries)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._entries.close()
