/* What the core needs from CPython's type and thread structures. None of it runs Python code unless it says so. */
#ifndef PYENGINE_INTERPRETER_H
#define PYENGINE_INTERPRETER_H
#include <Python.h>

/* Changes whenever the class or a base is modified; 0 while the class has no tag. */
static inline unsigned int type_version(PyObject *cls) { return ((PyTypeObject *)cls)->tp_version_tag; }

/* Never a real tag, so a cache stamped with it is always checked again. */
#define NO_VERSION ((unsigned int)-1)

static inline unsigned int version_stamp(PyObject *cls) {
    return type_version(cls) ? type_version(cls) : NO_VERSION;
}

static inline PyObject *type_lookup(PyObject *cls, PyObject *name) {
    return _PyType_Lookup((PyTypeObject *)cls, name);
}

static inline PyObject *class_of(PyObject *value) { return (PyObject *)Py_TYPE(value); }

/* Calls a function written in Python, which needs none of PyObject_Vectorcall's checks. */
static inline PyObject *call_function(PyObject *function, PyObject *const *arguments, size_t count) {
    PyObject *result;
    Py_INCREF(function); /* in case the call replaces it */
    result = ((PyFunctionObject *)function)->vectorcall(function, arguments, count, NULL);
    Py_DECREF(function);
    /* CPython 3.11 loses an exception if memory runs out while it leaves a frame. */
    return result != NULL || PyErr_Occurred() ? result : PyErr_NoMemory();
}

/* The index must be in range, and dropping the item that was there must be safe. */
static inline void put_item(PyObject *list, Py_ssize_t index, PyObject *item) {
    PyObject *old = PyList_GET_ITEM(list, index);
    PyList_SET_ITEM(list, index, Py_NewRef(item));
    Py_DECREF(old);
}

/* Make a tuple that nobody else holds like a new one. Dropping its items may run their finalizers. */
static inline void empty_tuple(PyObject *tuple) {
    for (Py_ssize_t index = 0; index < PyTuple_GET_SIZE(tuple); index++)
        Py_CLEAR(((PyTupleObject *)tuple)->ob_item[index]);
#if PY_VERSION_HEX >= 0x030E0000
    ((PyTupleObject *)tuple)->ob_hash = -1;
#endif
}

static inline int is_subclass(PyObject *cls, PyObject *base) {
    return PyType_IsSubtype((PyTypeObject *)cls, (PyTypeObject *)base);
}

static inline int is_descriptor(PyObject *value) { return Py_TYPE(value)->tp_descr_get != NULL; }
static inline int is_data_descriptor(PyObject *value) { return Py_TYPE(value)->tp_descr_set != NULL; }
static inline int is_c_property(PyObject *value) { return Py_IS_TYPE(value, &PyGetSetDescr_Type); }
static inline int is_slot_member(PyObject *value) { return Py_IS_TYPE(value, &PyMemberDescr_Type); }

static inline int has_plain_getattr(PyObject *value) {
    return Py_TYPE(value)->tp_getattro == PyObject_GenericGetAttr;
}

static inline int has_instance_dict(PyObject *value) {
    return Py_TYPE(value)->tp_dictoffset != 0 || (Py_TYPE(value)->tp_flags & Py_TPFLAGS_MANAGED_DICT);
}

static inline int same_init(PyObject *cls, PyObject *other) {
    return ((PyTypeObject *)cls)->tp_init == ((PyTypeObject *)other)->tp_init;
}

/* The hash that a string has already worked out, or -1. */
static inline Py_hash_t cached_hash(PyObject *text) { return ((PyASCIIObject *)text)->hash; }

static inline int is_tracing(void) { return PyThreadState_Get()->c_tracefunc != NULL; }

/* Before 3.12 any allocation may collect garbage, and so run a finalizer that changes the world. */
static inline int pause_gc(void) { return PyGC_Disable(); }
static inline void resume_gc(int was_enabled) { if (was_enabled) PyGC_Enable(); }

/* An instance of `cls`, initialised only as far as its base class `base`. */
static inline PyObject *allocate_as(PyObject *base, PyObject *cls) {
    int gc = pause_gc();
    PyObject *arguments = PyTuple_New(0);
    PyObject *made = arguments ? ((PyTypeObject *)base)->tp_new((PyTypeObject *)cls, arguments, NULL) : NULL;
    Py_XDECREF(arguments);
    resume_gc(gc);
    return made;
}

#endif
