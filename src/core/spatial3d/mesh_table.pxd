cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from pyengine._core.spatial3d.affine3 cimport Point3
from pyengine._core.spatial3d.placements cimport Placements
from pyengine._core.storage.archetype cimport Family
from pyengine._core.storage.pool cimport Pool


cpdef enum Trait:  # of an item, and of a batch
    CASTS_SHADOW = 1
    FADED = 2        # all of it is blended, whatever its surfaces are
    ADDED = 4        # it lightens what is behind it
    ON_SCREEN = 8    # it is placed relative to the camera
    FACING = 16      # a billboard
    UPRIGHT = 32     # one that turns only about y
    HIDDEN = 64
    # Only of a batch.
    IN_VIEW = 128
    MIRRORED = 256
    BLENDED = 512    # it is for the model's blended surfaces, and not the others
    ANIMATED = 1024


cdef struct Finish:  # the last 16 bytes of an instance's record
    uint32_t color   # 0xRRGGBBAA
    float alpha
    float glow
    uint32_t surface  # from the lowest byte: metallic and roughness, each 255 for the model's own; unlit


cdef struct Item:
    Finish finish
    PyObject* look   # borrowed from the pool's `looks`
    int64_t layer
    int32_t slot
    uint32_t traits


cdef class Look:
    cdef Point3 center         # of a sphere around the model at rest
    cdef double radius
    cdef uint64_t serial
    cdef public bint has_opaque, has_blended


@cython.final
cdef class PoolItems:
    cdef Pool pool
    cdef list records, looks   # by slot: the component that was last given a look, and that look
    cdef int64_t* revisions    # by slot: its revision then
    cdef uint64_t checked_at   # the pool's `writes` and `version` when no look was last out of date
    cdef uint64_t listed_at    # the same when `items` was filled, or 0
    cdef Item* items
    cdef Py_ssize_t count, capacity

    cdef int refresh(self) except -1


@cython.final
cdef class MeshTable:
    cdef Placements placements
    cdef Family family
    cdef Family animators
    cdef dict by_pool

    cdef list prepare(self)
