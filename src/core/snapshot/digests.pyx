"""Digests: a 64-bit hash of a world's state, for checking that two runs are deterministic.

saves/snapshot.py calls this. Equal states hash alike in any process, so the hash ignores slots, tombstones,
addresses, the order of sets, and which values are shared. Each class's Form (object_state.pxd) says how its
values are read.
"""

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING
from cpython.object cimport PyObject
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from pyengine._core.ecs.world cimport WorldCore
from pyengine._core.snapshot.object_state cimport (
    ATOM, DICT, LIST, OBJECT, RECORD, REFUSED, TUPLE, Form, Forms, attributes_of, is_scalar,
)
from pyengine._core.snapshot.set_tables cimport table_layout
from pyengine._core.storage.archetype cimport Archetype
from pyengine._core.storage.layout cimport FLOAT, Cell, Field, Storage
from pyengine._core.storage.pool cimport DEAD, DISABLED, GONE, IDLE, WAITING, Pool, Record, row_has_attributes
from pyengine._core.storage.store cimport Handle, Store, archetype_of, id_of, record_at
from pyengine._core.support.interpreter cimport list_item, pause_gc, resume_gc

from pyengine._core.support.errors import StateError

cdef extern from "Python.h":
    long long PyLong_AsLongLongAndOverflow(object value, int* overflow) except? -1
    void* PyUnicode_DATA(object text)
    int PyUnicode_KIND(object text)
    ctypedef struct PySetObject:
        Py_ssize_t used

cdef enum:
    DEEPEST = 150  # deeper values are deferred and hashed separately, which bounds the C stack
    FEW_ITEMS = 16

cdef enum:
    OF_NONE = 1
    OF_BOOL, OF_INT, OF_FLOAT, OF_TEXT, OF_BYTES, OF_ENTITY, OF_CYCLE


cdef inline uint64_t mix(uint64_t state, uint64_t word) noexcept:
    """One to one in each argument, so a change to a single word always shows."""
    state = (state ^ word) * 0x9E3779B97F4A7C15ULL
    state = (state ^ state >> 32) * 0xD6E8FEB86659FD93ULL
    return (state ^ state >> 29) + 0x632BE59BD9B4E019ULL


cdef inline uint64_t bits_of(Cell cell, bint is_float) noexcept:
    return 0x7FF8000000000000ULL if is_float and cell.f != cell.f else <uint64_t>cell.i


cdef uint64_t hash_memory(uint64_t tag, const char* data, Py_ssize_t size) noexcept:
    cdef uint64_t[4] words
    cdef uint64_t a = mix(0, tag), b = 1, c = 2, d = 3
    cdef uint64_t length = <uint64_t>size
    while size >= 32:
        memcpy(words, data, 32)
        a, b, c, d = mix(a, words[0]), mix(b, words[1]), mix(c, words[2]), mix(d, words[3])
        data, size = data + 32, size - 32
    if length >= 32:
        a = mix(mix(mix(a, b), c), d)
    while size > 0:
        words[0] = 0
        memcpy(words, data, min(size, 8))
        a = mix(a, words[0])
        data, size = data + 8, size - 8
    return mix(a, length)


cdef inline uint64_t hash_text(str text) noexcept:
    cdef int width = PyUnicode_KIND(text)
    return hash_memory(OF_TEXT + 256 * width, <const char*>PyUnicode_DATA(text), len(text) * width)


@cython.final
cdef class Digester:
    cdef Store store
    cdef Forms forms
    cdef dict memo                  # id -> hash; None while that is being computed
    cdef list held                  # keeps the objects in `memo` alive, so that no id is reused
    cdef list deferred  # the values that were too deep to hash in place
    cdef dict members               # by id, the set members that `hash_member` has met
    cdef list unopened              # those of them that `hash_members` has yet to hash in full
    cdef bint in_members
    cdef dict atoms, earlier_atoms  # id -> (hash, atom), for this digest and the one before
    cdef int version
    cdef tuple folders              # a text that starts with one is a path in the game, hashed by its rest
    cdef dict constants             # id -> (a weak reference to its module or class, its name)

    def __cinit__(self, WorldCore world not None, Forms forms not None):
        if world.store is None:
            raise StateError("this world was not initialised; call super().__init__()")
        self.store, self.forms, self.atoms = world.store, forms, {}

    def digest(self, rest, int version, tuple folders not None, dict constants not None):
        """The hash of the entities, their components, and `rest`."""
        cdef uint64_t total
        cdef int gc = pause_gc()
        if version != self.version or folders != self.folders:
            self.atoms = {}
        self.version, self.folders, self.constants = version, folders, constants
        self.memo, self.held, self.deferred, self.earlier_atoms, self.atoms = {}, [], [], self.atoms, {}
        self.members, self.unopened, self.in_members = {}, [], False
        try:
            total = mix(mix(hash_entities(self), self.store.next_id), self.store.tick)
            for pool in list(self.store.pool_list):
                if (<Pool>pool).count > (<Pool>pool).tombstones:
                    total += hash_pool(self, <Pool>pool)
            total = mix(total, hash_value(self, rest, 0))
            while self.deferred:
                total += hash_value(self, self.deferred.pop(), 0)
            total += hash_members(self)
        finally:
            self.members, self.unopened = {}, []
            self.memo, self.held, self.deferred, self.earlier_atoms = {}, [], [], {}
            resume_gc(gc)
        return total


cdef uint64_t hash_entities(Digester digester) except? 0:
    cdef Store store = digester.store
    cdef Pool pool = store.transforms
    cdef Py_ssize_t row = 0
    cdef Handle handle
    cdef Archetype archetype = None
    cdef uint64_t total = 0, classes = 0
    cdef dict archetypes = {}
    while row < pool.count:  # a value's own code could change the count
        row += 1
        if pool.flags[row - 1] & GONE:
            continue
        handle = <Handle>list_item(<PyObject*>store.handle_by_slot, pool.slots[row - 1])
        if archetype is not archetype_of(store, pool.slots[row - 1]):
            archetype = archetype_of(store, pool.slots[row - 1])
            if archetype not in archetypes:
                classes = 0
                for member in archetype.pools:
                    classes = mix(classes, hash_text(digester.forms.of((<Pool>member).layout.cls).name))
                archetypes[archetype] = classes
            classes = archetypes[archetype]
        total = mix(total, classes)
        if handle is None:
            continue
        if handle.entity_name is not None or handle.order is not None or handle.recipe is not None:
            total = mix(total, hash_value(digester, handle.entity_name, 0) + handle.unloaded)
            total = mix(
                mix(total, hash_value(digester, handle.order, 0)), hash_value(digester, handle.recipe, 0)
            )
        if handle.child_handles is not None:
            for child in handle.child_handles:
                total = mix(total, (<Handle>child).entity_id)
    return total


cdef uint64_t hash_pool(Digester digester, Pool pool) except? 0:
    cdef Form form = digester.forms.of(pool.layout.cls)
    cdef Py_ssize_t row, column
    cdef uint64_t part, total = hash_text(form.name)
    cdef const Cell* cells
    cdef Field field
    cdef bint is_float
    cdef list holders = []
    for row in range(pool.count):
        if not pool.flags[row] & GONE:
            part = pool.flags[row] & (DEAD | DISABLED | WAITING | IDLE)
            total = mix(total, <uint64_t>id_of(digester.store, pool.slots[row]) << 8 | part)
            if form.has_objects or row_has_attributes(pool, row):
                holders.append(record_at(digester.store, pool, row))
    for column, field in enumerate(pool.layout.columns):  # added up, so their order does not count
        if field.name in form.added and is_all(pool, column, field.storage, form.added[field.name]):
            continue
        part, cells, is_float = hash_text(field.name), pool.columns[column], field.storage == FLOAT
        for row in range(pool.count):
            if not pool.flags[row] & GONE:
                part = mix(part, bits_of(cells[row], is_float))
        total += part
    for record in holders:
        part = hash_attributes(digester, record, form, 0)
        if part and (<Record>record).handle is not None:
            total += mix(mix(0, (<Handle>(<Record>record).handle).entity_id), part)
    return mix(total, 0)


cdef bint is_all(Pool pool, Py_ssize_t column, Storage storage, object value) except -1:
    cdef Cell wanted
    cdef Py_ssize_t row
    if storage == FLOAT:
        wanted.f = value
    else:
        wanted.i = value
    for row in range(pool.count):
        if pool.columns[column][row].i != wanted.i and not pool.flags[row] & GONE:
            return False
    return True


cdef uint64_t hash_attributes(Digester digester, object value, Form form, int depth) except? 0:
    cdef list found = attributes_of(value, form)
    cdef uint64_t name, total = 0
    cdef Py_ssize_t index
    for index in range(0, len(found), 2):
        if form.added and type(found[index]) is str:
            if form.added.get(found[index], found) is found[index + 1]:
                continue
        name = hash_value(digester, found[index], depth)
        total += mix(name, mix(0, hash_value(digester, found[index + 1], depth)))
    return total


cdef uint64_t hash_value(Digester digester, object value, int depth) except? 0:
    cdef Cell cell
    cdef int overflow
    cls = type(value)
    if cls is float:
        cell.f = value
        return mix(mix(0, OF_FLOAT), bits_of(cell, True))
    if cls is str:
        return hash_text(within_game(digester, <str>value))
    if cls is int:
        cell.i = PyLong_AsLongLongAndOverflow(value, &overflow)
        return mix(mix(0, OF_INT), hash_text(hex(value)) if overflow else <uint64_t>cell.i)
    if value is None or cls is bool:
        return mix(mix(0, OF_NONE if value is None else OF_BOOL), value is True)
    if cls is bytes:
        return hash_memory(OF_BYTES, PyBytes_AS_STRING(value), len(<bytes>value))
    if isinstance(value, Handle):
        return mix(mix(0, OF_ENTITY), <uint64_t>(<Handle>value).entity_id << 1 | (<Handle>value).living)
    cdef Form form = digester.forms.of(cls)
    if form.mode == RECORD and (<Record?>value).pool is not None:
        return mix(hash_text(form.name), (<Handle>(<Record>value).handle).entity_id)
    if form.mode == REFUSED or (form.mode == ATOM and form.read is None):
        return hash_class(digester, value, form)
    if form.mode == OBJECT and digester.in_members:
        return hash_member(digester, value, form)
    if is_flat(value, form):
        return mix(hash_text(form.name), hash_contents(digester, value, form, depth))
    key = <size_t><PyObject*>value
    if form.mode == ATOM:
        known = digester.atoms.get(key) or digester.earlier_atoms.get(key)
        if known is not None:
            digester.atoms[key] = known
            return known[0]
    known = digester.memo.get(key, digester)
    if known is not digester:
        return OF_CYCLE if known is None else known
    if depth >= DEEPEST:
        digester.deferred.append(value)
        return OF_CYCLE
    digester.memo[key] = None
    digester.held.append(value)
    cdef uint64_t total = hash_class(digester, value, form)
    total = mix(total, hash_contents(digester, value, form, depth + 1))
    digester.memo[key] = total
    if form.mode == ATOM:
        digester.atoms[key] = (total, value)
    return total


cdef inline str within_game(Digester digester, str text):
    """For an absolute path in one of the game's folders, the rest of it, which is the same on any machine."""
    if len(text) > 2 and (text[0] == "/" or text[0] == "\\" or text[1] == ":"):
        for folder in digester.folders:
            if text.startswith(folder) and text[len(folder):len(folder) + 1] in ("", "/", "\\"):
                return "\0" + text[len(folder):]
    return text


cdef uint64_t hash_class(Digester digester, object value, Form form) except? 0:
    """With its name if it is a constant, since two that hold the same are still different states."""
    place = digester.constants.get(<size_t><PyObject*>value) if digester.constants else None
    if place is None or getattr(place[0](), "__dict__", {}).get(place[1]) is not value:
        return hash_text(form.name)
    return mix(hash_text(form.name), hash_text(<str?>place[1]))


cdef bint hashes_alike_everywhere(Digester digester, object value, int depth) except -1:
    """Whether its hash is the same in every process. If in doubt, False."""
    hashing = type(value).__hash__
    if hashing is int.__hash__ or hashing is float.__hash__:
        return not isinstance(value, float) or float.__eq__(value, value)
    if isinstance(value, Handle):
        return True
    if hashing is Record.__hash__:
        return (<Record?>value).handle is not None and not (<Record>value).hash_key >> 31
    if depth == 0:
        return False
    if hashing is tuple.__hash__ or hashing is frozenset.__hash__:
        parts = <tuple>value if isinstance(value, tuple) else tuple(frozenset.__iter__(value))
    elif digester.forms.of(type(value)).hashes_fields:
        parts = attributes_of(value, digester.forms.of(type(value)))[1::2]
    else:
        return False
    for part in parts:
        if not hashes_alike_everywhere(digester, part, depth - 1):
            return False
    return True


cdef uint64_t hash_set(Digester digester, object value, Form form, int depth) except? 0:
    """The order counts only where another process, with another hash seed, would have the same."""
    cdef uint64_t part, total = 0, ordered = 0
    cdef Form inner
    cdef bytes layout = table_layout(value)
    cdef bint has_order = digester.version > 1
    cdef list parts = list(<tuple?>form.read(value))
    cdef Py_ssize_t first = len(parts) - (<PySetObject*>value).used  # before it are a subclass's attributes
    for index, item in enumerate(parts):
        if index == first - 1:  # the layout
            continue
        inner = digester.forms.of(type(item))
        if inner.mode == OBJECT and type(item).__hash__ is object.__hash__:
            part = hash_member(digester, item, inner)
        else:
            part = hash_value(digester, item, depth)
        total, ordered = total + mix(0, part), mix(ordered, part)
        has_order = has_order and (index < first or hashes_alike_everywhere(digester, item, 4))
    if not has_order or first == len(parts):
        return total
    return mix(ordered, hash_memory(OF_BYTES, PyBytes_AS_STRING(layout), len(layout)))


cdef uint64_t hash_member(Digester digester, object value, Form form) except? 0:
    """Hash a set member by its scalars alone: a set's address order must not decide where a cycle is cut."""
    cdef list found = attributes_of(value, form)
    cdef uint64_t total = hash_class(digester, value, form)
    if id(value) not in digester.members:
        digester.members[id(value)] = value
        digester.unopened.append(value)
    for name, item in zip(found[::2], found[1::2]):
        if is_scalar(<PyObject*>item):
            total += mix(hash_value(digester, name, 0), mix(0, hash_value(digester, item, 0)))
    return total


cdef uint64_t hash_members(Digester digester) except? 0:
    """Hash the set members in full, with all that they lead to, independently of order."""
    cdef set distinct = set()
    cdef uint64_t total = 0
    cdef Form form
    digester.in_members, digester.memo = True, {}
    while digester.unopened or digester.deferred:
        if digester.deferred:
            distinct.add(hash_value(digester, digester.deferred.pop(), 0))
        else:
            value = digester.unopened.pop()
            form = digester.forms.of(type(value))
            distinct.add(mix(hash_text(form.name), hash_attributes(digester, value, form, 0)))
    for part in distinct:
        total += <uint64_t>part
    return total


cdef bint is_flat(object value, Form form) except -1:
    """Whether a value is a few small scalars, which are quicker to hash again than to memoise."""
    if form.mode == DICT:
        return not <dict>value
    if form.mode != TUPLE or len(<tuple>value) > FEW_ITEMS:
        return False
    for item in <tuple>value:
        if not is_scalar(<PyObject*>item) or type(item) is bytes:
            return False
    return True


cdef uint64_t hash_contents(Digester digester, object value, Form form, int depth) except? 0:
    cdef uint64_t total = 0
    cdef Py_ssize_t column
    cdef Field field
    cdef Record record
    if form.mode == RECORD:
        record = <Record>value
        for column, field in enumerate(record.layout.columns):
            total += mix(hash_text(field.name), bits_of(record.cells[column], field.storage == FLOAT))
        total = mix(total + (record.own_flags & DISABLED), hash_value(digester, record.handle, depth))
    if form.mode == RECORD or form.mode == OBJECT:
        return total + hash_attributes(digester, value, form, depth)
    if form.mode == DICT:
        for key, item in (<dict>value).items():
            total = mix(mix(total, hash_value(digester, key, depth)), hash_value(digester, item, depth))
    elif form.mode == LIST:
        for item in <list>value:
            total = mix(total, hash_value(digester, item, depth))
    elif isinstance(value, (set, frozenset)):
        return hash_set(digester, value, form, depth)
    else:
        for item in <tuple>value if form.mode == TUPLE else <tuple?>form.read(value):
            total = mix(total, hash_value(digester, item, depth))
    return total
