"""Turns each tick's contacts into Touch and Untouch messages (begin and end events).

space.pyx calls `compare`, which merges the sorted contacts with the sorted pairs that were touching, and then
`announce`. Touch and Untouch alternate for each pair, in a deterministic order. The touching pairs are plain
bytes that a manager keeps, so snapshots and saves include them.
"""

cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.mem cimport PyMem_Free
from libc.stdint cimport int32_t

from pyengine._core.collision.colliders cimport takes_part
from pyengine._core.collision.contacts cimport Contact
from pyengine._core.collision.listeners cimport handles
from pyengine._core.storage.pool cimport Pool, row_of
from pyengine._core.storage.store cimport Store, archetype_of, pool_for
from pyengine._core.support.memory cimport resize


cdef struct Entry:         # a pair of entities; the entries are sorted by ids
    int64_t first, second
    int64_t touching       # whether the pair has been sent a Touch, and no Untouch since


cdef struct Change:
    double time
    Py_ssize_t entry
    int32_t first_slot, second_slot  # the slots when the contact was found; -1 if not known
    bint begins, ends


@cython.final
cdef class ContactEvents:
    def __cinit__(self, Contacts contacts not None):
        self.contacts = contacts
        self.classes, self.listening = (), {}

    cdef tuple compare(self, bytearray entries, tuple classes):
        """Merge the contacts just found with the entries. Returns the new entries, and the changes to send.

        A change that nobody would hear is made at once, unless a handler might undo its cause first.
        """
        cdef Py_ssize_t most = count_of(entries) + self.contacts.count
        cdef bytearray merged = bytearray(most * sizeof(Entry))
        cdef Change* changes = NULL
        self.classes, self.listening = classes, {}
        resize(&changes, most + 1, sizeof(Change))
        try:
            count = merge(self.contacts, entries, merged, changes)
            if not any_heard(self, entry_at(merged, 0), changes, count):
                for index in range(count):
                    entry_at(merged, changes[index].entry).touching = not changes[index].ends
                count = 0
            return merged, PyBytes_FromStringAndSize(<char*>changes, count * sizeof(Change))
        finally:
            PyMem_Free(changes)

    cdef int announce(self, bytearray entries, bytes changes, object send) except -1:
        """Send the ends, by id; then the beginnings, by time and id. Handlers may change anything."""
        cdef const Change* all_changes = <const Change*>PyBytes_AS_STRING(changes)
        cdef Py_ssize_t index
        cdef list begun = []
        touch, untouch = self.classes
        for index in range(len(changes) // <Py_ssize_t>sizeof(Change)):
            if all_changes[index].begins:
                begun.append((all_changes[index].time, index))
            else:
                send_to_pair(self, entries, &all_changes[index], False, untouch, send)
        begun.sort()
        for _, index in begun:
            send_to_pair(self, entries, &all_changes[index], True, touch, send)
            if all_changes[index].ends:
                send_to_pair(self, entries, &all_changes[index], False, untouch, send)
        return 0

    cdef list end_touches(self, bytearray entries, int64_t entity_id):
        """End all of an entity's touches. Returns the other entities, which are owed an Untouch."""
        cdef Store store = self.contacts.colliders.store
        cdef Py_ssize_t index
        cdef Entry* entry
        cdef int32_t slot
        cdef list others = []
        if entries is not self.indexed:
            self.indexed, self.partners = None, {}
            for index in range(count_of(entries)):
                for key in (entry_at(entries, index).first, entry_at(entries, index).second):
                    self.partners.setdefault(key, []).append(index)
            self.indexed = entries
        for index in self.partners.get(entity_id, ()):
            entry = entry_at(entries, index)
            if entry.touching:
                entry.touching = False
                slot = store.slot_with_id(entry.second if entry.first == entity_id else entry.first)
                if slot >= 0:
                    others.append(store.handle(slot))
        return others


cdef inline Py_ssize_t count_of(bytearray entries) except -1:
    return len(entries) // sizeof(Entry)


cdef inline Entry* entry_at(bytearray entries, Py_ssize_t index) except NULL:
    """The pointer is valid until Python next runs."""
    if index and index >= count_of(entries):
        raise IndexError("the record of touches was changed while it was in use")
    return <Entry*>PyByteArray_AS_STRING(entries) + index


cdef Py_ssize_t merge(Contacts contacts, bytearray entries, bytearray merged, Change* changes) except -1:
    cdef const Entry* old = entry_at(entries, 0)
    cdef const Entry* old_end = old + count_of(entries)
    cdef const Contact* new = contacts.contacts
    cdef const Contact* new_end = new + contacts.count
    cdef Entry* out = entry_at(merged, 0)
    cdef Py_ssize_t size = 0, count = 0
    cdef bint known
    while old < old_end or new < new_end:
        if old < old_end and not old.touching:
            old += 1
            continue
        if new == new_end or old < old_end and (
            old.first < new.first or old.first == new.first and old.second < new.second
        ):
            out[size], changes[count] = old[0], Change(0, size, -1, -1, False, True)
            old, count = old + 1, count + 1
        else:
            known = old < old_end and old.first == new.first and old.second == new.second
            out[size] = Entry(new.first, new.second, known)
            changes[count] = Change(new.time, size, new.first_slot, new.second_slot, not known, new.passed)
            count += new.passed or not known
            old, new = old + known, new + 1
        size += 1
    del merged[size * sizeof(Entry):]
    return count


cdef bint any_heard(
    ContactEvents events, const Entry* entries, const Change* changes, Py_ssize_t count
) except -1:
    cdef Store store = events.contacts.colliders.store
    cdef Py_ssize_t index
    cdef const Entry* entry
    if not any([(<Pool>pool).layout.handlers for pool in store.pool_list]):
        return False
    for index in range(count):
        entry = &entries[changes[index].entry]
        if listens(events, slot_of(store, entry.first, changes[index].first_slot)):
            return True
        if listens(events, slot_of(store, entry.second, changes[index].second_slot)):
            return True
    return False


cdef inline int32_t slot_of(Store store, int64_t entity_id, int32_t likely) noexcept:
    # A dead entity keeps its slot until the end of the tick.
    return likely if likely >= 0 else store.slot_with_id(entity_id)


cdef bint listens(ContactEvents events, int32_t slot) except -1:
    cdef Store store = events.contacts.colliders.store
    if slot < 0 or row_of(store.transforms, slot) < 0:
        return False
    archetype = archetype_of(store, slot)
    known = events.listening.get(archetype)
    if known is None:
        known = False
        for pool in archetype.pools:
            for topics, _, _ in (<Pool>pool).layout.handlers:
                if handles(topics, events.classes[0]) or handles(topics, events.classes[1]):
                    known = True
        events.listening[archetype] = known
    return known is True


cdef bint is_present(ContactEvents events, int32_t slot) except -1:
    cdef Store store = events.contacts.colliders.store
    family = events.contacts.colliders.family
    cdef Pool pool = pool_for(store, family, slot)
    return pool is not None and takes_part(store, family, pool, row_of(pool, slot))


cdef int send_to_pair(
    ContactEvents events, bytearray entries, const Change* change, bint touching, object message, object send
) except -1:
    cdef Store store = events.contacts.colliders.store
    cdef Entry* entry = entry_at(entries, change.entry)
    cdef int32_t one = slot_of(store, entry.first, change.first_slot)
    cdef int32_t two = slot_of(store, entry.second, change.second_slot)
    if entry.touching == touching:
        return 0
    if row_of(store.transforms, one) < 0 or row_of(store.transforms, two) < 0:
        entry.touching = False
        return 0
    # A bullet that its first touch has used up touches nothing more.
    if touching and not (is_present(events, one) and is_present(events, two)):
        return 0
    entry.touching = touching
    if listens(events, one) or listens(events, two):
        first, second = store.handle(one), store.handle(two)
        send(first, message(second))
        send(second, message(first))
    return 0
