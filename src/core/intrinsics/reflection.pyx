"""What the specialiser asks about classes and live objects. No answer runs any of the game's code."""

from cpython.object cimport PyObject, PyTypeObject

from pyengine._core.support.attributes cimport has_managed_dict
from pyengine._core.support.interpreter cimport type_lookup
from pyengine._core.vm.ir.instructions cimport (
    IR_UNDECIDED, ir_find_object, ir_has_shared_keys, ir_learn_types, ir_search_attribute, ir_shared_index,
)

from types import FunctionType, MemberDescriptorType

from pyengine._core.ecs.component import ComponentCore
from pyengine._core.storage.pool import Record
from pyengine._core.values.box import Box
from pyengine._core.values.vec2 import Vec2
from pyengine._core.vm.ir.frames import ABSENT, UNBOUND

cdef extern from "support/attributes.h":
    bint shared_keys_are_full(PyObject* cls)
    int share_key(object cls, object name) except -1

cdef extern from "Python.h":
    """
    #include <structmember.h>
    #define FUNCTION_OFFSET(member) offsetof(PyFunctionObject, func_##member)
    static Py_ssize_t slot_offset(PyObject *descriptor, int for_writing) {
        PyMemberDef *member = ((PyMemberDescrObject *)descriptor)->d_member;
        if (member->type != T_OBJECT_EX || member->flags & ~(for_writing ? 0 : READONLY)) return -1;
        return member->offset;
    }
    #define ENTRY_POINT(function) ((void *)((PyFunctionObject *)function)->vectorcall)
    static int wraps_generic_accessor(PyObject *method) {
        int wraps = Py_IS_TYPE(method, &PyWrapperDescr_Type);
        void *wrapped = wraps ? ((PyWrapperDescrObject *)method)->d_wrapped : NULL;
        return wrapped == (void *)PyObject_GenericGetAttr || wrapped == (void *)PyObject_GenericSetAttr;
    }
    """
    const Py_ssize_t CODE "FUNCTION_OFFSET(code)", GLOBALS "FUNCTION_OFFSET(globals)"
    const Py_ssize_t DEFAULTS "FUNCTION_OFFSET(defaults)", CLOSURE "FUNCTION_OFFSET(closure)"
    Py_ssize_t slot_offset(object descriptor, bint for_writing)
    bint wraps_generic_accessor(object method)
    void* ENTRY_POINT(object function)

FUNCTION_OFFSETS = dict(__code__=CODE, __globals__=GLOBALS, __defaults__=DEFAULTS, __closure__=CLOSURE)


class _Written:
    """A sample of a class written in Python, from which `ir_learn_types` takes the deallocator."""


ir_learn_types(_Written, Vec2, Box, Record)


cdef PyTypeObject* as_type(object cls) except NULL:
    if not isinstance(cls, type):
        raise TypeError("that is not a class")
    return <PyTypeObject*>cls


def class_lookup(cls, str name not None):
    """What the class or its first base that has the name has under it, or else UNBOUND."""
    cdef PyObject* found = type_lookup(<object>as_type(cls), name)
    return UNBOUND if found == NULL else <object>found


def type_name(cls):
    """The class's name as CPython's error messages give it."""
    return as_type(cls).tp_name.decode()


def is_generic_accessor(method):
    """Whether a `__getattribute__` or a `__setattr__` treats what exists already as `object`'s does."""
    return wraps_generic_accessor(method) or <PyObject*>method == type_lookup(ComponentCore, "__setattr__")


cdef object plain_function = eval("lambda: None", {})


def is_intercepted(function):
    """Whether an extension has taken over the calls of a Python function, with PyFunction_SetVectorcall."""
    return type(function) is FunctionType and ENTRY_POINT(function) != ENTRY_POINT(plain_function)


def own_attribute(owner, str name not None):
    """What is in an instance's `__dict__`, or else UNBOUND; found without making that dict."""
    cdef PyObject** slot = ir_search_attribute(<PyObject*>owner, <PyObject*>name)
    return <object>slot[0] if slot > IR_UNDECIDED else UNBOUND


cpdef bint shares_names(cls):
    """Whether the class's instances keep their attributes in the order of its shared keys."""
    return has_managed_dict(<PyObject*>as_type(cls)) and ir_has_shared_keys(<PyTypeObject*>cls)


def shared_index(cls, str name not None):
    """The name's index among the class's shared keys, or -1."""
    return ir_shared_index(<PyObject*>as_type(cls), <PyObject*>name)


def share_name(cls, str name not None):
    """`shared_index`, after adding the name if there is room."""
    if shares_names(cls) and shared_index(cls, name) < 0 and not shared_keys_are_full(<PyObject*>cls):
        share_key(cls, name)
    return shared_index(cls, name)


def member_offset(descriptor, bint for_writing):
    """Where in an instance a `__slots__` member is; -1 for any other descriptor."""
    return slot_offset(descriptor, for_writing) if type(descriptor) is MemberDescriptorType else -1


def peek_key(container, key, hashed):
    """The value in a dict or the key in a set; ABSENT if there is none; UNBOUND if only Python could tell."""
    if not isinstance(container, (dict, set, frozenset)):
        raise TypeError("only dicts and sets have keys")
    cdef PyObject** slot = ir_find_object(<PyObject*>container, <PyObject*>key, <PyObject*>hashed)
    return UNBOUND if slot == IR_UNDECIDED else ABSENT if slot == NULL else <object>slot[0]
