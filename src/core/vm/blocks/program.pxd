cimport cython

from pyengine._core.storage.layout cimport Cell
from pyengine._core.vm.blocks.costs cimport Costs
from pyengine._core.vm.machine_code cimport Tiering


cdef enum:
    CALL_ONE = -1      # operations that call a function of the math module for each lane
    CALL_TWO = -2
    ALIVE = -3         # operations on the entity whose code is the operand
    REACH = -4         # 1 if that entity has the source's component, 0 if not, -1 if only Python can say
    FETCH = -5         # a column of that component
    PRESENCE = -1      # in place of a column: whether the entity has the component
    FIRST_OBJECT = -2  # and counting down from here, the source's object fields
    FIRST_VECTOR = -1048576  # and from here, four for each of its vector fields, which are only loaded
    NO_REGISTER = -1
    MOST_FUSED_STORES = 32


cdef struct Instruction:
    int operation
    int target
    int operands[3]
    int function        # for CALL_ONE and CALL_TWO: an index into `functions`
    int source, column  # for REACH and FETCH


cdef struct Transfer:  # a load or a store between a source's column and a register
    int source, column, reg
    int old  # for a store: the register into which the column is loaded, or NO_REGISTER


@cython.final
cdef class Program:
    cdef readonly object function  # the function that the program was compiled from
    cdef tuple definitions         # (function, code, defaults) for that function and each inlined one
    cdef readonly object refusal   # why the function cannot run in blocks; None if it can
    cdef readonly tuple sites      # the places where a lane can exit; the exit register holds an index + 1
    cdef Costs costs
    cdef tuple sources             # the component classes used; the first is the one being updated
    cdef tuple inputs              # the uniforms, as Inputs
    cdef tuple functions           # the math functions for CALL_ONE and CALL_TWO
    cdef bint reads_others         # whether it reads entities other than the one being updated
    cdef bint hazardous            # whether it may read, on another entity, a column that it writes
    cdef int register_count
    cdef int uniform_count         # the registers below this are the same in every lane
    cdef int dt_register, exit_register
    cdef int* input_registers      # each input's register, or NO_REGISTER
    cdef Cell* constants           # the first value of each uniform register
    cdef Instruction* instructions
    cdef int prologue_length, length  # the prologue works on uniform registers alone
    cdef Transfer* transfers
    cdef int load_count, transfer_count  # loads, then stores
    cdef readonly Tiering tiering  # the kernel: the whole body as one loop of machine code
    cdef bint may_fuse             # whether it only works on its own entities' columns, as a kernel must

    cdef bint is_current(self) except -1
