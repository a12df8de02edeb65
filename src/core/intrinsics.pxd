from pyengine._core.ir cimport IrIntrinsic


cdef int register(str name, IrIntrinsic function) except -1
