# CPython's type and thread internals, and unchecked list and tuple access. See interpreter.h.

from cpython.object cimport PyObject


cdef extern from "support/interpreter.h":
    const unsigned int NO_VERSION
    unsigned int type_version(PyObject* cls)
    unsigned int version_stamp(object cls)
    PyObject* type_lookup(object cls, object name)
    PyObject* class_of(PyObject* value)
    object call_function(PyObject* function, PyObject** args, size_t count)
    PyObject* try_function "call_function"(PyObject* function, PyObject** args, size_t count)
    void put_item(list items, Py_ssize_t index, object item)
    void empty_tuple(tuple items)
    bint is_subclass(object cls, object base)
    bint is_descriptor(PyObject* value)
    bint is_data_descriptor(PyObject* value)
    bint is_c_property(PyObject* value)
    bint is_slot_member(PyObject* value)
    bint has_plain_getattr(object value)
    bint has_instance_dict(object value)
    bint same_init(object cls, object other)
    Py_hash_t cached_hash(object text)
    bint is_tracing()
    int pause_gc()
    void resume_gc(int was_enabled)
    object allocate_as(object base, object cls)

    bint PyFunction_Check(PyObject* value)
    dict PyObject_GenericGetDict(object value, void* context)
    object PyObject_Vectorcall(object function, PyObject** args, size_t count, PyObject* keywords)
    object PyObject_VectorcallMethod(object name, PyObject** args, size_t count, PyObject* keywords)
    PyObject* list_item "PyList_GET_ITEM"(PyObject* items, Py_ssize_t index)
    PyObject* tuple_item "PyTuple_GET_ITEM"(PyObject* items, Py_ssize_t index)
    void put_list_item "PyList_SET_ITEM"(PyObject* items, Py_ssize_t index, PyObject* stolen)
