"""One pass: a method run for the rows of one pool."""

cimport cython
from cpython.object cimport PyObject

from pyengine._core.calls cimport blame, call_method
from pyengine._core.interpreter cimport PyObject_VectorcallMethod
from pyengine._core.pool cimport SKIPPED, Record
from pyengine._core.store cimport record_at


@cython.final
cdef class Runner:
    def __cinit__(self, Store store not None, Pool pool not None, manager):
        self.store = store
        self.pool = pool
        self.manager = manager

    cdef int run(self, const int32_t* rows, Py_ssize_t count, object dt) except -1:
        cdef Py_ssize_t index, row
        for index in range(count):
            row = index if rows == NULL else rows[index]
            if not self.pool.flags[row] & SKIPPED:
                self.call(row, dt)
        return 0

    cdef int call(self, Py_ssize_t row, object dt) except -1:
        cdef Record record = record_at(self.store, self.pool, row)
        cdef (PyObject*)[3] args = [<PyObject*>self.manager, <PyObject*>record, <PyObject*>dt]
        self.python_calls += 1
        try:
            if self.manager is None:
                call_method(record, "update", 1, <PyObject*>dt, NULL)
            else:
                PyObject_VectorcallMethod("each", args, 3, NULL)
        except BaseException as error:
            if self.manager is None:
                blame(error, record, "update", record)
            else:
                blame(error, self.manager, "each", record)
            raise
        return 0
