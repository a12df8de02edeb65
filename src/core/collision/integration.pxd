from pyengine._core.collision.motion cimport Motion


cdef tuple advance(Motion motion, double dt, bint is_version_1)
