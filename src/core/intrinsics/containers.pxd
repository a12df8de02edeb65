from pyengine._core.vm.ir.instructions cimport IrIntrinsic


cdef int register(str name, IrIntrinsic function) except -1
