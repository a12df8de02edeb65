"""A block program: a method compiled to branch-free instructions for the block executor.

compiler/blocks builds it. The constructor verifies every register, column and operation, so that no program
can make the executor read or write out of bounds.
"""

cimport cython
from cpython.mem cimport PyMem_Free
from cpython.object cimport PyObject
from libc.string cimport memset

from pyengine._core.support.interpreter cimport PyFunction_Check
from pyengine._core.support.memory cimport resize
from pyengine._core.vm.blocks.costs cimport NEVER, Profile, estimate
from pyengine._core.vm.blocks.guards cimport Source
from pyengine._core.vm.blocks.uniforms cimport A_SYMBOL, Input

import math
from types import BuiltinFunctionType

from pyengine._core.vm.blocks.uniforms import InDict

cdef extern from "Python.h":
    PyObject* PyFunction_GET_CODE(object function)
    PyObject* PyFunction_GET_DEFAULTS(object function)

cdef extern from "vm/blocks/lanes.h":
    const char* LANE_NAMES

cdef enum:
    MOST_REGISTERS = 100000

LANE_OPERATIONS = LANE_NAMES.decode("ascii").split()
cdef dict OPERATIONS = {name: code for code, name in enumerate(LANE_OPERATIONS)}
OPERATIONS.update(call_one=CALL_ONE, call_two=CALL_TWO, alive=ALIVE, reach=REACH, fetch=FETCH)


@cython.final
cdef class Program:
    """Straight-line operations on registers, of which each holds a value for every entity of a block.

    It does not depend on a world. A program with a `refusal` has only guards, which say when to try again.
    """

    def __cinit__(
        self, function, *, tuple sources not None, inputs=(), refusal=None, tuple sites not None=(),
        int registers=0, constants=(), prologue=(), body=(), loads=(), stores=(),
        int dt_register=NO_REGISTER, int exit_register=NO_REGISTER, double work=0, double least_work=0,
        inlined=(), bint hazardous=False,
    ):
        require(len(sources) > 0 and all([isinstance(item, Source) for item in sources]), "sources")
        require(len({(<Source>item).layout for item in sources}) == len(sources), "sources")
        self.function = function
        self.definitions = tuple([
            (each, each.__code__, each.__defaults__) for each in (function, *inlined)
            if PyFunction_Check(<PyObject*>each)
        ])
        self.hazardous = hazardous
        self.refusal = refusal
        self.sites = sites
        self.sources = sources
        constants = tuple(constants)
        require(len(constants) <= registers <= MOST_REGISTERS, "number of registers")
        self.register_count = registers
        set_constants(self, constants)
        require(NO_REGISTER <= dt_register < self.uniform_count, "dt register")
        self.dt_register = dt_register
        set_inputs(self, tuple(inputs))
        cdef set loaded = set_transfers(self, tuple(loads), tuple(stores))
        set_instructions(self, tuple(prologue), tuple(body), loaded)
        require(NO_REGISTER <= exit_register < registers and exit_register not in loaded, "exit register")
        self.exit_register = exit_register
        require(0 <= least_work <= work < 1e9, "amount of work")
        self.costs = estimate(Profile(
            work=work, least_work=least_work, operations=count_operations(self),
            stores=self.transfer_count - self.load_count, sources=len(sources),
            look_ups=sum([count_look_ups(item) for item in self.inputs]),
        ))
        self.tiering = Tiering()
        self.may_fuse = refusal is None and works_on_columns(self)
        if not self.may_fuse:
            self.tiering.reason = "its blocks do more than work out the numeric fields of their own entities"
        if refusal is not None:
            self.costs.least_rows = NEVER

    @property
    def least_rows(self):
        """The fewest entities for which blocks are worth running; None if they never are."""
        return None if self.costs.least_rows == NEVER else self.costs.least_rows

    def __dealloc__(self):
        PyMem_Free(self.input_registers)
        PyMem_Free(self.constants)
        PyMem_Free(self.instructions)
        PyMem_Free(self.transfers)

    cdef bint is_current(self) except -1:
        """Whether the functions and classes are as compiled. The executor checks the inputs."""
        cdef PyObject* now
        for definition in self.definitions:
            function, code, defaults = <tuple>definition
            now = PyFunction_GET_DEFAULTS(function)
            if PyFunction_GET_CODE(function) != <PyObject*>code:
                return False
            if (None if now == NULL else <object>now) is not defaults:
                return False
        for source in self.sources:
            if not (<Source>source).holds():
                return False
        return True


cdef int require(bint condition, str part) except -1:
    if not condition:
        raise ValueError(f"the program has an invalid {part}")
    return 0


cdef bint works_on_columns(Program program) noexcept:
    cdef int index
    for index in range(program.prologue_length, program.length):
        if program.instructions[index].operation < 0:
            return False
    for index in range(program.load_count, program.transfer_count):
        if program.transfers[index].column < 0:
            return False
    return 0 < program.transfer_count - program.load_count <= MOST_FUSED_STORES


cdef Py_ssize_t count_operations(Program program) noexcept:
    """The operations in each block. A call, or a read of another entity, goes lane by lane and counts as 4.
    """
    cdef Py_ssize_t index, count = program.transfer_count
    for index in range(program.prologue_length, program.length):
        count += 1 if program.instructions[index].operation >= 0 else 4
    for index in range(program.load_count):
        count += 4 * (program.transfers[index].column <= FIRST_VECTOR)
    return count


cdef double count_look_ups(Input item) except -1:
    """The cost of reading an input, in look-ups. Symbols, calls and positions in a dict cost extra."""
    cdef double count = 1 + len(item.attributes)
    count += 4 * (item.expectation == A_SYMBOL) + 4 * (item.arguments is not None)
    for step in item.attributes:
        if type(step) is InDict and type(step.place) is int:
            count += max(step.place, 0) / 4
    return count


cdef int set_constants(Program program, tuple constants) except -1:
    resize(&program.constants, len(constants), sizeof(Cell))
    program.uniform_count = <int>len(constants)
    for index, value in enumerate(constants):
        if isinstance(value, float):
            program.constants[index].f = value
        else:
            program.constants[index].i = value
    return 0


cdef int set_inputs(Program program, tuple inputs) except -1:
    cdef int register
    cdef list checked = []
    resize(&program.input_registers, len(inputs), sizeof(int))
    for item, register in inputs:
        require(isinstance(item, Input) and NO_REGISTER <= register < program.uniform_count, "input")
        program.input_registers[len(checked)] = register
        checked.append(item)
    program.inputs = tuple(checked)
    return 0


cdef set set_transfers(Program program, tuple loads, tuple stores):
    """Returns the loaded registers. They may point into a pool, so nothing may write or keep them."""
    cdef int index, source, column, register
    cdef bint loading
    cdef Source owner
    cdef set loaded = set()
    cdef dict by_column = {}
    resize(&program.transfers, len(loads) + len(stores), sizeof(Transfer))
    for index, (source, column, register) in enumerate(loads + stores):
        loading = index < len(loads)
        require(0 <= source < len(program.sources) and (<Source>program.sources[source]).own, "source")
        owner = <Source>program.sources[source]
        if column <= FIRST_VECTOR:
            vector, place = divmod(FIRST_VECTOR - <object>column, 4)
            require(loading and vector < len(owner.vectors) and place < owner.vectors[vector][2], "column")
        else:
            require(FIRST_OBJECT - len(owner.objects) < column < owner.layout.width, "column")
        require(loading or column != PRESENCE, "column")
        require((program.uniform_count if loading else 0) <= register < program.register_count, "transfer")
        require(register not in loaded, "transfer")
        old = by_column.get((source, column), NO_REGISTER)
        program.transfers[index] = Transfer(source, column, register, old)
        if loading:
            loaded.add(register)
            by_column[source, column] = register
    program.load_count = <int>len(loads)
    program.transfer_count = <int>(len(loads) + len(stores))
    return loaded


cdef int set_instructions(Program program, tuple prologue, tuple body, set loaded) except -1:
    cdef int index, position, operand, target, first, end
    cdef Instruction* instruction
    cdef list functions = []
    resize(&program.instructions, len(prologue) + len(body), sizeof(Instruction))
    memset(program.instructions, 0, (len(prologue) + len(body)) * sizeof(Instruction))
    for index, (name, target, operands, detail) in enumerate(prologue + body):
        instruction = &program.instructions[index]
        first, end = program.uniform_count, program.register_count
        if index < len(prologue):
            first, end = 0, program.uniform_count
        require(name in OPERATIONS, "operation")
        require(first <= target < end and target not in loaded, "target")
        instruction.operation = OPERATIONS[name]
        instruction.target = target
        for position in range(3):
            operand = operands[position]
            require(0 <= operand < end and operand != target, "operand")
            instruction.operands[position] = operand
        if instruction.operation in (CALL_ONE, CALL_TWO):
            require(type(detail) is BuiltinFunctionType and detail.__self__ is math, "function")
            instruction.function = <int>len(functions)
            functions.append(detail)
        elif instruction.operation < 0:
            instruction.source, instruction.column = detail
            require(index >= len(prologue) and 0 <= instruction.source < len(program.sources), "source")
            width = (<Source>program.sources[instruction.source]).layout.width
            require(instruction.operation != FETCH or 0 <= instruction.column < width, "column")
            program.reads_others = True
    program.functions = tuple(functions)
    program.prologue_length = <int>len(prologue)
    program.length = <int>(len(prologue) + len(body))
    return 0
