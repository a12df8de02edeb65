"""The base of every component: its constructor, and attribute access that reaches into the pools."""

cimport cython
from cpython.object cimport PyObject, PyObject_GenericGetAttr

from pyengine._core.access cimport install_accessors, put_cell, to_plain_cell
from pyengine._core.copying cimport deep_copy, reduce_record
from pyengine._core.holdings cimport any_unseen
from pyengine._core.interpreter cimport (
    has_instance_dict, is_data_descriptor, same_init, tuple_item, type_lookup,
)
from pyengine._core.kind cimport Family
from pyengine._core.layout cimport (
    BOOL, ENTITY, OBJECT, SIBLING, TRANSFORM, Cell, Descriptor, Entry, Field, Layout,
    field_error, find_entry, from_cell, layout_of, refresh, to_cell,
)
from pyengine._core.lifecycle cimport Lifecycle
from pyengine._core.messages cimport Mailbox
from pyengine._core.pool cimport (
    DISABLED, LOOSE, Pool, cell_of, forget_objects, give_cells, no_fields, set_flag,
)
from pyengine._core.store cimport Handle, check_reachable, describe, look_up, transform_of

from dataclasses import MISSING

from pyengine._core.errors import (
    ArgumentError, MissingComponentError, UnavailableError, a_or_an, reject_keywords, suggest,
    warn_if_near_miss,
)

cdef extern from "Python.h":
    int generic_setattr "PyObject_GenericSetAttr"(object target, object name, PyObject* value) except -1
    Py_ssize_t PyVectorcall_NARGS(size_t count)
    PyObject** PySequence_Fast_ITEMS(object items)
    int enter_call "!!Py_EnterRecursiveCall"(const char* where) except 1
    void leave_call "Py_LeaveRecursiveCall"()

cdef extern from "slots.h":
    void use_base_memory_slots(object cls)
    void set_constructor(object cls, void* constructor)
    bint is_made_like(object cls, object base)
    object call_class(object cls, PyObject** values, Py_ssize_t count, PyObject* names)
    object new_as(object base, object cls, tuple no_arguments)
    int assign(object target, PyObject* name, PyObject* value) except -1


cdef class ComponentCore(Record):
    def __cinit__(self):
        self.layout = no_fields()  # for its finalizer, should the class be refused
        cdef Layout layout = layout_of(type(self))
        give_cells(self, layout)
        set_constructor(layout.cls, <void*>construct)
        if layout.computed and not same_init(layout.cls, ComponentCore):
            for field in layout.computed:
                apply_default(self, <Field>field)

    def __init__(self, *args, **keywords):
        values = args + tuple(keywords.values()) if keywords else args
        initialise(self, PySequence_Fast_ITEMS(values), len(args), tuple(keywords) if keywords else ())

    def __getattribute__(self, name):
        cdef Entry* entry = find_entry(self.layout, name) if type(name) is str else NULL
        if entry != NULL and entry.storage != OBJECT:
            return read(self, entry)
        if name is DICT:
            loosen(self, None)
        return PyObject_GenericGetAttr(self, name)

    def __setattr__(self, name, value):
        cdef Entry* entry = find_entry(self.layout, name) if type(name) is str else NULL
        if entry != NULL and entry.storage != OBJECT:
            write(self, entry, value)
            return
        # First, while the old value still keeps alive a load that the new one may share.
        if self.pool is not None and any_unseen():
            (<Lifecycle>(<Handle>self.handle).store.lifecycle).hooks.assigned(self, value)
        if entry == NULL:
            set_undeclared(self, name, value)
        else:
            set_object(self, name, <PyObject*>value)

    def __delattr__(self, name):
        set_object(self, name, NULL)

    @property
    def entity(self):
        """The entity that it is, or was, attached to."""
        return handle_of(self, "entity")

    @property
    def world(self):
        """Its entity's world."""
        return handle_of(self, "world").store.world

    @world.setter
    def world(self, value):
        raise UnavailableError(
            f"{where(self, 'world')} cannot be assigned; attaching sets it, so use it in start() or later"
        )

    @property
    def transform(self):
        """Its entity's position, rotation and scale."""
        return transform_of(handle_of(self, "transform"))

    @property
    def enabled(self):
        """While False, it gets no `update`, no manager's `each` and no message."""
        return not self.marks & DISABLED

    @enabled.setter
    def enabled(self, value):
        cdef Cell cell
        try:
            to_cell(value, BOOL, &cell)
        except TypeError:
            raise TypeError(f"{where(self, 'enabled')} must be a bool; convert it with bool()") from None
        mark(self, DISABLED, not cell.i)

    def send(self, message):
        """Give a message to the handlers of its entity's components, at once."""
        cdef Handle handle = handle_of(self, "send")
        if handle.living:
            (<Mailbox>handle.store.mailbox).send(handle, message, self)

    def __reduce__(self):
        return reduce_record(self)

    def __deepcopy__(self, memo):
        return deep_copy(self, memo)


cdef str DICT = "__dict__"

install_accessors(ComponentCore)
use_base_memory_slots(ComponentCore)


cdef object construct(object cls, PyObject** values, size_t count, PyObject* names):
    """Calling a class, with no tuple or dict of arguments if it has no `__new__` or `__init__` of its own."""
    if not is_made_like(cls, ComponentCore):
        return call_class(cls, values, PyVectorcall_NARGS(count), names)
    cdef Layout layout = layout_of(cls)
    cdef Record record = <Record>new_as(Record, cls, ())
    give_cells(record, layout)
    enter_call(" while making a component")
    try:
        initialise(record, values, PyVectorcall_NARGS(count), () if names == NULL else <tuple>names)
    finally:
        leave_call()
    return record


cdef inline int initialise(Record record, PyObject** values, Py_ssize_t given, tuple names) except -1:
    """`values` has `given` positional arguments, then one for each name."""
    cdef Layout layout = record.layout
    cdef Py_ssize_t index
    cdef PyObject* field
    if names or given > len(layout.positional):
        check_arguments(layout, given, names)
    # Defaults first, as a property's setter may use them.
    # With an __init__ of its own, the class got its defaults in __cinit__.
    if layout.computed and same_init(layout.cls, ComponentCore):
        apply_other_defaults(record, given, names)
    for index in range(given):
        field = tuple_item(<PyObject*>layout.positional, index)
        assign(record, <PyObject*>(<Field>field).name, values[index])
    for index in range(len(names)):
        assign(record, tuple_item(<PyObject*>names, index), values[given + index])
    refresh(layout)
    if layout.has_post_init:
        record.__post_init__()
    return 0


cdef inline bint is_among_first(Layout layout, object field, Py_ssize_t count) noexcept:
    cdef Py_ssize_t index
    for index in range(count):
        if tuple_item(<PyObject*>layout.positional, index) == <PyObject*>field:
            return True
    return False


cdef int check_arguments(Layout layout, Py_ssize_t given, tuple names) except -1:
    if given > len(layout.positional):
        listed = ", ".join([(<Field>field).name for field in layout.positional]) or "none"
        raise ArgumentError(
            f"{layout.cls.__name__}() was given {given} positional arguments, but takes at most "
            f"{len(layout.positional)} ({listed}); annotate a field to make it a parameter"
        )
    for name in names:
        field = layout.keywords.get(name)
        if field is None:
            reject_field(layout, name)
        if is_among_first(layout, field, given):
            raise ArgumentError(f"{layout.cls.__name__}() was given {name!r} twice; give it once")
    return 0


cdef int apply_other_defaults(Record record, Py_ssize_t given, tuple names) except -1:
    cdef Field field
    for field in record.layout.computed:
        if not is_among_first(record.layout, field, given) and not (names and field.name in names):
            if field.required:
                raise ArgumentError(
                    f"{type(record).__name__}() needs {field.name!r}; give it, or give the field a default"
                )
            apply_default(record, field)
    return 0


@cython.final
cdef class FieldDescriptor(Descriptor):
    """Stands on the class for a column or a sibling, for the callers that bypass `__getattribute__`."""
    cdef str name
    cdef object declared

    def __cinit__(self, str name not None, declared):
        self.name = name
        self.declared = declared

    def __get__(self, instance, owner):
        if instance is not None:
            return read(<ComponentCore?>instance, self.entry(instance))
        if self.declared is MISSING:
            raise AttributeError(f"the field {self.name!r} has no default")
        return self.declared

    def __set__(self, instance, value):
        write(<ComponentCore?>instance, self.entry(instance), value)

    def __delete__(self, instance):
        raise UnavailableError(f"{type(instance).__name__}.{self.name} cannot be deleted; assign it instead")

    cdef Entry* entry(self, ComponentCore instance) except NULL:
        cdef Entry* entry = NULL if instance is None else instance.layout.search(self.name)
        if entry == NULL or entry.storage == OBJECT:
            raise AttributeError(f"{type(instance).__name__} has no numeric field {self.name!r}")
        return entry


cdef inline object read(Record record, Entry* entry):
    if entry.storage <= BOOL:
        return from_cell(cell_of(record, entry.index)[0], entry.storage)
    cdef Handle handle = handle_of(record, <object>entry.name)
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
    found = look_up(handle.store, <Family>tuple_item(<PyObject*>pool.links, index), handle.slot)
    if found is None:
        cls, optional = (<Field>record.layout.siblings[index]).link()
        if not optional:
            raise MissingComponentError(
                f"{type(record).__name__} on {describe(handle)} needs {a_or_an(cls.__name__)}, which is gone"
            )
    return found


cdef inline int write(Record record, Entry* entry, object value) except -1:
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
        if isinstance(value, tuple):
            raise TypeError(
                f"{where(record, <object>entry.name)} is one number, not a tuple; unpack it, as with *"
            ) from None
        raise field_error(error, where(record, <object>entry.name), entry.storage, value) from None


cdef int set_undeclared(Record record, object name, object value) except -1:
    cdef PyObject* found = type_lookup(record.layout.cls, name) if isinstance(name, str) else NULL
    if name == "__class__":
        raise ArgumentError(f"{where(record, name)} cannot change; remove the component and add another")
    if name == DICT:
        loosen(record, None)
    elif found == NULL or not is_data_descriptor(found):
        if found == NULL and not has_instance_dict(record):
            raise UnavailableError(
                f"{where(record, name)} is not a field; {suggest(str(name), record.layout.keywords)}"
            )
        if found == NULL and is_stock(record.layout.cls):
            warn_if_near_miss(type(record).__name__, str(name), tuple(record.layout.keywords))
        loosen(record, name if type(name) is str else None)
    return set_object(record, name, <PyObject*>value)


cdef inline bint is_stock(object cls) noexcept:
    return type_lookup(cls, "__stock__") == <PyObject*>cls


cdef inline int set_object(Record record, object name, PyObject* value) except -1:
    forget_objects(record)
    return generic_setattr(record, name, value)


cdef int loosen(Record record, object name) except -1:
    record.layout.note_undeclared(name)
    if not record.marks & LOOSE:
        mark(record, LOOSE, True)
    return 0


cdef void mark(Record record, unsigned char flag, bint on) noexcept:
    record.marks = (record.marks | flag) if on else (record.marks & ~flag)
    if record.pool is not None:
        set_flag(record.pool, record.row, flag, on)


cdef int apply_default(Record record, Field field) except -1:
    cdef Entry* entry = record.layout.search(field.name)
    if field.required:
        return 0
    value = field.default if field.factory is None else field.factory()
    if entry.storage == OBJECT:
        return set_object(record, field.name, <PyObject*>value)
    return write(record, entry, value)


cdef int reject_field(Layout layout, str name) except -1:
    cdef Field field
    for field in layout.siblings:
        if field.name == name:
            raise ArgumentError(
                f"{layout.cls.__name__}.{name} is a sibling, not a parameter; give that component to spawn()"
            )
    default = getattr(layout.cls, name, None)
    if type(default) in (bool, int, float, str) and not any([f.name == name for f in layout.fields]):
        raise ArgumentError(
            f"{layout.cls.__name__}.{name} is a class attribute, not a field; "
            f"annotate it, as '{name}: {type(default).__name__} = ...'"
        )
    reject_keywords(f"{layout.cls.__name__}()", [name], layout.keywords)
    return 0


cdef inline Handle handle_of(Record record, object wanted):
    if record.handle is None:
        raise UnavailableError(
            f"{type(record).__name__} has no {wanted!r} until it is attached; use it in start() or later"
        )
    return <Handle>record.handle


cdef str where(Record record, object name):
    entity = "" if record.handle is None else f" on {describe(<Handle>record.handle)}"
    return f"{type(record).__name__}.{name}{entity}"
