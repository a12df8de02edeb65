from pyengine._core.collision.broadphase_sweep cimport Bands
from pyengine._core.collision.colliders cimport Colliders


cdef int pair_crowd(Bands bands, Colliders colliders) except -1
