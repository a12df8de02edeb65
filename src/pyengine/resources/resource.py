"""A resource, the load that gives it its value, and the cache that lets equal resources share one."""

from __future__ import annotations

import errno
import os
import threading
import weakref
from collections.abc import Hashable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Self

from pyengine._core.storage.holdings import Loadable, find_resources
from pyengine._core.support.errors import ArgumentError, EngineError, LimitError, StateError
from pyengine.ecs import determinism
from pyengine.resources.holders import look_for
from pyengine.resources.paths import default_folder, portable_path, why_missing
from pyengine.resources.usage import note_use
from pyengine.resources.workers import Cycle, Job, workers

if TYPE_CHECKING:
    from typing_extensions import TypeVar

    T = TypeVar("T", default=Any)
else:
    from typing import TypeVar

    T = TypeVar("T")

PATIENCE = 60.0
"""Seconds that a blocking call waits, unless told otherwise."""

_binding = threading.RLock()  # held while a resource is given its load
_latest_loads: weakref.WeakValueDictionary[tuple[type, Path], Load] = weakref.WeakValueDictionary()


class ResourceError(EngineError):
    """A resource could not be loaded. What its `load` raised, if anything, is the `__cause__`."""

    path: Path | None = None
    """The file."""
    component: Any = None
    """The first component that asked for it, or None."""


class ResourceLimitError(ResourceError, LimitError):
    """A file is past a stated limit."""


class UnusableFile(Exception):
    """Raised by a stock `load`, with words that are fit to show as they are."""


class OversizedFile(UnusableFile):
    """The same, for a file that is past a stated limit."""


class Resource(Loadable, Generic[T]):
    """A file that is read in the background. A component that holds one starts when it is ready.

    A subclass defines `load`. A relative path is taken from the world's asset folder.
    """

    __slots__ = ("__dict__", "__weakref__", "_given_path", "_likely_load", "_shared_load", "_sought_at")
    _given_path: Path
    _shared_load: Load | None
    _likely_load: Load | None  # kept until it has its own, in case it replaces the last one that shares it
    _sought_at: list[int] | None
    _is_saved = True  # whether a save lists it as loaded
    _has_file = True

    def __new__(cls, *args: Any, **keywords: Any) -> Self:
        self = super().__new__(cls)
        self._shared_load = self._likely_load = self._sought_at = None
        if isinstance(running := workers.current, Load):
            running.parts.append(self)
        return self

    def __init__(self, path: str | os.PathLike[str]) -> None:
        if type(self).load is Resource.load:
            raise ArgumentError(f"{type(self).__name__} has no load(); subclass it, with 'def load(self)'")
        self.path = path

    def load(self) -> T:
        """Read `self.path` and return the value. It runs on a worker thread, so it must not touch a world.

        It may use the `value` of other resources, and any that it makes are loaded with it.
        """
        raise NotImplementedError

    @property
    def path(self) -> Path:
        """The file: as it was given, and in full once loading has begun."""
        if self._shared_load is not None:
            return self._shared_load.file
        if not hasattr(self, "_given_path"):
            raise StateError(f"this {type(self).__name__} has no path; call super().__init__(path)")
        return self._given_path

    @path.setter
    def path(self, path: str | os.PathLike[str]) -> None:
        if self._shared_load is not None:
            raise StateError(f"{self!r} is in use, so its path cannot change; make another resource")
        self._given_path = portable_path(path, f"{type(self).__name__}()")
        self._likely_load = _latest_loads.get((type(self), self._given_path))
        note_use(self._given_path)

    @property
    def ready(self) -> bool:
        """Whether `value` is there. It stays False after a failure."""
        if self._shared_load is None and workers.current is None:
            look_for(self, again=False)
        load = self._shared_load
        if load is None:
            return False
        if not self._seen_ready and workers.current is None:
            if not (load.has_ended() and load.succeeded):
                return False
            self._seen_ready = load.seen = True
        return load.succeeded

    @property
    def value(self) -> T:
        """What `load` returned. If it is not `ready`, this blocks until it is, or raises `ResourceError`."""
        if self._shared_load is None and workers.current is None:
            look_for(self, again=True)
        load = self._shared_load if self.ready else self._fetch()
        assert load is not None
        return load.value  # type: ignore[no-any-return]

    def _fetch(self) -> Load:
        running = workers.current
        if isinstance(running, Load):
            return running.need(self)
        load = self._shared_load
        if load is None or load.reported:
            load = (Cache(default_folder()) if load is None else load.cache).request(self)
        if not load.finish():
            raise ResourceError(f"{self!r} is still loading after {PATIENCE:g} s; check 'ready' first")
        if (present := determinism.current.get()) is not None and not present.is_unrecorded:
            present.admit_with_parts(load)
        if not (self.ready or load.succeeded):  # under a recording, drawing gets the value before the game
            load.reported = True
            raise load.error()
        return load

    def __repr__(self) -> str:
        return f"{type(self).__name__}({getattr(self, '_given_path', Path('?')).as_posix()!r})"

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # What to load, not what was loaded.
        return _blank, (type(self),), (None, {**_settings(self), "_given_path": self._given_path})


def _blank(cls: type[Resource]) -> Resource:
    return Resource.__new__(cls)


def _settings(resource: Resource) -> dict[str, Any]:
    """The attributes that a subclass gave it."""
    state: Any = object.__getstate__(resource)
    attributes, slots = state if isinstance(state, tuple) else (state, {})
    return {**(attributes or {}), **{name: slots[name] for name in slots if name not in Resource.__slots__}}


class Load(Job):
    """One reading of a file. It lives as long as a resource that shares it."""

    def __init__(self, cache: Cache, file: Path, title: str) -> None:
        super().__init__()
        self.cache = cache
        self.file = file
        note_use(file)
        self.title = title
        self.value: Any = None
        self._stamp: tuple[int, int] | None = None  # of the file, when it was read
        self.problem: str | None = None
        self.cause: BaseException | None = None
        self._oversized = False
        self.seen = False  # the game has been shown that it succeeded
        self.reported = False  # or that it failed; the next request tries again
        self.owners: list[weakref.ref[Resource]] = []  # until it runs
        self.parts: list[Resource] = []  # the resources that it made or used
        self._used: set[int] = set()  # the ids of those whose failure `load` had the chance to catch

    @property
    def succeeded(self) -> bool:
        return self.done and self.problem is None

    def has_ended(self) -> bool:
        """As far as the game may know, which a recording decides."""
        if not self.done:
            workers.poll()
        present = determinism.current.get()
        return self.done if present is None else present.has_ended(self)

    def with_parts(self) -> list[Load]:
        found = [self]
        for whole in found:
            parts = dict.fromkeys(part._shared_load for part in whole.parts)
            found += [load for load in parts if load is not None and load not in found]
        return found

    def is_current(self) -> bool:
        """Whether reading its files again would give the same value."""
        return not self.done or (
            self.succeeded and all(load._stamp == _stamp_of(load.file) for load in self.with_parts())
        )

    def finish(self) -> bool:
        """Wait for it. False if patience runs out."""
        return self.done or workers.wait(lambda: self.done, PATIENCE)

    def run(self) -> None:
        with _binding:
            owners = (owner for ref in self.owners if (owner := ref()) is not None)
            resource = next((owner for owner in owners if owner._shared_load is self), None)
            if resource is None:
                self.problem, self.reported = "nothing wanted it any more", True
                return
        try:
            self._stamp = _stamp_of(self.file)
            self.parts = find_resources(_settings(resource))
            for part in self.parts:
                self.cache.request(part)
            value = resource.load()
            untouched = [part for part in self.parts if id(part) not in self._used]
            for part in untouched:
                self.cache.request(part)
            for part in untouched:
                self.need(part)
            self.value = value
        except BaseException as error:
            self._oversized = isinstance(error, (OversizedFile, ResourceLimitError))
            self.problem = self._explain(error)
            self.cause = None if isinstance(error, UnusableFile) else error
        self.owners = []

    def need(self, part: Resource) -> Load:
        """From inside this load, get another."""
        load = self.cache.request(part)
        try:
            workers.join(load)
        except Cycle as cycle:
            loop = " -> ".join(job.title for job in cycle.jobs if isinstance(job, Load))
            raise UnusableFile(f"resources need each other in a cycle: {loop}; remove one link") from None
        self.parts.append(part)
        self._used.add(id(part))
        if not load.succeeded:
            load.reported = True
            raise load.error()
        return load

    def error(self, requester: str = "", component: object = None) -> ResourceError:
        kind = ResourceLimitError if self._oversized else ResourceError
        error = kind(f"cannot load {self.title}{requester and ' for '}{requester}: {self.problem}")
        error.path, error.component, error.__cause__ = self.file, component, self.cause
        return error

    def _explain(self, error: BaseException) -> str:
        if isinstance(error, (UnusableFile, ResourceError)):
            return str(error)
        if isinstance(error, OSError) and isinstance(error.filename, (str, Path)):
            file = Path(os.path.abspath(error.filename))
            is_bad_name = error.errno == errno.EINVAL and not os.path.lexists(file)  # on Windows
            if is_bad_name or isinstance(error, (FileNotFoundError, NotADirectoryError)):
                return why_missing(file)
            if os.path.isdir(file):
                return f"'{file}' is a folder; name a file in it"
            return f"'{file}' cannot be read ({error.strerror})"
        import traceback

        return f"its load() raised {traceback.format_exception_only(error)[0].strip()}"


class Cache:
    """The loads of one world, by class, file and settings. It keeps none of them alive."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self._loads: weakref.WeakValueDictionary[Hashable, Load] = weakref.WeakValueDictionary()
        self._classes: set[type] = set()
        # Those of all the scenes of one stack. `_loads` stays apart, since a save lists it.
        self._shared: weakref.WeakValueDictionary[Hashable, Load] = weakref.WeakValueDictionary()

    def share_with(self, other: Cache) -> None:
        """From now on, each takes what the other has read instead of reading it again."""
        if self._shared is not other._shared and self.folder == other.folder:
            with _binding:
                other._shared.update(self._shared)
                self._shared = other._shared

    def request(self, resource: Resource) -> Load:
        """See that the resource is loaded or loading, and give its load."""
        if not resource._has_file:
            return _NOTHING_TO_LOAD
        self._classes.add(type(resource))
        load = resource._shared_load
        if load is not None and not load.reported and load.cache.folder == self.folder:
            return load
        given = resource.path if load is None else resource._given_path
        file = Path(os.path.normpath(os.path.join(self.folder, given)))
        if load is not None and not load.reported and (file == load.file or not os.path.exists(file)):
            return load
        key = _key(resource, file)
        with _binding:
            if (
                resource._shared_load is not load and resource._shared_load is not None
            ):  # another thread came first
                return resource._shared_load
            shared = self._loads.get(key) or self._borrow(key)
            load = Load(self, file, repr(resource)) if shared is None or shared.reported else shared
            if not load.done:
                load.owners.append(weakref.ref(resource))
            resource._shared_load, resource._seen_ready = load, load.seen
            resource._likely_load, _latest_loads[type(resource), given] = None, load
            if load is not shared:
                self._loads[key] = self._shared[key] = load
                workers.submit(load)
        return load

    def _borrow(self, key: Hashable) -> Load | None:
        """Another scene's load, if its files have not changed."""
        load = self._shared.get(key)
        if load is None or not load.is_current():
            return None
        self._loads[key] = load
        if parts := load.with_parts()[1:]:
            self._loads.update({key: part for key, part in self._shared.items() if part in parts})
        return load

    def holds(self, resource: Resource) -> bool:
        """Whether a request for it would find a load that has begun."""
        key = _key(resource, Path(os.path.normpath(os.path.join(self.folder, resource.path))))
        with _binding:
            return key in self._loads or key in self._shared

    def loads(self) -> list[Load]:
        """Those that are still in use."""
        with _binding:
            return list(self._loads.values())

    def ready(self) -> list[tuple[type, Path, dict[str, Any]]]:
        """The class, file and settings of each shared load that the game has seen succeed."""
        with _binding:
            keys: list[Any] = [key for key, load in self._loads.items() if load.seen and type(key) is tuple]
        keys = [key for key in keys if key[0]._is_saved]
        return [(cls, file, {name: value for name, _, value in settings}) for cls, file, *settings in keys]

    def has(self, classes: tuple[type, ...]) -> bool:
        """Whether a resource of one of these classes has been asked for."""
        return any(issubclass(cls, classes) for cls in tuple(self._classes))


_NOTHING_TO_LOAD = Load(Cache(""), Path(), "a resource made in code")
_NOTHING_TO_LOAD.done = _NOTHING_TO_LOAD.seen = _NOTHING_TO_LOAD._claimed = True  # so that no thread runs it


def _stamp_of(file: Path) -> tuple[int, int] | None:
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


def _key(resource: Resource, file: Path) -> Hashable:
    settings = _settings(resource)
    key = (type(resource), file, *((name, type(settings[name]), settings[name]) for name in sorted(settings)))
    try:
        hash(key)
    except TypeError:  # there is no telling whether another has the same settings
        return object()
    return key
