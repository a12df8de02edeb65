from pyengine._core.bands cimport Bands
from pyengine._core.colliders cimport Colliders


cdef int pair_crowd(Bands bands, Colliders colliders) except -1
