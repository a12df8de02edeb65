"""Which of a world's components wait for which resources."""

from __future__ import annotations

import os
import time
from collections import deque
from operator import attrgetter
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from pyengine._core.storage.holdings import find_resources
from pyengine._core.support.errors import ArgumentError, BadValueError, StateError
from pyengine.ecs import determinism
from pyengine.resources.holders import enlist
from pyengine.resources.paths import default_folder, portable_path
from pyengine.resources.resource import Cache, Load, Resource, ResourceError
from pyengine.resources.workers import workers

if TYPE_CHECKING:
    from pyengine._core.ecs.hooks import Hooks

# After a failure, `wait` gives the other loads this many seconds, so that a quick one never races it.
_GRACE = 2.0


class _Claim:
    """Resources that are wanted by one component, or by the world itself."""

    __slots__ = ("component", "resources", "waiting")

    def __init__(self, component: Any, resources: list[Resource], waiting: bool) -> None:
        self.component = component
        self.resources = resources
        self.waiting = waiting  # the component starts when they are ready


class Tracker:
    """Loads end at any moment, but a world acts on that only in `settle`, in the order of asking."""

    def __init__(self, hooks: Hooks, assets: str | os.PathLike[str] | None) -> None:
        folder = default_folder()
        if assets is not None:
            folder = os.path.normpath(os.path.join(folder, portable_path(assets, "World(assets=...)")))
        self.cache = Cache(folder)
        self.hooks = hooks
        self._claims: dict[int, _Claim] = {}  # by the id of the component
        self._errors: deque[ResourceError] = deque()
        self._batch: WeakSet[Load] = WeakSet()  # asked for since nothing was last pending
        self._failures = 0  # and how many more of those failed
        hooks.tracker = self
        enlist(self)

    def hold(self, component: object, resources: list[Resource]) -> bool:
        """A component is about to start. Whether it has to wait."""
        if not self._request(resources):
            return False
        self._claims.pop(id(component), None)
        self._claims[id(component)] = _Claim(component, resources, waiting=True)
        self.hooks.loading = True
        return True

    def watch(self, component: object, resources: list[Resource]) -> None:
        """Load these and report their failures, with no more waiting than the component does already."""
        if len(resources) == 1 and self._is_awaited(component, resources[0]):
            return  # as when an animation assigns its image in every tick of the load
        if pending := self._request(resources):
            claim = self._claims.setdefault(id(component), _Claim(component, [], waiting=False))
            claim.resources = list({id(item): item for item in claim.resources + pending}.values())
            self.hooks.loading = True

    def discover(self, component: object, resources: list[Resource]) -> None:
        """As `watch`, for all that a component is found to hold. A failure that is known is left be."""
        news = [
            resource
            for resource in resources
            if not resource._seen_ready and ((load := resource._shared_load) is None or not load.reported)
        ]
        self.watch(component, news)

    def preload(self, resources: tuple[object, ...]) -> None:
        for item in resources:
            if not isinstance(item, (Resource, list, tuple, dict)):
                raise ArgumentError(f"preload() takes resources, such as pe.Image(path), not {item!r}")
        self.watch(None, find_resources(resources))

    def waiting(self) -> tuple[Any, ...]:
        """The components that are to start when their resources are ready."""
        claims = [claim for claim in self._claims.values() if claim.waiting]
        return tuple(claim.component for claim in claims if self.hooks.resources(claim.component) is not None)

    def wait_again(self, components: tuple[Any, ...]) -> None:
        """After a restore, these are the ones that wait."""
        for claim in self._claims.values():
            claim.waiting = False
        for component in components:
            resources = self.hooks.resources(component) or []
            self._request(resources)
            self._claims.pop(id(component), None)
            self._claims[id(component)] = _Claim(component, resources, waiting=True)
            self.hooks.loading = True

    def progress(self) -> float:
        self.hooks.sweep()
        pending = sum(not load.has_ended() for load in self._survey())
        if not self._claims:
            return 1.0
        done = self._failures + sum(load.has_ended() for load in self._batch)
        # Only `settle` makes it 1, so that whatever waited has started by then.
        return min(done / (done + pending), 0.99) if pending else 0.99

    def settle(self) -> None:
        """Note the loads that have ended, and start the components that have all they need."""
        ended = {load: claims for load, claims in self._survey().items() if load.has_ended()}
        for load, claims in ended.items():
            if load.succeeded:
                load.seen = True
            else:
                self._fail(load, claims)
        for claim in self._claims.values():
            for resource in claim.resources:
                resource._seen_ready = resource._shared_load is not None and resource._shared_load.seen
            claim.resources = [
                item for item in claim.resources if not item._seen_ready and item._shared_load not in ended
            ]
        for key, claim in list(self._claims.items()):
            if not claim.resources and self._claims.get(key) is claim:
                del self._claims[key]
                if claim.waiting:
                    self.hooks.resume(claim.component)
        if not self._claims:
            self._batch.clear()
            self._failures = 0

    def report(self) -> None:
        """Raise the earliest failure that has not been raised."""
        self.hooks.loading = bool(self._claims) or len(self._errors) > 1
        if self._errors:
            raise self._errors.popleft()

    def wait(self, timeout: float | None) -> None:
        if timeout is not None and not (isinstance(timeout, (int, float)) and timeout >= 0):
            raise BadValueError(f"timeout is a number of seconds, or None for no limit, not {timeout!r}")
        if workers.current is not None:
            raise StateError("a resource's load() cannot wait for its world; read another's 'value' instead")
        self.hooks.check_unlocked("wait for resources")
        deadline = time.monotonic() + (1e9 if timeout is None else min(timeout, 1e9))
        self._survey()  # first, to let go of what nobody wants before a worker gets to it
        self.hooks.sweep()
        while self._claims and not self._errors:  # again whenever a `start` asks for more
            late = _wait_for(loads := list(self._survey()), deadline)
            if (present := determinism.current.get()) is not None:
                for load in filter(attrgetter("done"), loads):
                    present.admit_with_parts(load)
            self.settle()
            if (late or time.monotonic() > deadline) and not self._errors and (pending := self._survey()):
                raise self._overdue(pending, timeout)
        self.report()

    def _is_awaited(self, component: object, resource: Resource) -> bool:
        """Whether the component has asked for it already, and asking again would change nothing."""
        claim, load = self._claims.get(id(component)), resource._shared_load
        if claim is None or load is None or load.done or load.cache is not self.cache:
            return False
        for item in claim.resources:
            if item is resource:
                return determinism.current.get() is None
        return False

    def _request(self, resources: list[Resource]) -> list[Resource]:
        """Returns those that are not known to be ready."""
        for resource in resources:
            load = self.cache.request(resource)
            if not load.seen and (present := determinism.current.get()) is not None:
                present.has_ended(load)  # at once, if another of its name has been admitted
            resource._seen_ready = load.seen
            if not load.seen:
                self._batch.add(load)
        return [resource for resource in resources if not resource._seen_ready]

    def _survey(self) -> dict[Load, list[_Claim]]:
        """Bring the claims up to date with what their components hold now, and give the loads they await."""
        pending: dict[Load, list[_Claim]] = {}
        for key, claim in list(self._claims.items()):
            if claim.component is not None:
                held = self.hooks.resources(claim.component)
                if held is None:
                    del self._claims[key]
                    continue
                kept = set(map(id, held))
                claim.resources = held if claim.waiting else [r for r in claim.resources if id(r) in kept]
            for resource in claim.resources:
                load = resource._shared_load or self.cache.request(resource)
                if not load.seen:
                    claims = pending.setdefault(load, [])
                    if not claims or claims[-1] is not claim:
                        claims.append(claim)
        return pending

    def _fail(self, load: Load, claims: list[_Claim]) -> None:
        load.reported = True
        self._batch.discard(load)
        self._failures += 1
        self._errors.append(load.error(self._requesters(claims), claims[0].component))
        for claim in claims:
            claim.waiting = False  # it never starts, though its other failures are still reported

    def _overdue(self, pending: dict[Load, list[_Claim]], timeout: float | None) -> ResourceError:
        load, claims = next(iter(pending.items()))
        error = ResourceError(
            f"{load.title} for {self._requesters(claims)} is still loading after {timeout:g} s; "
            "wait again, or give a longer timeout"
        )
        error.path, error.component = load.file, claims[0].component
        return error

    def _requesters(self, claims: list[_Claim]) -> str:
        first = claims[0].component
        name = "preload()" if first is None else self.hooks.describe(first)
        return name if len(claims) == 1 else f"{name} and {len(claims) - 1} more"


def _wait_for(loads: list[Load], deadline: float) -> bool:
    """Whether it gave up."""

    def all_ended() -> bool:
        return all(load.done for load in loads)

    def any_failed() -> bool:
        return any(load.done and not load.succeeded for load in loads)

    workers.wait(lambda: all_ended() or any_failed(), deadline - time.monotonic())
    return not workers.wait(all_ended, min(_GRACE, deadline - time.monotonic()))
