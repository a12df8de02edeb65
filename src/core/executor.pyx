"""The block executor: runs a program over many entities at once, and commits only when told to."""

cimport cython
from cpython.mem cimport PyMem_Free
from cpython.object cimport PyObject
from libc.math cimport NAN
from libc.stdint cimport uint8_t, uintptr_t
from libc.string cimport memcmp, memcpy, memset

from pyengine._core.inputs cimport Input, Source
from pyengine._core.interpreter cimport (
    PyObject_GenericGetDict, has_instance_dict, list_item, pause_gc, resume_gc,
)
from pyengine._core.kind cimport Family
from pyengine._core.layout cimport refresh
from pyengine._core.memory cimport resize
from pyengine._core.pool cimport LOOSE, SKIPPED, Pool, peek_record, row_of
from pyengine._core.program cimport CALL_ONE, NO_REGISTER, PRESENCE, Instruction, Transfer
from pyengine._core.store cimport pool_for

import os

cdef extern from "Python.h":
    PyObject* PyFunction_GET_CODE(object function)

cdef extern from "lanes.h":
    ctypedef void (*LaneOperation)(void*, const void*, const void*, const void*, int) noexcept
    ctypedef struct LaneTable:
        const LaneOperation* operations
        void (*copy_where)(int64_t*, const int64_t*, const int64_t*, int) noexcept
        int (*first_nonzero)(const int64_t*, int, int) noexcept
    const LaneTable* lane_table(bint portable)

cdef enum:
    CACHE_LINE = 64
    LINE_CELLS = 8

# The variable lets the tests run the loops that older processors get.
cdef const LaneTable* lanes = lane_table("PYENGINE_NO_AVX2" in os.environ)


@cython.final
cdef class Executor:
    """A program bound to one world, with the registers of the block that it last computed.

    Results wait in registers, and pools are reached by row, so Python may run between any two calls.
    """

    def __cinit__(self, Store store not None, Program program not None, manager):
        self.store = store
        self.program = program
        self.manager = manager
        self.families = tuple([store.family((<Source>source).layout.cls) for source in program.sources])
        self.pools = [None] * len(self.families)
        resize(&self.registers, program.register_count, sizeof(Cell*))
        resize(&self.firsts, len(self.families), sizeof(Py_ssize_t))
        self.reserve(1)

    def __dealloc__(self):
        PyMem_Free(self.scratch)
        PyMem_Free(self.registers)
        PyMem_Free(self.firsts)
        PyMem_Free(self.rows)
        PyMem_Free(self.slots)
        PyMem_Free(self.active)
        PyMem_Free(self.forced)

    cdef int reserve(self, Py_ssize_t lanes) except -1:
        """Make room for blocks of this many lanes, at most BLOCK. Call `revalidate` afterwards."""
        cdef int index, width = LINE_CELLS
        if min(lanes, BLOCK) <= self.width:
            return 0
        while width < min(lanes, BLOCK):
            width *= 2
        resize(&self.rows, width * len(self.families), sizeof(int32_t))
        resize(&self.slots, width, sizeof(int32_t))
        resize(&self.active, width, sizeof(int64_t))
        resize(&self.forced, width, sizeof(int64_t))
        resize(&self.scratch, (width + LINE_CELLS) * self.program.register_count + LINE_CELLS, sizeof(Cell))
        self.width = width
        self.primed = False
        for index in range(self.program.register_count):
            self.registers[index] = home_of(self, index)
            memset(self.registers[index], 0, width * sizeof(Cell))
        for index in range(self.program.uniform_count):
            self.registers[index][0] = self.program.constants[index]
        return 0

    cdef Freshness revalidate(self, double dt) except *:
        """Check what the compiler took for granted, and read the numbers from outside again."""
        cdef Program program = self.program
        cdef Cell cell
        cdef int index, lane, target
        if program.code is not None and PyFunction_GET_CODE(program.function) != <PyObject*>program.code:
            return STALE
        for source in program.sources:
            if not (<Source>source).holds():
                return STALE
        for index in range(len(program.inputs)):
            cell.i = 0
            if not (<Input>program.inputs[index]).read(self.manager, &cell):
                return STALE
            target = program.input_registers[index]
            if target != NO_REGISTER and self.registers[target][0].i != cell.i:
                self.registers[target][0] = cell
                self.primed = False
        if self.primed:
            return UNCHANGED
        if program.dt_register != NO_REGISTER:
            self.registers[program.dt_register][0].f = dt
        execute(self, 0, program.prologue_length, 1)
        for index in range(program.uniform_count):
            cell = self.registers[index][0]
            for lane in range(self.width):
                self.registers[index][lane] = cell
        self.primed = True
        return CHANGED

    cdef int compute(self, const int32_t* rows, Py_ssize_t start, int count) except -1:
        """Work out the results for `count` rows from `start`, or for those listed from `rows[start]` on."""
        cdef int index
        cdef Pool pool
        self.count = count
        self.forcing = False
        for index in range(len(self.families)):
            pool = (<Family>self.families[index]).exact
            if pool is not None and pool.layout is not (<Source>self.program.sources[index]).layout:
                pool = None
            self.pools[index] = pool
            if pool is not None:
                pool.watched = pool.count
        cdef const int32_t* slots = locate_own(self, rows, start)
        for index in range(1, len(self.families)):
            locate_sibling(self, index, slots)
        for index in range(self.program.load_count):
            load(self, &self.program.transfers[index])
        return execute(self, self.program.prologue_length, self.program.length, count)

    cdef int next_exit(self, int start) except -1:
        """The first lane from `start` on that must go through Python, with its `reason`; else `count`."""
        cdef int index, lane, end = self.count
        cdef const int64_t* exits
        if self.program.exit_register != NO_REGISTER:
            exits = <const int64_t*>self.registers[self.program.exit_register]
            end = lanes.first_nonzero(exits, start, self.count)
            while end < self.count and self.masked and not self.active[end]:
                end = lanes.first_nonzero(exits, end + 1, self.count)
            if end < self.count:
                self.reason = exits[end]
        if self.forcing:
            lane = lanes.first_nonzero(self.forced, start, min(end + 1, self.count))
            if lane <= end and lane < self.count:
                end, self.reason = lane, OTHER_CLASS
        for index in range(len(self.pools)):
            lane = first_shadowed(self, index, start, end)
            if lane < end:
                end, self.reason = lane, SHADOWED
        return end

    cdef int commit(self, int start, int end) noexcept:
        """Write the results of these lanes to the pools. Returns how many entities that was."""
        cdef int index, lane, updated = end - start
        cdef Transfer* store
        cdef const int32_t* rows
        cdef const Cell* results
        cdef Cell* column
        cdef PyObject* pool
        if start == end:
            return 0
        for index in range(self.program.load_count, self.program.transfer_count):
            store = &self.program.transfers[index]
            pool = list_item(<PyObject*>self.pools, store.source)
            if pool == <PyObject*>None:
                continue
            (<Pool>pool).writes += 1
            results = self.registers[store.reg]
            column = (<Pool>pool).columns[store.column]
            if self.firsts[store.source] == GATHERED:
                rows = &self.rows[store.source * self.width]
                for lane in range(start, end):
                    if rows[lane] >= 0:
                        column[rows[lane]] = results[lane]
                continue
            column += self.firsts[store.source]
            if self.masked:
                lanes.copy_where(&column[start].i, &results[start].i, &self.active[start], end - start)
            else:
                memcpy(&column[start], &results[start], (end - start) * sizeof(Cell))
        if self.masked:
            updated = 0
            for lane in range(start, end):
                updated += <int>self.active[lane]
        return updated

    cdef void unwatch(self) noexcept:
        for pool in self.pools:
            if pool is not None:
                (<Pool>pool).watched = 0


cdef inline Cell* home_of(Executor executor, int index) noexcept:
    # Aligned for wide loads, and a line apart so that the registers do not share cache sets.
    cdef uintptr_t base = (<uintptr_t>executor.scratch + CACHE_LINE - 1) & ~<uintptr_t>(CACHE_LINE - 1)
    return <Cell*>base + index * (executor.width + LINE_CELLS)


cdef inline Py_ssize_t row_at(Executor executor, int source, int lane) noexcept:
    if executor.firsts[source] == GATHERED:
        return executor.rows[source * executor.width + lane]
    return executor.firsts[source] + lane


cdef const int32_t* locate_own(Executor executor, const int32_t* rows, Py_ssize_t start) noexcept:
    """Find the block's own rows and which of them are active. Returns each lane's entity slot."""
    cdef Pool pool = <Pool>list_item(<PyObject*>executor.pools, 0)
    cdef int lane, count = executor.count
    cdef Py_ssize_t row, first = start if rows == NULL else rows[start]
    cdef const uint8_t* flags = &pool.flags[first]
    cdef int64_t* active = executor.active
    cdef uint8_t seen = 0
    if rows == NULL or rows[start + count - 1] - first == count - 1:
        executor.firsts[0] = first
        for lane in range(count):
            seen |= flags[lane]
        executor.masked = seen & SKIPPED != 0
        if executor.masked:
            for lane in range(count):
                active[lane] = flags[lane] & SKIPPED == 0
        return &pool.slots[first]
    executor.firsts[0] = GATHERED
    executor.masked = True
    for lane in range(count):
        row = rows[start + lane]
        active[lane] = pool.flags[row] & SKIPPED == 0
        executor.rows[lane] = <int32_t>row if active[lane] else -1
        executor.slots[lane] = pool.slots[row]
    return executor.slots


cdef int locate_sibling(Executor executor, int source, const int32_t* slots) except -1:
    """Find a sibling's rows: in place if they hold the same entities in the same order, else one by one."""
    cdef Pool pool = <Pool>list_item(<PyObject*>executor.pools, source)
    cdef int32_t* rows = &executor.rows[source * executor.width]
    cdef int lane = 0, count = executor.count
    cdef Py_ssize_t first
    cdef size_t size = count * sizeof(int32_t)
    cdef int32_t lowest = 0
    while lane < count - 1 and slots[lane] < 0:
        lane += 1
    if pool is not None:
        first = row_of(pool, slots[lane]) - lane
        if 0 <= first <= pool.count - count and memcmp(&pool.slots[first], slots, size) == 0:
            executor.firsts[source] = first
            return 0
    executor.firsts[source] = GATHERED
    if pool is None:
        memset(rows, 0xFF, size)
        lowest = -1
    else:
        for lane in range(count):
            rows[lane] = <int32_t>row_of(pool, slots[lane])
            lowest |= rows[lane]
    if lowest >= 0 and not executor.masked:
        return 0
    cdef Family family = <Family>executor.families[source]
    cdef bint required = (<Source>executor.program.sources[source]).required
    for lane in range(count):
        if executor.masked and not executor.active[lane]:
            rows[lane] = -1
        elif rows[lane] < 0 and (required or pool_for(executor.store, family, slots[lane]) is not None):
            if not executor.forcing:
                memset(executor.forced, 0, count * sizeof(int64_t))
                executor.forcing = True
            executor.forced[lane] = 1
    return 0


cdef void load(Executor executor, const Transfer* transfer) noexcept:
    cdef PyObject* pool = list_item(<PyObject*>executor.pools, transfer.source)
    cdef const int32_t* rows = &executor.rows[transfer.source * executor.width]
    cdef Py_ssize_t first = executor.firsts[transfer.source]
    cdef Cell* target = home_of(executor, transfer.reg)
    cdef const Cell* column
    cdef int lane, count = executor.count
    if transfer.column == PRESENCE:
        for lane in range(count):
            target[lane].i = first != GATHERED or rows[lane] >= 0
    elif first != GATHERED:
        target = &(<Pool>pool).columns[transfer.column][first]
    elif pool != <PyObject*>None:
        column = (<Pool>pool).columns[transfer.column]
        for lane in range(count):
            target[lane].i = column[rows[lane]].i if rows[lane] >= 0 else 0
    executor.registers[transfer.reg] = target


cdef inline int execute(Executor executor, int start, int end, int count) except -1:
    cdef Cell** registers = executor.registers
    cdef const Instruction* step
    cdef int index
    for index in range(start, end):
        step = &executor.program.instructions[index]
        if step.operation < 0:
            call_each(executor.program.functions[step.function], step, registers, count)
        else:
            lanes.operations[step.operation](
                registers[step.target], registers[step.operands[0]], registers[step.operands[1]],
                registers[step.operands[2]], count,
            )
    return 0


cdef int call_each(object function, const Instruction* step, Cell** registers, int count) except -1:
    """Use CPython's own function where it has an algorithm of its own. An error gives NaN, and so an exit."""
    cdef const Cell* first = registers[step.operands[0]]
    cdef const Cell* second = registers[step.operands[1]]
    cdef const Cell* wanted = registers[step.operands[2]]
    cdef Cell* results = registers[step.target]
    cdef int lane, gc = pause_gc()
    try:
        for lane in range(count):
            try:
                if not wanted[lane].i:
                    results[lane].f = 0
                elif step.operation == CALL_ONE:
                    results[lane].f = function(first[lane].f)
                else:
                    results[lane].f = function(first[lane].f, second[lane].f)
            except (ArithmeticError, ValueError):
                results[lane].f = NAN
    finally:
        resume_gc(gc)
    return 0


cdef inline int first_shadowed(Executor executor, int source, int start, int end) except -1:
    """Looked for as late as can be, since a kept `vars(component)` changes without notice."""
    cdef Pool pool = <Pool>list_item(<PyObject*>executor.pools, source)
    cdef Py_ssize_t row
    cdef int lane
    if pool is None:
        return end
    refresh(pool.layout)
    if not pool.layout.shadows:
        return end
    cdef tuple names = (<Source>executor.program.sources[source]).unshadowed
    if not pool.layout.exposed and pool.layout.undeclared.isdisjoint(names):
        return end
    for lane in range(start, end):
        row = row_at(executor, source, lane)
        if row >= 0 and pool.flags[row] & LOOSE and (not executor.masked or executor.active[lane]):
            if has_any(<object>peek_record(pool, row), names):
                return lane
    return end


cdef bint has_any(object record, tuple names) except -1:
    cdef int gc = pause_gc()
    try:
        attributes = PyObject_GenericGetDict(record, NULL) if has_instance_dict(record) else {}
    finally:
        resume_gc(gc)
    for name in names:
        if name in attributes:
            return True
    return False
