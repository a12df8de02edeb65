/* What destroying.pyx needs from CPython's type structure. */
#ifndef PYENGINE_DESTROYING_H
#define PYENGINE_DESTROYING_H
#include <Python.h>

/* Whether an instance has no finalizer, no weak reference, and no slots beyond those of `base`. */
static inline int is_freed_unseen(PyObject *instance, PyObject *base) {
    PyTypeObject *cls = Py_TYPE(instance);
    Py_ssize_t weak = cls->tp_weaklistoffset, size = ((PyTypeObject *)base)->tp_basicsize;
    if (cls->tp_finalize != NULL || cls->tp_del != NULL) return 0;
    if (weak != 0 && *(PyObject **)((char *)instance + weak) != NULL) return 0;
    return cls->tp_basicsize == size + (weak > 0 ? (Py_ssize_t)sizeof(PyObject *) : 0);
}

#endif
