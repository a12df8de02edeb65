"""Refusing a method from its bytecode, before its source is parsed.

Parsing is most of what a refusal costs, and most methods that are refused use an attribute that blocks
cannot hold before they first branch. Whatever is refused here, the full translation would refuse too.
"""

import dis
from types import FunctionType

from pyengine.compiler.blocks.assumptions import Assumptions
from pyengine.compiler.blocks.values import Leave
from pyengine.compiler.slicing import checkpoint, paced

_SECONDS_A_BYTE = 0.1e-6  # the start-up time of `dis`, for each byte of code
_JUMPS = frozenset((*dis.hasjrel, *dis.hasjabs))
_ATTRIBUTE_USES = ("LOAD_ATTR", "LOAD_METHOD", "STORE_ATTR")


def precheck(assumptions: Assumptions, function: FunctionType) -> None:
    """Raise `Leave` if, before any branch, the method uses an attribute that blocks cannot hold."""
    assumptions.enter(function)
    code, position = function.__code__, int(assumptions.has_manager)
    if code.co_argcount <= position:
        return
    component = code.co_varnames[position]
    on_top = False  # whether the component is on top of the stack
    checkpoint(_SECONDS_A_BYTE * len(code.co_code))
    for instruction in paced(dis.get_instructions(code)):
        name = instruction.opname
        # From 3.13 an instruction may name two variables.
        operands = instruction.argval if "_FAST_" in name and type(instruction.argval) is tuple else None
        variables = operands or (instruction.argval,)
        if instruction.opcode in _JUMPS or name.startswith(("RETURN", "RAISE")):
            return
        stored = variables[:1] if "LOAD" in name else variables
        if name.startswith(("STORE_FAST", "STORE_DEREF")) and component in stored:
            return
        if on_top and name in _ATTRIBUTE_USES:
            try:
                assumptions.member(assumptions.cls, instruction.argval)
            except Leave as leave:
                line = instruction.positions.lineno if instruction.positions else None
                raise Leave(leave.site.reason, line) from None
        if name != "EXTENDED_ARG" and (name, instruction.arg) != ("COPY", 1):
            on_top = ("LOAD_FAST" in name or name == "LOAD_DEREF") and variables[-1] == component
