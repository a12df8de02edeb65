"""Finding the objects that only garbage refers to, without finalizing them.

The collector would close a dropped world's coroutines in an order of its own, and swallow their exceptions.
This does the collector's test (trial deletion) and no more: among the objects that can be reached from some
candidates, one with more references than those objects account for is held from outside.
"""

import gc
import sys
from collections import Counter
from collections.abc import Iterable
from typing import Any, TypeVar

_T = TypeVar("_T")


def unreferenced(candidates: list[_T], alive: Iterable[object]) -> list[_T]:
    """The candidates that nothing but this list keeps alive. The search stops at the objects in `alive`.

    Collect first, since garbage that the candidates do not reach counts as holding them.
    """
    fence = _fence(alive)
    was_enabled = gc.isenabled()
    gc.disable()  # a finalizer could move a reference while they are counted
    try:
        objects, inner = _explore(candidates, fence)
        objects.append(object())  # shows how many references the counting itself holds
        *counts, own = map(sys.getrefcount, objects)
        held = [item for item, count in zip(objects, counts, strict=False) if count - own > inner[id(item)]]
        kept = fence.union(map(id, _explore(held, fence)[0]))
    finally:
        if was_enabled:
            gc.enable()
    return [item for item in candidates if id(item) not in kept]


def reachable(candidates: list[_T], roots: list[object], stops: Iterable[object]) -> list[_T]:
    """The candidates that the roots lead to, other than through globals or the objects in `stops`."""
    found = _explore(roots, _fence(stops))[1]
    return [item for item in candidates if id(item) in found]


def _fence(stops: Iterable[object]) -> set[int]:
    modules = list(sys.modules.values())
    return {*map(id, stops), *map(id, modules), *map(id, gc.get_referents(*modules))}


def _explore(roots: list[Any], fence: set[int]) -> tuple[list[object], Counter[int]]:
    """What the list leads to, and by id how many references each gets from the list and from the others."""
    objects: list[object] = []
    references: Counter[int] = Counter()
    seen, layer = set(fence), [roots]
    while layer:
        found = list(filter(gc.is_tracked, gc.get_referents(*layer)))
        references.update(map(id, found))
        by_id = dict(zip(map(id, found), found, strict=True))
        layer = [item for key, item in by_id.items() if key not in seen and not _is_global_class(item)]
        seen.update(by_id)
        objects += layer
    return objects, references


def _is_global_class(item: object) -> bool:
    # Not isinstance, which would run a proxy's `__class__`.
    return issubclass(type(item), type) and "<locals>" not in getattr(item, "__qualname__", "")
