"""Handing the rest of a call back to CPython at the top of a loop, since generic frames are far slower.

The function's own bytecode gets a prologue, which puts the locals and the stack in place and jumps to the
loop. Jumps are relative, so only the tables of lines and of handlers must allow for it.
"""

import inspect
from collections.abc import Sequence
from opcode import opmap
from types import CellType, CodeType, FunctionType
from typing import Any

from pyengine._core.vm.ir.frames import UNBOUND
from pyengine.compiler.ir.bytecode import exception_table

_NO_LOCATION = 0xF8  # the first byte of an entry of the line table, less its length


def continuation(
    code: CodeType, namespace: dict[str, Any], unit: int, variables: Sequence[object], stack: Sequence[object]
) -> tuple[FunctionType, tuple[None, ...]]:
    """A single-use function that resumes at this code unit, and the arguments to call it with."""
    own = len(variables) - len(code.co_freevars)
    closure: Any = tuple([CellType() if cell is UNBOUND else cell for cell in variables[own:]])
    count = min(code.co_argcount, 1)  # `super()` insists on one
    constants = list(code.co_consts)

    def push(value: object) -> bytes:
        if value is UNBOUND:
            return _instruction("PUSH_NULL")
        # Wrap the value in an iterator, which releases it once unpacked, so its lifetime is unchanged.
        constants.append(iter([value]))
        return _instruction("LOAD_CONST", len(constants) - 1) + _instruction("UNPACK_SEQUENCE", 1) + bytes(2)

    # The prologue has no RESUME, at which Ctrl-C would be raised outside every `try`.
    prologue = _instruction("COPY_FREE_VARS", len(closure)) if closure else b""
    if code.co_flags & inspect.CO_GENERATOR:
        prologue += _instruction("RETURN_GENERATOR") + _instruction("POP_TOP")
    for index, value in enumerate(variables[:own]):
        if value is not UNBOUND:
            prologue += push(value) + _instruction("STORE_FAST", index)
        elif index < count:
            prologue += _instruction("DELETE_FAST", index)
    prologue += b"".join(map(push, stack)) + _instruction("JUMP_FORWARD", unit)
    shift = len(prologue) // 2
    resumed = code.replace(
        co_code=prologue + code.co_code,
        co_consts=tuple(constants),
        co_argcount=count,
        co_posonlyargcount=0,
        co_kwonlyargcount=0,
        co_flags=code.co_flags & ~(inspect.CO_VARARGS | inspect.CO_VARKEYWORDS),
        co_stacksize=code.co_stacksize + 1,
        co_linetable=bytes(_NO_LOCATION | min(rest, 8) - 1 for rest in range(shift, 0, -8))
        + code.co_linetable,
        co_exceptiontable=_shifted_handlers(code, shift),
    )
    return FunctionType(resumed, namespace, None, None, closure), (None,) * count


def _instruction(name: str, argument: int = 0) -> bytes:
    prefix = _instruction("EXTENDED_ARG", argument >> 8) if argument > 255 else b""
    return prefix + bytes((opmap[name], argument & 255))


def _shifted_handlers(code: CodeType, shift: int) -> bytes:
    table = bytearray()
    for start, end, target, depth, wants_position in exception_table(code):
        first = len(table)
        for number in (start + shift, end - start, target + shift, depth << 1 | wants_position):
            table += _varint(number, 0)
        table[first] |= 128
    return bytes(table)


def _varint(number: int, more: int) -> bytes:
    """Six bits to a byte, the highest first."""
    return (_varint(number >> 6, 64) if number >= 64 else b"") + bytes([number & 63 | more])
