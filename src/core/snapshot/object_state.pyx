"""The Python objects in a snapshot: everything mutable that components and managers refer to.

saves/snapshot.py drives this. Nothing is cloned. Each mutable object is recorded with a tuple of its
contents, and a restore writes those back into the same object, so every reference to it, even from a closure,
stays valid. Unchanged tuples are shared with the previous snapshot.
"""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport int64_t, uint32_t
from libc.string cimport memcpy

from pyengine._core.ecs.world cimport WorldCore
from pyengine._core.storage.layout cimport Cell
from pyengine._core.storage.pool cimport (
    DISABLED, Pool, Record, invalidate_mirrors, peek_record, usual_hash_key,
)
from pyengine._core.storage.store cimport Handle
from pyengine._core.support.attributes cimport drop_attribute, next_attribute, put_attribute
from pyengine._core.support.interpreter cimport NO_VERSION, has_instance_dict, tuple_item

cdef enum:
    TUPLE_HEADER = 56


cdef class Form:
    """How snapshots, digests and saves read and write the values of one class."""

    def __init__(
        self, Mode mode, str name not None, *, read=None, write=None, slots=(), transient=(),
        bint has_objects=False, bint hashes_fields=False, added=(),
    ):
        self.mode, self.name, self.read, self.write = mode, name, read, write
        self.slots, self.transient, self.has_objects = dict(slots), dict(transient), has_objects
        self.hashes_fields, self.added = hashes_fields, dict(added)


@cython.final
cdef class Forms:
    """A cache of the Form of each class that one world has met."""

    def __cinit__(self, classify):
        self.known = {}
        self.classify = classify

    cpdef Form of(self, object cls):
        form = self.known.get(cls)
        if form is None:
            form = self.known[cls] = <Form?>self.classify(cls)
        return <Form>form


cpdef list attributes_of(object value, Form form):
    """An object's names and values, alternating, without the transient ones. Runs none of the class's code.
    """
    cdef list found = []
    cdef Py_ssize_t position = 0
    cdef PyObject* key
    cdef PyObject* held
    while next_attribute(<PyObject*>value, &position, &key, &held):
        name, item = <object>key, <object>held
        if not form.transient or name not in form.transient:
            found.append(name)
            found.append(item)
    for name, slot in form.slots.items():
        try:
            item = slot.__get__(value)
        except AttributeError:
            continue
        found += (name, item)
    return found


def put_attributes(value, Form form not None, tuple contents not None, bint alone=True):
    """Give an object these names and values; if `alone`, in place of all but its transient ones."""
    cdef dict given = dict(zip(contents[::2], contents[1::2]))
    for name, slot in form.slots.items():
        if name in given:
            slot.__set__(value, given.pop(name))
        elif alone:
            try:
                slot.__delete__(value)
            except AttributeError:
                pass
    if not has_instance_dict(value):
        return
    cdef list old = attributes_of(value, NO_SLOTS)  # kept, so that no finalizer meets it half filled
    if alone:
        for name, item in zip(old[::2], old[1::2]):
            if name in form.transient:
                given[name] = item
            drop_attribute(value, name)
    for name, item in given.items():
        put_attribute(value, name, item)
    if isinstance(value, Record):
        note_attributes(<Record>value, given)


cdef Form NO_SLOTS = Form(OBJECT, "")


cdef int note_attributes(Record record, dict given) except -1:
    invalidate_mirrors(record)
    for name in given:
        if type(name) is not str:  # which its class's shared names cannot show
            record.layout.exposed = True
        elif name == "update":
            record.layout.own_update, record.layout.version = True, NO_VERSION
    return 0


def numbers_of(Record record not None):
    """An unattached component's (columns' bytes, is disabled, entity or None). None if it is attached."""
    if record.pool is not None:
        return None
    cells = PyBytes_FromStringAndSize(<char*>record.cells, record.layout.width * sizeof(Cell))
    return cells, record.own_flags & DISABLED != 0, record.handle


def put_numbers(Record record not None, bytes cells not None, bint disabled, Handle handle):
    """The reverse of `numbers_of`."""
    if record.pool is not None or <size_t>len(cells) != record.layout.width * sizeof(Cell):
        raise ValueError("these numbers do not fit the component")
    memcpy(record.cells, PyBytes_AS_STRING(cells), len(cells))
    record.own_flags = record.own_flags & ~DISABLED | (DISABLED if disabled else 0)
    record.handle = handle


def unusual_hash_key(Record record not None):
    """The key of a component that was hashed before it was attached; 0 for any other."""
    return record.hash_key if record.hash_key >> 31 else 0


def put_hash_key(Record record not None, int64_t entity_id, uint32_t unusual):
    """Fix a new component's hash: to what `unusual_hash_key` gave, or else by its entity's id."""
    record.hash_key = unusual or usual_hash_key(entity_id)


def unusually_hashed(WorldCore world not None):
    """The attached components that have an unusual hash key."""
    cdef Py_ssize_t row
    cdef PyObject* record
    cdef list found = []
    for pool in list(world.store.pool_list if world.store is not None else ()):
        for row in range((<Pool>pool).count):
            record = peek_record(<Pool>pool, row)
            if record != <PyObject*>None and (<Record>record).hash_key >> 31:
                found.append(<object>record)
    return found


@cython.final
cdef class ObjectState:
    """Fill with `add` and `add_value`, then `close`. Shares unchanged contents with the previous state."""
    cdef Forms forms
    cdef readonly list objects  # the mutable objects
    cdef list contents  # a tuple of contents for each of `objects`
    cdef list unattached       # (component, *numbers_of it)
    cdef readonly list attached  # the attached components that were reached; None once closed
    cdef readonly Py_ssize_t nbytes
    cdef dict index            # id of an object -> its contents; dropped once the next state has used it
    cdef dict before           # the previous state's `index`; None once closed
    cdef list pending  # the work list of values still to explore
    cdef dict passed           # the immutable containers already explored, by id
    cdef object refuse, owner, field

    def __cinit__(self, Forms forms not None, ObjectState before, refuse):
        """`refuse(owner, field, value)` is called for each value that cannot be captured."""
        self.forms, self.refuse = forms, refuse
        self.objects, self.contents, self.unattached, self.attached, self.pending = [], [], [], [], []
        self.index, self.passed, self.before = {}, {}, {}
        if before is not None:
            self.before = before.indexed()

    def add(self, list owners not None):
        """Capture components and managers. An error names the attribute of theirs that led to it."""
        cdef tuple contents
        cdef Py_ssize_t position
        cdef list held = []
        for owner in owners:
            held.append(keep(self, owner, attributes_of(owner, self.forms.of(type(owner)))))
            if isinstance(owner, Record):
                self.attached.append(owner)
        for self.owner, contents in zip(owners, held):
            for position in range(1, len(contents), 2):
                if not is_scalar(tuple_item(<PyObject*>contents, position)):
                    self.field = contents[position - 1]
                    explore(self, contents[position])

    def add_value(self, value, owner, field):
        self.owner, self.field = owner, field
        explore(self, value)

    def place(self):
        """The owner and field that were last being searched."""
        return self.owner, self.field

    def close(self, ObjectState before):
        self.before = self.passed = self.attached = self.refuse = self.owner = self.field = None
        if before is not None:
            before.index = None
        if before is not None and is_same(before.objects, self.objects):
            self.objects = before.objects
        else:
            self.nbytes += len(self.objects) * sizeof(PyObject*)
        self.nbytes += len(self.contents) * sizeof(PyObject*)

    def unattached_ids(self):
        return {<size_t><PyObject*>entry[0] for entry in self.unattached}

    def restore(self):
        """Call once the components have their rows again."""
        cdef Form form
        cdef list hashed = []
        cdef set elsewhere = set()
        for record, cells, disabled, handle in self.unattached:
            if (<Record>record).pool is None:
                put_numbers(record, cells, disabled, handle)
            else:
                elsewhere.add(id(record))
        for value, contents in zip(self.objects, self.contents):
            form = self.forms.of(type(value))
            if elsewhere and id(value) in elsewhere or is_same(contents, contents_of(value, form)):
                continue
            if form.mode == LIST:
                (<list>value)[:] = contents
            elif form.mode == OBJECT or form.mode == RECORD:
                put_attributes(value, form, contents)
            else:
                hashed.append((value, form, contents))
        for value, form, contents in hashed:  # last, since a key's hash may depend on its attributes
            if form.mode == DICT:
                (<dict>value).clear()
                (<dict>value).update(zip(contents[::2], contents[1::2]))
            else:
                form.write(value, contents)

    cdef dict indexed(self):
        if self.index is None:
            self.index = {<size_t><PyObject*>value: held for value, held in zip(self.objects, self.contents)}
        return self.index


cdef object contents_of(object value, Form form):
    """The value's current contents, as a list or a tuple."""
    cdef list found
    if form.mode == LIST:
        return value
    if form.mode == DICT:
        found = []
        for key, item in (<dict>value).items():
            found.append(key)
            found.append(item)
        return found
    if form.mode == OBJECT or form.mode == RECORD:
        return attributes_of(value, form)
    return <tuple?>form.read(value)


cdef extern from "Python.h":
    PyObject** PySequence_Fast_ITEMS(object items)
    Py_ssize_t PySequence_Fast_GET_SIZE(object items)


cdef bint is_same(object one, object other) except -1:
    """Whether two lists or tuples hold the very same objects, or equal bytes, ints or strings."""
    cdef Py_ssize_t index
    cdef PyObject** left = PySequence_Fast_ITEMS(one)
    cdef PyObject** right = PySequence_Fast_ITEMS(other)
    if PySequence_Fast_GET_SIZE(one) != PySequence_Fast_GET_SIZE(other):
        return False
    for index in range(PySequence_Fast_GET_SIZE(one)):
        if left[index] != right[index] and not are_alike(<object>left[index], <object>right[index]):
            return False
    return True


cdef inline bint are_alike(object one, object other) except -1:
    cls = type(one)
    return cls is type(other) and (cls is bytes or cls is int or cls is str) and one == other


cdef tuple keep(ObjectState object_state, object value, object now):
    key = <size_t><PyObject*>value
    cdef tuple contents = <tuple>object_state.before.get(key)
    if contents is None or not is_same(contents, now):
        old, contents = contents, tuple(now)
        object_state.nbytes += TUPLE_HEADER + len(contents) * sizeof(PyObject*)
        object_state.nbytes += size_of_new_values(contents, old)
    object_state.index[key] = contents
    object_state.objects.append(value)
    object_state.contents.append(contents)
    return contents


cdef Py_ssize_t size_of_new_values(tuple contents, tuple old) noexcept:
    """Roughly, the bytes of the immutable values that were not at the same index in `old`."""
    cdef Py_ssize_t index, weight = 0
    for index in range(len(contents)):
        item = contents[index]
        if old is not None and index < len(old) and old[index] is item:
            continue
        if type(item) is bytes:
            weight += 33 + len(<bytes>item)
        elif type(item) is float:
            weight += 24
        elif type(item) is tuple and (old is None or index >= len(old) - 1):  # else likely just shifted
            weight += TUPLE_HEADER + 24 * len(<tuple>item)
    return weight


cdef inline int follow(ObjectState object_state, tuple items) except -1:
    cdef Py_ssize_t index
    for index in range(len(items)):
        if not is_scalar(tuple_item(<PyObject*>items, index)):
            object_state.pending.append(<object>tuple_item(<PyObject*>items, index))
    return 0


cdef int pass_through(ObjectState object_state, object value, tuple items) except -1:
    """Explore an immutable container, once, unless it holds only scalars."""
    cdef Py_ssize_t index
    for index in range(len(items)):
        if not is_scalar(tuple_item(<PyObject*>items, index)):
            key = <size_t><PyObject*>value
            if key not in object_state.passed:
                object_state.passed[key] = value
                follow(object_state, items)
            break
    return 0


cdef int explore(ObjectState object_state, object start) except -1:
    """Capture all that is reachable from `start`. Iterative, so that a chain may be of any length."""
    cdef Form form
    object_state.pending.append(start)
    while object_state.pending:
        value = object_state.pending.pop()
        if is_scalar(<PyObject*>value):
            continue
        form = object_state.forms.of(type(value))
        if form.mode == ATOM:
            continue
        if form.mode == TUPLE:
            pass_through(object_state, value, <tuple>value)
        elif form.mode == VALUE:
            pass_through(object_state, value, <tuple?>form.read(value))
        elif form.mode == REFUSED:
            object_state.refuse(object_state.owner, object_state.field, value)
        elif form.mode == RECORD and (<Record?>value).pool is not None:
            object_state.attached.append(value)
        elif <size_t><PyObject*>value not in object_state.index:
            if form.mode == RECORD:
                object_state.unattached.append((value, *numbers_of(value)))
                object_state.nbytes += 160
            follow(object_state, keep(object_state, value, contents_of(value, form)))
    return 0
