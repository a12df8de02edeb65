"""A routine: the specialised code of one function, in the typed IR, and the loop that runs it.

compiler/ir emits the instructions, method.pyx starts each run, and machine.h interprets them. Code is
compiled lazily. A guard's exit that leads nowhere yet holds the compiler's state there: when a run takes it,
the compiler goes on from that state, and reads the types from the run's registers. If the tick has no time
left for that, the run deoptimises: the state is rebuilt as generic frames (frames.pyx), which finish the
call.
"""

cimport cython
from cpython.exc cimport PyErr_NoMemory
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.pythread cimport PyThread_get_thread_ident
from cpython.ref cimport Py_REFCNT, Py_XDECREF, Py_XINCREF
from libc.stdint cimport int16_t, uintptr_t
from libc.string cimport memcpy, memset

from pyengine._core.support.interpreter cimport is_tracing, pause_gc, resume_gc
from pyengine._core.support.memory cimport resize
from pyengine._core.vm.budget cimport clock
from pyengine._core.vm.ir.assumptions cimport bit_of
from pyengine._core.vm.ir.frames cimport Frame, strip_traceback
from pyengine._core.vm.ir.instructions cimport (
    IR_EXITED, IR_JUMP, IR_LOOP, IR_OPERATION_COUNT, IR_RAISED, IR_REHEARSE, IR_RETURN, IR_RETURNED, IR_RUN,
    IR_SECONDS_AN_INSTRUCTION, IR_STOPPED, IrMachine, IrStatus, ir_free_deferred, ir_learn_types,
    ir_lend_recursion, ir_operation_names, ir_restore_error, ir_take_error,
)
from pyengine._core.vm.ir.pool_operations cimport next_row  # no-cython-lint
from pyengine._core.vm.ir.lookahead cimport want
from pyengine._core.vm.machine_code cimport address_of

from pyengine._core.storage.pool import Record
from pyengine._core.values.box import Box
from pyengine._core.values.vec2 import Vec2
from pyengine._core.vm.ir.frames import hide_file_of

cdef extern from "vm/ir/machine.h":
    IrStatus ir_execute(IrMachine* machine)
    bint ir_is_at_attribute(int op)

cdef extern from "vm/ir/steps.h":
    const void** ir_steps

cdef enum:
    MOST_INSTRUCTIONS = 30000
    CONSTANTS = 2048
    REGISTERS = 4096
    WIDEST_RESULT = 256   # in registers
    COMPILER_DEPTH = 150  # of Python calls
    FAILED_ON_PURPOSE = -2

ctypedef int (*QuietExit)(Routine, IrMachine*, Run*, Budget, int) noexcept

OPERATIONS = {ir_operation_names[index].decode(): index for index in range(IR_OPERATION_COUNT)}
STEPS = [<uintptr_t>ir_steps[index] for index in range(IR_OPERATION_COUNT)]  # addresses, by operation


class TooLarge(Exception):
    """A routine has no more room for instructions, registers or constants."""


ir_learn_types(TooLarge, Vec2, Box, Record)


@cython.final
cdef class Routine:
    """The arguments of a run are in the registers from 1 up. It begins at instruction 0."""

    def __cinit__(self):
        self.assumptions = Assumptions()
        self.archive = Archive()
        self.tiering = Tiering()
        self.exits, self.origins, self.kept = [], [], []
        self.guards_to_pass = -1
        self.files[0] = new_file()

    def __dealloc__(self):
        cdef int index
        for index in range(self.chunk_count):
            PyMem_Free(self.chunks[index])
        for index in range(MOST_NESTED_RUNS):
            if self.files[index] != NULL:
                PyMem_Free(self.files[index] - CONSTANTS)
        PyMem_Free(self.chunks)
        PyMem_Free(self.costs)
        PyMem_Free(self.wrong_guesses)
        PyMem_Free(self.misses)

    def emit(self, unsigned int op, int a, int b, int c, int e, int d, pointer, state, site):
        """Add an instruction, and return its number. `pointer` is None, an address, operands or an object."""
        if op >= <unsigned int>IR_OPERATION_COUNT:
            raise ValueError("there is no such operation")
        if min(a, b, c, e) < -CONSTANTS or max(a, b, c, e) >= REGISTERS - WIDEST_RESULT:
            raise TooLarge
        body, position = site
        cdef int number = self.here()
        cdef IrInstruction* step = at(self, number)
        self.exits.append(None if state is None else self.archive.put(state))
        self.origins += body, position
        step[0] = IrInstruction(op, number, <int16_t>a, <int16_t>b, <int16_t>c, <int16_t>e, d, NULL, NULL)
        if type(pointer) is int:
            step.p = <void*><uintptr_t>pointer
        elif pointer is not None:
            self.kept.append(pointer)
            step.p = <void*><char*>pointer if type(pointer) is bytes else <void*>pointer
        if 1 <= b <= 2 and ir_is_at_attribute(op):
            want(&self.wanted[b - 1], d)
        self.length += 1
        return number

    cpdef int here(self) except -1:
        """The number that the next instruction will have."""
        cdef IrInstruction* chunk = NULL
        if self.length + 1 < self.chunk_count * CHUNK:
            return self.length
        if self.length > MOST_INSTRUCTIONS:
            raise TooLarge
        resize(&self.chunks, self.chunk_count + 1, sizeof(IrInstruction*))
        resize(&self.costs, (self.chunk_count + 1) * CHUNK, sizeof(double))
        resize(&self.wrong_guesses, (self.chunk_count + 1) * CHUNK, sizeof(int))
        resize(&self.misses, (self.chunk_count + 1) * CHUNK, 1)
        resize(&chunk, CHUNK, sizeof(IrInstruction))
        memset(chunk, 0, CHUNK * sizeof(IrInstruction))
        memset(&self.costs[self.chunk_count * CHUNK], 0, CHUNK * sizeof(double))
        memset(&self.wrong_guesses[self.chunk_count * CHUNK], 0, CHUNK * sizeof(int))
        memset(&self.misses[self.chunk_count * CHUNK], 0, CHUNK)
        self.chunks[self.chunk_count] = chunk
        self.chunk_count += 1
        if self.length:
            self.exits.append(None)
            self.origins += self.origins[-2:]
            at(self, self.length)[0] = IrInstruction(IR_JUMP, self.length, 0, 0, 0, 0, 0, chunk, NULL)
            self.length += 1
        return self.length

    @property
    def sites(self):
        """For each instruction, where in the source it is from."""
        return list(zip(self.origins[::2], self.origins[1::2]))

    @cython.boundscheck(True)
    def state_at(self, int number):
        """A copy of the state at an instruction's exit, or None."""
        return None if self.exits[number] is None else self.archive.get(self.exits[number])

    def link(self, int number, int target):
        """Have an instruction's exit lead to another, which may be the next to be added."""
        cdef IrInstruction* step = at(self, target)
        if target < self.length and step.op == IR_JUMP and step.exit != NULL:
            step = step.exit
        at(self, number).exit = step

    def repeat(self, int number):
        """If the instruction is itself a jump or a return, add a copy of it. Returns whether it was."""
        cdef IrInstruction* step = at(self, number)
        if number >= self.length or (step.op != IR_LOOP and step.op != IR_RETURN):
            return False
        self.emit(
            step.op, step.a, step.b, step.c, step.e, step.d, <uintptr_t>step.p, self.state_at(number),
            self.origins[2 * number:2 * number + 2],
        )
        return True

    def loop_to(self, int number, int target):
        """Have a LOOP go round to an instruction."""
        if at(self, number).op == IR_LOOP:
            at(self, number).p = at(self, target)

    def retract(self):
        """Take back the last instruction."""
        self.exits.pop()
        del self.origins[-2:]
        self.length -= 1

    def constant(self, value, bint boxed):
        """A register that always holds the object, or else the number itself."""
        cdef IrRegister content
        cdef int index
        if self.constant_count == CONSTANTS:
            raise TooLarge
        content.i = 0
        if boxed:
            self.kept.append(value)
            content.o = <PyObject*>value
        elif type(value) is float:
            content.f = value
        else:
            content.i = value
        self.constant_count += 1
        for index in range(MOST_NESTED_RUNS):
            if self.files[index] != NULL:
                self.files[index][-self.constant_count] = content
        return -self.constant_count

    def read(self, int register, cls):
        """What the waiting run has in a register: a float, int or bool if `cls` is one, or else an object."""
        if self.paused == NULL or not 0 < register < REGISTERS:
            raise ValueError("no run has that register")
        if cls is float:
            return self.paused[register].f
        if cls is int or cls is bool:
            return cls(self.paused[register].i)
        return <object>self.paused[register].o

    def listing(self):
        """Each instruction as (operation, a, b, c, e, d, where its exit leads or None, its seconds)."""
        cdef IrInstruction* step
        rows = []
        for number in range(self.length):
            step = at(self, number)
            target = None if step.exit == NULL else step.exit.id
            name = ir_operation_names[step.op].decode()
            rows.append((name, step.a, step.b, step.c, step.e, step.d, target, self.costs[number]))
        return rows

    cdef double profiled_turns(self) noexcept:
        """How often its loops have gone round in the runs that were profiled."""
        cdef double seconds = 0
        cdef int number
        for number in range(self.length):
            if self.chunks[number // CHUNK][number % CHUNK].op == IR_LOOP:
                seconds += self.costs[number]
        return seconds * (1 / IR_SECONDS_AN_INSTRUCTION)

    cdef int run(self, Run* run, Budget budget) noexcept:
        cdef IrMachine machine
        cdef IrStatus status
        cdef Py_ssize_t index
        cdef int outcome = NATIVE
        if self.depth and not can_nest(self):
            return DECLINED
        if not run.validated and not self.assumptions.hold():
            return DECLINED
        if not self.depth:
            self.thread = PyThread_get_thread_ident()
        machine.registers = self.files[self.depth]
        machine.next = machine.first = self.chunks[0]
        machine.routine = <PyObject*>self
        machine.mode = run.mode
        machine.code = address_of(self.tiering) if run.mode == IR_RUN else NULL
        machine.deferred_count = machine.turns = 0
        machine.rows = run.rows
        if run.rows != NULL:
            run.rows.wanted = &self.wanted[run.rows.register - 1]
        machine.disturbed = False
        for index in range(run.count):
            machine.registers[index + 1].o = run.arguments[index]
        self.depth += 1
        while True:
            status = ir_execute(&machine)
            if status == IR_RETURNED:
                break
            machine.disturbed = True
            outcome = (<QuietExit>take_exit)(self, &machine, run, budget, status)
            if outcome != DECLINED:
                break
            outcome = NATIVE
        self.depth -= 1
        if self.tiering.code is None:
            self.tiering.heat += 1 + machine.turns + (0 if run.rows == NULL else run.rows.finished)
        run.result = machine.result
        run.validated = not machine.disturbed
        if outcome & FAILED:  # -1 has the bit too
            error = ir_take_error()
            ir_free_deferred(&machine)
            strip_traceback(error)
            ir_restore_error(error)
            return FAILED | (NATIVE if status == IR_RAISED else GENERIC)
        ir_free_deferred(&machine)
        return outcome


cdef IrRegister* new_file() except NULL:
    cdef IrRegister* file = <IrRegister*>PyMem_Malloc((CONSTANTS + REGISTERS) * sizeof(IrRegister))
    if file == NULL:
        raise MemoryError
    return file + CONSTANTS


cdef bint can_nest(Routine routine) noexcept:
    cdef IrRegister* file
    if routine.depth == MOST_NESTED_RUNS or routine.paused != NULL:
        return False
    if routine.thread != <long>PyThread_get_thread_ident():
        return False
    if routine.files[routine.depth] == NULL:
        file = <IrRegister*>PyMem_Malloc((CONSTANTS + REGISTERS) * sizeof(IrRegister))
        if file == NULL:
            return False
        file = routine.files[routine.depth] = file + CONSTANTS
        memcpy(
            file - routine.constant_count, routine.files[0] - routine.constant_count,
            routine.constant_count * sizeof(IrRegister),
        )
    return True


cdef inline IrInstruction* at(Routine routine, int number) except NULL:
    if not 0 <= number < routine.chunk_count * CHUNK:
        raise IndexError("there is no such instruction")
    return &routine.chunks[number // CHUNK][number % CHUNK]


cdef int take_exit(Routine routine, IrMachine* machine, Run* run, Budget budget, int status) except -1:
    """Returns DECLINED if the machine is to go on."""
    machine.result = machine.result if status == IR_RAISED else NULL
    if status == IR_RAISED:
        ir_restore_error(<object>machine.result)
        Py_XDECREF(machine.result)
        return FAILED
    if status != IR_EXITED and status != IR_STOPPED:
        PyErr_NoMemory()  # what the run owned leaks, since no state says what that was
        return FAILED
    cdef list held = None
    cdef Frame frame = None
    cdef int target = -1, gc = pause_gc()
    cdef double began = clock()
    state = None
    ir_lend_recursion(COMPILER_DEPTH)
    try:
        state = routine.archive.get(routine.exits[machine.next.id])
        # The compiler is Python, so a signal handler or another thread may drop what the registers borrow.
        held = [<object>machine.registers[<int>register].o for register in state.borrowed]
        routine.paused = machine.registers
        routine.exit_count += 1
        error = None
        if status == IR_EXITED:
            target, error = follow(routine, machine, budget)
        if target < 0 and machine.mode != IR_REHEARSE:
            frame = routine.compiler.rebuild(state, error)
        elif error is not None:
            raise error
    finally:
        error = None
        routine.paused = NULL
        budget.spend(clock() - began)
        ir_lend_recursion(-COMPILER_DEPTH)
        resume_gc(gc)
        if target < 0 and state is not None:
            for register in state.owned:
                if register != state.thrown or status == IR_EXITED:
                    Py_XDECREF(machine.registers[<int>register].o)
    if target >= 0:
        keep_orphans(routine, held)
        machine.next = at(routine, target)
        return DECLINED
    held = None
    ir_free_deferred(machine)
    result = None if frame is None else frame.run()
    Py_XINCREF(<PyObject*>result)
    machine.result = <PyObject*>result
    return GENERIC


cdef tuple follow(Routine routine, IrMachine* machine, Budget budget):
    """The instruction to go on from, or -1; and an exception that came meanwhile for the game, or None."""
    cdef IrInstruction before = machine.next[0]
    cdef int length = routine.length
    cdef double seconds = budget.left()
    place, site = routine.exits[before.id], routine.origins[2 * before.id:2 * before.id + 2]
    if routine.guards_to_pass == FAILED_ON_PURPOSE:
        routine.guards_to_pass = -1
        if not routine.follows_failure:
            return -1, None
        if before.exit != NULL:
            return before.exit.id, None
    try:
        return routine.compiler.follow(before.id, seconds, machine.mode == IR_REHEARSE), None
    except BaseException as error:
        # An outer run may yet come this way, and must not find half a path.
        routine.assumptions.broken = True
        machine.next[0] = before
        if before.id == length - 1:
            routine.exits[before.id:], routine.origins[2 * before.id:] = [place], site
            routine.length = length
        return -1, None if routine.compiler.is_own_fault(error) else error


cdef int keep_orphans(Routine routine, list held) except -1:
    """The few objects that lost their other references while the compiler ran must outlive this run."""
    cdef Py_ssize_t index
    while held:
        index = len(held) - 1
        if Py_REFCNT(held[index]) <= 2:
            routine.kept.append(held[index])
        held.pop()
    return 0


cdef inline bint revalidate "ir_revalidate"(PyObject* routine) noexcept:
    return (<Routine>routine).assumptions.hold() and not is_tracing()


cdef inline bint is_namespace "ir_is_namespace"(PyObject* routine, PyObject* dict) noexcept:
    if not (<Routine>routine).assumptions.namespace_bits & bit_of(dict):
        return False
    return (<Routine>routine).assumptions.is_namespace(dict)


cdef inline void charge "ir_charge"(PyObject* routine, int number, double seconds) noexcept:
    (<Routine>routine).costs[number] += seconds


cdef inline void tally "ir_tally"(PyObject* routine, int guess, bint was_wrong, int weight) noexcept:
    """Count an instruction. `guess` is the load just before it, or -1."""
    (<Routine>routine).tally.instructions += 1
    if guess >= 0:
        (<Routine>routine).wrong_guesses[guess] += 1 if was_wrong else -1
    (<Routine>routine).tally.weight += weight


cdef inline void note_leaving "ir_note_leaving"(PyObject* routine, int number, bint missed) noexcept:
    (<Routine>routine).tiering.heat += 1
    if missed and (<Routine>routine).misses[number] < 255:
        (<Routine>routine).misses[number] += 1


cdef inline double read_clock "ir_clock"() noexcept:
    return clock()


cdef bint is_guard(Routine routine, int number) noexcept:
    cdef int gc = pause_gc()
    try:
        return routine.exits[number] is not None and routine.state_at(number).is_guard
    finally:
        resume_gc(gc)


cdef inline bint must_fail "ir_must_fail"(PyObject* routine, int number) noexcept:
    if (<Routine>routine).guards_to_pass < 0 or not is_guard(<Routine>routine, number):
        return False
    (<Routine>routine).guards_to_pass -= 1
    if (<Routine>routine).guards_to_pass < 0:
        (<Routine>routine).guards_to_pass = FAILED_ON_PURPOSE
    return (<Routine>routine).guards_to_pass < 0


hide_file_of(Routine().read, 0, None)
