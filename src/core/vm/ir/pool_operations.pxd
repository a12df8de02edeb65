# The instructions of the typed IR that reach into pools. They are too common to be calls, as intrinsics are,
# so machine.h uses them by their C names.

from cpython.object cimport PyObject
from cpython.ref cimport Py_XDECREF, Py_XINCREF
from libc.stdint cimport int64_t

from pyengine._core.storage.layout cimport Cell
from pyengine._core.storage.pool cimport (
    SKIPPED, Pool, Record, cell_of, mark_dirty, peek_record, put_cell, row_of,
)
from pyengine._core.storage.selection cimport Selection, peek_match
from pyengine._core.storage.store cimport Handle, Store
from pyengine._core.support.attributes cimport existing_dict
from pyengine._core.vm.ir.instructions cimport IrRegister
from pyengine._core.vm.ir.lookahead cimport look_ahead
from pyengine._core.vm.ir.routine cimport Rows


cdef inline bint get_column "ir_get_column"(PyObject* record, void* layout, int index, int64_t* out) noexcept:
    if <void*>(<Record>record).layout != layout:
        return False
    out[0] = cell_of(<Record>record, index).i
    return True


cdef inline bint set_column "ir_set_column"(PyObject* record, void* layout, int index, int64_t bits) noexcept:
    if <void*>(<Record>record).layout != layout:
        return False
    put_cell(record, index, Cell(i=bits))
    return True


cdef inline PyObject* get_transform "ir_transform"(PyObject* record) noexcept:
    cdef PyObject* handle = <PyObject*>(<Record>record).handle
    return handle if handle == <PyObject*>None else <PyObject*>(<Handle>handle).transform_record


cdef inline PyObject* get_world "ir_world"(PyObject* record) noexcept:
    """The component's world; None unless the component is attached."""
    cdef PyObject* pool = <PyObject*>(<Record>record).pool
    return pool if pool == <PyObject*>None else <PyObject*>(<Store>(<Pool>pool).store).world


# A pose is reached through the pools' arrays, which stay in the cache when the entities' objects do not.


cdef inline PyObject* transforms_of(PyObject* record) noexcept:
    return <PyObject*>(<Store>(<Record>record).pool.store).transforms


cdef inline Py_ssize_t pose_row "ir_pose_row"(PyObject* record) noexcept:
    """The row of the component's entity in the transform pool, or -1."""
    if (<Record>record).pool is None:
        return -1
    return row_of(<Pool>transforms_of(record), (<Record>record).pool.slots[(<Record>record).row])


cdef inline bint has_pose(PyObject* record, size_t row) noexcept:
    """Another thread may have changed the world while the run waited for the compiler."""
    return (<Record>record).pool is not None and row < <size_t>(<Pool>transforms_of(record)).count


cdef inline bint get_pose "ir_get_pose"(PyObject* record, size_t row, int index, int64_t* out) noexcept:
    if not has_pose(record, row):
        return False
    out[0] = (<Pool>transforms_of(record)).columns[index][row].i
    return True


cdef inline bint set_pose "ir_set_pose"(PyObject* record, size_t row, int index, int64_t bits) noexcept:
    if not has_pose(record, row):
        return False
    cdef PyObject* pool = transforms_of(record)
    mark_dirty(<Pool>pool, row)
    (<Pool>pool).columns[index][row].i = bits
    return True


cdef inline PyObject* next_match "ir_next_match"(PyObject* selection, Py_ssize_t position) noexcept:
    return peek_match(<Selection>selection, position)


cdef inline bint next_row "ir_next_row"(void* remaining, IrRegister* registers) noexcept:
    """Put the next component of a pass in its register, unless that one needs the runner's attention."""
    cdef Rows* rows = <Rows*>remaining
    cdef Py_ssize_t row
    cdef PyObject* record
    if rows.record != NULL and (<Record>rows.record).pool is None:  # it removed itself, and may be freed
        return False
    while rows.index < rows.end:
        row = rows.index if rows.order == NULL else rows.order[rows.index]
        if not (<Pool>rows.pool).flags[row] & SKIPPED:
            record = peek_record(<Pool>rows.pool, row)
            if record == <PyObject*>None or existing_dict(record) != NULL:
                return False
            look_ahead(rows.wanted, <Pool>rows.pool, row)
            Py_XINCREF(record)
            Py_XDECREF(rows.record)  # safe, since the pool still holds the record
            rows.record = registers[rows.register].o = record
            rows.index += 1
            rows.finished += 1
            return True
        rows.index += 1
    return False
