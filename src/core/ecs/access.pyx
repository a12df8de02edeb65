"""The descriptors through which a component's fields are read and written.

To CPython a component is an ordinary object, so the engine sees only the accesses that go through these.
FieldDescriptor serves columns and siblings; WatchedField reports assignments to object fields. Each has an
inline cache and a C fast path, which uses bare pointers to avoid reference counting.
"""

cimport cython
from cpython.ref cimport Py_XDECREF
from cpython.type cimport PyType_Modified

from pyengine._core.ecs.lifecycle cimport Lifecycle
from pyengine._core.storage.holdings cimport may_need_loading
from pyengine._core.storage.layout cimport OBJECT, Field, Layout, field_error, from_cell, to_cell
from pyengine._core.storage.pool cimport invalidate_mirrors
from pyengine._core.storage.store cimport check_reachable, describe, look_up, transform_of
from pyengine._core.support.attributes cimport drop_attribute, own_attribute, put_attribute
from pyengine._core.support.interpreter cimport (
    class_of, has_instance_dict, is_data_descriptor, is_subclass, pause_gc, resume_gc, type_lookup,
    type_version,
)

import sys
from dataclasses import MISSING
from gc import get_referrers

from pyengine._core.support.errors import MissingComponentError, UnavailableError, a_or_an
from pyengine._core.values.box import Box
from pyengine._core.values.vec2 import Vec2

ctypedef PyObject* (*RawGetter)(PyObject* record, PyObject* name) noexcept

cdef extern from "Python.h":
    ctypedef PyObject* (*descrgetfunc)(PyObject* descriptor, PyObject* instance, PyObject* cls) noexcept
    ctypedef int (*descrsetfunc)(PyObject* descriptor, PyObject* instance, PyObject* value) noexcept
    PyObject* generic_getattr "PyObject_GenericGetAttr"(PyObject* target, PyObject* name)
    void PyErr_Clear()
    PyObject* Py_NewRef(PyObject* value)
    PyObject* PyLong_FromLongLong(long long value)
    bint PyUnicode_CheckExact(PyObject* value)

cdef extern from "support/floats.h":
    PyObject* recycled_float(double value)

cdef extern from "support/slots.h":
    descrgetfunc replace_descriptor_get(object cls, descrgetfunc function)
    descrsetfunc replace_descriptor_set(object cls, descrsetfunc function)
    bint extends(PyObject* instance, PyObject* base)
    int put_in_class(object cls, object name, object value) except -1


cdef class ClassBound(Descriptor):
    """A descriptor that reinstalls itself when a plain value replaces it, as in `Enemy.count += 1`.

    It does so from its finalizer. If something else still references the descriptor, that waits until the
    class's layout is next refreshed.
    """

    def __cinit__(self, str name not None, declared=MISSING, owner=None):
        self.name = sys.intern(name)
        self.declared = declared
        self.owner = owner if isinstance(owner, type) else None

    def __del__(self):
        if self.owner is not None:
            PyType_Modified(<type>self.owner)  # before 3.13 the class's cache still has this object
            if is_displaced(self):
                put_in_class(self.owner, self.name, successor(self, self.owner))


@cython.final
cdef class FieldDescriptor(ClassBound):
    """The descriptor for a numeric field or a sibling."""

    def __get__(self, instance, owner):
        if instance is None:
            return default_of(self)
        return read(<Record>instance, entry_for(self, <PyObject*>instance))

    def __set__(self, instance, value):
        cdef Entry* entry = entry_for(self, <PyObject*>instance)
        if not write_plain(<PyObject*>instance, entry, <PyObject*>value):
            write(<Record>instance, entry, value)

    def __delete__(self, instance):
        raise UnavailableError(f"{type(instance).__name__}.{self.name} cannot be deleted; assign it instead")

    cdef int reinstate(self, object cls) except -1:
        """Also move to the column any values that instances stored as attributes meanwhile."""
        cdef Entry* entry
        cdef PyObject* value
        for record in replace(successor(self, cls), cls):
            entry = (<Record>record).layout.search(self.name)
            value = own_attribute(<PyObject*>record, <PyObject*>self.name)
            if entry != NULL and value != NULL and write_plain(<PyObject*>record, entry, value):
                drop_attribute(record, self.name)
        return 0


@cython.final
cdef class WatchedField(ClassBound):
    """The descriptor for an object field that blocks mirror, or that is declared to hold resources.

    The value is among the instance's own attributes, as if there were no descriptor.
    """

    def __get__(self, instance, owner):
        if instance is None:
            return default_of(self)
        cdef PyObject* found = own_attribute(<PyObject*>instance, <PyObject*>self.name)
        if found != NULL:
            return <object>found
        if self.declared is MISSING:
            raise absent(instance, self.name)
        return self.declared

    def __set__(self, instance, value):
        write_watched(<Record?>instance, self.name, value)

    def __delete__(self, instance):
        if instance is not None:
            invalidate_mirrors(<Record?>instance)
        if not drop_attribute(instance, self.name):
            raise absent(instance, self.name)

    cdef int reinstate(self, object cls) except -1:
        for record in replace(successor(self, cls), cls):
            invalidate_mirrors(<Record>record)
        return 0


# Fast paths, put in the two classes' C slots. They handle cache hits, and fall back on the methods above.
cdef descrgetfunc full_field_get = replace_descriptor_get(FieldDescriptor, get_field)
cdef descrsetfunc full_field_set = replace_descriptor_set(FieldDescriptor, set_field)
cdef descrgetfunc full_watched_get = replace_descriptor_get(WatchedField, get_watched)
cdef descrsetfunc full_watched_set = replace_descriptor_set(WatchedField, set_watched)


cdef inline Entry* cached_entry(PyObject* descriptor, PyObject* instance) noexcept:
    if instance != NULL and is_of_version(instance, (<FieldDescriptor>descriptor).version):
        if <PyObject*>(<Record>instance).layout == (<FieldDescriptor>descriptor).layout:
            return &(<FieldDescriptor>descriptor).entry
    return NULL


cdef PyObject* get_field(PyObject* descriptor, PyObject* instance, PyObject* cls) noexcept:
    cdef Entry* entry = cached_entry(descriptor, instance)
    cdef PyObject* found
    if entry != NULL:
        if entry.storage <= BOOL:
            return read_column(instance, entry)
        found = peek_relative(instance, entry)
        if found != <PyObject*>None:
            return Py_NewRef(found)
    return full_field_get(descriptor, instance, cls)


cdef int set_field(PyObject* descriptor, PyObject* instance, PyObject* value) noexcept:
    cdef Entry* entry = cached_entry(descriptor, instance)
    if entry != NULL and value != NULL and write_plain(instance, entry, value):
        return 0
    return full_field_set(descriptor, instance, value)


cdef inline PyObject** watched_place(PyObject* descriptor, PyObject* instance) noexcept:
    cdef KeyCache* key = &(<WatchedField>descriptor).key
    if instance == NULL:
        return NULL
    if not is_of_version(instance, key.version):
        if not extends(instance, <PyObject*>Record):
            return NULL
        if not learn_key(key, instance, <PyObject*>(<WatchedField>descriptor).name):
            return NULL
    return cached_place(key, instance)


cdef PyObject* get_watched(PyObject* descriptor, PyObject* instance, PyObject* cls) noexcept:
    cdef PyObject** place = watched_place(descriptor, instance)
    return full_watched_get(descriptor, instance, cls) if place == NULL else Py_NewRef(place[0])


cdef int set_watched(PyObject* descriptor, PyObject* instance, PyObject* value) noexcept:
    cdef PyObject** place = NULL if value == NULL else watched_place(descriptor, instance)
    if place == NULL or may_need_loading(<object>value):
        return full_watched_set(descriptor, instance, value)
    cdef PyObject* old = place[0]
    if old != value:
        invalidate_mirrors(<Record>instance)
        place[0] = Py_NewRef(value)
        Py_XDECREF(old)
    return 0


cdef object default_of(Descriptor descriptor):
    if descriptor.declared is MISSING:
        raise AttributeError(f"the field {descriptor.name!r} has no default")
    return descriptor.declared


cdef object absent(object instance, str name):
    text = f"{type(instance).__name__!r} object has no attribute {name!r}"
    return AttributeError(text, name=name, obj=instance)


cdef Descriptor successor(Descriptor descriptor, object cls):
    """A new descriptor of the same type, whose default is the value that the class has now."""
    cdef PyObject* found = type_lookup(cls, descriptor.name)
    return type(descriptor)(descriptor.name, MISSING if found == NULL else <object>found, cls)


cdef bint is_displaced(ClassBound descriptor) except -1:
    """Whether the owner class still has this field, but no descriptor for it."""
    cdef PyObject* found = type_lookup(descriptor.owner, descriptor.name)
    layout = vars(descriptor.owner).get("__layout__")
    if type(layout) is not Layout or (found != NULL and is_data_descriptor(found)):
        return False
    for item in (<Layout>layout).descriptors:
        if type(item) is type(descriptor) and (<Descriptor>item).name is descriptor.name:
            return True
    return False


cdef list replace(Descriptor descriptor, object cls):
    """Put a descriptor on a class. Returns the class's instances, which have been without one."""
    cdef int gc = pause_gc()
    try:
        put_in_class(cls, descriptor.name, descriptor)
        return [
            item for item in get_referrers(cls)
            if is_subclass(type(item), cls) and (<Record>item).layout is not None
        ]
    finally:
        resume_gc(gc)


cdef inline Entry* entry_for(FieldDescriptor descriptor, PyObject* instance) except NULL:
    cdef Entry* entry = NULL
    if extends(instance, <PyObject*>Record) and (<Record>instance).layout is not None:
        entry = entry_named(instance, <PyObject*>descriptor.name)
    if entry == NULL or entry.storage == OBJECT:
        reject_instance(descriptor, <object>instance)
    descriptor.version, descriptor.entry = type_version(class_of(instance)), entry[0]
    descriptor.layout = <PyObject*>(<Record>instance).layout
    return entry


cdef int reject_instance(FieldDescriptor descriptor, object instance) except -1:
    raise AttributeError(f"{type(instance).__name__} has no numeric field {descriptor.name!r}")


cdef inline PyObject* read_column(PyObject* record, Entry* entry) noexcept:
    cdef Cell* cell = cell_of(<Record>record, entry.index)
    if entry.storage == FLOAT:
        return recycled_float(cell.f)
    if entry.storage == INT:
        return PyLong_FromLongLong(cell.i)
    return Py_NewRef(Py_True if cell.i else Py_False)


cdef PyObject* quick_getter(PyObject* record, PyObject* name) noexcept:
    """The `tp_getattro` of a final class that has only columns. Skips the search for a descriptor."""
    cdef Entry* entry = entry_named(record, name) if PyUnicode_CheckExact(name) else NULL
    if entry != NULL and entry.storage <= BOOL:
        if entry.version == type_version(class_of(record)) or (<Record>record).layout.confirm(entry):
            return read_column(record, entry)
    cdef PyObject* found = generic_getattr(record, name)
    if found == NULL and type_lookup(<object>class_of(record), <object>name) == NULL:
        PyErr_Clear()
        return (<RawGetter>get_unknown)(record, name)
    return found


cdef object get_unknown(Record record, object name):
    """A class's `__advice__` says what to use in place of names that people expect it to have."""
    advice = getattr(type(record), "__advice__", {}).get(name)
    if advice is not None:
        raise UnavailableError(f"{type(record).__name__} has no {name!r}; {advice}")
    return object.__getattribute__(record, name)


cdef int write_watched(Record record, str name, object value) except -1:
    if record is None or not has_instance_dict(record):
        raise absent(record, name)
    # First, while the old value still keeps alive a load that the new one may share.
    if record.pool is not None and may_need_loading(value):
        (<Lifecycle>(<Handle>record.handle).store.lifecycle).hooks.assigned(record, value)
    invalidate_mirrors(record)
    return put_attribute(record, name, value)


cdef object read(Record record, Entry* entry):
    if entry.storage <= BOOL:
        return from_cell(cell_of(record, entry.index)[0], entry.storage)
    if record.handle is None:
        raise unattached(record, <object>entry.name)
    cdef Handle handle = <Handle>record.handle
    if entry.storage == TRANSFORM:
        return transform_of(handle)
    if entry.storage == ENTITY:
        return handle
    return sibling(record, handle, entry.index)


cdef inline object sibling(Record record, Handle handle, int index):
    cdef Pool pool = record.pool
    if pool is None:
        pool = handle.store.pool(record.layout)
        check_reachable(handle)
    found = look_up(handle.store, <Family>tuple_item(<PyObject*>pool.sibling_families, index), handle.slot)
    if found is None:
        cls, optional = (<Field>record.layout.siblings[index]).link()
        if not optional:
            raise MissingComponentError(
                f"{type(record).__name__} on {describe(handle)} needs {a_or_an(cls.__name__)}, which is gone"
            )
    return found


cdef int write(Record record, Entry* entry, object value) except -1:
    cdef Cell cell
    if not to_plain_cell(<PyObject*>value, entry.storage, &cell):
        convert(record, entry, value, &cell)
    put_cell(<PyObject*>record, entry.index, cell)
    return 0


cdef int convert(Record record, Entry* entry, object value, Cell* cell) except -1:
    if entry.storage > BOOL:
        fix = "add or remove the component on the entity" if entry.storage == SIBLING else "use another name"
        if entry.storage == TRANSFORM:
            fix = "assign its x, y, rotation or scale"
        raise UnavailableError(f"{where(record, <object>entry.name)} cannot be assigned; {fix} instead")
    try:
        return to_cell(value, entry.storage, cell)
    except (TypeError, OverflowError) as error:
        kind = {"xyz": "Vec3", "xyzw": "Quat"}.get(getattr(type(value), "__floats_3d__", None))
        if isinstance(value, (tuple, Vec2, Box)):
            kind = "tuple" if isinstance(value, tuple) else "Box" if isinstance(value, Box) else "Vec2"
        if kind is not None:
            raise TypeError(
                f"{where(record, <object>entry.name)} is one number, not a {kind}; unpack it, as with *"
            ) from None
        raise field_error(error, where(record, <object>entry.name), entry.storage, value) from None


cdef object unattached(Record record, object wanted):
    return UnavailableError(
        f"{type(record).__name__} has no {wanted!r} until it is attached; use it in start() or later"
    )


cdef str where(Record record, object name):
    entity = "" if record.handle is None else f" on {describe(<Handle>record.handle)}"
    return f"{type(record).__name__}.{name}{entity}"
