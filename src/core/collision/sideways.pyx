# cython: cdivision=True
"""Pushes between solid bodies that have gravity and a mass, such as a hero and a row of crates.

integration.pyx calls `solve` before they move. It finds their speeds along x by sequential impulses,
as in an inelastic collision. They then move and slide as any body does, so they never overlap, and can stack.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.math cimport fabs

from pyengine._core.collision.colliders cimport Shape
from pyengine._core.collision.hit_events cimport BUMP, note_hit
from pyengine._core.support.aabb cimport skin_of
from pyengine._core.support.memory cimport grown_capacity, resize

cdef enum:
    FEWEST_PASSES = 8
    BUDGET = 20000  # impulses in a tick, which a few bodies spend on more passes


@cython.final
cdef class SidewaysPushes:
    def __dealloc__(self):
        PyMem_Free(self.couplings)

    cdef int solve(
        self, Solids solids, HitEvents events, Mover* movers, Py_ssize_t count, double dt
    ) except -1:
        """Set each mover's `pushed_vx`."""
        cdef Py_ssize_t index
        cdef double fastest = 0
        cdef const Coupling* coupling
        self.count = 0
        for index in range(count):
            if movers[index].mass > 0:
                fastest = max(fastest, fabs(movers[index].vx))
        for index in range(count if fastest * dt > 0 else 0):
            if movers[index].mass > 0:
                couple(self, solids, movers, index, 2 * fastest * dt, dt)
        for _ in range(FEWEST_PASSES + BUDGET // (self.count + 1)):
            if relax(self, movers) <= 1e-10 * fastest:
                break
        for index in range(self.count):
            coupling = &self.couplings[index]
            if coupling.pressed > 0:
                note_push(events, movers, coupling.left, coupling.right, -1)
                note_push(events, movers, coupling.right, coupling.left, 1)
        return 0


cdef int couple(
    SidewaysPushes pushes, Solids solids, Mover* movers, Py_ssize_t left, double reach, double dt
) except -1:
    """Couple a mover with those on its right that it may meet."""
    cdef const Shape* shape = movers[left].shape
    cdef const Shape* other
    cdef Py_ssize_t index
    cdef double gap, skin = skin_of(shape.convex.box)
    for index in range(solids.near(shape, &shape.convex, reach, 0)):
        other = solids.found.items[index].owner
        if other.mover < 0 or not movers[other.mover].mass > 0 or other.x <= shape.x:
            continue
        if fabs(other.y - shape.y) > shape.half_height + other.half_height - 2 * skin:
            continue
        if solids.grounds[left] == other.id:
            continue
        if pushes.count == pushes.capacity:
            resize(&pushes.couplings, grown_capacity(pushes.capacity, 0), sizeof(Coupling))
            pushes.capacity = grown_capacity(pushes.capacity, 0)
        gap = max(other.convex.box.left - shape.convex.box.right, 0.0)
        pushes.couplings[pushes.count] = Coupling(<int32_t>left, other.mover, gap / dt, 0)
        pushes.count += 1
    return 0


cdef double relax(SidewaysPushes pushes, Mover* movers) noexcept:
    """One pass. Returns the largest change of speed."""
    cdef Py_ssize_t index
    cdef Coupling* coupling
    cdef Mover* left
    cdef Mover* right
    cdef double change, share, largest = 0
    for index in range(pushes.count):
        coupling = &pushes.couplings[index]
        left, right = &movers[coupling.left], &movers[coupling.right]
        if 1 / left.mass + 1 / right.mass == 0:
            continue
        share = 1 / (1 + right.mass / left.mass)
        change = left.vx + left.pushed_vx - right.vx - right.pushed_vx - coupling.room
        change = max(change, -coupling.pressed)
        coupling.pressed += change
        left.pushed_vx -= change * (1 - share)
        right.pushed_vx += change * share
        largest = max(largest, fabs(change))
    return largest


cdef inline int note_push(HitEvents events, Mover* movers, int32_t own, int32_t other, double nx) except -1:
    cdef double speed = max(-nx * movers[own].vx, 0.0)
    return note_hit(events, own, movers[other].slot, nx, 0, speed, BUMP)
