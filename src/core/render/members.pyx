"""Finds the components that steer a frame rather than appear in it, such as post effects.

Unlike a query, this finds every one on an entity that has several, and leaves out those that are not running.
"""

from pyengine._core.ecs.world cimport WorldCore
from pyengine._core.storage.column_map cimport column_named
from pyengine._core.storage.layout cimport BOOL
from pyengine._core.storage.pool cimport IDLE, SKIPPED, Pool
from pyengine._core.storage.store cimport Store, record_at
from pyengine._core.support.interpreter cimport pause_gc, resume_gc


def running(WorldCore world not None, cls, Py_ssize_t most, str unless=None):
    """At most so many started and enabled components of a class, but none whose flag `unless` is set."""
    cdef Store store = world.store
    cdef Pool pool
    cdef Py_ssize_t row
    cdef int column
    cdef list found = []
    if store is None:
        return found
    cdef tuple pools = store.family(cls).pools
    cdef int gc = pause_gc()
    try:
        for pool in pools:
            column = -1 if unless is None else column_named(pool, unless, BOOL)
            for row in range(pool.count):
                if len(found) >= most:
                    return found
                if not pool.flags[row] & (SKIPPED | IDLE) and (column < 0 or not pool.columns[column][row].i):
                    found.append(record_at(store, pool, row))
    finally:
        resume_gc(gc)
    return found
