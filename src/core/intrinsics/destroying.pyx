"""Intrinsics that destroy an entity, or remove a component, when no hook or finalizer could run.

In any other case they take their exit, and ecs/lifecycle.pyx makes the change. Before either, the compiler
retains what it has borrowed and forgets what it has loaded, as it does before a call into Python.
"""

from cpython.object cimport PyObject

from pyengine._core.ecs.lifecycle cimport Lifecycle, can_remove_plainly, has_no_stop, remove_plainly
from pyengine._core.intrinsics.containers cimport register
from pyengine._core.storage.archetype cimport Family
from pyengine._core.storage.layout cimport refresh
from pyengine._core.storage.pool cimport Pool, Record, peek_record, row_of
from pyengine._core.storage.store cimport Handle, archetype_of, pool_for
from pyengine._core.support.attributes cimport existing_dict, has_attributes
from pyengine._core.support.interpreter cimport list_item, tuple_item
from pyengine._core.vm.ir.instructions cimport IR_UNDECIDED, IrInstruction, IrRegister, ir_find_object

cdef extern from "Python.h":
    Py_ssize_t references_to "Py_REFCNT"(PyObject* value)

cdef extern from "intrinsics/destroying.h":
    bint is_freed_unseen(PyObject* instance, PyObject* base)


def runs_no_stop(Handle handle not None, cls):
    """For the compiler: whether removing this class, or destroying if it is None, would call no hook now."""
    if not handle.living:
        return True
    if cls is None:
        pools = archetype_of(handle.store, handle.slot).pools
    else:
        pools = [pool_for(handle.store, handle.store.family(cls), handle.slot)]
    for pool in pools:
        if pool is None:
            return False
        refresh((<Pool>pool).layout)
        if not has_no_stop(<Pool>pool):
            return False
    return True


cdef inline bint can_change(Handle handle) noexcept:
    return not (handle.store.array_blocks or (<Lifecycle>handle.store.lifecycle).hooks.depth)


cdef int destroy(IrRegister* r, IrInstruction* step) noexcept:
    cdef Handle handle = <Handle>r[step.b].o
    cdef Py_ssize_t index
    if not handle.living:
        return 1
    if handle.child_handles is not None or handle.entity_name is not None or not can_change(handle):
        return 0
    cdef tuple pools = archetype_of(handle.store, handle.slot).pools
    for index in range(len(pools)):
        if not has_no_stop(<Pool>tuple_item(<PyObject*>pools, index)):
            return 0
    try:
        (<Lifecycle>handle.store.lifecycle).mailbox.dying.append(handle)
    except MemoryError:
        return 0
    handle.store.mark_dead(handle)
    return 1


cdef int remove(IrRegister* r, IrInstruction* step) noexcept:
    """`c` is the class. Only a component of exactly that class is removed here."""
    cdef Handle handle = <Handle>r[step.b].o
    if not handle.living or not can_change(handle):
        return 0
    cdef PyObject** family = ir_find_object(<PyObject*>handle.store.families, r[step.c].o, r[step.c].o)
    if family <= IR_UNDECIDED or (<Family>family[0]).exact is None:
        return 0
    cdef Pool pool = (<Family>family[0]).exact
    cdef Py_ssize_t row = row_of(pool, handle.slot)
    if row < 0 or not can_remove_plainly(handle.store, pool, handle.slot):
        return 0
    if references_to(list_item(<PyObject*>handle.store.archetype_by_slot, handle.slot)) == 1:
        return 0
    cdef PyObject* record = peek_record(pool, row)
    if record != <PyObject*>None and references_to(record) == 1:
        if existing_dict(record) != NULL or has_attributes(record):
            return 0
        if not is_freed_unseen(record, <PyObject*>Record):
            return 0
    remove_plainly(handle.store, pool, handle.slot)
    return 1


register("destroy", destroy)
register("remove", remove)
