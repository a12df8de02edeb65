# cython: cdivision=True
"""Intrinsics on worlds, entities, components and queries: C functions that the typed IR calls.

containers.pyx describes the convention. The `def` functions let the compiler see, without running the game's
code, what an intrinsic would give.
"""

from cpython.object cimport PyObject
from cpython.ref cimport Py_XINCREF
from libc.stdint cimport int32_t, int64_t

from pyengine._core.ecs.converting cimport ConvertingField, assign_quickly
from pyengine._core.ecs.query cimport Query
from pyengine._core.ecs.world cimport WorldCore
from pyengine._core.intrinsics.containers cimport register
from pyengine._core.storage.archetype cimport Family
from pyengine._core.storage.holdings cimport may_need_loading
from pyengine._core.storage.layout cimport Entry, Field, Layout
from pyengine._core.storage.pool cimport (
    DISABLED, Pool, Record, blank_record, invalidate_mirrors, peek_record, row_of,
)
from pyengine._core.storage.selection cimport Selection, peek_match
from pyengine._core.storage.store cimport Handle, Store, look_up, record_at
from pyengine._core.storage.store cimport transform_of as transform_of_handle
from pyengine._core.support.interpreter cimport class_of, is_subclass, pause_gc, resume_gc, tuple_item
from pyengine._core.vm.ir.instructions cimport (
    IR_UNDECIDED, IrInstruction, IrIntrinsic, IrRegister, ir_find_hashed, ir_find_object,
)

from pyengine._core.vm.ir.frames import ABSENT, UNBOUND

cdef extern from "Python.h":
    Py_ssize_t size_of "Py_SIZE"(PyObject* sequence)

ctypedef PyObject* (*Link)(PyObject* owner, PyObject* detail, int index) noexcept


def find_field(layout, str name not None):
    """(layout, storage, index) for a field of the layout; None if there is no such field, or no layout."""
    cdef Entry* entry = (<Layout>layout).search(name) if type(layout) is Layout else NULL
    return None if entry == NULL else (layout, entry.storage, entry.index)


# Links give a borrowed object, or NULL where Python must find it or say what is wrong.


cdef inline PyObject* member(Store store, PyObject* family, int32_t slot) noexcept:
    """The entity's component of that family, or None."""
    cdef PyObject* pool = <PyObject*>(<Family>family).exact
    cdef Py_ssize_t row = -1 if pool == <PyObject*>None else row_of(<Pool>pool, slot)
    if row >= 0 and peek_record(<Pool>pool, row) != <PyObject*>None:
        return peek_record(<Pool>pool, row)
    if row < 0 and not (<Family>family).has_subclasses:
        return <PyObject*>None
    return search_member(store, <Family>family, slot)


cdef PyObject* search_member(Store store, Family family, int32_t slot) noexcept:
    cdef int gc = pause_gc()
    try:
        record = look_up(store, family, slot)
        return <PyObject*>record  # borrowed from its pool
    except MemoryError:
        return NULL
    finally:
        resume_gc(gc)


cdef inline PyObject* entity_of(PyObject* record, PyObject* detail, int index) noexcept:
    return NULL if (<Record>record).handle is None else <PyObject*>(<Record>record).handle


cdef inline PyObject* world_of_entity(PyObject* handle, PyObject* detail, int index) noexcept:
    if handle == NULL or (<Handle>handle).store is None:
        return NULL
    return <PyObject*>(<Handle>handle).store.world


cdef inline PyObject* world_of(PyObject* record, PyObject* detail, int index) noexcept:
    return world_of_entity(entity_of(record, NULL, 0), NULL, 0)


cdef inline PyObject* transform_of_entity(PyObject* handle, PyObject* detail, int index) noexcept:
    if (<Handle>handle).transform_record is not None:
        return <PyObject*>(<Handle>handle).transform_record
    return NULL


cdef inline PyObject* parent_of(PyObject* handle, PyObject* detail, int index) noexcept:
    return NULL if (<Handle>handle).slot < 0 else <PyObject*>(<Handle>handle).parent_handle


cdef inline PyObject* sibling_of(PyObject* record, PyObject* layout, int index) noexcept:
    if <PyObject*>(<Record>record).layout != layout or (<Record>record).pool is None:
        return NULL
    cdef PyObject* pool = <PyObject*>(<Record>record).pool
    cdef PyObject* family = tuple_item(<PyObject*>(<Pool>pool).sibling_families, index)
    return member(<Store>(<Pool>pool).store, family, (<Pool>pool).slots[(<Record>record).row])


cdef inline PyObject* component_of(PyObject* handle, PyObject* cls, int index) noexcept:
    if (<Handle>handle).store is None or (<Handle>handle).slot < 0:
        return NULL
    cdef PyObject** family = ir_find_object(<PyObject*>(<Handle>handle).store.families, cls, cls)
    return member((<Handle>handle).store, family[0], (<Handle>handle).slot) if family > IR_UNDECIDED else NULL


cdef inline int follow(Link link, IrRegister* r, IrInstruction* step) noexcept:
    """`e` is the class that the result must have."""
    cdef PyObject* found = link(r[step.b].o, r[step.c].o, step.d)
    r[step.a].o = found
    return found != NULL and class_of(found) == r[step.e].o


cdef int entity(IrRegister* r, IrInstruction* step) noexcept:
    return follow(entity_of, r, step)


cdef int world(IrRegister* r, IrInstruction* step) noexcept:
    return follow(world_of, r, step)


cdef int entity_world(IrRegister* r, IrInstruction* step) noexcept:
    return follow(world_of_entity, r, step)


cdef int entity_transform(IrRegister* r, IrInstruction* step) noexcept:
    return follow(transform_of_entity, r, step)


cdef int parent(IrRegister* r, IrInstruction* step) noexcept:
    return follow(parent_of, r, step)


cdef int sibling(IrRegister* r, IrInstruction* step) noexcept:
    return follow(sibling_of, r, step)


cdef int component(IrRegister* r, IrInstruction* step) noexcept:
    return follow(component_of, r, step)


def transform_of(record):
    """What `record.transform` is, whatever its class has under that name."""
    return transform_of_handle(<Handle?>(<Record?>record).handle)


def peek_link(str name not None, owner, detail, unsigned int index):
    """What the intrinsic of that name would give; UNBOUND if it would give nothing."""
    cdef PyObject* found = NULL
    if isinstance(owner, Handle) and name == "entity_world":
        found = world_of_entity(<PyObject*>owner, NULL, 0)
    elif isinstance(owner, Handle) and (<Handle>owner).store is not None and (<Handle>owner).slot >= 0:
        return owner.get(detail) if name == "component" else getattr(owner, name.removeprefix("entity_"))
    elif isinstance(owner, Record) and name != "sibling":
        found = entity_of(<PyObject*>owner, NULL, 0)
        found = found if name == "entity" else world_of_entity(found, NULL, 0)
    elif isinstance(owner, Record) and type(detail) is Layout and index < len((<Layout>detail).siblings):
        found = sibling_of(<PyObject*>owner, <PyObject*>detail, index)
        if found == <PyObject*>None and not (<Field>(<Layout>detail).siblings[index]).link()[1]:
            found = NULL  # it is not optional
    return UNBOUND if found == NULL else <object>found


cdef int time(IrRegister* r, IrInstruction* step) noexcept:
    cdef PyObject* owner = r[step.b].o
    if (<WorldCore>owner).store is None:
        return 0
    cdef int64_t clock = (<WorldCore>owner).lifecycle.mailbox.clock
    r[step.a].f = <double>clock / (<WorldCore>owner).lifecycle.mailbox.tick_rate
    return 0 <= clock < <int64_t>1 << 53


cdef int tick(IrRegister* r, IrInstruction* step) noexcept:
    if (<WorldCore>r[step.b].o).store is None:
        return 0
    r[step.a].i = (<WorldCore>r[step.b].o).store.tick
    return 1


cdef int alive(IrRegister* r, IrInstruction* step) noexcept:
    r[step.a].i = (<Handle>r[step.b].o).living != 0
    return 1


cdef int entity_id(IrRegister* r, IrInstruction* step) noexcept:
    r[step.a].i = (<Handle>r[step.b].o).entity_id
    return 1


cdef int enabled(IrRegister* r, IrInstruction* step) noexcept:
    r[step.a].i = not (<Record>r[step.b].o).own_flags & DISABLED
    return 1


cdef int before_watched(IrRegister* r, IrInstruction* step) noexcept:
    """Prepare to put `c` in a watched field of `b`. Exits if the value may need loading."""
    if may_need_loading(<object>r[step.c].o):
        return 0
    invalidate_mirrors(<Record>r[step.b].o)
    return 1


cdef int assign_converted(IrRegister* r, IrInstruction* step) noexcept:
    return assign_quickly(<ConvertingField>r[step.e].o, r[step.b].o, r[step.c].o)


def takes_as_is(ConvertingField field not None, cls):
    """Whether instances of the class are assigned to the field without converting."""
    return field.as_is is not None and isinstance(cls, type) and is_subclass(cls, field.as_is)


# Queries


cdef int query(IrRegister* r, IrInstruction* step) noexcept:
    """The world's cached query for the key `c`, whose hash is `e`. Exits if there is none."""
    cdef PyObject* queries = <PyObject*>(<WorldCore>r[step.b].o).queries
    if queries == <PyObject*>None:
        return 0
    cdef PyObject** found = ir_find_hashed(queries, r[step.c].o, <Py_hash_t>r[step.e].i)
    if found <= IR_UNDECIDED:
        return 0
    r[step.a].o = found[0]
    return 1


def selection_of(Query query not None):
    return query.select()


cdef int selection(IrRegister* r, IrInstruction* step) noexcept:
    cdef PyObject* latest = <PyObject*>(<Query>r[step.b].o).latest
    r[step.a].o = latest
    if latest != <PyObject*>None and (<Selection>latest).store_version == (<Selection>latest).store.version:
        if not (<Selection>latest).gaps:
            return 1
    r[step.a].o = select(<Query>r[step.b].o)
    return r[step.a].o != NULL


cdef PyObject* select(Query query) noexcept:
    """No register borrows the selection that this may change: they are retained before a change to the world.
    """
    cdef int gc = pause_gc()
    try:
        query.select()
        return <PyObject*>query.latest
    except MemoryError:
        return NULL
    finally:
        resume_gc(gc)


cdef int query_size(IrRegister* r, IrInstruction* step) noexcept:
    cdef PyObject* latest = <PyObject*>(<Query>r[step.b].o).latest
    if latest == <PyObject*>None or not (<Selection>latest).is_current():
        return 0
    r[step.a].i = (<Selection>latest).count - (<Selection>latest).gaps
    return 1


cdef inline Py_ssize_t next_match(PyObject* selection, Py_ssize_t place) noexcept:
    """The first position from there whose entity still matches, or the count; -1 for want of memory."""
    if (<Selection>selection).store_version == (<Selection>selection).store.version:
        return place
    return search_match(<Selection>selection, place)


cdef Py_ssize_t search_match(Selection selection, Py_ssize_t place) noexcept:
    cdef int gc = pause_gc()
    try:
        while place < selection.count and not selection.still_matches(selection.members[place].slot):
            place += 1
        return place
    except MemoryError:
        return -1
    finally:
        resume_gc(gc)


cdef inline Py_ssize_t exact_row(PyObject* family, int32_t slot) noexcept:
    """The entity's row in the pool of the family's own class, or -1."""
    return -1 if (<Family>family).exact is None else row_of((<Family>family).exact, slot)


cdef inline bint is_bare(PyObject* family, int32_t slot) noexcept:
    cdef Py_ssize_t row = exact_row(family, slot)
    return row >= 0 and peek_record((<Family>family).exact, row) == <PyObject*>None


cdef int query_next(IrRegister* r, IrInstruction* step) noexcept:
    """Borrows the components into the registers from `a` up. `e` has their classes, or None for any.

    If `d` is set, it exits for a component that has no object yet.
    """
    cdef PyObject* chosen = r[step.b].o
    cdef PyObject* wanted = <PyObject*>(<Selection>chosen).wanted
    cdef PyObject* cls
    cdef PyObject* record
    cdef Py_ssize_t index, place = next_match(chosen, r[step.c].i)
    if not 0 <= place < (<Selection>chosen).count or size_of(wanted) != size_of(r[step.e].o):
        return 0
    cdef int32_t slot = (<Selection>chosen).members[place].slot
    for index in range(size_of(wanted)):
        if step.d and is_bare(tuple_item(wanted, index), slot):
            return 0
        record = member((<Selection>chosen).store, tuple_item(wanted, index), slot)
        cls = tuple_item(r[step.e].o, index)
        if record == NULL or (class_of(record) != cls and cls != <PyObject*>None):
            return 0
        r[step.a + index].o = record
    r[step.c].i = place + 1
    return 1


cdef int query_next_rows(IrRegister* r, IrInstruction* step) noexcept:
    """As `query_next`, but gives rows and makes no objects. `e` has the layouts that they must have."""
    cdef PyObject* chosen = r[step.b].o
    cdef PyObject* wanted = <PyObject*>(<Selection>chosen).wanted
    cdef PyObject* family
    cdef Py_ssize_t index, place = next_match(chosen, r[step.c].i)
    if not 0 <= place < (<Selection>chosen).count or size_of(wanted) != size_of(r[step.e].o):
        return 0
    for index in range(size_of(wanted)):
        family = tuple_item(wanted, index)
        r[step.a + index].i = exact_row(family, (<Selection>chosen).members[place].slot)
        if r[step.a + index].i < 0:
            return 0
        if <PyObject*>(<Family>family).exact.layout != tuple_item(r[step.e].o, index):
            return 0
    r[step.c].i = place + 1
    return 1


cdef inline PyObject* pool_of(PyObject* selection, Py_ssize_t index) noexcept:
    return <PyObject*>(<Family>tuple_item(<PyObject*>(<Selection>selection).wanted, index)).exact


cdef int row_cell(IrRegister* r, IrInstruction* step) noexcept:
    """Column `d` of row `c`, in the pool of selection `b` for its class number `e`."""
    cdef PyObject* pool = pool_of(r[step.b].o, r[step.e].i)
    if r[step.c].i >= (<Pool>pool).count or step.d >= (<Pool>pool).layout.width:
        return 0  # another thread changed the world while the run waited for the compiler
    r[step.a].i = (<Pool>pool).columns[step.d][r[step.c].i].i
    return 1


cdef Record object_of_row(Pool pool, Py_ssize_t row):
    """If another thread has removed the component, one that is detached, with its last values."""
    cdef Py_ssize_t column
    if row < pool.count and pool.slots[row] >= 0:
        return record_at(<Store>pool.store, pool, row)
    cdef Record record = blank_record(pool.layout)
    for column in range(pool.layout.width if row < pool.count else 0):
        record.cells[column] = pool.columns[column][row]
    return record


cdef int row_object(IrRegister* r, IrInstruction* step) except -1:
    """A new reference to the component in a row that is given as for `row_cell`."""
    record = object_of_row(<Pool>pool_of(r[step.b].o, r[step.e].i), r[step.c].i)
    r[step.a].o = <PyObject*>record
    Py_XINCREF(r[step.a].o)
    return 1


def component_in_row(size_t index, layout, Selection selection not None, unsigned int row):
    """What `row_object` gives."""
    return object_of_row(<Pool?>(<Family>selection.wanted[index]).exact, row)


def bare_layouts(Selection selection not None, unsigned int position):
    """The layouts of the next match, if `query_next_rows` would take it and it lacks an object; else None."""
    cdef Py_ssize_t place = next_match(<PyObject*>selection, position)
    if not 0 <= place < selection.count:
        return None
    cdef int32_t slot = selection.members[place].slot
    if any([exact_row(<PyObject*>family, slot) < 0 for family in selection.wanted]):
        return None
    if not any([is_bare(<PyObject*>family, slot) for family in selection.wanted]):
        return None
    return tuple([(<Family>family).exact.layout for family in selection.wanted])


cdef int query_ended(IrRegister* r, IrInstruction* step) noexcept:
    return next_match(r[step.b].o, r[step.c].i) >= (<Selection>r[step.b].o).count


def is_at_hand(Selection selection not None, unsigned int position):
    """Whether NEXT_MATCH would find a component there."""
    return peek_match(selection, position) != <PyObject*>None


def peek_row(Selection selection not None, unsigned int position):
    """The components that a loop would give next; ABSENT at the end."""
    cdef Py_ssize_t place = next_match(<PyObject*>selection, position)
    if place < 0 or place >= selection.count:
        return UNBOUND if place < 0 else ABSENT
    cdef int32_t slot = selection.members[place].slot
    return tuple([look_up(selection.store, family, slot) for family in selection.wanted])


register("entity", entity)
register("world", world)
register("entity_world", entity_world)
register("entity_transform", entity_transform)
register("parent", parent)
register("sibling", sibling)
register("component", component)
register("time", time)
register("tick", tick)
register("alive", alive)
register("id", entity_id)
register("enabled", enabled)
register("before_watched", before_watched)
register("assign_converted", assign_converted)
register("query", query)
register("selection", selection)
register("query_size", query_size)
register("query_next", query_next)
register("query_next_rows", query_next_rows)
register("row_cell", row_cell)
register("row_object", <IrIntrinsic>row_object)
register("query_ended", query_ended)
