from pyengine._core.collision.broadphase_sweep cimport BroadphaseSweep
from pyengine._core.collision.colliders cimport Colliders


cdef int pair_crowd(BroadphaseSweep sweep, Colliders colliders) except -1
