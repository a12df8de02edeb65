"""Translating a routine of the typed IR: its jumps and loops, and calls for what has no fast path."""

from typing import Any

from pyengine.compiler.llvm import numbers, objects, pools  # noqa: F401  (they register the fast paths)
from pyengine.compiler.llvm.assembly import Unsupported
from pyengine.compiler.llvm.listing import Instruction, Layout, Listing
from pyengine.compiler.llvm.writer import FAST_PATHS, MACHINE, REGISTERS, Writer, fast_path

MOST_INSTRUCTIONS = 10_000  # which take LLVM several seconds


def translate_routine(source: dict[str, Any], layout: Layout) -> str:
    """The LLVM assembly of an IrMachineCode, which the core's instructions.h describes."""
    if source["length"] > MOST_INSTRUCTIONS:
        raise Unsupported("it is too large for machine code")
    listing = Listing(source, layout)
    writer = Writer(listing, layout)
    intrinsics = {address: name for name, address in layout["intrinsics"].items()}
    cases = " ".join(f"i64 {entry}, label %i{entry}" for entry in listing.entries())
    writer.do(f"switch i64 %entry, label %no_entry [{cases}]")
    writer.begin("no_entry")
    writer.do("ret i64 0")
    for instruction in listing.in_order():
        if not writer.start(instruction):
            continue
        if instruction.name in _JUMPS:
            writer.jump(_JUMPS[instruction.name](writer, instruction))
            continue
        if instruction.name.startswith("INTRINSIC"):
            FAST_PATHS.get(intrinsics.get(instruction.p, ""), _call_intrinsic)(writer, instruction)
        else:
            FAST_PATHS.get(instruction.name, _call_step)(writer, instruction)
        writer.finish()
    writer.write_departures()
    return writer.text()


def _call_step(w: Writer, op: Instruction) -> None:
    w.known.clear()
    w.settle(w.call("i32", op.step, "i64", MACHINE, op.address))


def _call_intrinsic(w: Writer, op: Instruction) -> None:
    w.known.clear()
    w.settle(w.call("i32", op.p, "i64", REGISTERS, op.address))


def _jump(w: Writer, op: Instruction) -> str:
    return w.departure() if op.exit is None else w.edge(op.exit, w.known)


def _loop(w: Writer, op: Instruction) -> str:
    """The interpreter polls for signals and other threads, and enters again at the next turn."""
    fuel = w.field(MACHINE, "machine.fuel", "i32")
    w.proceed_if(w.value(f"icmp sgt i32 {fuel}, 0"), w.departure())
    w.store(w.value(f"sub i32 {fuel}, 1"), MACHINE, w.layout["machine.fuel"], "i32")
    return f"i{w.listing.numbers[op.p]}" if op.p in w.listing.numbers else w.departure()


def _return(w: Writer, op: Instruction) -> str:
    """The step of a RETURN says whether the pass goes on to its next component."""
    if not op.c:
        return w.departure()
    goes_on = w.call("i32", op.step, "i64", MACHINE, op.address)
    w.proceed_if(w.value(f"icmp ne i32 {goes_on}, 0"), w.departure())
    w.store(w.layout["turns_between_polls"], MACHINE, w.layout["machine.fuel"], "i32")
    return "i0"


def _raise(w: Writer, op: Instruction) -> str:
    return w.departure()


_JUMPS = {"JUMP": _jump, "LOOP": _loop, "RETURN": _return, "RAISE": _raise}  # each gives the label to go to


@fast_path("MOVE", "MOVE_TWO")
def _move(w: Writer, op: Instruction) -> None:
    for target, source in [(op.a, op.b), (op.c, op.e)][: 1 + (op.name == "MOVE_TWO")]:
        if (source, "double") in w.known:
            w.put(target, w.float_in(source), "double")
        else:
            w.put(target, w.int_in(source))


@fast_path("REVALIDATE")
def _revalidate(w: Writer, op: Instruction) -> None:
    w.expect(w.value(f"icmp eq i32 {w.field(MACHINE, 'machine.disturbed', 'i32')}, 0"))
