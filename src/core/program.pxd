cimport cython

from pyengine._core.layout cimport Cell


cdef enum:
    CALL_ONE = -1  # operations that call a function of the math module for each lane
    CALL_TWO = -2
    PRESENCE = -1  # in place of a column: whether the entity has the component
    NO_REGISTER = -1


cdef struct Instruction:
    int operation
    int target
    int operands[3]
    int function  # for CALL_ONE and CALL_TWO: an index into `functions`


cdef struct Transfer:
    int source, column, reg


@cython.final
cdef class Program:
    cdef readonly object function  # what it was compiled from
    cdef object code               # the function's code at that time, or None
    cdef readonly object refusal   # why it cannot run natively; None if it can
    cdef readonly tuple sites      # where it can exit; the exit register holds an index + 1
    cdef readonly Py_ssize_t least_rows  # below which Python is quicker
    cdef tuple sources             # the first is the component being updated
    cdef tuple inputs
    cdef tuple functions
    cdef int register_count
    cdef int uniform_count         # the registers below this are the same in every lane
    cdef int dt_register, exit_register
    cdef int* input_registers
    cdef Cell* constants           # the first value of each uniform register
    cdef Instruction* instructions
    cdef int prologue_length, length  # the prologue works on uniform registers alone
    cdef Transfer* transfers
    cdef int load_count, transfer_count  # loads, then stores
