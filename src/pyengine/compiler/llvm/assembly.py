"""Writing one function in LLVM's assembly language.

A value is the text of an operand. An address is an i64, like any other integer, until it is followed.
"""

import struct
from typing import TypeAlias

Operand: TypeAlias = str | int

LIKELY = 2000, 1  # the weights of a branch that is nearly always taken


class Unsupported(Exception):
    """The code uses something that has no form in machine code."""


def double(value: float) -> str:
    """A constant, by its bits, so that nothing is rounded."""
    return f"0x{struct.pack('>d', value).hex()}"


class Assembly:
    def __init__(self, signature: str) -> None:
        self._lines = [f"define {signature} nounwind {{", "start:"]
        self._declarations: set[str] = set()
        self._weights: dict[tuple[int, int], int] = {}
        self._names = 0

    def text(self) -> str:
        weights = [
            f'!{number} = !{{!"branch_weights", i32 {taken}, i32 {other}}}'
            for (taken, other), number in self._weights.items()
        ]
        return "\n".join([*self._lines, "}", *sorted(self._declarations), *weights])

    def do(self, instruction: str) -> None:
        self._lines.append(instruction)

    def value(self, instruction: str) -> str:
        self._names += 1
        self._lines.append(f"%v{self._names} = {instruction}")
        return f"%v{self._names}"

    # Blocks

    def label(self) -> str:
        self._names += 1
        return f"b{self._names}"

    def begin(self, label: str) -> None:
        self._lines.append(f"{label}:")

    def jump(self, label: str) -> None:
        self.do(f"br label %{label}")

    def branch(self, condition: str, yes: str, no: str, weights: tuple[int, int] = LIKELY) -> None:
        number = self._weights.setdefault(weights, len(self._weights))
        self.do(f"br i1 {condition}, label %{yes}, label %{no}, !prof !{number}")

    def proceed_if(self, condition: str, otherwise: str, weights: tuple[int, int] = LIKELY) -> None:
        following = self.label()
        self.branch(condition, following, otherwise, weights)
        self.begin(following)

    # Arithmetic

    def integer(self, operation: str, left: Operand, right: Operand) -> str:
        return self.value(f"{operation} i64 {left}, {right}")

    def floating(self, operation: str, left: str, right: str) -> str:
        return self.value(f"{operation} double {left}, {right}")

    def compare(self, relation: str, left: Operand, right: Operand) -> str:
        return self.integer(f"icmp {relation}", left, right)

    def all(self, first: str, *others: str) -> str:
        for other in others:
            first = self.value(f"and i1 {first}, {other}")
        return first

    def any(self, first: str, *others: str) -> str:
        for other in others:
            first = self.value(f"or i1 {first}, {other}")
        return first

    def negate(self, condition: str) -> str:
        return self.value(f"xor i1 {condition}, true")

    def select(self, condition: str, yes: Operand, no: Operand, kind: str = "i64") -> str:
        return self.value(f"select i1 {condition}, {kind} {yes}, {kind} {no}")

    def convert(self, conversion: str, source: str, value: Operand, target: str) -> str:
        return self.value(f"{conversion} {source} {value} to {target}")

    def builtin(self, name: str, result: str, kind: str, *arguments: Operand) -> str:
        """Call one of LLVM's own functions, whose arguments are all of one kind."""
        self._declarations.add(f"declare {result} @llvm.{name}({', '.join([kind] * len(arguments))})")
        return self.value(f"call {result} @llvm.{name}({', '.join(f'{kind} {each}' for each in arguments)})")

    def call(self, result: str, address: int, kind: str, *arguments: Operand) -> str:
        """Call a C function by its address, so that LLVM cannot know it and put another in its place."""
        given = ", ".join(f"{kind} {each}" for each in arguments)
        return self.value(f"call {result} inttoptr (i64 {address} to ptr)({given})")

    # Memory

    def element(self, array: Operand, index: Operand, size: int = 8) -> str:
        return self.integer("add", array, self.integer("mul", index, size))

    def pointer(self, address: Operand, offset: int = 0) -> str:
        base = self.convert("inttoptr", "i64", address, "ptr")
        return self.value(f"getelementptr i8, ptr {base}, i64 {offset}") if offset else base

    def load(self, address: Operand, offset: int = 0, kind: str = "i64") -> str:
        return self.value(f"load {kind}, ptr {self.pointer(address, offset)}")

    def load_narrow(self, address: Operand, offset: int, kind: str, extension: str = "zext") -> str:
        return self.convert(extension, kind, self.load(address, offset, kind), "i64")

    def store(self, value: Operand, address: Operand, offset: int = 0, kind: str = "i64") -> None:
        self.do(f"store {kind} {value}, ptr {self.pointer(address, offset)}")

    def store_narrow(self, value: Operand, address: Operand, offset: int, kind: str) -> None:
        self.store(self.convert("trunc", "i64", value, kind), address, offset, kind)
