"""Hot reload: migrates pools, components and schedules to classes that have a new layout or rule.

tools/reload calls this between ticks. A column keeps its values if its name and type are unchanged, and
otherwise gets the default. Component objects keep their identity, and every cache and compiled program that
knew the old columns is dropped.
"""

from cpython.mem cimport PyMem_Free
from cpython.object cimport PyObject
from libc.string cimport memset

from pyengine._core.ecs.lifecycle cimport Lifecycle
from pyengine._core.ecs.ordering cimport Rule
from pyengine._core.storage.archetype cimport Archetype, Archetypes
from pyengine._core.storage.layout cimport Cell, Field, Layout, from_cell, layout_of
from pyengine._core.storage.pool cimport (
    ABSENT, INLINE_CELLS, WAITING, Pool, Record, cell_of, invalidate_mirrors,
)
from pyengine._core.storage.store cimport Handle, Store, record_at
from pyengine._core.support.attributes cimport drop_attribute, next_attribute
from pyengine._core.support.memory cimport resize
from pyengine._core.vm.runner cimport Runner

from pyengine._core.support.errors import StateError


def layout_in_use(Record record not None):
    """The layout by which a component is stored, which its class may since have replaced."""
    return record.layout


def attributes_of(Record record not None):
    """A copy of a component's own attributes. Unlike `vars()`, this does not slow the component down."""
    cdef dict found = {}
    cdef Py_ssize_t position = 0
    cdef PyObject* key
    cdef PyObject* held
    while next_attribute(<PyObject*>record, &position, &key, &held):
        name, value = <object>key, <object>held
        found[name] = value
    return found


def columns_of(Record record not None):
    """A component's numeric fields as stored, whatever its class has under their names now."""
    cdef Field field
    cdef dict found = {}
    for column, field in enumerate(record.layout.columns):
        found[field.name] = from_cell(cell_of(record, column)[0], field.storage)
    return found


def remove_attribute(Record record not None, str name not None):
    """Delete an instance attribute, if it exists, bypassing any descriptor."""
    invalidate_mirrors(record)
    drop_attribute(record, name)


def is_waiting(Record record not None):
    """Whether a living component has been held back for its resources."""
    return record.pool is not None and record.pool.flags[record.row] & (ABSENT | WAITING) == WAITING


def recipe_of(Handle handle not None):
    """What makes an entity's components again, or None."""
    return handle.recipe


def call_frozen(Handle handle not None, function):
    """`function()`, during which the world of this entity refuses structural changes."""
    cdef Store store = <Store?>handle.store
    if store is None:
        raise StateError("the entity is of no world")
    store.array_blocks += 1
    try:
        return function()
    finally:
        store.array_blocks -= 1


def revise_rule(Rule rule not None, Rule new not None):
    """Give a rule another's constraints. It keeps its identity, and its place in the order of definition."""
    rule.phase, rule.before, rule.after = new.phase, new.before, new.after


def prepare_store(Store store not None):
    """Raise if `refit_store` would. Returns the components that it would refit, each with an object."""
    cdef Pool pool
    cdef Field field
    cdef Py_ssize_t row
    cdef list records = []
    for pool in outdated_pools(store):
        for field in layout_of(pool.layout.cls).siblings:
            field.link()
        for row in range(pool.count):
            if row < pool.count and pool.slots[row] >= 0:
                records.append(record_at(store, pool, row))
    return records


def refit_store(Store store not None):
    """Give each pool its class's present layout, and forget all that was worked out from the classes."""
    cdef Pool pool
    cdef Field field
    cdef Layout layout
    for pool in outdated_pools(store):
        layout = layout_of(pool.layout.cls)
        links = tuple([store.family(field.link()[0]) for field in layout.siblings])
        forget_plans(store)
        old = pool.layout
        refit_pool(pool, layout, links)
        store.pools[layout] = store.pools.pop(old)
    forget_plans(store)


def refit_record(Record record not None):
    """Give a component that is in no pool its class's present layout."""
    cdef Layout layout = layout_of(type(record))
    if record.pool is not None or record.layout is layout or record.layout.cls is not layout.cls:
        return
    cdef list sources = sources_of(record.layout, layout)
    cdef Cell* cells = new_cells(layout.width)
    cdef Py_ssize_t column
    for column in range(layout.width):
        cells[column] = layout.defaults[column]
        if sources[column] >= 0:
            cells[column] = record.cells[<Py_ssize_t>sources[column]]
    replace_cells(record, layout, cells)


cdef list outdated_pools(Store store):
    cdef Pool pool
    cdef list found = []
    for pool in store.pool_list:
        if pool.layout is not layout_of(pool.layout.cls):
            name = pool.layout.cls.__name__
            store.check_unlocked(f"change {name}")
            if store.stepping or pool is store.transforms or layout_of(pool.layout.cls) in store.pools:
                raise StateError(f"{name} was in use while it was being changed; restart the game")
            found.append(pool)
    return found


cdef int forget_plans(Store store) except -1:
    cdef Lifecycle lifecycle = <Lifecycle>store.lifecycle
    cdef Runner runner
    cdef Rule rule
    cdef Archetype archetype
    if lifecycle is None or store.stepping:
        return 0
    for runner in lifecycle.schedule.runners:
        runner.forget()
    for rule in lifecycle.schedule.places:
        lifecycle.schedule.named.update(rule.before, rule.after)
    lifecycle.schedule.running = None
    lifecycle.hooks.plans = {}
    store.archetypes = Archetypes(store.transforms)
    for archetype in set(store.archetype_by_slot) - {None}:
        archetype.complete = archetype.admitted = False
        archetype.neighbours, archetype.handlers = {}, {}
        archetype.last_added = archetype.after_adding = None
        archetype.last_removed = archetype.after_removing = None
        archetype.last_message = archetype.last_handlers = None
    return 0


cdef list sources_of(Layout old, Layout new):
    """For each new column, the old one of its name and type, or -1."""
    cdef Field field
    cdef dict columns = {(field.name, field.storage): index for index, field in enumerate(old.columns)}
    new.exposed |= old.exposed
    new.own_update |= old.own_update
    return [columns.get((field.name, field.storage), -1) for field in new.columns]


cdef Cell* new_cells(Py_ssize_t count) except NULL:
    cdef Cell* cells = NULL
    resize(&cells, max(count, <Py_ssize_t>INLINE_CELLS), sizeof(Cell))
    return cells


cdef void replace_cells(Record record, Layout layout, Cell* cells) noexcept:
    if record.cells != record.few_cells:
        PyMem_Free(record.cells)
    record.cells, record.layout = cells, layout


cdef int refit_pool(Pool pool, Layout layout, tuple links) except -1:
    """A failure leaves the pool as it was, though its objects may have more room than they need."""
    cdef Layout old = pool.layout
    cdef list sources = sources_of(old, layout)
    cdef Py_ssize_t column, row, source
    cdef Cell** columns = NULL
    cdef Record record
    for record in pool.records:
        if record is not None and layout.width > max(old.width, <Py_ssize_t>INLINE_CELLS):
            replace_cells(record, old, new_cells(layout.width))
    resize(&columns, layout.width + 1, sizeof(Cell*))
    memset(columns, 0, (layout.width + 1) * sizeof(Cell*))
    try:
        for column in range(layout.width):
            columns[column] = new_cells(pool.capacity)
            source = sources[column]
            for row in range(pool.count):
                columns[column][row] = layout.defaults[column] if source < 0 else pool.columns[source][row]
    except MemoryError:
        free_columns(columns, layout.width)
        raise
    free_columns(pool.columns, pool.width)
    pool.columns, pool.layout, pool.sibling_families = columns, layout, links
    pool.width = pool.first_mirror = layout.width
    pool.version += 1
    pool.writes += 1
    for record in pool.records:
        if record is not None:
            record.layout = layout
    pool.mirrors = None
    return 0


cdef void free_columns(Cell** columns, Py_ssize_t count) noexcept:
    cdef Py_ssize_t column
    for column in range(count):
        PyMem_Free(columns[column])
    PyMem_Free(columns)
