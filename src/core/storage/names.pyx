"""Reading the entities of one name in order of id, however they came by it and however many have died."""

from cpython.dict cimport PyDict_Next
from cpython.object cimport PyObject

from pyengine._core.storage.name_keys cimport key_of
from pyengine._core.support.interpreter cimport pause_gc, resume_gc

from collections import OrderedDict

cdef enum:
    LONGEST_GAP = 64  # of removed entries, which a plain dict steps over to reach its first


class Bearers(OrderedDict):
    """Takes the place of a name's plain dict once that has become slow to read."""

    shuffled = False


cdef dict sorted_by_id(object bearers):
    return dict(sorted(bearers.items()))


cdef object refile(Store store, object key, object convert):
    cdef int gc = pause_gc()  # a finalizer could name an entity between the copy and its filing
    try:
        bearers = store.named[key] = convert(store.named[key])
        return bearers
    finally:
        resume_gc(gc)


cdef int note_renamed(Store store, Handle handle) except -1:
    """It has just been put last among the bearers of its name, where it may not belong."""
    key = key_of(handle.label)
    bearers = store.named.get(key)
    if bearers is not None and len(bearers) > 1:
        if type(bearers) is dict:
            bearers = refile(store, key, Bearers)
        latest = reversed(bearers)
        if next(latest) < next(latest):
            bearers.shuffled = True
    return 0


cdef object in_order(Store store, object key):
    bearers = store.named.get(key)
    if type(bearers) is not dict and bearers is not None and bearers.shuffled:
        bearers = refile(store, key, sorted_by_id)
    return bearers


cdef object earliest_bearer(Store store, object name):
    cdef Py_ssize_t position = 0
    cdef PyObject* found = NULL
    key = key_of(name)
    bearers = in_order(store, key)
    if not bearers:
        return None
    if type(bearers) is not dict:
        earliest = next(iter(bearers.values()))
    else:
        PyDict_Next(bearers, &position, NULL, &found)
        earliest = <object>found
    if not (<Handle>earliest).living:  # memory ran out as it died
        return next(iter(bearers_of(store, name)), None)
    if position > LONGEST_GAP:
        refile(store, key, Bearers)
    return earliest


cdef list bearers_of(Store store, object name):
    bearers = in_order(store, key_of(name)) or {}
    return [handle for handle in bearers.values() if (<Handle>handle).living]
