"""The colliders of a world as plain boxes, read afresh from their pools for each use."""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.math cimport isfinite
from libc.string cimport memset

from pyengine._core.box cimport box_at, is_finite
from pyengine._core.layout cimport BOOL, FLOAT, Entry, find_entry
from pyengine._core.memory cimport grown_capacity, resize
from pyengine._core.pool cimport touch
from pyengine._core.pose cimport Pose, world_pose
from pyengine._core.store cimport describe, id_of

from pyengine._core.errors import ArgumentError, BadValueError


cdef Cell* column(Pool pool, str name, Storage storage) except NULL:
    """A field's column, in a pool that is in use. It is good until Python next runs."""
    cdef Entry* entry = find_entry(pool.layout, name)
    if entry == NULL or entry.storage != storage:
        kind = "float" if storage == FLOAT else "bool" if storage == BOOL else "int"
        raise ArgumentError(
            f"{pool.layout.cls.__name__}.{name} must stay a plain {kind} field, which collision reads "
            f"directly; write '{name}: {kind} = ...'"
        )
    return pool.columns[entry.index]


cdef object not_finite(Store store, int32_t slot, str field, double value, str fix):
    return BadValueError(f"{field} on {describe(store.handle(slot))} is {value}; {fix}")


cdef object bad_position(Store store, int32_t slot):
    cdef Pose pose = world_pose(store, slot)
    fix = "give it a finite position, or destroy it"
    if isfinite(pose.x):
        return not_finite(store, slot, "Transform.y", pose.y, fix)
    return not_finite(store, slot, "Transform.x", pose.x, fix)


@cython.final
cdef class Colliders:
    """What `gather` found holds only until Python next runs, so its users pause the garbage collector."""

    def __cinit__(self, Store store not None, collider_class):
        self.store = store
        self.family = store.family(collider_class)

    def __dealloc__(self):
        PyMem_Free(self.shapes)
        PyMem_Free(self.by_slot)

    cdef object gather(self):
        """Returns None, or the error for the first collider that was left out for its numbers."""
        cdef Py_ssize_t index, capacity, slots = len(self.store.kind_by_slot)
        for index in range(self.count):
            self.by_slot[self.shapes[index].slot] = -1
        self.count = 0
        if slots > self.slot_capacity:
            resize(&self.by_slot, slots, sizeof(int32_t))
            memset(self.by_slot, 0xFF, slots * sizeof(int32_t))
            self.slot_capacity = slots
        if self.family.rows() > self.capacity:
            capacity = grown_capacity(self.capacity, self.family.rows())
            resize(&self.shapes, capacity, sizeof(Shape))
            self.capacity = capacity
        fault = None
        for pool in self.family.pools:
            if in_use(<Pool>pool):
                fault = gather_pool(self, <Pool>pool, fault)
        return fault

    cdef int remember_places(self) except -1:
        """Note where each shape is now, so that the next tick knows how far a platform has come."""
        cdef Pool pool
        cdef Py_ssize_t row
        cdef Shape* shape
        for pool in self.family.pools:
            if not in_use(pool):
                continue
            last_x, last_y = column(pool, "_last_x", FLOAT), column(pool, "_last_y", FLOAT)
            placed = column(pool, "_placed", BOOL)
            for row in range(pool.count):
                shape = shape_in(self, pool.slots[row]) if pool.slots[row] >= 0 else NULL
                placed[row].i = shape != NULL
                if shape != NULL:
                    last_x[row].f, last_y[row].f = shape.x, shape.y
                touch(pool, row)
        return 0


cdef object gather_pool(Colliders colliders, Pool pool, object fault):
    cdef Store store = colliders.store
    cdef Py_ssize_t row
    cdef Shape* shape
    cdef Pose pose
    width, height = column(pool, "width", FLOAT), column(pool, "height", FLOAT)
    solid, one_way = column(pool, "solid", BOOL), column(pool, "one_way", BOOL)
    last_x, last_y = column(pool, "_last_x", FLOAT), column(pool, "_last_y", FLOAT)
    placed = column(pool, "_placed", BOOL)
    for row in range(pool.count):
        if not takes_part(store, colliders.family, pool, row):
            continue
        shape = &colliders.shapes[colliders.count]
        shape.slot = pool.slots[row]
        pose = world_pose(store, shape.slot)
        shape.x, shape.y = pose.x, pose.y
        shape.half_width, shape.half_height = width[row].f / 2, height[row].f / 2
        shape.box = box_at(pose.x, pose.y, shape.half_width, shape.half_height)
        if not is_finite(shape.box) or width[row].f < 0 or height[row].f < 0:
            if fault is None:
                fault = bad_shape(store, pool, shape, width[row].f, height[row].f)
            continue
        shape.last_x = last_x[row].f if placed[row].i else pose.x
        shape.last_y = last_y[row].f if placed[row].i else pose.y
        shape.id = id_of(store, shape.slot)
        shape.leaf = shape.mover = -1
        shape.one_way = one_way[row].i
        shape.blocks = solid[row].i or one_way[row].i
        colliders.by_slot[shape.slot] = <int32_t>colliders.count
        colliders.count += 1
    return fault


cdef object bad_shape(Store store, Pool pool, Shape* shape, double width, double height):
    if not isfinite(shape.x) or not isfinite(shape.y):
        return bad_position(store, shape.slot)
    name, fix = pool.layout.cls.__name__, "give it a finite size of 0 or more"
    if width >= 0 and isfinite(shape.box.left) and isfinite(shape.box.right):
        return not_finite(store, shape.slot, f"{name}.height", height, fix)
    return not_finite(store, shape.slot, f"{name}.width", width, fix)
