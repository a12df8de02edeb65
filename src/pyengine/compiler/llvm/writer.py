"""What fast paths are written with: registers, guards, and the ways back to the interpreter.

Machine code stores each result in the interpreter's registers as soon as it has it. So it can leave at any
instruction by just returning that instruction's address, and can call the interpreter's own C function for
any one instruction. A fast path is therefore only a short cut: it makes all its tests first, and if one
fails, the instruction is done from its start by the code in the core's operations.h.

LLVM runs no optimising passes. Instead the writer remembers what it has loaded, along each path, until a
call.
"""

import struct
from collections.abc import Callable, Hashable
from typing import TypeAlias

from pyengine.compiler.llvm.assembly import LIKELY, Assembly, Operand, double
from pyengine.compiler.llvm.listing import Instruction, Layout, Listing

Known: TypeAlias = dict[Hashable, str]  # values that are at hand: of a (register, kind), or of some look-up
FastPath: TypeAlias = Callable[["Writer", Instruction], None]

FAST_PATHS: dict[str, FastPath] = {}  # by the name of the operation, or of the intrinsic
MACHINE, REGISTERS = "%machine", "%registers"
_FREQUENT_MISSES = 16  # from which a fast path that fails calls the step and goes on, and does not leave
_KINDS = "i64", "double"


def fast_path(*names: str) -> Callable[[FastPath], FastPath]:
    def register(function: FastPath) -> FastPath:
        FAST_PATHS.update(dict.fromkeys(names, function))
        return function

    return register


class Writer(Assembly):
    instruction: Instruction

    def __init__(self, listing: Listing, layout: Layout) -> None:
        super().__init__(f"i64 @run(i64 {MACHINE}, i64 {REGISTERS}, i64 %entry)")
        self.listing, self.layout = listing, layout
        self.known: Known = {}
        self._arriving: dict[int, Known] = {entry: {} for entry in listing.entries()}
        self._departures: set[int] = set()
        self._detour: tuple[str, Known] | None = None
        self._written: list[int] = []

    # Registers

    def int_in(self, register: int) -> str:
        """What a register holds, as an integer or an address."""
        return str(self.listing.constants[register]) if register < 0 else self._read(register, *_KINDS)

    def float_in(self, register: int) -> str:
        if register < 0:
            return double(*struct.unpack("d", struct.pack("q", self.listing.constants[register])))
        return self._read(register, *reversed(_KINDS))

    def _read(self, register: int, kind: str, other_kind: str) -> str:
        if (register, kind) not in self.known:
            other = self.known.get((register, other_kind))
            self.known[register, kind] = (
                self.load(REGISTERS, 8 * register, kind)
                if other is None
                else self.convert("bitcast", other_kind, other, kind)
            )
        return self.known[register, kind]

    def put(self, register: int, value: Operand, kind: str = "i64") -> None:
        assert register >= 0
        self.store(value, REGISTERS, 8 * register, kind)
        self.forget(register)
        self.known[register, kind] = str(value)

    def forget(self, register: int) -> None:
        self._written.append(register)
        for kind in _KINDS:
            self.known.pop((register, kind), None)

    # Objects

    def field(self, owner: Operand, name: str, kind: str = "i64") -> str:
        return self.load(owner, self.layout[name], kind)

    def once(self, key: tuple[Hashable, ...], find: Callable[[], str]) -> str:
        """A value that no fast path changes, with any tests that finding it makes."""
        if key not in self.known:
            self.known[key] = find()
        return self.known[key]

    def fixed_field(self, owner: str, name: str) -> str:
        return self.once((name, owner), lambda: self.field(owner, name))

    # Tests, which must all come before the instruction has any effect

    def guard(self, condition: str) -> None:
        """If the condition fails, the instruction takes its exit."""
        exit = self.instruction.exit
        if exit is None:
            self.proceed_if(condition, self.departure())
        else:
            self.proceed_if(condition, self.edge(exit, self.known), self._weights_against(exit))

    def require(self, condition: str) -> None:
        """If the condition fails, which it is not expected to, the interpreter finishes the run."""
        if self.instruction.misses >= _FREQUENT_MISSES:
            self.expect(condition)
        else:
            self.proceed_if(condition, self.departure(self.layout["left_fast_path"]))

    def expect(self, condition: str) -> None:
        """If the condition fails, the instruction's step is called, and machine code goes on."""
        if self._detour is None:
            self._detour = self.label(), dict(self.known)
        self.proceed_if(condition, self._detour[0], (20, 1))

    def _weights_against(self, exit: int) -> tuple[int, int]:
        instructions, runs = self.listing.instructions, self.instruction.runs
        stays, leaves = (
            min(instructions[number].runs, runs) for number in (self.instruction.number + 1, exit)
        )
        scale = 64 / max(stays, leaves, 1e-9)
        return (1 + round(stays * scale), 1 + round(leaves * scale)) if runs else (8, 1)

    # Control flow

    def edge(self, target: int, known: Known) -> str:
        """The label of an instruction. What it knows is what all of the ways to it agree on."""
        earlier = self._arriving.get(target)
        self._arriving[target] = (
            dict(known) if earlier is None else {k: v for k, v in earlier.items() if known.get(k) == v}
        )
        return f"i{target}"

    def departure(self, flag: int = 0) -> str:
        """The label at which this instruction is left to the interpreter."""
        self._departures.add(self.instruction.address | flag)
        return f"leave{self.instruction.address | flag}"

    def start(self, instruction: Instruction) -> bool:
        """Begin an instruction's code. False if nothing leads to it after all."""
        if instruction.number not in self._arriving:
            return False
        self.instruction, self.known = instruction, self._arriving[instruction.number]
        self._arriving[instruction.number] = {}
        self._detour, self._written = None, []
        self.begin(f"i{instruction.number}")
        return True

    def finish(self) -> None:
        """Go on to the next instruction, from the fast path and from the step that it may have called."""
        following = self.instruction.number + 1
        self.jump(self.edge(following, self.known))
        if self._detour is not None:
            label, self.known = self._detour
            for register in tuple(self._written):
                self.forget(register)
            self.begin(label)
            self.settle(self.call("i32", self.instruction.step, "i64", MACHINE, self.instruction.address))
            self.jump(self.edge(following, self.known))

    def settle(self, outcome: str) -> None:
        """Act on what a step or an intrinsic has returned."""
        done, failed, exit = self.label(), self.label(), self.instruction.exit
        weights = LIKELY if exit is None else self._weights_against(exit)
        self.branch(self.value(f"icmp sgt i32 {outcome}, 0"), done, failed, weights)
        self.begin(failed)
        self.branch(
            self.value(f"icmp eq i32 {outcome}, 0"),
            self.departure(self.layout["left_by_exit"]) if exit is None else self.edge(exit, {}),
            self.departure(self.layout["left_without_memory"]),
        )
        self.begin(done)

    def write_departures(self) -> None:
        for result in sorted(self._departures):
            self.begin(f"leave{result}")
            self.do(f"ret i64 {result}")
