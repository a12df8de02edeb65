cimport cython
from libc.stdint cimport int32_t, int64_t

from pyengine._core.box cimport Box
from pyengine._core.kind cimport Family
from pyengine._core.layout cimport Cell, Storage
from pyengine._core.pool cimport ABSENT, IDLE, SKIPPED, Pool
from pyengine._core.store cimport Store, pool_for


cdef struct Shape:
    Box box
    double x, y, half_width, half_height
    double last_x, last_y  # where it was after bodies last moved
    int64_t id
    int32_t slot
    int32_t leaf   # its position in the tree of solids, or -1
    int32_t mover  # its body among those that are moving, or -1
    bint blocks    # it is solid, or one-way
    bint one_way


@cython.final
cdef class Colliders:
    cdef Store store
    cdef Family family
    cdef Shape* shapes
    cdef Py_ssize_t count, capacity
    cdef int32_t* by_slot  # entity slot -> index in `shapes`, or -1
    cdef Py_ssize_t slot_capacity

    cdef object gather(self)
    cdef int remember_places(self) except -1


cdef Cell* column(Pool pool, str name, Storage storage) except NULL
cdef object not_finite(Store store, int32_t slot, str field, double value, str fix)
cdef object bad_position(Store store, int32_t slot)


cdef inline bint in_use(Pool pool) noexcept:
    cdef Py_ssize_t row
    for row in range(pool.count):
        if not pool.flags[row] & ABSENT:
            return True
    return False


cdef inline bint takes_part(Store store, Family family, Pool pool, Py_ssize_t row) except -1:
    """Whether a row is started and enabled, and is the one that a look-up on its entity gives."""
    if pool.flags[row] & (SKIPPED | IDLE):
        return False
    return pool is family.exact or pool is pool_for(store, family, pool.slots[row])


cdef inline Shape* shape_in(Colliders colliders, int32_t slot) noexcept:
    cdef int32_t index = colliders.by_slot[slot]
    return NULL if index < 0 else &colliders.shapes[index]
