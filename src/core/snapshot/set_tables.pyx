"""Capturing and restoring the hash table of a set, on which its order of iteration depends.

Adding the same members again is not enough: where a member lands, now and later, depends on the table's
size, on earlier collisions and on the marks that removed members leave. A layout records all that.
"""

from cpython.bytes cimport PyBytes_AS_STRING
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from cpython.object cimport PyObject
from libc.stdint cimport INT32_MAX, int32_t
from libc.string cimport memcpy

from pyengine._core.support.interpreter cimport pause_gc, resume_gc

from array import array

cdef extern from "Python.h":
    ctypedef struct setentry:
        PyObject* key
        Py_hash_t hash
    ctypedef struct PySetObject:
        Py_ssize_t fill, used, mask, finger
        setentry* table
        setentry* smalltable
    enum: PySet_MINSIZE
    bint PyAnySet_Check(object value)
    int PySet_Contains(object members, object key) except -1

cdef enum:
    HEADER = 2     # numbers before the slots: the mask, and where `pop` starts
    SPARSEST = 32  # slots for each that is filled; CPython makes no sparser table


cdef PyObject* find_removed_mark() except NULL:
    probe = {0}
    probe.discard(0)
    return (<PySetObject*>probe).table[0].key


cdef PyObject* REMOVED = find_removed_mark()


cpdef bytes table_layout(object members):
    """Native 32-bit numbers: the header, and each filled slot in order, as ~slot if its member has gone."""
    if not PyAnySet_Check(members):
        raise TypeError("only a set has a table")
    cdef PySetObject* table = <PySetObject*>members
    cdef Py_ssize_t slot, count = HEADER
    if table.mask > INT32_MAX:
        return b""
    cdef bytes layout = bytes(sizeof(int32_t) * (HEADER + table.fill))
    cdef int32_t* numbers = <int32_t*>PyBytes_AS_STRING(layout)
    if <size_t>len(layout) != sizeof(int32_t) * (HEADER + table.fill):  # a finalizer changed the set
        return table_layout(members)
    numbers[0], numbers[1] = <int32_t>table.mask, <int32_t>(table.finger & INT32_MAX)
    for slot in range(table.mask + 1):
        if table.table[slot].key != NULL:
            numbers[count] = <int32_t>(~slot if table.table[slot].key == REMOVED else slot)
            count += 1
    return layout


def arrange(members, bytes layout not None, tuple items not None):
    """Move the members of a set that was just filled from `items` to where `layout` has them.

    Returns False if one could then not be found, as when strings hash differently; fill the set again.
    A layout that cannot be that of these items is ignored.
    """
    if not PyAnySet_Check(members):
        raise TypeError("only a set has a table")
    numbers = array("i", layout[:len(layout) // 4 * 4]).tolist()
    if not is_possible(numbers, len(items)):
        return True
    cdef int gc = pause_gc()
    try:
        if not replace_table(members, numbers, items):
            return True
    finally:
        resume_gc(gc)
    for item in items:
        if not PySet_Contains(members, item):
            return False
    return True


cdef bint is_possible(list numbers, Py_ssize_t count) except -1:
    cdef Py_ssize_t slot, last = -1, fill = len(numbers) - HEADER
    if fill < 0 or numbers[1] < 0:
        return False
    cdef Py_ssize_t size = <Py_ssize_t>numbers[0] + 1
    if size < PySet_MINSIZE or size & (size - 1) or fill * 3 > size * 2 or size > SPARSEST * (fill + 8):
        return False
    for slot in numbers[HEADER:]:
        count -= slot >= 0
        slot = max(slot, ~slot)
        if not last < slot < size:
            return False
        last = slot
    return count == 0


cdef bint replace_table(object members, list numbers, tuple items) except -1:
    """Runs no Python. False, with nothing changed, unless the set's members are just these objects."""
    cdef PySetObject* table = <PySetObject*>members
    cdef Py_ssize_t slot, index = 0, size = <Py_ssize_t>numbers[0] + 1
    cdef dict hashes = {}  # by address
    for slot in range(table.mask + 1):
        if table.table[slot].key != NULL and table.table[slot].key != REMOVED:
            hashes[<size_t>table.table[slot].key] = table.table[slot].hash
    if len(hashes) != len(items):
        return False
    cdef setentry* entries = <setentry*>PyMem_Calloc(size, sizeof(setentry))
    if entries == NULL:
        raise MemoryError
    try:
        for slot in numbers[HEADER:]:
            if slot < 0:
                entries[~slot] = setentry(REMOVED, -1)
                continue
            entries[slot].key = <PyObject*>items[index]
            found = hashes.pop(<size_t>entries[slot].key, None)
            if found is None:
                return False
            entries[slot].hash = found
            index += 1
        if table.table != table.smalltable:
            PyMem_Free(table.table)
        if size == PySet_MINSIZE:
            memcpy(table.smalltable, entries, size * sizeof(setentry))
            table.table = table.smalltable
        else:
            table.table, entries = entries, NULL
        table.mask, table.fill, table.finger = size - 1, len(numbers) - HEADER, numbers[1]
    finally:
        PyMem_Free(entries)
    return True
