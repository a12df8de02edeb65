cimport cython
from libc.math cimport fabs
from libc.stdint cimport int32_t, int64_t, uint64_t

from pyengine._core.spatial3d.affine3 cimport Affine, most_stretch, set_identity
from pyengine._core.storage.archetype cimport Family
from pyengine._core.storage.layout cimport Cell
from pyengine._core.storage.pool cimport Pool, row_of
from pyengine._core.storage.store cimport Store, id_of


cdef enum:  # the parts of a local pose
    AT = 0, TURN = 3, SIZE = 7, PARTS = 10


cdef struct ParentFrame:  # a parent's cached world matrix
    Affine matrix
    uint64_t stamp
    int32_t below  # scratch for `ancestors_matrix`: the child to compute next, or -1


@cython.final
cdef class Placements:
    cdef Store store
    cdef Family family
    cdef object fields       # the names of the pose's columns
    cdef Placements host     # of the world whose entities carry this one's roots, or None
    cdef Family carriers

    # Set by `prepare`, and valid until Python next runs.
    cdef Pool pool           # None if no entity ever had a transform
    cdef const Cell* now[PARTS]
    cdef uint64_t stamp
    cdef ParentFrame* frames  # by slot
    cdef Py_ssize_t frame_count

    # The columns as they were before the last tick.
    cdef double* past        # part -> row
    cdef int32_t* past_rows  # by slot; -1 if the slot had none, or is not to be interpolated
    cdef int32_t* past_parents
    cdef Py_ssize_t past_capacity, past_slot_count
    cdef uint64_t past_writes, past_compactions, past_version
    cdef int64_t past_tick, first_new_id
    cdef double lag
    cdef bint is_same_structure  # whether every entity and parent is still as `remember` found it
    cdef bint has_forgotten

    cdef int prepare(self) except -1
    cdef void inherit(self, int32_t slot, Affine* matrix) noexcept


cdef inline Py_ssize_t past_row(Placements self, int32_t slot) noexcept:
    if slot >= self.past_slot_count:
        return -1
    if not self.is_same_structure:
        if id_of(self.store, slot) >= self.first_new_id:
            return -1
        if self.past_parents[slot] != (-1 if self.store.parents == NULL else self.store.parents[slot]):
            return -1
    return self.past_rows[slot]


@cython.cdivision(True)
cdef inline double local_matrix(Placements self, int32_t slot, Affine* out) noexcept:
    """Returns its largest scale, negated if it mirrors."""
    cdef Py_ssize_t row = -1 if self.pool is None else row_of(self.pool, slot)
    if row < 0:
        set_identity(out)
        return 1
    cdef double px = self.now[0][row].f, py = self.now[1][row].f, pz = self.now[2][row].f
    cdef double x = self.now[3][row].f, y = self.now[4][row].f, z = self.now[5][row].f
    cdef double w = self.now[6][row].f
    cdef double sx = self.now[7][row].f, sy = self.now[8][row].f, sz = self.now[9][row].f
    cdef double lag = self.lag, kept, old
    cdef Py_ssize_t step = self.past_capacity
    cdef const double* was
    if lag > 0:
        row = past_row(self, slot)
        if row >= 0:
            was, kept = self.past + row, 1 - lag
            px += (was[0] - px) * lag
            py += (was[step] - py) * lag
            pz += (was[2 * step] - pz) * lag
            was += TURN * step
            old = was[0] * x + was[step] * y + was[2 * step] * z + was[3 * step] * w
            old = lag if old >= 0 else -lag  # the short way round
            x, y = x * kept + was[0] * old, y * kept + was[step] * old
            z, w = z * kept + was[2 * step] * old, w * kept + was[3 * step] * old
            was += (SIZE - TURN) * step
            # A change of sign is a flip, which must not be interpolated through zero.
            if min(was[0] * sx, was[step] * sy, was[2 * step] * sz) >= 0:
                sx += (was[0] - sx) * lag
                sy += (was[step] - sy) * lag
                sz += (was[2 * step] - sz) * lag
    cdef double norm = x * x + y * y + z * z + w * w
    cdef double two = 2 / norm if norm > 1e-300 else 0
    cdef double x2 = x * two, y2 = y * two, z2 = z * two
    out.m[0], out.m[1], out.m[2] = (1 - y * y2 - z * z2) * sx, (x * y2 - w * z2) * sy, (x * z2 + w * y2) * sz
    out.m[4], out.m[5], out.m[6] = (x * y2 + w * z2) * sx, (1 - x * x2 - z * z2) * sy, (y * z2 - w * x2) * sz
    out.m[8], out.m[9], out.m[10] = (x * z2 - w * y2) * sx, (y * z2 + w * x2) * sy, (1 - x * x2 - y * y2) * sz
    out.m[3], out.m[7], out.m[11] = px, py, pz
    cdef double most = max(fabs(sx), fabs(sy), fabs(sz))
    return -most if sx * sy * sz < 0 else most


cdef inline bint inherits(Placements self, int32_t slot) noexcept:
    return self.host is not None or (self.store.parents != NULL and self.store.parents[slot] >= 0)


cdef inline double world_matrix(Placements self, int32_t slot, Affine* out) noexcept:
    """That of an occupied slot, after `prepare`. Returns at least its largest scale."""
    cdef double stretch = local_matrix(self, slot, out)
    if not inherits(self, slot):
        return fabs(stretch)
    self.inherit(slot, out)
    return most_stretch(out)
