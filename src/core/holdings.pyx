"""Finding the resources that a component holds. Where none exists, nothing is searched."""

cimport cython
from cpython.object cimport PyObject

from pyengine._core.interpreter cimport (
    PyObject_GenericGetDict, has_instance_dict, is_slot_member, type_version, version_stamp,
)
from pyengine._core.layout cimport OBJECT, Field, Layout
from pyengine._core.pool cimport LOOSE

cdef Py_ssize_t existing = 0, unseen = 0


cdef class Loadable:
    """The part of a resource that the core knows."""

    def __cinit__(self):
        global existing, unseen
        existing += 1
        unseen += 1

    def __dealloc__(self):
        global existing, unseen
        existing -= 1
        unseen -= not self.seen

    @property
    def _seen_ready(self):
        return self.seen

    @_seen_ready.setter
    def _seen_ready(self, bint value):
        global unseen
        unseen += self.seen - value
        self.seen = value


cdef bint any_exist() noexcept:
    return existing > 0


cdef bint any_unseen() noexcept:
    return unseen > 0


def find_resources(value):
    """The resources in a value, or at any depth of its lists, tuples and dicts."""
    return resources_in(value, None) or []


cdef inline bint is_container(object value) noexcept:
    return isinstance(value, (list, tuple, dict))


cdef inline object members(object container):
    # Past any override in a subclass, so that the search runs none of the game's code.
    if type(container) is list or type(container) is tuple:
        return container
    if isinstance(container, dict):
        return list(dict.values(container))
    return list((list if isinstance(container, list) else tuple).__iter__(container))


cdef list resources_in(object value, list found):
    """Adds to `found`, and returns it. None stands for an empty list."""
    cdef list queue = None
    cdef set entered = None
    cdef Py_ssize_t position = 0
    cdef bint nests
    if isinstance(value, Loadable):
        return plus(found, value)
    if not is_container(value):
        return found
    while True:
        nests = False
        for item in members(value):
            if isinstance(item, Loadable):
                found = plus(found, item)
            elif is_container(item):
                if not nests:  # only a container of containers can be part of a loop
                    if queue is None:
                        queue, entered = [], set()
                    if <size_t><PyObject*>value in entered:
                        break
                    entered.add(<size_t><PyObject*>value)
                    nests = True
                queue.append(item)
        if queue is None or position == len(queue):
            return found
        value = queue[position]
        position += 1


cdef inline list plus(list found, object resource):
    if found is None:
        return [resource]
    found.append(resource)
    return found


@cython.final
cdef class Plan:
    """Where the instances of one class may keep resources."""
    cdef unsigned int version
    cdef bint has_objects
    cdef list names  # slots, and class attributes that hold resources

    def __cinit__(self, Layout layout not None):
        cdef Field field
        cdef dict attributes = {}
        for base in reversed(layout.cls.__mro__):
            attributes.update(vars(base))
        for field in layout.fields:
            if field.storage == OBJECT:
                self.has_objects = True
        self.names = [
            name for name, value in attributes.items()
            if is_slot_member(<PyObject*>value) or resources_in(value, None)
        ]
        self.version = version_stamp(layout.cls)


cdef list resources_of(Record record, dict plans):
    """Those in a component's attributes, its class's included, or None. `plans` is a cache."""
    cdef Plan plan = <Plan>plans.get(record.layout)
    cdef list found = None
    cdef dict own = None
    if plan is None or plan.version != type_version(<PyObject*>record.layout.cls):
        plan = plans[record.layout] = Plan(record.layout)
    if (plan.has_objects or record.marks & LOOSE) and has_instance_dict(record):
        own = <dict>PyObject_GenericGetDict(record, NULL)
        for value in own.values():
            found = resources_in(value, found)
    for name in plan.names:
        if own is None or name not in own:
            found = resources_in(getattr(record, name, None), found)
    return found
