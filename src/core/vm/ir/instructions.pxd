# Cython declarations for the typed IR's C headers, which have the documentation. Start with instructions.h.

from cpython.object cimport PyObject, PyTypeObject
from libc.stdint cimport int16_t, int32_t, int64_t, uint16_t, uint32_t


cdef extern from "vm/ir/instructions.h":
    const char** ir_operation_names
    const double IR_SECONDS_AN_INSTRUCTION
    enum: IR_OPERATION_COUNT, IR_JUMP, IR_LOOP, IR_RETURN, IR_MOST_DEFERRED, IR_MOST_OPERANDS

    ctypedef union IrRegister:
        double f
        int64_t i
        PyObject* o
        void* p

    ctypedef struct IrOperand:
        int16_t reg, form

    ctypedef struct IrInstruction:
        uint16_t op, id
        int16_t a, b, c, e
        int32_t d
        IrInstruction* exit
        void* p

    ctypedef enum IrMode:
        IR_RUN, IR_PROFILE, IR_REVIEW, IR_REHEARSE, IR_FAIL_A_GUARD

    ctypedef enum IrStatus:
        IR_RETURNED, IR_RAISED, IR_EXITED, IR_STOPPED, IR_OUT_OF_MEMORY

    ctypedef void* IrMachineCode

    ctypedef struct IrMachine:
        IrRegister* registers
        IrInstruction* next
        PyObject* routine
        PyObject* result
        IrMode mode
        IrInstruction* first
        void* rows
        bint disturbed
        IrMachineCode code
        int fuel
        size_t turns
        int deferred_count
        PyObject** deferred

    ctypedef int (*IrIntrinsic)(IrRegister* registers, IrInstruction* step) noexcept


cdef extern from "vm/ir/objects.h":
    pass  # named, so that a change to it rebuilds what uses it


cdef extern from "vm/ir/lookups.h":
    const bint IR_KNOWS_THIS_PYTHON
    PyObject** IR_UNDECIDED

    ctypedef struct IrKeys:
        Py_ssize_t usable, count

    IrKeys* ir_keys(PyObject* dict)
    PyObject** ir_find_name(PyObject* dict, PyObject* name, int32_t* hint)
    PyObject** ir_search_attribute(PyObject* instance, PyObject* name)
    int ir_shared_index(PyObject* cls, PyObject* name)
    int ir_equal(PyObject* left, PyObject* right, int depth)
    PyObject** ir_find_object(PyObject* container, PyObject* key, PyObject* hashed)
    PyObject** ir_find_hashed(PyObject* dict, PyObject* key, Py_hash_t hash)
    bint ir_has_shared_keys "!!ir_shared_keys"(PyTypeObject* cls)
    PyObject* ir_box(IrRegister value, int form)
    void ir_seek_dict(object iterator, Py_ssize_t size, Py_ssize_t position, Py_ssize_t remaining)
    void ir_seek_sequence(object iterator, Py_ssize_t position)
    uint32_t ir_random_word(PyObject* generator)
    void ir_learn_types(object python_class, object vector, object box, object record)
    void ir_lend_recursion(int depth)
    object ir_swap_handled(object error)
    object ir_take_error()
    void ir_restore_error(object error)


cdef extern from "vm/ir/references.h":
    bint ir_may_drop(IrMachine* machine, PyObject* value)
    bint ir_may_defer(IrMachine* machine, PyObject* value)
    void ir_drop(IrMachine* machine, PyObject* value)
    void ir_free_deferred(IrMachine* machine)
