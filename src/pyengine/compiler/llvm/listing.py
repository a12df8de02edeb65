"""Reading a routine back from the bytes that the core's export.pyx gives."""

import struct
from array import array
from typing import Any, NamedTuple, TypeAlias

Layout: TypeAlias = dict[str, Any]  # what `export_layout` gives

_INSTRUCTION = struct.Struct("=HHhhhhiQQ")  # an IrInstruction


class Instruction(NamedTuple):
    number: int
    address: int
    name: str
    step: int  # the address of the C function that does all of it
    a: int
    b: int
    c: int
    e: int
    d: int
    p: int
    exit: int | None  # the number of the instruction that the exit leads to, if it leads anywhere
    runs: float  # how often it ran in the profile, roughly
    misses: int  # how often earlier machine code has had to leave its fast path


class Listing:
    def __init__(self, source: dict[str, Any], layout: Layout) -> None:
        assert _INSTRUCTION.size == layout["instruction.size"]
        rows = [
            (address + index * _INSTRUCTION.size, fields)
            for address, chunk in source["chunks"]
            for index, fields in enumerate(_INSTRUCTION.iter_unpack(chunk))
        ][: source["length"]]
        self.numbers = {address: number for number, (address, _) in enumerate(rows)}
        self.constants = array("q", source["constants"])  # indexed by register, since those are negative
        costs, names, steps = array("d", source["costs"]), layout["operations"], layout["steps"]
        self.instructions = [
            Instruction(
                number,
                address,
                names[operation],
                steps[operation],
                *(a, b, c, e, d, p),
                self.numbers.get(exit),
                costs[number] / layout["seconds_an_instruction"],
                source["misses"][number],
            )
            for number, (address, (operation, _, a, b, c, e, d, exit, p)) in enumerate(rows)
        ]

    def entries(self) -> list[int]:
        """Where the interpreter may enter machine code: at the start, and at the top of each loop."""
        tops = {self.numbers.get(each.p, 0) for each in self.instructions if each.name == "LOOP"}
        return sorted({0, *tops})

    def in_order(self) -> list[Instruction]:
        """Those that the entries lead to, each after all that lead to it. Only a LOOP goes backwards."""
        finished: list[Instruction] = []
        seen: set[int] = set()
        pending = [(entry, False) for entry in self.entries()]
        while pending:
            number, is_finished = pending.pop()
            if is_finished:
                finished.append(self.instructions[number])
            elif number not in seen:
                seen.add(number)
                pending.append((number, True))
                pending += [(following, False) for following in self._following(self.instructions[number])]
        return finished[::-1]

    def _following(self, instruction: Instruction) -> list[int]:
        if instruction.name in ("LOOP", "RETURN", "RAISE"):
            return []
        exits = [] if instruction.exit is None else [instruction.exit]
        return exits if instruction.name == "JUMP" else [instruction.number + 1, *exits]
