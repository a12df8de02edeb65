"""Routines, block programs and the layout of the core's objects, as plain data for compiler/llvm.

That compiler runs in another process, so it is given addresses as numbers and never follows one. Copying must
be quick, since a frame waits for it.
"""

from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.object cimport PyObject
from libc.stdint cimport uintptr_t

from pyengine._core.storage.archetype cimport Family
from pyengine._core.storage.pool cimport PAGE_BITS, Pool, Record
from pyengine._core.storage.selection cimport Member, Selection
from pyengine._core.storage.store cimport Handle, Store
from pyengine._core.vm.blocks.program cimport Instruction, Program, Transfer
from pyengine._core.vm.ir.instructions cimport IR_SECONDS_AN_INSTRUCTION, IrInstruction
from pyengine._core.vm.ir.routine cimport CHUNK, Routine

from pyengine._core.vm.blocks.program import LANE_OPERATIONS
from pyengine._core.vm.ir.routine import OPERATIONS, STEPS

cdef extern from "vm/ir/offsets.h":
    ctypedef struct IrFact:
        const char* name
        long long value
    const IrFact* ir_facts

cdef enum:
    RULER_WORDS = 2048  # more than any of the classes has


cdef inline bytes copy(const void* memory, Py_ssize_t size):
    return PyBytes_FromStringAndSize(<const char*>memory, size)


def export_routine(Routine routine not None):
    cdef int index, length = routine.length
    return {
        "length": length,
        "chunks": [
            (<uintptr_t>routine.chunks[index], copy(routine.chunks[index], CHUNK * sizeof(IrInstruction)))
            for index in range(routine.chunk_count)
        ],
        "constants": copy(routine.files[0] - routine.constant_count, 8 * routine.constant_count),
        "costs": copy(routine.costs, length * sizeof(double)),
        "misses": copy(routine.misses, length),
    }


def export_program(Program program not None):
    cdef int steps = program.length - program.prologue_length
    return {
        "uniforms": program.uniform_count,
        "exit": program.exit_register,
        "loads": program.load_count,
        "transfers": copy(program.transfers, program.transfer_count * sizeof(Transfer)),
        "body": copy(&program.instructions[program.prologue_length], steps * sizeof(Instruction)),
    }


def export_layout(dict intrinsics not None):
    """The offsets, addresses and numberings that hold for the whole process."""
    cdef int index = 0
    layout = {
        "operations": list(OPERATIONS),
        "steps": STEPS,
        "intrinsics": dict(intrinsics),
        "lane_operations": LANE_OPERATIONS,
        "seconds_an_instruction": IR_SECONDS_AN_INSTRUCTION,
        "small_ints": [id(number) for number in range(-5, 257)],
        "page_bits": PAGE_BITS,
        "member.size": sizeof(Member),
        **{f"&{value}": id(value) for value in (None, True, False)},
        **{f"&{cls.__name__}": id(cls) for cls in (float, int, bool)},
        **field_offsets(),
    }
    while ir_facts[index].name != NULL:
        layout[ir_facts[index].name.decode()] = ir_facts[index].value
        index += 1
    return layout


cdef dict field_offsets():
    """Cython has no offsetof, so each field is read from memory in which every word holds its own offset."""
    cdef uintptr_t[RULER_WORDS] words
    cdef int index
    for index in range(RULER_WORDS):
        words[index] = index * sizeof(uintptr_t)
    cdef PyObject* ruler = <PyObject*>words
    return {
        "record.layout": <uintptr_t><void*>(<Record>ruler).layout,
        "record.pool": <uintptr_t><void*>(<Record>ruler).pool,
        "record.row": (<Record>ruler).row,
        "record.handle": <uintptr_t><void*>(<Record>ruler).handle,
        "handle.store": <uintptr_t><void*>(<Handle>ruler).store,
        "handle.transform": <uintptr_t><void*>(<Handle>ruler).transform_record,
        "pool.siblings": <uintptr_t><void*>(<Pool>ruler).sibling_families,
        "family.exact": <uintptr_t><void*>(<Family>ruler).exact,
        "pool.store": <uintptr_t><void*>(<Pool>ruler).store,
        "pool.columns": <uintptr_t>(<Pool>ruler).columns,
        "pool.slots": <uintptr_t>(<Pool>ruler).slots,
        "pool.records": <uintptr_t><void*>(<Pool>ruler).records,
        "pool.count": (<Pool>ruler).count,
        "pool.pages": <uintptr_t>(<Pool>ruler).pages,
        "pool.page_count": (<Pool>ruler).page_count,
        "pool.writes": (<Pool>ruler).writes,
        "pool.journal_count": (<Pool>ruler).journal.count,
        "pool.journal_limit": (<Pool>ruler).journal.limit,
        "pool.watched": (<Pool>ruler).watched,
        "store.world": <uintptr_t><void*>(<Store>ruler).world,
        "store.transforms": <uintptr_t><void*>(<Store>ruler).transforms,
        "store.version": (<Store>ruler).version,
        "selection.store": <uintptr_t><void*>(<Selection>ruler).store,
        "selection.members": <uintptr_t>(<Selection>ruler).members,
        "selection.count": (<Selection>ruler).count,
        "selection.store_version": (<Selection>ruler).store_version,
        "member.pool": <uintptr_t>(<Member*>ruler).pool,
        "member.slot": (<Member*>ruler).slot,
    }
