"""Reading and assigning a stock field that converts its values, such as `sprite.image`.

The subclass, `Checked`, supplies the conversion. Games assign images in every tick, so that case skips it.
"""

from cpython.object cimport PyObject, PyObject_TypeCheck, PyTypeObject
from cpython.ref cimport Py_REFCNT, Py_XDECREF, Py_XINCREF
from libc.stdint cimport INT64_MAX

from pyengine._core.ecs.access cimport (
    WatchedField, cached_place, entry_named, is_of_version, learn_key,
)
from pyengine._core.ecs.setters cimport assigns_plainly
from pyengine._core.storage.holdings cimport may_need_loading
from pyengine._core.storage.layout cimport INT, Cell, Entry
from pyengine._core.storage.pool cimport Record, cell_of, invalidate_mirrors, put_cell
from pyengine._core.support.interpreter cimport class_of, has_plain_getattr, type_lookup

import sys

from pyengine._core.support.errors import UnavailableError

cdef extern from "support/slots.h":
    bint extends(PyObject* instance, PyObject* base)

cdef str REVISION = "_revision"


cdef class ConvertingField:
    def __init__(self, show, bint revises, type as_is):
        self._show = show
        self.revises = revises
        self.as_is = as_is

    @property
    def _kept(self):
        return self.kept

    @_kept.setter
    def _kept(self, str name not None):
        self.kept, self.key.version = sys.intern(name), 0

    def __get__(self, component, owner):
        if component is None:
            return self
        cdef PyObject** place = NULL if self.as_is is None else kept_place(self, <PyObject*>component)
        value = getattr(component, self.kept) if place == NULL else <object>place[0]
        return value if self._show is None else self._show(value)

    def __set__(self, component, value):
        if assign_quickly(self, <PyObject*>component, <PyObject*>value):
            return
        kept = value if is_as_is(self, <PyObject*>value) else self._converted(type(component), value)
        if self.revises and kept != getattr(component, self.kept):
            component._revision += 1
        setattr(component, self.kept, kept)

    def __delete__(self, component):
        where = f"{type(component).__name__}.{self._name}"
        raise UnavailableError(f"{where} cannot be deleted; assign it instead")


cdef inline bint is_as_is(ConvertingField field, PyObject* value) noexcept:
    return field.as_is is not None and PyObject_TypeCheck(<object>value, <PyTypeObject*>field.as_is)


cdef bint assign_quickly(ConvertingField field, PyObject* component, PyObject* value) noexcept:
    """Assign, running no Python. False, with nothing done, if that needs converting, loading or freeing."""
    if not is_as_is(field, value) or may_need_loading(<object>value):
        return False
    cdef PyObject** place = kept_place(field, component)
    if place == NULL:
        return False
    cdef PyObject* old = place[0]
    if old == value:
        return True
    if Py_REFCNT(<object>old) == 1 or (field.revises and not revise(component)):
        return False
    invalidate_mirrors(<Record>component)
    Py_XINCREF(value)
    place[0] = value
    Py_XDECREF(old)
    return True


cdef inline PyObject** kept_place(ConvertingField field, PyObject* component) noexcept:
    """The address of the private field's value; NULL if the class customises attribute access."""
    if not is_of_version(component, field.key.version) and not learn_class(field, component):
        return NULL
    return cached_place(&field.key, component)


cdef bint learn_class(ConvertingField field, PyObject* component) noexcept:
    cdef PyObject* cls = class_of(component)
    if field.kept is None or not extends(component, <PyObject*>Record):
        return False
    if not (has_plain_getattr(<object>component) and assigns_plainly(<object>cls)):
        return False
    cdef PyObject* found = type_lookup(<object>cls, field.kept)
    if found == NULL or class_of(found) != <PyObject*>WatchedField:
        return False
    return learn_key(&field.key, component, <PyObject*>field.kept)


cdef inline bint revise(PyObject* component) noexcept:
    cdef Entry* entry = entry_named(component, <PyObject*>REVISION)
    if entry == NULL or entry.storage != INT:
        return False
    cdef Cell revision = cell_of(<Record>component, entry.index)[0]
    if revision.i == INT64_MAX:
        return False
    revision.i += 1
    put_cell(component, entry.index, revision)
    return True
