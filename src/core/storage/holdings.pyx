"""Finds the resources (images, sounds and so on) that a component holds, so that they can be loaded.

ecs/hooks.pyx calls this before a component starts, and in its periodic sweeps. The search covers attributes,
slots and class attributes, through nested lists, tuples and dicts. Global counts let callers skip the search
when no resource exists, or when all are ready.
"""

cimport cython
from cpython.dict cimport PyDict_GetItem
from cpython.dict cimport PyDict_Size
from cpython.float cimport PyFloat_CheckExact
from cpython.long cimport PyLong_CheckExact
from cpython.object cimport Py_SIZE, PyObject

from pyengine._core.storage.layout cimport Descriptor, Layout
from pyengine._core.support.attributes cimport next_attribute, own_attribute
from pyengine._core.support.interpreter cimport is_slot_member, type_version, version_stamp

cdef enum:
    MANY_ITEMS = 16

cdef Py_ssize_t existing = 0, unseen = 0  # how many resources exist, and how many are not yet `seen`
cdef uint64_t made = 0
cdef PyObject* newest = NULL  # the tail of the linked list of resources that have a serial


cdef class Loadable:
    """The part of a resource that the core knows."""

    def __cinit__(self):
        global existing, unseen, made, newest
        existing += 1
        unseen += 1
        made += 1
        self.serial = made
        self.older = newest
        if newest != NULL:
            (<Loadable>newest).newer = <PyObject*>self
        newest = <PyObject*>self

    def __dealloc__(self):
        global existing, unseen
        existing -= 1
        unseen -= not self.seen
        mark_asked(self)

    @property
    def _seen_ready(self):
        return self.seen

    @_seen_ready.setter
    def _seen_ready(self, bint value):
        global unseen
        unseen += self.seen - value
        self.seen = value
        mark_asked(self)


cdef void mark_asked(Loadable resource) noexcept:
    global newest
    if not resource.serial:
        return
    if resource.older != NULL:
        (<Loadable>resource.older).newer = resource.newer
    if resource.newer != NULL:
        (<Loadable>resource.newer).older = resource.older
    else:
        newest = resource.older
    resource.serial = 0


cdef bint any_exist() noexcept:
    return existing > 0


cdef bint any_unseen() noexcept:
    return unseen > 0


cdef bint may_need_loading(object value) noexcept:
    """False if the value is sure to hold no resource that is not known to be ready."""
    if unseen == 0:
        return False
    return is_container(value) or (isinstance(value, Loadable) and not (<Loadable>value).seen)


cdef uint64_t newest_unasked() noexcept:
    """The serial of the newest resource whose load nothing has asked for; 0 if there is none."""
    return 0 if newest == NULL else (<Loadable>newest).serial


def find_resources(value):
    """The resources in a value, or at any depth of its lists, tuples and dicts."""
    return resources_in(value, None) or []


cdef inline bint is_container(object value) noexcept:
    return isinstance(value, (list, tuple, dict))


cdef inline object members(object container):
    # Bypasses a subclass's overrides, so that the search runs none of the game's code.
    if type(container) is list or type(container) is tuple:
        return container
    if isinstance(container, dict):
        return list(dict.values(container))
    return list((list if isinstance(container, list) else tuple).__iter__(container))


cdef inline Py_ssize_t size_of(object container) noexcept:
    return PyDict_Size(container) if isinstance(container, dict) else Py_SIZE(container)


cdef object members_once(object container, set entered):
    key = ~<size_t><PyObject*>container  # complemented, to differ from the keys that detect cycles
    if key in entered:
        return ()
    entered.add(key)
    return members(container)


cdef list resources_in(object value, list found, set entered=None):
    """Append the resources in `value` to `found`, and return that list. None stands for an empty list.

    Searches that share `entered` go through a large or nested container only once between them.
    """
    cdef list queue = None
    cdef bint shared = entered is not None
    cdef Py_ssize_t position = 0
    cdef bint nests
    if isinstance(value, Loadable):
        return plus(found, value)
    if not is_container(value):
        return found
    while True:
        nests = False
        items = members(value) if not shared or size_of(value) < MANY_ITEMS else members_once(value, entered)
        for item in items:
            if isinstance(item, Loadable):
                found = plus(found, item)
            elif is_container(item):
                if not nests:  # only a container of containers can be part of a loop
                    if queue is None:
                        queue = []
                    if entered is None:
                        entered = set()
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
    cdef list slots  # member descriptors
    cdef list names  # of class attributes that hold resources

    def __cinit__(self, Layout layout not None):
        cdef dict attributes = {}
        for base in reversed(layout.cls.__mro__):
            attributes.update(vars(base))
        self.slots = [value for value in attributes.values() if is_slot_member(<PyObject*>value)]
        self.names = [
            name for name, value in attributes.items()
            if resources_in((<Descriptor>value).declared if isinstance(value, Descriptor) else value, None)
        ]
        self.version = version_stamp(layout.cls)


cdef inline Plan plan_for(Layout layout, dict plans):
    cdef Plan plan = <Plan>plans.get(layout)
    if plan is None or plan.version != type_version(<PyObject*>layout.cls):
        plan = plans[layout] = Plan(layout)
    return plan


cdef list own_resources(Record record, dict plans, set entered):
    """The resources in a component's own attributes and slots, or None. `plans` is a cache."""
    cdef list found = None
    cdef Py_ssize_t position = 0
    cdef PyObject* name
    cdef PyObject* held
    while next_attribute(<PyObject*>record, &position, &name, &held):
        if not (PyFloat_CheckExact(<object>held) or PyLong_CheckExact(<object>held)):
            value = <object>held
            found = resources_in(value, found, entered)
    for slot in plan_for(record.layout, plans).slots:
        try:
            value = slot.__get__(record)
        except (AttributeError, TypeError):  # unset, or another class's
            continue
        found = resources_in(value, found, entered)
    return found


cdef list resources_of(Record record, dict plans):
    """`own_resources`, plus the resources in class attributes that the instance does not shadow."""
    cdef list found = own_resources(record, plans, None)
    for name in plan_for(record.layout, plans).names:
        if type(name) is str and own_attribute(<PyObject*>record, <PyObject*>name) == NULL:
            found = resources_in(getattr(record, name, None), found)
    return found


cdef bint class_has_resources(Layout layout, dict plans) except -1:
    """Whether even an instance with no attributes of its own may have a resource to wait for."""
    return len(plan_for(layout, plans).names) > 0


cdef bint may_have_resources(Layout layout, dict plans) noexcept:
    """False if `class_has_resources` has said no for the class as it is now. Runs no Python."""
    cdef PyObject* plan = PyDict_GetItem(plans, layout)
    if plan == NULL or (<Plan>plan).version != type_version(<PyObject*>layout.cls):
        return True
    return len((<Plan>plan).names) > 0
