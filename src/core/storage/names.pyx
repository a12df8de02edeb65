"""Look-ups in `Store.named`, the index of living entities by name, for `world.find()`.

Each name maps to a dict of entities by id, and results are in order of id. A rename can break that order, so
the dict is marked, and sorted when next read. Finding the first entity stays cheap however many have died.
"""

from cpython.dict cimport PyDict_Next
from cpython.object cimport PyObject

from pyengine._core.storage.name_keys cimport key_of
from pyengine._core.support.interpreter cimport pause_gc, resume_gc

from collections import OrderedDict

cdef enum:
    LONGEST_GAP = 64  # removed entries that a plain dict may have to skip to reach its first


class EntitiesById(OrderedDict):
    """Replaces a name's plain dict once that is slow to read, or may be out of order."""

    shuffled = False


cdef dict sorted_by_id(object by_id):
    return dict(sorted(by_id.items()))


cdef object refile(Store store, object key, object convert):
    cdef int gc = pause_gc()  # a finalizer could name an entity between the copy and the assignment
    try:
        by_id = store.named[key] = convert(store.named[key])
        return by_id
    finally:
        resume_gc(gc)


cdef int note_renamed(Store store, Handle handle) except -1:
    """Call after `index_name` in a rename: the entity was appended, perhaps out of id order."""
    key = key_of(handle.entity_name)
    by_id = store.named.get(key)
    if by_id is not None and len(by_id) > 1:
        if type(by_id) is dict:
            by_id = refile(store, key, EntitiesById)
        latest = reversed(by_id)
        if next(latest) < next(latest):
            by_id.shuffled = True
    return 0


cdef object in_order(Store store, object key):
    by_id = store.named.get(key)
    if type(by_id) is not dict and by_id is not None and by_id.shuffled:
        by_id = refile(store, key, sorted_by_id)
    return by_id


cdef object first_named(Store store, object name):
    cdef Py_ssize_t position = 0
    cdef PyObject* found = NULL
    key = key_of(name)
    by_id = in_order(store, key)
    if not by_id:
        return None
    if type(by_id) is not dict:
        earliest = next(iter(by_id.values()))
    else:
        PyDict_Next(by_id, &position, NULL, &found)
        earliest = <object>found
    if not (<Handle>earliest).living:  # memory ran out while the entity was being destroyed
        return next(iter(all_named(store, name)), None)
    if position > LONGEST_GAP:
        refile(store, key, EntitiesById)
    return earliest


cdef list all_named(Store store, object name):
    by_id = in_order(store, key_of(name)) or {}
    return [handle for handle in by_id.values() if (<Handle>handle).living]
