from pyengine._core.collision.broadphase_sweep cimport BroadphaseSweep
from pyengine._core.collision.colliders cimport Colliders


cdef int find_pairs_in_tree(BroadphaseSweep sweep, Colliders colliders) except -1
