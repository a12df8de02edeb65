/* Putting plain C functions in a class's slots, where Cython's own wrappers would cost more than the work. */
#ifndef PYENGINE_SLOTS_H
#define PYENGINE_SLOTS_H
#include <Python.h>

/* These bypass the class's dict, so CPython undoes them if __getattribute__ or __setattr__ is assigned. */
static inline void set_getter(PyObject *cls, getattrofunc getter) {
    ((PyTypeObject *)cls)->tp_getattro = getter;
    PyType_Modified((PyTypeObject *)cls);
}

static inline void set_setter(PyObject *cls, void *setter) {
    ((PyTypeObject *)cls)->tp_setattro = (setattrofunc)setter;
    PyType_Modified((PyTypeObject *)cls);
}

/* For a final class of descriptors. Each returns the function that was there. */
static inline descrgetfunc replace_descriptor_get(PyObject *cls, descrgetfunc function) {
    descrgetfunc old = ((PyTypeObject *)cls)->tp_descr_get;
    ((PyTypeObject *)cls)->tp_descr_get = function;
    return old;
}

static inline descrsetfunc replace_descriptor_set(PyObject *cls, descrsetfunc function) {
    descrsetfunc old = ((PyTypeObject *)cls)->tp_descr_set;
    ((PyTypeObject *)cls)->tp_descr_set = function;
    return old;
}

/* Have calls of a method descriptor skip CPython's checks, which the function must then make. */
static inline void set_method_call(PyObject *method, void *function) {
    ((PyMethodDescrObject *)method)->vectorcall = (vectorcallfunc)function;
}

/* Put a value in a class's own dict, bypassing its metaclass and leaving its slots alone. */
static inline int put_in_class(PyObject *cls, PyObject *name, PyObject *value) {
    PyObject *old = Py_XNewRef(PyDict_GetItem(((PyTypeObject *)cls)->tp_dict, name));
    int result = PyDict_SetItem(((PyTypeObject *)cls)->tp_dict, name, value);
    PyType_Modified((PyTypeObject *)cls);
    Py_XDECREF(old);
    return result;
}

/* A descriptor for the __dict__ of a class's instances. One module has one pair of functions. */
static inline PyObject *new_dict_descriptor(PyObject *cls, void *get, void *set) {
    static PyGetSetDef definition = {"__dict__", NULL, NULL, "dictionary for instance variables", NULL};
    definition.get = (getter)get;
    definition.set = (setter)set;
    return PyDescr_NewGetSet((PyTypeObject *)cls, &definition);
}

/* Assign a managed __dict__. The generic setter of 3.13.0 leaves the old inline values in use. */
static inline int replace_dict(PyObject *instance, PyObject *dict) {
#if PY_MINOR_VERSION == 13
    if (PyDict_Check(dict)) return _PyObject_SetManagedDict(instance, dict);
#endif
    return PyObject_GenericSetDict(instance, dict, NULL);
}

/* isinstance() for a base that decides the object's memory layout. */
static inline int extends(PyObject *object, PyObject *base) {
    PyTypeObject *cls = Py_TYPE(object);
    while (cls != NULL && cls != (PyTypeObject *)base) cls = cls->tp_base;
    return cls != NULL;
}

/* Inherit dealloc, traverse and clear, for a class that adds no storage: Cython's versions only forward. */
static inline void use_base_memory_slots(PyObject *cls) {
    PyTypeObject *type = (PyTypeObject *)cls;
    if (type->tp_basicsize == type->tp_base->tp_basicsize) {
        type->tp_dealloc = type->tp_base->tp_dealloc;
        type->tp_traverse = type->tp_base->tp_traverse;
        type->tp_clear = type->tp_base->tp_clear;
    }
}

/* Set the vectorcall that calling the class runs, unless its metaclass has a __call__. Not inherited. */
static inline void set_constructor(PyObject *cls, void *constructor) {
    ((PyTypeObject *)cls)->tp_vectorcall = (vectorcallfunc)constructor;
}

static inline int is_made_like(PyObject *cls, PyObject *base) {
    PyTypeObject *type = (PyTypeObject *)cls, *other = (PyTypeObject *)base;
    return type->tp_new == other->tp_new && type->tp_init == other->tp_init
        && !(type->tp_flags & Py_TPFLAGS_IS_ABSTRACT) && Py_TYPE(cls)->tp_call == PyType_Type.tp_call;
}

/* Call a class the ordinary way: the fallback for arguments that a fast constructor does not handle. */
static inline PyObject *call_class(PyObject *cls, PyObject *const *values, Py_ssize_t count, PyObject *names) {
    Py_ssize_t index, named = names == NULL ? 0 : PyTuple_GET_SIZE(names);
    PyObject *made = NULL, *keywords = named ? PyDict_New() : NULL;
    PyObject *arguments = named && keywords == NULL ? NULL : PyTuple_New(count);
    int failed = arguments == NULL;
    for (index = 0; !failed && index < count; index++)
        PyTuple_SET_ITEM(arguments, index, Py_NewRef(values[index]));
    for (index = 0; !failed && index < named; index++)
        failed = PyDict_SetItem(keywords, PyTuple_GET_ITEM(names, index), values[count + index]);
    if (!failed && !Py_EnterRecursiveCall(" while calling a class")) {
        made = Py_TYPE(cls)->tp_call(cls, arguments, keywords);
        Py_LeaveRecursiveCall();
    }
    Py_XDECREF(arguments);
    Py_XDECREF(keywords);
    return made;
}

/* An instance of `cls` as its base class `base` makes it. This may collect garbage. */
static inline PyObject *new_as(PyObject *base, PyObject *cls, PyObject *no_arguments) {
    return ((PyTypeObject *)base)->tp_new((PyTypeObject *)cls, no_arguments, NULL);
}

/* setattr() for a name that is known to be a string. */
static inline int assign(PyObject *target, PyObject *name, PyObject *value) {
    return Py_TYPE(target)->tp_setattro(target, name, value);
}

#endif
