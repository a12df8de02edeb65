"""The primitives of the generic form: the steps of CPython's interpreter that have no function in Python.

vm/ir/frames.pyx applies them. Also here are the functions that materialise the objects which specialised code
elides; those run no Python.
"""

from cpython.object cimport PyObject
from cpython.ref cimport Py_XDECREF, Py_XINCREF

from pyengine._core.support.attributes cimport put_attribute
from pyengine._core.support.interpreter cimport type_lookup
from pyengine._core.vm.ir.frames cimport add_traceback
from pyengine._core.vm.ir.instructions cimport ir_seek_dict, ir_seek_sequence, ir_swap_handled

import types
from functools import partial
from types import CellType, FunctionType

from pyengine._core.vm.ir.frames import ABSENT, UNBOUND, hide_file_of, unbound_local

cdef extern from "Python.h":
    """
    static PyObject **function_member(PyObject *function, int flag) {
        PyFunctionObject *made = (PyFunctionObject *)function;
    #if PY_VERSION_HEX >= 0x030E0000
        if (flag == 16) return &made->func_annotate;
    #endif
        return flag == 1 ? &made->func_defaults : flag == 2 ? &made->func_kwdefaults
            : flag == 4 ? &made->func_annotations : &made->func_closure;
    }
    static PyObject *bind_descriptor(PyObject *found, PyObject *owner) {
        descrgetfunc get = Py_TYPE(found)->tp_descr_get;
        return get == NULL ? Py_NewRef(found) : get(found, owner, (PyObject *)Py_TYPE(owner));
    }
    """
    PyObject** function_member(object function, int flag)
    object bind_descriptor(object found, object owner)
    object PyFunction_New(object code, object namespace)
    object PyCell_New(PyObject* value)
    int PyCell_Set(object cell, PyObject* value) except -1
    PyObject* PyCell_GET(object cell)
    bint PyExceptionClass_Check(object cls)
    bint PyErr_GivenExceptionMatches(object error, object wanted)
    PyObject* PyErr_GetHandledException()
    long PyLong_AsLongAndOverflow(object value, int* overflow) except? -1

cdef object unbound = UNBOUND, absent = ABSENT
cdef object lazy_import = getattr(types, "LazyImportType", None)  # from 3.15


def load_global(dict namespace not None, dict builtins not None, name):
    value = namespace.get(name, unbound)
    if value is unbound:
        namespace = builtins
        value = namespace.get(name, unbound)
    if value is unbound:
        raise NameError(f"name '{name}' is not defined", name=name)
    if type(value) is lazy_import:
        value = namespace[name] = value.resolve()
    return value


def store_global(value, dict namespace not None, name):
    namespace[name] = value


def delete_global(dict namespace not None, name):
    if namespace.pop(name, unbound) is unbound:
        raise NameError(f"name '{name}' is not defined", name=name)


def store_attribute(value, owner, name):
    setattr(owner, name, value)


def store_item(value, container, key):
    container[key] = value


def sort_by_keys(list items not None, list keys not None, bint reverse):
    items.sort(key=partial(next, iter(keys)), reverse=reverse)


def make_cell(value):
    return PyCell_New(NULL if value is unbound else <PyObject*>value)


def load_cell(cell, name, bint is_free):
    if type(cell) is CellType and PyCell_GET(cell) != NULL:
        return <object>PyCell_GET(cell)
    if not is_free:
        unbound_local(name)
    if name is None:
        raise RuntimeError("super(): empty __class__ cell")
    raise NameError(
        f"cannot access free variable '{name}' where it is not associated with a value in enclosing scope",
        name=name,
    )


def store_cell(value, cell):
    PyCell_Set(cell, NULL if value is unbound else <PyObject*>value)


def make_function(code, dict namespace not None, defaults=None, closure=None):
    if type(code) is not type(compile_nothing):
        raise TypeError("a function is made of code")
    function = PyFunction_New(code, namespace)
    for flag, value in ((1, defaults), (8, closure)):
        if value is not None:
            set_function_member(value, function, flag)
    return function


cdef object compile_nothing = compile("", "", "exec")


cpdef set_function_member(value, function, int flag):
    if type(function) is not FunctionType:
        raise TypeError("only a function has these members")
    cdef PyObject** place = function_member(function, flag)
    cdef PyObject* old = place[0]
    Py_XINCREF(<PyObject*>value)
    place[0] = <PyObject*>value
    Py_XDECREF(old)
    return function


def bind_special(owner, str name not None, refuse):
    """A method that the class alone provides, as `with` finds it. `refuse(owner)` raises if there is none."""
    cdef PyObject* found = type_lookup(type(owner), name)
    if found == NULL:
        return refuse(owner)
    return bind(<object>found, owner)


cpdef bind(descriptor, owner):
    held = descriptor
    return bind_descriptor(held, owner)


def begin_handling(error):
    """Make `error` the exception that is being handled. Returns the one before, or None."""
    if error is not None and not isinstance(error, BaseException):
        raise TypeError("only an exception can be handled")
    return ir_swap_handled(error)


def end_handling(earlier):
    return begin_handling(earlier)


cpdef handled_error():
    cdef PyObject* found = PyErr_GetHandledException()
    error = None if found == NULL else <object>found
    Py_XDECREF(found)
    return error


def missing_key(key, *frames):
    """The KeyError of a dict, after it has passed through frames: the code and the globals of each."""
    cdef Py_ssize_t index
    error = KeyError(key)
    error.__context__ = handled_error()
    for index in range(0, len(frames), 2):
        add_traceback(error, frames[index], frames[index + 1])
    return error


def exception_matches(error, wanted):
    for cls in wanted if isinstance(wanted, tuple) else (wanted,):
        if not isinstance(cls, type) or not PyExceptionClass_Check(cls):
            raise TypeError("catching classes that do not inherit from BaseException is not allowed")
    return PyErr_GivenExceptionMatches(error, wanted)


def contains(item, container):
    return item in container


def build_tuple(*items):
    return items


def build_list(*items):
    return list(items)


def build_set(*items):
    return set(items)


def build_dict(*items):
    """A dict from alternating keys and values."""
    cdef Py_ssize_t index
    return {items[index]: items[index + 1] for index in range(0, len(items), 2)}


def build_named_dict(*items):
    """A dict from values followed by a tuple of their keys."""
    return dict(zip(items[-1], items))


def build_string(*parts):
    return "".join(parts)


def named_dict(names, *values):
    return dict(zip(names, values))


def put_own_attribute(owner, str name not None, value):
    put_attribute(owner, name, value)


def fits_long(value):
    cdef int overflow
    PyLong_AsLongAndOverflow(value, &overflow)
    return not overflow


def get_iterator(items):
    return iter(items)


def next_item(iterator):
    return next(iterator, absent)


def sequence_iterator(sequence, size_t position):
    iterator = list.__iter__(sequence) if isinstance(sequence, list) else tuple.__iter__(sequence)
    ir_seek_sequence(iterator, <Py_ssize_t>(position % 0x7FFFFFFF))
    return iterator


def dict_iterator(view, mapping, unsigned long long cursor, Py_ssize_t size):
    """`view` is `dict.keys` or the like. The cursor has the items that remain above the position."""
    if view is not DICT_VIEWS[0] and view is not DICT_VIEWS[1] and view is not DICT_VIEWS[2]:
        raise TypeError("only a dict's view has such an iterator")
    iterator = iter(view(mapping))
    ir_seek_dict(iterator, size, cursor & 0x7FFFFFFF, cursor >> 32)
    return iterator


cdef tuple DICT_VIEWS = tuple([getattr(dict, name) for name in ("keys", "values", "items")])


def new_range(step, start, stop):
    return range(start, stop, step)


def range_iterator(step, start, stop):
    return iter(range(start, stop, step))


def held_iterator(iterator, container):
    return iterator


hide_file_of(load_global, {}, {}, "")
