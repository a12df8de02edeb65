"""Entities made from a recipe, whose components can go and be made again."""

from pyengine._core.storage.store cimport check_reachable, describe

from pyengine._core.ecs.events import Loaded, Unloaded
from pyengine._core.support.errors import StateError


cdef class RecipeCore:
    """The base of recipes. `spawn` and `load` use a subclass's `_combine(items)`, `_make()` and `_name`."""


cdef Handle spawn_prefab(Lifecycle lifecycle, tuple items, object name, object order, object parent):
    first = [item for item in items if isinstance(item, RecipeCore)][0]
    components, recipe = first._combine(items)
    return lifecycle.spawn(tuple(components), first._name if name is None else name, order, parent, recipe)


cdef bint can_change(Handle handle, str action) except -1:
    check_reachable(handle)
    if handle.recipe is None:
        raise StateError(
            f"{describe(handle)} has no recipe to be made again from, so it cannot {action}; "
            "spawn it from a function marked @pe.prefab"
        )
    handle.store.check_unlocked(f"{action} an entity")
    return handle.living


cdef int load(Handle handle) except -1:
    if not can_change(handle, "load") or not handle.unloaded:
        return 0
    cdef Lifecycle lifecycle = <Lifecycle>handle.store.lifecycle
    transform = handle.store.transforms.layout.cls
    components = tuple([
        component for component in handle.recipe._make()
        if type(component) is not transform
        and not (getattr(component, "__supplied__", False) and type(component) in handle)  # which it kept
    ])
    if not handle.unloaded:  # the factory loaded it
        return 0
    handle.unloaded = False
    try:
        lifecycle.add(handle, components)
    except BaseException:
        handle.unloaded = True
        raise
    if not handle.unloaded:
        lifecycle.mailbox.post(Loaded(handle), None, 0)
    return 0


cdef int unload(Handle handle) except -1:
    if not can_change(handle, "unload") or handle.unloaded:
        return 0
    cdef Lifecycle lifecycle = <Lifecycle>handle.store.lifecycle
    handle.unloaded = True
    lifecycle.mailbox.post(Unloaded(handle), None, 0)
    return lifecycle.strip(handle)
