"""The scene hierarchy: parent and child links between entities.

ecs/lifecycle.pyx calls this to reparent and destroy. The links form a forest, and `Store.parents` mirrors the
handles' links by slot for native loops. A dead entity keeps its links until its slot is freed.
"""

from libc.math cimport NAN
from libc.stdint cimport int32_t
from libc.string cimport memset

from pyengine._core.storage.pool cimport note_write, row_of
from pyengine._core.storage.store cimport Frame, Store, check_reachable, describe
from pyengine._core.support.memory cimport resize

from pyengine._core.support.errors import ArgumentError, BadValueError

cdef enum:
    STEPS_FOR_EACH_COUNTED = 64  # steps up the hierarchy for each step down, which costs far more
    MOST_NOTED = 10000


cdef int check_parent(Handle child, object parent) except -1:
    cdef Handle ancestor
    if parent is None:
        return 0
    if not isinstance(parent, Handle):
        raise ArgumentError(f"the parent of {describe(child)} must be an entity or None, not {parent!r}")
    ancestor = <Handle>parent
    check_reachable(ancestor)
    if ancestor.store is not child.store:
        raise BadValueError(f"{describe(ancestor)} is in another world, so it cannot be a parent here")
    if is_within(ancestor, child):
        raise BadValueError(
            f"{describe(<Handle>parent)} cannot be the parent of {describe(child)}, "
            "which would then be its own ancestor; set that entity's parent to None first"
        )
    return 0


cdef bint is_within(Handle handle, Handle root) except -1:
    """Whether `handle` is `root` or a descendant. Costs the lesser of its depth and the subtree's size."""
    cdef list branches = None  # iterators over the root's descendants, of which some have been counted
    if not root.child_handles:
        return handle is root
    while True:
        for _ in range(STEPS_FOR_EACH_COUNTED):
            if handle is None or handle is root:
                return handle is root
            handle = handle.parent_handle
        if branches is None:
            branches = [iter(root.child_handles)]
        descendant = next(branches[-1], None)
        if descendant is None:
            branches.pop()
            if not branches:  # the climb is already longer than the subtree is deep
                return False
        elif (<Handle>descendant).child_handles:
            branches.append(iter((<Handle>descendant).child_handles))


cdef int link(Handle child, Handle parent) except -1:
    """Set a parent that `check_parent` has passed, or None to detach. Pause the garbage collector first."""
    cdef Store store = child.store
    cdef Frame* frame
    if parent is child.parent_handle:
        return 0
    if parent is not None:
        if store.parents == NULL:
            resize(&store.frames, len(store.archetype_by_slot), sizeof(Frame))
            resize(&store.parents, len(store.archetype_by_slot), sizeof(int32_t))
            memset(store.parents, 0xFF, len(store.archetype_by_slot) * sizeof(int32_t))
        if parent.child_handles is None:
            parent.child_handles = {}
            frame = &store.frames[parent.slot]
            frame.writes = store.transforms.writes
            frame.pose.rotation = NAN  # so that its sine and cosine are worked out
        parent.child_handles[child] = None
    note_link(child, parent)
    if child.parent_handle is not None:
        del child.parent_handle.child_handles[child]
    child.parent_handle = parent
    store.parents[child.slot] = -1 if parent is None else parent.slot
    note_moved(child)
    return 0


cdef inline void note_moved(Handle handle) noexcept:
    """A new parent moves an entity in the world, as a write to its transform does."""
    note_write(handle.store.transforms, row_of(handle.store.transforms, handle.slot))


cdef int note_link(Handle child, Handle parent) except -1:
    """Tell the interface's layout, if the world has one, whose children changed and which child has moved."""
    layouts = getattr(child.store.world, "_layouts", None)
    links = None if layouts is None else layouts._links
    if type(links) is not dict:
        return 0
    if len(<dict>links) >= MOST_NOTED:
        layouts._links = None  # so it checks every container instead
        return 0
    if parent is not None:
        (<dict>links).setdefault(parent, False)
    if child.parent_handle is not None:
        (<dict>links).setdefault(child.parent_handle, False)
        if child.living:
            (<dict>links)[child] = True
    return 0


cdef int unlink_all(Handle handle) except -1:
    link(handle, None)
    if handle.child_handles is not None:
        for child in handle.child_handles:
            (<Handle>child).parent_handle = None
            handle.store.parents[(<Handle>child).slot] = -1
            note_moved(<Handle>child)
        handle.child_handles = None
    return 0


cdef list living_subtree(Handle root):
    """The entity and its living descendants, deepest first, and within a depth in order of adoption."""
    cdef list level = [root], levels = []
    while level:
        levels.append(level)
        level = [
            child for parent in level for child in (<Handle>parent).child_handles or ()
            if (<Handle>child).living
        ]
    return [handle for level in reversed(levels) for handle in level]
