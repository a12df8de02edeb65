"""Translating a block program into a kernel: one SIMD loop that computes it and writes the pools' columns.

The block executor makes a pass over its lanes for each operation. A kernel keeps the values in the
processor's registers instead. It stops before the first group of lanes in which one must exit, and leaves
those, and any that do not fill a group, to the executor. Each operation means what the core's lanes.h says.
"""

import struct
import sys
from typing import Any

from pyengine.compiler.llvm.assembly import Assembly, Unsupported, double
from pyengine.compiler.llvm.listing import Layout
from pyengine.compiler.llvm.numbers import EXACT_INTS, INT_ROOM

_LANES = 8
_INTS, _FLOATS, _MASKS = (f"<{_LANES} x {kind}>" for kind in ("i64", "double", "i1"))
_INT_OPERATIONS = {
    "bit_and": "and",
    "bit_or": "or",
    "bit_xor": "xor",
    "iadd": "add",
    "isub": "sub",
    "imul": "mul",
}
_SHIFTS = {"shift_left": "shl", "shift_right": "ashr", "shift_right_positive": "lshr"}
_INT_RELATIONS = {"ilt": "slt", "ile": "sle", "ieq": "eq", "ine": "ne"}
_FLOAT_RELATIONS = {"flt": "olt", "fle": "ole", "feq": "oeq", "fne": "une"}
_LIMITS = {"not_finite": ("ugt", sys.float_info.max), "to_int_leaves": ("uge", INT_ROOM)}


def translate_program(source: dict[str, Any], layout: Layout) -> str:
    """The LLVM assembly of a Kernel, which the core's executor.pyx declares."""
    transfers = [register for _, _, register, _ in struct.iter_unpack("4i", source["transfers"])]
    olds = [old for *_, old in struct.iter_unpack("4i", source["transfers"])][source["loads"] :]
    loads, stores = transfers[: source["loads"]], transfers[source["loads"] :]
    k = _Kernel("i64 @run(i64 %registers, i64 %targets, i64 %changed, i64 %count)")
    values = {index: k.splat(k.load(k.load("%registers", 8 * index))) for index in range(source["uniforms"])}
    columns = {register: k.load("%registers", 8 * register) for register in loads}
    targets = [k.load("%targets", 8 * index) for index in range(len(stores))]
    k.jump("top")

    k.begin("top")
    k.do("%lane = phi i64 [0, %start], [%next, %write]")
    for index in range(len(stores)):
        k.do(f"%changes{index} = phi {_INTS} [zeroinitializer, %start], [%more{index}, %write]")
    k.do(f"%next = add i64 %lane, {_LANES}")
    k.proceed_if(k.compare("sle", "%next", "%count"), "end")
    for register, column in columns.items():
        values[register] = k.value(f"load {_INTS}, ptr {k.pointer(k.element(column, '%lane'))}, align 8")
    for operation, target, *operands, _, _, _ in struct.iter_unpack("8i", source["body"]):
        values[target] = k.apply(layout["lane_operations"][operation], *(values[each] for each in operands))
    if source["exit"] >= 0:
        k.proceed_if(k.negate(k.is_any(values[source["exit"]])), "end")
    k.jump("write")

    k.begin("write")
    for index, (register, old, target) in enumerate(zip(stores, olds, targets, strict=True)):
        k.do(f"store {_INTS} {values[register]}, ptr {k.pointer(k.element(target, '%lane'))}, align 8")
        change = _all(1) if old < 0 else k.ints("xor", values[register], values[old])
        k.do(f"%more{index} = or {_INTS} %changes{index}, {change}")
    k.jump("top")

    k.begin("end")
    for index in range(len(stores)):
        k.store(k.convert("zext", "i1", k.is_any(f"%changes{index}"), "i64"), "%changed", 8 * index)
    k.do("ret i64 %lane")
    return k.text()


def _all(value: int | float) -> str:
    item = f"i64 {value}" if isinstance(value, int) else f"double {double(value)}"
    return f"<{', '.join([item] * _LANES)}>"


class _Kernel(Assembly):
    """Between operations a value is a vector of integers, whatever its bits stand for."""

    def splat(self, value: str) -> str:
        first = self.value(f"insertelement {_INTS} poison, i64 {value}, i32 0")
        return self.value(f"shufflevector {_INTS} {first}, {_INTS} poison, <{_LANES} x i32> zeroinitializer")

    def is_any(self, values: str) -> str:
        bits = self.convert("bitcast", _MASKS, self.ints("icmp ne", values, _all(0)), f"i{_LANES}")
        return self.value(f"icmp ne i{_LANES} {bits}, 0")

    def ints(self, operation: str, left: str, right: str) -> str:
        return self.value(f"{operation} {_INTS} {left}, {right}")

    def floats(self, operation: str, left: str, right: str) -> str:
        return self.value(f"{operation} {_FLOATS} {left}, {right}")

    def function(self, name: str, *arguments: str) -> str:
        return self.builtin(f"{name}.v{_LANES}f64", _FLOATS, _FLOATS, *arguments)

    def choose(self, mask: str, yes: str, no: str) -> str:
        return self.value(f"select {_MASKS} {mask}, {_INTS} {yes}, {_INTS} {no}")

    def apply(self, name: str, a: str, b: str, c: str) -> str:
        x, y, z = (self.convert("bitcast", _INTS, operand, _FLOATS) for operand in (a, b, c))
        if number := self._number(name, a, x, y, z):
            return self.convert("bitcast", _FLOATS, number, _INTS)
        if mask := self._mask(name, a, b, x, y):
            return self.convert("zext", _MASKS, mask, _INTS)
        return self._integer(name, a, b, c, x)

    def _number(self, name: str, a: str, x: str, y: str, z: str) -> str | None:
        match name:
            case "fadd" | "fsub" | "fmul" | "fdiv":
                return self.floats(name, x, y)
            case "add_product":
                return self.floats("fadd", self.floats("fmul", x, y), z)
            case "fneg":
                return self.value(f"fneg {_FLOATS} {x}")
            case "fabs" | "sqrt" | "floor" | "ceil" | "rint":
                return self.function(name, x)
            case "copysign":
                return self.function(name, x, y)
            case "to_float" | "small_to_float":
                return self.convert("sitofp", _INTS, a, _FLOATS)
        return None

    def _mask(self, name: str, a: str, b: str, x: str, y: str) -> str | None:
        if name in _INT_RELATIONS:
            return self.ints(f"icmp {_INT_RELATIONS[name]}", a, b)
        if name in _FLOAT_RELATIONS:
            return self.floats(f"fcmp {_FLOAT_RELATIONS[name]}", x, y)
        if name in _LIMITS:
            return self.floats(f"fcmp {_LIMITS[name][0]}", self.function("fabs", x), _all(_LIMITS[name][1]))
        if name == "inexact":
            return self.ints("icmp ugt", self.ints("add", a, _all(EXACT_INTS)), _all(2 * EXACT_INTS))
        if name == "imul_leaves":
            product = self.floats("fmul", *(self.convert("sitofp", _INTS, each, _FLOATS) for each in (a, b)))
            return self.floats("fcmp oge", self.function("fabs", product), _all(INT_ROOM))
        if name in ("iadd_leaves", "isub_leaves"):
            result = self.ints(name[1:4], a, b)
            other = self.ints("xor", b, result if name == "iadd_leaves" else a)
            return self.ints("icmp slt", self.ints("and", self.ints("xor", a, result), other), _all(0))
        return None

    def _integer(self, name: str, a: str, b: str, c: str, x: str) -> str:
        if name == "copy":
            return a
        if name == "select":
            return self.choose(self.ints("icmp ne", c, _all(0)), a, b)
        if name in _INT_OPERATIONS:
            return self.ints(_INT_OPERATIONS[name], a, b)
        if name in _SHIFTS:
            return self.ints(_SHIFTS[name], a, self.ints("and", b, _all(63)))
        if name == "to_int":
            fits = self.floats("fcmp olt", self.function("fabs", x), _all(INT_ROOM))
            return self.choose(fits, self.convert("fptosi", _FLOATS, x, _INTS), _all(0))
        raise Unsupported(f"its blocks use {name}, which machine code would not speed up")
