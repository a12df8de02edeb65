# vectorise: built with -O3
"""Picks components by a bool field, without touching the objects of the others.

The interface calls this, so that a tick's Python work follows the widgets that show and not those that exist.
"""

from libc.stdint cimport int64_t

from pyengine._core.ecs.world cimport WorldCore
from pyengine._core.storage.column_map cimport column_named
from pyengine._core.storage.layout cimport BOOL, Cell
from pyengine._core.storage.pool cimport ABSENT, IDLE, WAITING, Pool
from pyengine._core.storage.store cimport record_at

from pyengine._core.support.errors import StateError

cdef enum:
    BLOCK = 64  # rows that are passed over together


def flagged(WorldCore world not None, cls, str field not None, bint value):
    """The started components of a class and its subclasses whose `field` is `value`."""
    cdef Pool pool
    cdef Py_ssize_t start, row
    cdef int column
    cdef list found = []
    if world.store is None:
        raise StateError(f"this {type(world).__name__} was not initialised; call super().__init__()")
    for pool in list(world.store.family(cls).pools):
        column = column_named(pool, field, BOOL)
        layout = pool.layout
        for start in range(0, pool.count, BLOCK):
            if pool.layout is not layout or start >= pool.count:  # making an object can run a finalizer
                break
            if start + BLOCK <= pool.count and lacks(&pool.columns[column][start], value):
                continue
            for row in range(start, start + BLOCK):
                if row >= pool.count or pool.layout is not layout:
                    break
                if (pool.columns[column][row].i != 0) == value:
                    if not pool.flags[row] & (ABSENT | IDLE | WAITING):
                        found.append(record_at(world.store, pool, row))
    return found


cdef inline bint lacks(const Cell* cells, bint value) noexcept:
    cdef int64_t differences = 0, other = not value
    cdef int index
    for index in range(BLOCK):
        differences |= cells[index].i ^ other
    return differences == 0
