"""Which C functions a component class gets and sets attributes with.

A game's class has CPython's generic ones, so the interpreter specialises its code as for any object. The base
class has a `__setattr__` that explains mistakes, which only stock classes and `super().__setattr__` reach. It
is a method and not a slot, because before 3.13 `object.__setattr__` refuses to go round a base's C slot.
"""

from cpython.version cimport PY_VERSION_HEX

from pyengine._core.ecs.access cimport entry_named, quick_getter, where, write_plain
from pyengine._core.storage.layout cimport Entry, layout_of
from pyengine._core.storage.pool cimport Record, invalidate_mirrors
from pyengine._core.support.attributes cimport has_managed_dict, use_value_room
from pyengine._core.support.interpreter cimport (
    PyObject_GenericGetDict, class_of, has_instance_dict, is_c_property, is_subclass, pause_gc, resume_gc,
    type_lookup, type_version,
)

from pyengine._core.support.errors import UnavailableError, suggest, warn_if_near_miss

cdef extern from "Python.h":
    ctypedef PyObject* (*getattrofunc)(PyObject* target, PyObject* name) noexcept
    ctypedef struct PyTypeObject:
        pass
    ctypedef struct PyMethodDef:
        const char* ml_name
        void* ml_meth
        int ml_flags
        const char* ml_doc
    int METH_FASTCALL
    Py_ssize_t PyVectorcall_NARGS(size_t count)
    object PyDescr_NewMethod(PyTypeObject* cls, PyMethodDef* definition)
    int PyObject_GenericSetAttr(PyObject* target, PyObject* name, PyObject* value) except -1
    bint PyUnicode_CheckExact(PyObject* value)

cdef extern from "support/slots.h":
    bint extends(PyObject* instance, PyObject* base)
    void set_method_call(object method, void* function)
    void set_getter(object cls, getattrofunc getter)
    void set_setter(object cls, void* setter)
    int put_in_class(object cls, object name, object value) except -1
    object new_dict_descriptor(object cls, void* get, void* set)
    int replace_dict(object instance, object value) except -1

cdef PyMethodDef definition
cdef object checked = None  # the base's `__setattr__`


cdef int add_checked_setattr(object base) except -1:
    global checked
    definition.ml_name, definition.ml_flags = "__setattr__", METH_FASTCALL
    (<void**>&definition.ml_meth)[0] = <void*>checked_setattr
    definition.ml_doc = "__setattr__($self, name, value, /)\n--\n\nImplement setattr(self, name, value)."
    checked = PyDescr_NewMethod(<PyTypeObject*>base, &definition)
    set_method_call(checked, <void*>call_checked)
    return put_in_class(base, "__setattr__", checked)


cdef bint assigns_plainly(object cls) noexcept:
    """Whether assigning a field, or an attribute that an instance has already, is as for any object."""
    return type_lookup(cls, "__setattr__") == <PyObject*>checked


def choose_accessors(cls):
    """Install the attribute accessors of a component class whose layout has just been made."""
    check_component(cls)
    if assigns_plainly(cls):
        if not is_stock(cls):
            set_setter(cls, <void*>PyObject_GenericSetAttr)
        elif PY_VERSION_HEX >= 0x030D0000:
            set_setter(cls, <void*>quick_setter)
    if has_managed_dict(<PyObject*>cls):
        use_value_room(<PyObject*>cls)
        if is_c_property(type_lookup(cls, "__dict__")):
            put_in_class(cls, "__dict__", new_dict_descriptor(cls, <void*>get_dict, <void*>set_dict))
        else:
            layout_of(cls).exposed = True


def use_quick_accessors(cls):
    """Install C accessors on a final class that has only columns, which CPython cannot specialise."""
    check_component(cls)
    set_getter(cls, quick_getter)
    set_setter(cls, <void*>quick_setter)


cdef int check_component(object cls) except -1:
    layout_of(cls)
    if not is_subclass(cls, Record):
        raise TypeError(f"{cls.__name__} is not a component class")
    return 0


cdef inline bint is_stock(object cls) noexcept:
    return type_lookup(cls, "__stock__") == <PyObject*>cls


cdef object checked_setattr(PyObject* record, PyObject** arguments, Py_ssize_t count):
    if count != 2:
        raise TypeError(f"__setattr__() takes a name and a value, not {count} arguments")
    quick_setter(record, arguments[0], arguments[1])


cdef object call_checked(PyObject* method, PyObject** arguments, size_t count, PyObject* keywords):
    """The vectorcall of the base's `__setattr__`, which CPython calls for each assignment to a stock class.
    """
    if PyVectorcall_NARGS(count) != 3 or not extends(arguments[0], <PyObject*>Record) or (
        keywords != NULL and len(<tuple>keywords)
    ):
        raise TypeError("__setattr__() takes a component, a name and a value, by position")
    quick_setter(arguments[0], arguments[1], arguments[2])


cdef int quick_setter(PyObject* record, PyObject* name, PyObject* value) except -1:
    cdef Entry* entry = entry_named(record, name) if PyUnicode_CheckExact(name) else NULL
    if value == NULL:
        return PyObject_GenericSetAttr(record, name, value)
    if entry == NULL:
        check_undeclared(<Record>record, <object>name)
    elif entry.version == type_version(class_of(record)) or (<Record>record).layout.confirm(entry):
        if write_plain(record, entry, value):
            return 0
    return PyObject_GenericSetAttr(record, name, value)


cdef int check_undeclared(Record record, object name) except -1:
    if not isinstance(name, str) or type_lookup(type(record), name) != NULL:
        return 0
    if not has_instance_dict(record):
        names = [*record.layout.keywords, *[
            key for key, value in vars(type(record)).items() if type(value) is property and value.fset
        ]]
        advice = getattr(type(record), "__advice__", {}).get(name) or suggest(str(name), names)
        raise UnavailableError(f"{where(record, name)} is not a field; {advice}")
    if is_stock(type(record)) and record.layout.search(name) == NULL:
        warn_if_near_miss(type(record).__name__, str(name), tuple(record.layout.keywords))
    return 0


cdef void expose(Record record) noexcept:
    record.exposed = record.layout.exposed = True
    invalidate_mirrors(record)


cdef object get_dict(Record record, void* context):
    expose(record)
    cdef int gc = pause_gc()  # 3.11 corrupts a __dict__ that a finalizer asks for while it is being made
    try:
        return PyObject_GenericGetDict(record, NULL)
    finally:
        resume_gc(gc)


cdef int set_dict(Record record, PyObject* value, void* context) except -1:
    expose(record)
    return replace_dict(record, {} if value == NULL else <object>value)
