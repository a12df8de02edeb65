"""Guards on what specialised code assumes to be constant: class attributes, globals and functions' code.

The compiler records each assumption here, and routine.pyx checks them all when a run begins and after it has
called Python, so each check is a comparison or two. Once one fails they stay broken, and method.pyx retires
the routine.
"""

cimport cython
from cpython.dict cimport PyDict_Next
from cpython.mem cimport PyMem_Free

from pyengine._core.storage.layout cimport Descriptor
from pyengine._core.support.interpreter cimport (
    NO_VERSION, class_of, list_item, tuple_item, type_lookup, type_version, version_stamp,
)
from pyengine._core.support.memory cimport resize
from pyengine._core.vm.ir.instructions cimport IR_UNDECIDED, ir_find_name, ir_keys

from types import CellType, FunctionType

from pyengine._core.vm.ir.frames import UNBOUND

cdef extern from "Python.h":
    ctypedef struct PyFunctionObject:
        PyObject* func_code
        PyObject* func_defaults
        PyObject* func_kwdefaults
    ctypedef struct PyCellObject:
        PyObject* ob_ref
    ctypedef struct PyTypeObject:
        PyObject* tp_mro

cdef object missing = UNBOUND


@cython.final
cdef class Assumptions:
    """`class_attribute`, `name` and `member` each return the current value, or UNBOUND, and guard it."""

    def __cinit__(self):
        self.attributes, self.namespaces, self.words, self.values = [], [], [], {}

    def __dealloc__(self):
        PyMem_Free(self.class_checks)
        PyMem_Free(self.name_checks)
        PyMem_Free(self.word_checks)

    def class_attribute(self, cls, str name not None):
        if not isinstance(cls, type):
            raise TypeError("only a class has class attributes")
        cdef Py_ssize_t index = 0
        value = <object>guarded_value(type_lookup(cls, name))
        if is_new(self, cls, name, value):
            while index < self.class_count and self.class_checks[index].cls != <PyObject*>cls:
                index += 1
            if index == self.class_count:
                resize(&self.class_checks, index + 1, sizeof(ClassCheck))
                self.attributes.append([])
                self.class_checks[index].cls = <PyObject*>cls
                self.class_count += 1
            self.class_checks[index].version = NO_VERSION
            self.attributes[index].append((name, value))
        return value

    def name(self, dict namespace not None, str name not None):
        cdef int32_t hint = 0
        cdef PyObject** slot = ir_find_name(<PyObject*>namespace, <PyObject*>name, &hint)
        cdef PyObject* found = slot[0] if slot > IR_UNDECIDED else NULL
        value = or_missing(found)
        if is_new(self, namespace, name, value):
            if not self.is_namespace(<PyObject*>namespace):
                self.namespaces.append(namespace)
                self.namespace_bits |= bit_of(<PyObject*>namespace)
            resize(&self.name_checks, self.name_count + 1, sizeof(NameCheck))
            self.name_checks[self.name_count] = NameCheck(
                <PyObject*>namespace, <PyObject*>name, found, NULL, 0, hint
            )
            self.name_count += 1
        return value

    def member(self, holder, str name not None):
        """A cell's contents, a class's `__mro__`, or a function's `__code__` or defaults."""
        cdef PyObject** place
        if type(holder) is CellType:
            place = &(<PyCellObject*>holder).ob_ref
        elif isinstance(holder, type):
            place = &(<PyTypeObject*>holder).tp_mro
        elif type(holder) is not FunctionType:
            raise TypeError("only cells, classes and functions have members that can be assumed")
        elif name == "__code__":
            place = &(<PyFunctionObject*>holder).func_code
        elif name == "__defaults__":
            place = &(<PyFunctionObject*>holder).func_defaults
        else:
            place = &(<PyFunctionObject*>holder).func_kwdefaults
        cdef PyObject* found = place[0]
        value = or_missing(found)
        if is_new(self, holder, name, value):
            self.words.append((holder, name))
            resize(&self.word_checks, self.word_count + 1, sizeof(WordCheck))
            self.word_checks[self.word_count] = WordCheck(place, found)
            self.word_count += 1
        return value

    def covers(self, holder, name):
        """Whether this name is guarded."""
        return (id(holder), name) in self.values

    def values_of(self, name):
        """What is assumed under this name, by any holder."""
        return [entry[2] for entry in self.values.values() if entry[1] == name]

    def abandon(self, holder=None, name=None):
        """Break the assumptions for good, naming this one as the culprit."""
        self.broken = True
        self.culprit = self.values.get((id(holder), name))

    cdef bint hold(self) noexcept:
        cdef Py_ssize_t index
        cdef NameCheck* check
        cdef PyObject** slot
        cdef IrKeys* keys
        if self.broken:
            return False
        for index in range(self.class_count):
            if type_version(self.class_checks[index].cls) != self.class_checks[index].version:
                if not class_holds(self, index):
                    return False
        for index in range(self.name_count):
            check = &self.name_checks[index]
            keys = ir_keys(check.namespace)
            if check.value == NULL and check.keys == keys and check.usable == keys.usable:
                continue
            slot = ir_find_name(check.namespace, check.name, &check.hint)
            if slot == IR_UNDECIDED or (NULL if slot == NULL else slot[0]) != check.value:
                return fail(self, <object>check.namespace, <object>check.name)
            check.keys, check.usable = keys, keys.usable
        for index in range(self.word_count):
            if self.word_checks[index].place[0] != self.word_checks[index].value:
                return fail(self, self.words[index][0], self.words[index][1])
        return True

    cdef bint is_namespace(self, PyObject* dict) noexcept:
        cdef Py_ssize_t index
        for index in range(len(self.namespaces)):
            if list_item(<PyObject*>self.namespaces, index) == dict:
                return True
        return False


cdef inline object or_missing(PyObject* found):
    return missing if found == NULL else <object>found


cdef inline PyObject* guarded_value(PyObject* found) noexcept:
    """What to guard on. For a field's descriptor, only its type: it must die when replaced, to reinstall."""
    if found == NULL:
        return <PyObject*>missing
    return class_of(found) if isinstance(<object>found, Descriptor) else found


cdef bint is_new(Assumptions self, object holder, str name, object value) except -1:
    entry = holder, name, value
    earlier = self.values.setdefault((id(holder), name), entry)
    if earlier[2] is not value:
        self.broken, self.culprit = True, earlier
    return earlier is entry


cdef bint class_holds(Assumptions self, Py_ssize_t index) noexcept:
    """A class has a new version after any write, as of `Enemy.count += 1`; most leave the rest as it was."""
    cdef PyObject* cls = self.class_checks[index].cls
    cdef PyObject* found
    for pair in <list>self.attributes[index]:
        found = type_lookup(<object>cls, <object>tuple_item(<PyObject*>pair, 0))
        if guarded_value(found) != tuple_item(<PyObject*>pair, 1):
            return fail(self, <object>cls, <object>tuple_item(<PyObject*>pair, 0))
    self.class_checks[index].version = version_stamp(<object>cls)
    return True


cdef bint fail(Assumptions self, object holder, object name) noexcept:
    """Break the assumptions. Allocates nothing, since registers may hold borrowed references."""
    cdef Py_ssize_t position = 0
    cdef PyObject* entry
    self.broken = True
    while PyDict_Next(self.values, &position, NULL, &entry):
        if tuple_item(entry, 0) == <PyObject*>holder and tuple_item(entry, 1) == <PyObject*>name:
            self.culprit = <object>entry
    return False
