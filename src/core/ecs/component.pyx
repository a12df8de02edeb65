"""The base of every component: its constructor, and the names that every component has.

The constructor is driven by the class's Layout, as a dataclass's is by its fields. Until a component is
attached, its numbers are in its own cells, and not in a pool.
"""

from cpython.object cimport PyObject

from pyengine._core.ecs.access cimport unattached, where, write
from pyengine._core.ecs.messages cimport Mailbox
from pyengine._core.ecs.setters cimport add_checked_setattr
from pyengine._core.storage.copying cimport deep_copy, reduce_record
from pyengine._core.storage.layout cimport (
    BOOL, OBJECT, Cell, Entry, Field, Layout, layout_of, refresh, to_cell,
)
from pyengine._core.storage.pool cimport DISABLED, give_cells, no_fields, set_flag
from pyengine._core.storage.store cimport Handle, transform_of
from pyengine._core.support.interpreter cimport same_init, tuple_item

from pyengine._core.support.errors import ArgumentError, UnavailableError, reject_keywords

cdef extern from "Python.h":
    int generic_setattr "PyObject_GenericSetAttr"(object target, object name, PyObject* value) except -1
    Py_ssize_t PyVectorcall_NARGS(size_t count)
    PyObject** PySequence_Fast_ITEMS(object items)
    int enter_call "!!Py_EnterRecursiveCall"(const char* where) except 1
    void leave_call "Py_LeaveRecursiveCall"()

cdef extern from "support/slots.h":
    void use_base_memory_slots(object cls)
    void set_constructor(object cls, void* constructor)
    bint is_made_like(object cls, object base)
    object call_class(object cls, PyObject** values, Py_ssize_t count, PyObject* names)
    object new_as(object base, object cls, tuple no_arguments)
    int assign(object target, PyObject* name, PyObject* value) except -1


cdef class ComponentCore(Record):
    def __cinit__(self):
        self.layout = no_fields()  # for the finalizer, in case `layout_of` raises
        cdef Layout layout = layout_of(type(self))
        give_cells(self, layout)
        refresh(layout)
        set_constructor(layout.cls, <void*>construct)
        if layout.computed and not same_init(layout.cls, ComponentCore):
            for field in layout.computed:
                apply_default(self, <Field>field)

    def __init__(self, *args, **keywords):
        values = args + tuple(keywords.values()) if keywords else args
        initialise(self, PySequence_Fast_ITEMS(values), len(args), tuple(keywords) if keywords else ())

    @property
    def __class__(self):
        return type(self)

    @__class__.setter
    def __class__(self, value):
        raise ArgumentError(f"{where(self, '__class__')} cannot change; remove the component and add another")

    @property
    def entity(self):
        """The entity that it is, or was, attached to."""
        return handle_of(self, "entity")

    @entity.setter
    def entity(self, value):
        raise UnavailableError(f"{where(self, 'entity')} cannot be assigned; use another name instead")

    @property
    def world(self):
        """Its entity's world."""
        if self.handle is None:
            raise unattached(self, "world")
        return (<Handle>self.handle).store.world

    @world.setter
    def world(self, value):
        raise UnavailableError(
            f"{where(self, 'world')} cannot be assigned; attaching sets it, so use it in start() or later"
        )

    @property
    def transform(self):
        """Its entity's position, rotation and scale."""
        if self.handle is not None and (<Handle>self.handle).transform_record is not None:
            return (<Handle>self.handle).transform_record
        return transform_of(handle_of(self, "transform"))

    @transform.setter
    def transform(self, value):
        raise UnavailableError(
            f"{where(self, 'transform')} cannot be assigned; assign its x, y, rotation or scale instead"
        )

    @property
    def enabled(self):
        """While False, it gets no `update`, no manager's `each` and no message."""
        return not self.own_flags & DISABLED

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


add_checked_setattr(ComponentCore)
use_base_memory_slots(ComponentCore)


cdef object construct(object cls, PyObject** values, size_t count, PyObject* names):
    """The vectorcall constructor. Needs no tuple or dict, unless the class overrides `__new__` or `__init__`.
    """
    if not is_made_like(cls, ComponentCore):
        return call_class(cls, values, PyVectorcall_NARGS(count), names)
    cdef Layout layout = layout_of(cls)
    cdef Record record = <Record>new_as(Record, cls, ())
    give_cells(record, layout)
    refresh(layout)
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
        if field is None and name != "enabled":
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


cdef void mark(Record record, unsigned char flag, bint on) noexcept:
    record.own_flags = (record.own_flags | flag) if on else (record.own_flags & ~flag)
    if record.pool is not None:
        set_flag(record.pool, record.row, flag, on)


cdef int apply_default(Record record, Field field) except -1:
    cdef Entry* entry = record.layout.search(field.name)
    if field.required:
        return 0
    value = field.default if field.factory is None else field.factory()
    if entry.storage == OBJECT:
        return generic_setattr(record, field.name, <PyObject*>value)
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
        raise unattached(record, wanted)
    return <Handle>record.handle
