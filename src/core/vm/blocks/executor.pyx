# vectorise: built with -O3
"""The block executor: a vectorised interpreter that runs a program over up to 256 entities at once.

runner.pyx drives it. `compute` runs each instruction as one SIMD loop (lanes.h) over all the lanes, and
leaves the results in registers. `next_exit` finds the first lane that needs Python, and `commit` writes the
lanes before it to the pools. So the effects happen in the same order as if each entity were run by itself.
With machine code, `run_kernel` does all three in one loop, for the lanes that need nothing special.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from cpython.object cimport PyObject
from libc.math cimport NAN
from libc.stdint cimport uintptr_t
from libc.string cimport memcmp, memcpy, memset

from pyengine._core.storage.pool cimport ABSENT, is_journaling, note_write, row_of
from pyengine._core.storage.store cimport ID
from pyengine._core.support.interpreter cimport pause_gc, resume_gc, tuple_item
from pyengine._core.support.memory cimport resize
from pyengine._core.vm.blocks.binding cimport GATHERED, Binding
from pyengine._core.vm.blocks.guards cimport Source
from pyengine._core.vm.blocks.program cimport (
    ALIVE, CALL_ONE, CALL_TWO, FETCH, MOST_FUSED_STORES, NO_REGISTER, Instruction, Transfer,
)
from pyengine._core.vm.blocks.symbols cimport entity_id, entity_slot
from pyengine._core.vm.blocks.uniforms cimport Input
from pyengine._core.vm.machine_code cimport address_of

import os

cdef extern from "vm/blocks/lanes.h":
    ctypedef void (*LaneOperation)(void*, const void*, const void*, const void*, int) noexcept
    ctypedef struct LaneTable:
        const LaneOperation* operations
        void (*copy_where)(int64_t*, const int64_t*, const int64_t*, int) noexcept
        int (*first_nonzero)(const int64_t*, int, int) noexcept
    const LaneTable* lane_table(bint portable)

cdef extern from "vm/blocks/transfers.h":
    void prefetch_lines(uintptr_t address, int lines)

cdef enum:
    CACHE_LINE = 64
    LINE_CELLS = 8
    UNCACHED_ROWS = 20000  # about where a pass outgrows the second-level cache
    LANES_A_HEAT = 16
    LONGEST_SPAN = 16 * BLOCK  # of a kernel; finding one is wasted on the rows after an exit

ctypedef int64_t (*Kernel)(Cell** registers, Cell** targets, int64_t* changed, int64_t count) noexcept

# The variable lets the tests run the loops that older processors get.
cdef const LaneTable* lanes = lane_table("PYENGINE_NO_AVX2" in os.environ)


@cython.final
cdef class Executor:
    """A program bound to one world, with the registers of the block that it last computed.

    Results wait in registers, and pools are reached by row, so Python may run between any two calls.
    """

    def __cinit__(self, Store store not None, Pool pool not None, Program program not None, manager):
        if (<Source>program.sources[0]).layout is not pool.layout:
            raise ValueError("the program is for another class")
        self.store = store
        self.pool = pool
        self.program = program
        self.manager = manager
        self.bindings = tuple([
            Binding(store, one, tuple([each.layout.cls for each in program.sources if each is not one]))
            for one in program.sources
        ])
        resize(&self.registers, program.register_count, sizeof(Cell*))
        self.reserve(1)

    def __dealloc__(self):
        PyMem_Free(self.scratch)
        PyMem_Free(self.registers)
        PyMem_Free(self.slots)
        PyMem_Free(self.block.active)
        PyMem_Free(self.block.forced)

    cdef int reserve(self, Py_ssize_t lanes) except -1:
        """Make room for blocks of this many lanes, at most BLOCK. Call `revalidate` afterwards."""
        cdef int index, width = LINE_CELLS
        if min(lanes, BLOCK) <= self.width:
            return 0
        while width < min(lanes, BLOCK):
            width *= 2
        for binding in self.bindings:
            (<Binding>binding).reserve(width)
        resize(&self.slots, width, sizeof(int32_t))
        resize(&self.block.active, width, sizeof(int64_t))
        resize(&self.block.forced, width, sizeof(int64_t))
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
        """Check the program's guards, and read its uniforms again."""
        cdef Program program = self.program
        cdef Cell cell
        cdef int index, lane, target
        cdef bint rebound = False
        for index in range(len(program.inputs)):
            cell.i = 0
            if not (<Input>program.inputs[index]).read(self.manager, self.store.world, &cell):
                return STALE
            target = program.input_registers[index]
            if target != NO_REGISTER and self.registers[target][0].i != cell.i:
                self.registers[target][0] = cell
                self.primed = False
        if not program.is_current():
            return STALE
        for binding in self.bindings:
            rebound |= (<Binding>binding).rebind()
        if self.primed:
            return CHANGED if rebound else UNCHANGED
        if program.dt_register != NO_REGISTER:
            self.registers[program.dt_register][0].f = dt
        execute(self, 0, program.prologue_length, 1)
        for index in range(program.uniform_count):
            cell = self.registers[index][0]
            for lane in range(self.width):
                self.registers[index][lane] = cell
        self.primed = True
        return CHANGED

    cdef int locate(self, const int32_t* rows, Py_ssize_t start, int count) except -1:
        """Load a block: `count` rows from `start`, or those that are listed from `rows[start]` on."""
        cdef Transfer* load
        cdef PyObject* binding
        cdef PyObject* own = tuple_item(<PyObject*>self.bindings, 0)
        cdef int index
        self.block.count = count
        self.reads_own_block = False
        self.visits = 0
        self.first_row = start if rows == NULL else rows[start]
        self.last_row = start + count - 1 if rows == NULL else rows[start + count - 1]
        self.watching = False
        (<Binding>own).locate_own(self.pool, &self.block, rows, start, self.slots)
        for index in range(1, len(self.bindings)):
            binding = tuple_item(<PyObject*>self.bindings, index)
            if (<Binding>binding).source.own:
                (<Binding>binding).locate(&self.block, <Binding>own)
        for index in range(self.program.load_count):
            load = &self.program.transfers[index]
            binding = tuple_item(<PyObject*>self.bindings, load.source)
            self.registers[load.reg] = (<Binding>binding).load(load.column, count, home_of(self, load.reg))
        return 0

    cdef int run_kernel(self, Py_ssize_t most) noexcept:
        """Update rows in the pools by machine code, from the block's first up to an exit. Returns how many.

        It goes on past the block for as long as all that it uses is in place, but not beyond `most` rows.
        """
        cdef (Cell*)[MOST_FUSED_STORES] targets
        cdef int64_t[MOST_FUSED_STORES] changed
        cdef const Transfer* stores = &self.program.transfers[self.program.load_count]
        cdef int index, done, count = self.program.transfer_count - self.program.load_count
        cdef PyObject* binding
        if not self.program.may_fuse or self.block.masked or self.block.forcing:
            return 0
        for index in range(len(self.bindings)):
            if (<Binding>tuple_item(<PyObject*>self.bindings, index)).shadowable:
                return 0
        for index in range(count):
            binding = tuple_item(<PyObject*>self.bindings, stores[index].source)
            if (<Binding>binding).first == GATHERED or is_journaling((<Binding>binding).pool):
                return 0
            targets[index] = &(<Binding>binding).pool.columns[stores[index].column][(<Binding>binding).first]
        cdef Kernel kernel = <Kernel>address_of(self.program.tiering)
        if kernel == NULL:
            self.program.tiering.heat += 1 + self.block.count // LANES_A_HEAT
            return 0
        done = <int>kernel(self.registers, targets, changed, span(self, <int>min(most, LONGEST_SPAN)))
        for index in range(count):
            if changed[index]:
                (<Binding>tuple_item(<PyObject*>self.bindings, stores[index].source)).pool.writes += 1
        return done

    cdef int compute(self) except -1:
        """Work out the results of the block that is loaded."""
        if self.pool.count < UNCACHED_ROWS:
            return execute(self, self.program.prologue_length, self.program.length, self.block.count)
        return execute_reading_ahead(self, self.block.count)

    cdef int next_exit(self, int start) except -1:
        """The first lane from `start` on that must go through Python, with its `reason`; else the count."""
        cdef const Block* block = &self.block
        cdef int lane, end = block.count
        cdef const int64_t* exits
        if self.program.exit_register != NO_REGISTER:
            exits = <const int64_t*>self.registers[self.program.exit_register]
            end = lanes.first_nonzero(exits, start, block.count)
            while end < block.count and block.masked and not block.active[end]:
                end = lanes.first_nonzero(exits, end + 1, block.count)
            if end < block.count:
                self.reason = exits[end]
        if block.forcing:
            lane = lanes.first_nonzero(block.forced, start, min(end + 1, block.count))
            if lane <= end and lane < block.count:
                end, self.reason = lane, OTHER_CLASS
        for binding in self.bindings:
            if (<Binding>binding).shadowable and start < end and (<Binding>binding).source.own:
                lane = (<Binding>binding).first_shadowed(block, start, end)
                if lane < end:
                    end, self.reason = lane, SHADOWED
        if end < block.count and not self.watching:  # Python is about to run
            self.watching = True
            for binding in self.bindings:
                (<Binding>binding).watch(True)
        return end

    cdef int commit(self, int start, int end) except -1:
        """Write the results of these lanes to the pools. Returns how many entities that was."""
        cdef const Block* block = &self.block
        cdef int index, lane, updated = 0
        cdef Transfer* store
        cdef Binding binding
        cdef const Cell* results
        cdef Cell* column
        if start == end:
            return 0
        for index in range(self.program.load_count, self.program.transfer_count):
            store = &self.program.transfers[index]
            binding = <Binding>self.bindings[store.source]
            results = self.registers[store.reg]
            if not changes(self, store, start, end):
                continue
            report_writes(self, store, start, end)
            if binding.first == GATHERED or store.column < 0:
                binding.scatter(store.column, results, block, start, end)
                continue
            column = &binding.pool.columns[store.column][binding.first]
            if block.masked:
                lanes.copy_where(&column[start].i, &results[start].i, &block.active[start], end - start)
            else:
                memcpy(&column[start], &results[start], (end - start) * sizeof(Cell))
        if not block.masked:
            return end - start
        for lane in range(start, end):
            updated += <int>block.active[lane]
        return updated

    cdef void unwatch(self) noexcept:
        for binding in self.bindings:
            (<Binding>binding).watch(False)


cdef inline int span(Executor executor, int most) noexcept:
    cdef PyObject* own = tuple_item(<PyObject*>executor.bindings, 0)
    cdef PyObject* binding
    cdef int index
    for index in range(executor.program.load_count):
        if executor.program.transfers[index].column < 0:  # which is loaded into a register
            return executor.block.count
    for index in reversed(range(len(executor.bindings))):
        binding = tuple_item(<PyObject*>executor.bindings, index)
        if (<Binding>binding).source.own:
            most = (<Binding>binding).rows_in_place(<Binding>own, executor.block.count, most)
    return most


cdef inline const Cell* old_values(Executor executor, const Transfer* store) noexcept:
    """What each lane has before a store; NULL if the program never reads that."""
    cdef PyObject* binding = tuple_item(<PyObject*>executor.bindings, store.source)
    if store.old == NO_REGISTER:
        return NULL
    if (<Binding>binding).first == GATHERED or store.column < 0:
        return home_of(executor, store.old)
    # The register points into the pool, which an exit may have moved.
    return &(<Binding>binding).pool.columns[store.column][(<Binding>binding).first]


cdef inline bint changes(Executor executor, const Transfer* store, int start, int end) noexcept:
    """Whether a store may change any of these lanes. A conditional store often changes none."""
    cdef const Cell* results = executor.registers[store.reg]
    cdef const Cell* old = old_values(executor, store)
    cdef int lane
    if old == NULL:
        return True
    if not executor.block.masked:
        return results[start].i != old[start].i or memcmp(
            &results[start], &old[start], (end - start) * sizeof(Cell)
        ) != 0
    for lane in range(start, end):
        if executor.block.active[lane] and results[lane].i != old[lane].i:
            return True
    return False


cdef inline void report_writes(Executor executor, const Transfer* store, int start, int end) noexcept:
    """Add to the `writes` of a store's pools, for the caches that watch them."""
    cdef PyObject* binding = tuple_item(<PyObject*>executor.bindings, store.source)
    if (<Binding>binding).pool is None:
        for pool in (<Binding>binding).usable:
            if is_journaling(<Pool>pool):
                journal_lanes(executor, store, start, end)
                return
        for pool in (<Binding>binding).usable:
            (<Pool>pool).writes += 1
    elif is_journaling((<Binding>binding).pool):
        journal_lanes(executor, store, start, end)
    else:
        (<Binding>binding).pool.writes += 1


cdef void journal_lanes(Executor executor, const Transfer* store, int start, int end) noexcept:
    """Report each row that a store will change, as an assignment in Python would."""
    cdef Binding binding = <Binding>tuple_item(<PyObject*>executor.bindings, store.source)
    cdef const Cell* results = executor.registers[store.reg]
    cdef const Cell* old = old_values(executor, store)
    cdef PyObject* pool = <PyObject*>binding.pool
    cdef Py_ssize_t row
    cdef int lane
    for lane in range(start, end):
        row = binding.rows[lane] if binding.first == GATHERED else binding.first + lane
        if row < 0 or (executor.block.masked and not executor.block.active[lane]):
            continue
        if old == NULL or results[lane].i != old[lane].i:
            note_write(<Pool>(binding.pools[lane] if pool == <PyObject*>None else pool), row)


cdef inline Cell* home_of(Executor executor, int index) noexcept:
    # Aligned for wide loads, and a line apart so that the registers do not share cache sets.
    cdef uintptr_t base = (<uintptr_t>executor.scratch + CACHE_LINE - 1) & ~<uintptr_t>(CACHE_LINE - 1)
    return <Cell*>base + index * (executor.width + LINE_CELLS)


cdef inline int execute(Executor executor, int start, int end, int count) except -1:
    cdef Cell** registers = executor.registers
    cdef const Instruction* step
    cdef int index
    for index in range(start, end):
        step = &executor.program.instructions[index]
        if step.operation >= 0:
            lanes.operations[step.operation](
                registers[step.target], registers[step.operands[0]], registers[step.operands[1]],
                registers[step.operands[2]], count,
            )
        elif step.operation == CALL_ONE or step.operation == CALL_TWO:
            call_each(executor.program.functions[step.function], step, registers, count)
        else:
            read_others(executor, step, count)
    return 0


cdef int execute_reading_ahead(Executor executor, int count) except -1:
    """`execute`, prefetching part of the next block at each operation, so that memory is never idle."""
    cdef Program program = executor.program
    cdef int index, load, done = 0, lines = count // LINE_CELLS
    cdef int share = lines // max(program.length - program.prologue_length, 1) + 1
    cdef const Cell* cells
    for index in range(program.prologue_length, program.length):
        share = min(share, lines - done)
        for load in range(program.load_count if share else 0):
            cells = executor.registers[program.transfers[load].reg]
            prefetch_lines(<uintptr_t>(cells + count) + done * CACHE_LINE, share)
        done += share
        execute(executor, index, index + 1, count)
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


cdef int read_others(Executor executor, const Instruction* step, int count) except -1:
    """Read the entity whose code each lane has. Lanes often share one, which is then read once."""
    cdef Binding binding = <Binding>executor.bindings[step.source]
    cdef Pool transforms = executor.store.transforms
    cdef const Cell* codes = executor.registers[step.operands[0]]
    cdef Cell* results = executor.registers[step.target]
    cdef Cell value = Cell(i=0)
    cdef Py_ssize_t row
    cdef int lane, slot, found
    for lane in range(count):
        if lane == 0 or codes[lane].i != codes[lane - 1].i:
            executor.visits += 1
            slot = entity_slot(codes[lane].i)
            row = row_of(transforms, slot)
            found, value.i = -1, 0
            if row >= 0 and transforms.columns[<int>ID][row].i == entity_id(codes[lane].i):
                if step.operation == ALIVE:
                    value.i = not transforms.flags[row] & ABSENT
                else:
                    found = binding.reach(slot, step.column if step.operation == FETCH else -1, &value)
                # An entity in this block may have uncommitted results, or change itself in an exit.
                if executor.first_row <= row_of(executor.pool, slot) <= executor.last_row:
                    executor.reads_own_block = True
                    found = -1 if executor.program.hazardous else found
            if step.operation != ALIVE and step.operation != FETCH:
                value.i = found
        results[lane] = value
    return 0
