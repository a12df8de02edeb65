from cpython.object cimport PyObject
from libc.stdint cimport int64_t

from pyengine._core.layout cimport BOOL, FLOAT, INT, Cell, Storage
from pyengine._core.pool cimport Pool, Record, cell_of, touch


cdef extern from "Python.h":
    PyObject* Py_True
    PyObject* Py_False
    bint PyFloat_CheckExact(PyObject* value)
    bint PyLong_CheckExact(PyObject* value)
    double PyFloat_AS_DOUBLE(PyObject* value)
    long long PyLong_AsLongLongAndOverflow(PyObject* value, int* overflow)


cdef void install_accessors(object cls) noexcept


cdef inline bint to_plain_cell(PyObject* value, Storage storage, Cell* cell) noexcept:
    """False unless the value is a built-in number that the column holds exactly."""
    cdef int overflow
    cdef int64_t whole
    if storage == FLOAT and PyFloat_CheckExact(value):
        cell.f = PyFloat_AS_DOUBLE(value)
        return True
    if storage <= INT and PyLong_CheckExact(value):
        whole = PyLong_AsLongLongAndOverflow(value, &overflow)
        if storage == INT:
            cell.i = whole
            return not overflow
        cell.f = <double>whole
        return not overflow and <int>whole == whole
    cell.i = value == Py_True
    return storage == BOOL and (cell.i or value == Py_False)


cdef inline void put_cell(PyObject* record, int column, Cell cell) noexcept:
    cdef PyObject* pool = <PyObject*>(<Record>record).pool
    cell_of(<Record>record, column)[0] = cell
    if pool != <PyObject*>None:
        touch(<Pool>pool, (<Record>record).row)
