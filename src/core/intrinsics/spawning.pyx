"""Spawning and adding components straight into their pools, with no object for each.

In `world.spawn(Transform(x, y), Velocity(dx, dy))`, nothing can tell whether the two objects are ever made.
The compiler keeps such components as numbers (compiler/ir/rules/structure.py), and hands over a *plan*: for
each component, its Layout if it is given as numbers, or None if as an object. The rows are *bare*, as those
of `spawn_many` are, until Python asks for their objects.

There are three ways, each of which leaves to the next what it cannot do, before anything changes. The
intrinsics take only bare rows, and run no Python. The function `spawn` is a generic call, which also takes
objects and runs hooks. The rest, with every mistake, goes to ecs/lifecycle.pyx as objects.
"""

from cpython.bytes cimport PyBytes_AS_STRING
from cpython.object cimport PyObject
from cpython.ref cimport Py_XINCREF
from libc.stdint cimport int16_t, int32_t

from pyengine._core.ecs.access cimport to_plain_cell
from pyengine._core.ecs.lifecycle cimport Lifecycle
from pyengine._core.ecs.registry cimport is_caught_up
from pyengine._core.ecs.world cimport WorldCore
from pyengine._core.intrinsics.containers cimport register
from pyengine._core.storage.archetype cimport Archetype
from pyengine._core.storage.holdings cimport any_exist, class_has_resources, may_have_resources
from pyengine._core.storage.layout cimport Cell, Field, Layout, from_cell, is_fresh, layout_of, refresh
from pyengine._core.storage.pool cimport (
    ABSENT, IDLE, LEAVING, WAITING, Pool, Record, blank_record, make_room, peek_record, row_of, set_flag,
)
from pyengine._core.storage.store cimport Handle, Store, archetype_of, record_at
from pyengine._core.support.interpreter cimport pause_gc, put_item, resume_gc, tuple_item
from pyengine._core.vm.ir.instructions cimport IrInstruction, IrRegister

from pyengine._core.ecs.registry import managers_of
from pyengine._core.support.errors import LimitError

cdef extern from "Python.h":
    ctypedef struct PyMethodDef:
        const char* ml_name
        void* ml_meth
        int ml_flags
    int METH_FASTCALL
    object PyCFunction_New(PyMethodDef* definition, PyObject* owner)

cpdef enum:
    MOST_PARTS = 16     # components in one call
    MOST_NUMBERS = 128  # of all of them together


cdef struct Part:
    PyObject* layout
    PyObject* record  # borrowed from the arguments, or from a list of the caller's; NULL for a bare row
    PyObject* pool
    Cell* cells


cdef struct Parts:
    Py_ssize_t count
    bint all_bare
    Part items[MOST_PARTS]
    Cell cells[MOST_NUMBERS]


def constructor_of(cls):
    """(layout, positional fields, keyword fields, column defaults); None unless it sets only numbers."""
    cdef Layout layout = layout_of(cls)
    cdef Field field
    cdef int column
    if layout.cls is not cls or layout.width > MOST_NUMBERS:
        return None
    for field in layout.computed:
        if not field.required or field not in layout.columns:
            return None
    defaults = [
        from_cell(layout.defaults[column], field.storage) for column, field in enumerate(layout.columns)
    ]
    return layout, layout.positional, dict(layout.keywords), defaults


def runs_no_start(Layout layout not None):
    """For the compiler: whether starting a component of this class would call no hook now."""
    refresh(layout)
    return not layout.has_start and not managers_of(layout.cls)


cdef int read_cells(Layout layout, PyObject** values, Cell* cells) except -1:
    cdef Py_ssize_t column
    for column in range(layout.width):
        if not to_plain_cell(
            values[column], (<Field>tuple_item(<PyObject*>layout.columns, column)).storage, &cells[column]
        ):
            raise TypeError("a component's numbers must have the types of its columns")
    return 0


cdef object new_component(PyObject* module, PyObject** arguments, Py_ssize_t count):
    """`component(layout, *numbers)`: the object that the constructor would have made. It runs no Python."""
    if count < 1 or type(<object>arguments[0]) is not Layout or count != 1 + (<Layout>arguments[0]).width:
        raise TypeError("component() takes a layout, and a number for each of its columns")
    cdef Record record = blank_record(<Layout>arguments[0])
    read_cells(record.layout, arguments + 1, record.cells)
    return record


cdef int read_parts(Parts* parts, PyObject** arguments, Py_ssize_t count) except -1:
    """From a target, a plan, and what the plan describes."""
    cdef Py_ssize_t index, room, position = 2, used = 0
    cdef PyObject* layout
    cdef Part* part
    if count < 2 or type(<object>arguments[1]) is not tuple or len(<tuple>arguments[1]) > MOST_PARTS:
        raise TypeError("the second argument must be a plan")
    parts.count, parts.all_bare = len(<tuple>arguments[1]), True
    for index in range(parts.count):
        layout, part = tuple_item(arguments[1], index), &parts.items[index]
        if layout == <PyObject*>None and position < count:
            part[0] = Part(NULL, arguments[position], NULL, NULL)
            parts.all_bare = False
            position += 1
            continue
        room = min(count - position, MOST_NUMBERS - used)
        if type(<object>layout) is not Layout or (<Layout>layout).width > room:
            raise TypeError("the arguments do not fit the plan")
        part[0] = Part(layout, NULL, NULL, &parts.cells[used])
        read_cells(<Layout>layout, arguments + position, part.cells)
        position += (<Layout>layout).width
        used += (<Layout>layout).width
    return 0


cdef object object_for(Part* part):
    cdef Py_ssize_t column
    if part.record != NULL:
        return <object>part.record
    cdef Record record = blank_record(<Layout>part.layout)
    for column in range(record.layout.width):
        record.cells[column] = part.cells[column]
    return record


cdef list objects_for(Parts* parts):
    cdef Py_ssize_t index
    return [object_for(&parts.items[index]) for index in range(parts.count)]


cdef inline bint needs_object(Lifecycle lifecycle, PyObject* pool) except -1:
    """Whether starting a component of this pool is more than clearing a flag."""
    refresh((<Pool>pool).layout)
    if (<Pool>pool).layout.has_start or (<Pool>pool).managers:
        return True
    return any_exist() and class_has_resources((<Pool>pool).layout, lifecycle.hooks.plans)


cdef Archetype find_pools(Store store, Archetype archetype, Parts* parts, bint has_transform):
    """Fill in each part's pool. Returns the archetype with them all; None if the usual way must see to it."""
    cdef Py_ssize_t index
    cdef Part* part
    for index in range(parts.count):
        part = &parts.items[index]
        if part.record != NULL:
            if not isinstance(<object>part.record, Record) or (<Record>part.record).layout is None:
                return None
            part.layout = <PyObject*>(<Record>part.record).layout
        if part.layout == <PyObject*>store.transforms.layout and not has_transform:
            part.pool, has_transform = <PyObject*>store.transforms, True
            continue
        if part.layout == <PyObject*>archetype.last_added:
            archetype = archetype.after_adding
        else:
            pool = store.pools.get(<object>part.layout)
            archetype = store.archetypes.plus(archetype, <Pool>pool) if pool in archetype.neighbours else None
            if archetype is None:
                return None
        part.pool = tuple_item(<PyObject*>archetype.pools, len(archetype.pools) - 1)
    return archetype


cdef inline bint can_commit(Store store, Archetype archetype, Parts* parts) noexcept:
    """The checks that any Python could undo. The collector is paused from here to the commit."""
    cdef Py_ssize_t index
    for index in range(0 if parts.all_bare else parts.count):
        if parts.items[index].record != NULL and (<Record>parts.items[index].record).handle is not None:
            return False
    return archetype.admitted and not store.array_blocks


cdef inline bint must_compile(Lifecycle lifecycle) noexcept:
    return lifecycle.schedule.native.unprepared and lifecycle.schedule.native.is_loading()


cdef object spawn_parts(PyObject** arguments, Py_ssize_t count, bint wants_entity):
    cdef Parts parts
    cdef Py_ssize_t index
    cdef Part* part
    cdef list made = None
    cdef Handle handle = None
    cdef int gc
    read_parts(&parts, arguments, count)
    if not isinstance(<object>arguments[0], WorldCore) or (<WorldCore>arguments[0]).store is None:
        return WorldCore.spawn(<object>arguments[0], *objects_for(&parts))
    cdef WorldCore world = <WorldCore>arguments[0]
    cdef Store store = world.store
    cdef Lifecycle lifecycle = world.lifecycle
    lifecycle.registry.catch_up()
    cdef Archetype archetype = find_pools(store, store.archetypes.root, &parts, False)
    for index in range(0 if archetype is None else parts.count):
        part = &parts.items[index]
        if part.record == NULL and needs_object(lifecycle, part.pool):
            made = made or []
            made.append(object_for(part))
            part.record, parts.all_bare = <PyObject*>made[-1], False
    gc = pause_gc()
    try:
        if archetype is not None and can_commit(store, archetype, &parts):
            handle = store.new_handle() if wants_entity or not parts.all_bare else None
            store.reserve(archetype, 1)
            commit_spawn(store, archetype, &parts, handle)
        else:
            archetype = None
    finally:
        resume_gc(gc)
    if archetype is None:
        return WorldCore.spawn(world, *objects_for(&parts))
    if not parts.all_bare:
        try:
            start_parts(lifecycle, &parts, handle)
        except BaseException as error:
            lifecycle.undo_spawn(handle, error)
            raise
    if must_compile(lifecycle):
        world._compile_if_loading()
    return handle


cdef void commit_spawn(Store store, Archetype archetype, Parts* parts, Handle handle) noexcept:
    """If all the rows are bare, they begin as started, since no hook could see them before that."""
    cdef Py_ssize_t index, row
    cdef Part* part
    cdef int32_t slot = store.occupy(archetype)
    if handle is not None:
        handle.entity_id, handle.slot, handle.living = store.next_id - 1, slot, True
        put_item(store.handle_by_slot, slot, handle)
    for index in range(parts.count):
        part = &parts.items[index]
        if part.record == NULL:
            (<Pool>part.pool).append(slot, part.cells, 0 if parts.all_bare else IDLE)
            continue
        record = <Record>part.record
        row = (<Pool>part.pool).append(slot, record.cells, record.own_flags | IDLE)
        (<Pool>part.pool).adopt(record, row, handle)
        if part.pool == <PyObject*>store.transforms:
            handle.transform_record = record
    if row_of(store.transforms, slot) < 0:
        store.transforms.append(slot, store.transforms.layout.defaults, 0)


cdef int start_parts(Lifecycle lifecycle, Parts* parts, Handle handle) except -1:
    """Start each in turn. An earlier hook may have removed it, made its object, or changed its class."""
    cdef Py_ssize_t index, row
    cdef Pool pool
    cdef bint is_plain
    for index in range(parts.count):
        if parts.items[index].record != NULL:
            lifecycle.hooks.start(<Record>parts.items[index].record)
            continue
        pool = <Pool>parts.items[index].pool
        is_plain = not needs_object(lifecycle, <PyObject*>pool)
        row = row_of(pool, handle.slot)
        if row < 0 or pool.flags[row] & (ABSENT | LEAVING | WAITING | IDLE) != IDLE:
            continue
        if is_plain and peek_record(pool, row) == <PyObject*>None:
            set_flag(pool, row, IDLE, False)
            pool.version += 1
        else:
            lifecycle.hooks.start(record_at(lifecycle.store, pool, row))
    return 0


cdef object spawn_for_entity(PyObject* module, PyObject** arguments, Py_ssize_t count):
    """`spawn(world, plan, *values)`"""
    return spawn_parts(arguments, count, True)


cdef object spawn_for_nothing(PyObject* module, PyObject** arguments, Py_ssize_t count):
    """`spawn_unseen(world, plan, *values)`, for a call whose result is dropped: it needs no Entity."""
    spawn_parts(arguments, count, False)


cdef inline void load_parts(Parts* parts, const IrRegister* r, const IrInstruction* step) noexcept:
    """`c` is a plan with no objects, and `e` is the bytes of the registers of its numbers."""
    cdef const int16_t* registers = <const int16_t*>PyBytes_AS_STRING(<object>r[step.e].o)
    cdef Py_ssize_t index, used = 0
    cdef PyObject* layout
    parts.count, parts.all_bare = len(<tuple>r[step.c].o), True
    for index in range(parts.count):
        layout = tuple_item(r[step.c].o, index)
        parts.items[index] = Part(layout, NULL, NULL, &parts.cells[used])
        used += (<Layout>layout).width
    for index in range(used):
        parts.cells[index].i = r[registers[index]].i


cdef inline bint start_plainly(Lifecycle lifecycle, Parts* parts) noexcept:
    """Whether it is known, without running Python, that no part needs an object and nothing else is due."""
    cdef Py_ssize_t index
    cdef PyObject* pool
    cdef bint resources_exist = any_exist()
    for index in range(parts.count):
        pool = parts.items[index].pool
        if not is_fresh((<Pool>pool).layout) or (<Pool>pool).layout.has_start or (<Pool>pool).managers:
            return False
        if resources_exist and may_have_resources((<Pool>pool).layout, lifecycle.hooks.plans):
            return False
    return is_caught_up(lifecycle.registry) and not must_compile(lifecycle)


cdef int spawn_bare(IrRegister* r, IrInstruction* step) noexcept:
    """`b` is the world. If `d` is set, `a` gets the entity."""
    cdef Parts parts
    cdef Handle handle = None
    cdef Store store = (<WorldCore>r[step.b].o).store
    if store is None:
        return 0
    load_parts(&parts, r, step)
    cdef int gc = pause_gc()
    try:
        archetype = find_pools(store, store.archetypes.root, &parts, False)
        if archetype is None or not can_commit(store, archetype, &parts):
            return 0
        if not start_plainly(<Lifecycle>store.lifecycle, &parts):
            return 0
        handle = store.new_handle() if step.d else None
        store.reserve(archetype, 1)
        commit_spawn(store, archetype, &parts, handle)
    except (MemoryError, LimitError):
        return 0
    finally:
        resume_gc(gc)
    if step.d:
        r[step.a].o = <PyObject*>handle
        Py_XINCREF(r[step.a].o)
    return 1


cdef int add_bare(IrRegister* r, IrInstruction* step) noexcept:
    """`b` is the entity."""
    cdef Parts parts
    cdef Py_ssize_t index
    cdef Handle handle = <Handle>r[step.b].o
    if not handle.living or handle.order is not None:
        return 0
    cdef Store store = handle.store
    load_parts(&parts, r, step)
    try:
        archetype = find_pools(store, archetype_of(store, handle.slot), &parts, True)
        if archetype is None or not can_commit(store, archetype, &parts):
            return 0
        if not start_plainly(<Lifecycle>store.lifecycle, &parts):
            return 0
        for index in range(parts.count):
            make_room(<Pool>parts.items[index].pool, handle.slot)
    except MemoryError:
        return 0
    store.reshape(handle.slot, archetype)  # the old one has a neighbour, so the graph keeps it alive
    for index in range(parts.count):
        (<Pool>parts.items[index].pool).append(handle.slot, parts.items[index].cells, 0)
    return 1


cdef PyMethodDef[3] definitions


cdef object fast_function(int number, const char* name, void* function):
    """A built-in that takes its arguments as an array, where Cython's `*args` would make a tuple."""
    definitions[number].ml_name, definitions[number].ml_flags = name, METH_FASTCALL
    (<void**>&definitions[number].ml_meth)[0] = function
    return PyCFunction_New(&definitions[number], NULL)


component = fast_function(0, "component", <void*>new_component)
spawn = fast_function(1, "spawn", <void*>spawn_for_entity)
spawn_unseen = fast_function(2, "spawn_unseen", <void*>spawn_for_nothing)
register("spawn", spawn_bare)
register("add", add_bare)
