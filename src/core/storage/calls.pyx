"""Calls a component's methods from C, and notes on any exception which component and entity it came from."""

from pyengine._core.storage.store cimport Handle, describe

from pyengine._core.support.errors import annotate

cdef extern from "Python.h":
    int raise_pending "!!PyErr_Occurred"() except 1


cdef class Tier:
    """Runs a world's message handlers, in CPython. `Native` in vm/runner.pyx overrides that."""

    cdef int run_handler(
        self, Record record, object name, PyObject* function, size_t count, PyObject* first, PyObject* second
    ) except -1:
        return call_or_blame(record, name, function, count, first, second)


cdef int blame(object error, object owner, object method, Record record) except -1:
    """Note on `error` that it came from `owner`'s method, run for `record` if that is not None."""
    note = f"in {type(owner).__name__}.{method}"
    if record is not None and record is not owner:
        note += f" for {type(record).__name__}"
    if record is not None and record.handle is not None:
        note += f" on {describe(<Handle>record.handle)}"
    annotate(error, note)
    return 0


cdef int finish_call(
    Record record, object name, bint failed, size_t count, PyObject* first, PyObject* second
) except -1:
    """The slow path of `call_or_blame`, kept separate because entering a `try` has a cost."""
    try:
        if failed:
            raise_pending()
        else:
            call_method(record, name, count, first, second)
    except BaseException as error:
        blame(error, record, name, record)
        raise
    return 0
