"""The invariants of a world's storage, as a check that the tests run. It changes only caches."""

from libc.stdint cimport int32_t

from pyengine._core.ecs.lifecycle cimport Lifecycle
from pyengine._core.ecs.query cimport Query
from pyengine._core.ecs.world cimport WorldCore
from pyengine._core.storage.archetype cimport Archetype, Family
from pyengine._core.storage.layout cimport BOOL, Field
from pyengine._core.storage.name_keys cimport key_of
from pyengine._core.storage.pool cimport (
    ABSENT, DEAD, DISABLED, GONE, IDLE, LEAVING, PAGE_SIZE, WAITING, Pool, Record, row_of,
)
from pyengine._core.storage.selection cimport Selection, new_selection
from pyengine._core.storage.store cimport ID, Handle, Store, id_of
from pyengine._core.support.interpreter cimport pause_gc, resume_gc
from pyengine._core.vm.runner cimport Runner


def validate(WorldCore world not None, *, bint at_rest=True, bint queries=True):
    """Raise AssertionError for the first broken invariant. `at_rest` says that no call is under way.

    Turn `queries` off once a class's `__bases__` have been assigned, which leaves its matches undefined.
    """
    cdef Store store = world.store
    cdef int gc = pause_gc()
    try:
        require(store is not None, "the world is initialised")
        check_slots(store)
        for pool in store.pool_list:
            check_rows(store, <Pool?>pool)
        check_entities(store)
        check_hierarchy(store)
        if queries:
            check_queries(world)
        if at_rest:
            check_names(store)
            check_rest(world.lifecycle)
            check_schedule(world.lifecycle)
    finally:
        resume_gc(gc)


cdef int require(bint holds, str invariant) except -1:
    if not holds:
        raise AssertionError(f"it should be that {invariant}")
    return 0


cdef int check_slots(Store store) except -1:
    cdef Py_ssize_t index, count = len(store.archetype_by_slot)
    require(len(store.handle_by_slot) >= count >= store.free_count >= 0, "the tables of slots agree in size")
    free = sorted([store.free_slots[index] for index in range(store.free_count)])
    empty = [index for index in range(count) if store.archetype_by_slot[index] is None]
    require(free == empty, "the free slots are those with no archetype, each listed once")
    require(all([store.handle_by_slot[index] is None for index in empty]), "a free slot has no handle")
    require(len(store.pool_list) == len(store.pools), "each pool is listed once")
    return 0


cdef int check_rows(Store store, Pool pool) except -1:
    cdef Py_ssize_t row, page, offset, tombstones = 0, mapped = 0
    cdef int32_t slot
    cdef Record record
    cdef Field field
    require(0 <= pool.count <= pool.capacity <= len(pool.records), "a pool has room for its rows")
    require(pool.records[pool.count:].count(None) == len(pool.records) - pool.count, "spare rows are empty")
    for base in pool.layout.cls.__mro__:
        require(base in store.families and pool in (<Family>store.families[base]).pools, "bases find a pool")
    for row in range(pool.count):
        slot, record = pool.slots[row], pool.records[row]
        if pool.flags[row] & GONE:
            require(slot == -1 and record is None, "a tombstone has no slot and no object")
            tombstones += 1
            continue
        require(
            0 <= slot < len(store.archetype_by_slot) and row_of(pool, slot) == row, "a slot finds its row"
        )
        archetype = store.archetype_by_slot[slot]
        require(
            archetype is not None and pool in (<Archetype?>archetype).pools,
            "a row's pool is in its entity's archetype"
        )
        for offset, field in enumerate(pool.layout.columns):
            require(field.storage != BOOL or 0 <= pool.columns[offset][row].i <= 1, "a bool is 0 or 1")
        if record is not None:
            require(record.pool is pool and record.row == row, "a row's object knows its row")
            require(record.layout is pool.layout, "a row's object is of the pool's class")
            require(record.handle is store.handle_by_slot[slot] is not None, "an object knows its entity")
            require(not (record.own_flags ^ pool.flags[row]) & DISABLED, "a row mirrors the marks")
    require(tombstones == pool.tombstones, "a pool counts its tombstones")
    for page in range(pool.page_count):
        for offset in range(PAGE_SIZE):
            mapped += pool.pages[page][offset] != -1
    require(mapped == pool.count - tombstones, "only slots with a row are mapped")
    return 0


cdef int check_entities(Store store) except -1:
    cdef Pool pool, transforms = store.transforms
    cdef Py_ssize_t row, living = 0
    cdef int32_t slot
    cdef Handle handle
    cdef Archetype archetype
    ids = [0] + [transforms.columns[<int>ID][row].i for row in range(transforms.count)] + [store.next_id]
    require(ids == sorted(set(ids)), "ids rise with the rows, and stay below the next one")
    for slot in range(len(store.archetype_by_slot)):
        archetype, handle = store.archetype_by_slot[slot], store.handle_by_slot[slot]
        if archetype is None:
            continue
        require(archetype.pools[0] is transforms, "an entity's first component is its transform")
        require(len(set(archetype.pools)) == len(archetype.pools), "an entity has one component of a class")
        is_dead = handle is not None and not handle.living
        living += not is_dead
        for pool in archetype.pools:
            row = row_of(pool, slot)
            require(0 <= row < pool.count and pool.slots[row] == slot, "an entity has a row in each pool")
            require(bool(pool.flags[row] & DEAD) == is_dead, "exactly the rows of the dead are marked")
            require(pool.managers is not None, "an entity's classes have been admitted")
        if handle is not None:
            require(handle.store is store and handle.slot == slot, "a handle knows its slot")
            require(handle.entity_id == id_of(store, slot), "a handle has its entity's id")
            transform = transforms.records[row_of(transforms, slot)]
            require(
                handle.transform_record is None or handle.transform_record is transform,
                "a handle has its transform"
            )
    require(living == store.living, "the world counts the living")
    return 0


cdef int check_hierarchy(Store store) except -1:
    cdef Handle handle, child, parent
    cdef int32_t slot
    cdef list reached = []
    for slot in range(len(store.archetype_by_slot)):
        handle = store.handle_by_slot[slot]
        parent = None if handle is None else handle.parent_handle
        expected = -1 if parent is None else parent.slot
        require((-1 if store.parents == NULL else store.parents[slot]) == expected, "parents are mirrored")
        if parent is not None:
            require(parent.slot >= 0 and store.handle_by_slot[parent.slot] is parent, "a parent has a slot")
            require(handle in (parent.child_handles or ()), "a parent knows its child")
        elif handle is not None:
            reached.append(handle)
    for parent in reached:  # grows as it goes
        for child in parent.child_handles or ():
            require(child.parent_handle is parent and child.slot >= 0, "a child knows its parent")
            require(parent.living or not child.living, "a living child has a living parent")
            reached.append(child)
    require(len(reached) == len(handles_of(store)), "no entity is its own ancestor")
    return 0


cdef list handles_of(Store store):
    return [handle for handle in store.handle_by_slot if handle is not None]


cdef int check_names(Store store) except -1:
    cdef Handle handle
    cdef dict expected = {}, filed = {}
    for handle in handles_of(store):
        if handle.living and handle.entity_name is not None:
            expected[key_of(handle.entity_name), handle.entity_id] = handle
    for key, by_id in store.named.items():
        filed.update(
            {(key, entity_id): each for entity_id, each in by_id.items() if (<Handle?>each).living}
        )
    require(filed == expected, "the names are those of the living")
    return 0


cdef int check_queries(WorldCore world) except -1:
    """What each query would become, on a copy, against matching every entity."""
    cdef Selection kept, fresh
    cdef Query query
    cdef Py_ssize_t index
    for query in world.queries.values():
        if query.latest is None:
            continue
        kept = query.latest.brought_up_to_date(True)
        kept.close_gaps()
        fresh = new_selection(world.store, query.classes, query.without)
        require(kept.count == fresh.count, "a query counts its matches")
        for index in range(fresh.count):
            require(
                kept.members[index].entity_id == fresh.members[index].entity_id
                and kept.members[index].slot == fresh.members[index].slot
                and kept.members[index].pool == fresh.members[index].pool,
                "a query has its matches, in order of spawning",
            )
    return 0


cdef int check_rest(Lifecycle lifecycle) except -1:
    cdef Store store = lifecycle.store
    cdef Pool pool
    cdef Py_ssize_t row
    require(not store.stepping and not lifecycle.hooks.depth and not lifecycle.mailbox.depth, "nothing runs")
    for pool in store.pool_list:
        require(pool.watched == 0, "no pool is watched between passes")
        for row in range(pool.count):
            if not pool.flags[row] & ABSENT:
                require(not pool.flags[row] & LEAVING, "no removal is half done")
                require(pool.flags[row] & (IDLE | WAITING) != IDLE, "a component has started, or waits")
    dead = [handle for handle in handles_of(store) if not (<Handle>handle).living]
    listed = [each for each in lifecycle.mailbox.to_free if (<Handle>each).slot >= 0]
    listed += lifecycle.mailbox.dying
    require(sorted(map(id, dead)) == sorted(map(id, listed)), "each of the dead is listed once to be freed")
    return 0


cdef int check_schedule(Lifecycle lifecycle) except -1:
    cdef Pool pool
    cdef Runner runner
    cdef dict serving = {}
    for runner in lifecycle.schedule.runners:
        serving.setdefault(runner.pool, []).append(id(runner.manager))
    for pool in lifecycle.store.pool_list:
        if pool.managers is not None:
            found, expected = sorted(serving.get(pool, ())), sorted(map(id, (None, *pool.managers)))
            require(found == expected, "a pool is run once, and once for each manager")
    return 0
