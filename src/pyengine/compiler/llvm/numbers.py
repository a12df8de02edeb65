"""Fast paths for arithmetic, comparisons and ranges. No float operation is fused or reordered."""

import sys

from pyengine.compiler.llvm.assembly import double
from pyengine.compiler.llvm.listing import Instruction
from pyengine.compiler.llvm.writer import Writer, fast_path

INT_ROOM, EXACT_INTS = 9.2e18, 1 << 53  # as in the core's arithmetic.h
_ZERO = double(0.0)
_RELATIONS = {"FLT": "olt", "FLE": "ole", "FEQ": "oeq", "ILT": "slt", "ILE": "sle", "IEQ": "eq", "SAME": "eq"}
_TESTS = *_RELATIONS, "SEQ", "OVERLAP"


def _size(w: Writer, number: str) -> str:
    return w.builtin("fabs.f64", "double", "double", number)


def _is_finite(w: Writer, number: str) -> str:
    return w.floating("fcmp ole", _size(w, number), double(sys.float_info.max))


@fast_path("FADD", "FSUB", "FMUL", "FDIV")
def _float_arithmetic(w: Writer, op: Instruction) -> None:
    left, right = w.float_in(op.b), w.float_in(op.c)
    if op.name == "FDIV":
        w.guard(w.floating("fcmp une", right, _ZERO))
    w.put(op.a, w.floating(op.name.lower(), left, right), "double")


@fast_path("FMOD")
def _float_remainder(w: Writer, op: Instruction) -> None:
    left, right = w.float_in(op.b), w.float_in(op.c)
    w.expect(w.all(w.floating("fcmp ogt", left, _ZERO), w.floating("fcmp olt", left, right)))
    w.put(op.a, left, "double")


def _square_error(w: Writer, number: str, square: str) -> str:
    """Exact, as the core's is."""
    return w.builtin("fma.f64", "double", "double", number, number, w.value(f"fneg double {square}"))


def _is_moderate(w: Writer, number: str) -> str:
    return w.all(
        w.floating("fcmp ogt", number, double(1e-200)), w.floating("fcmp olt", number, double(1e200))
    )


@fast_path("FSQUARE")
def _square(w: Writer, op: Instruction) -> None:
    """See `ir_square` in the core's operands.h."""
    if not (w.layout["has_fma"] and "glibc" in w.layout):
        w.expect("false")
        return
    number = w.float_in(op.b)
    square = w.floating("fmul", number, number)
    nudged = w.floating("fadd", square, w.floating("fmul", _square_error(w, number, square), double(1.1)))
    is_clear = w.all(_is_moderate(w, square), w.floating("fcmp oeq", nudged, square))
    w.expect(w.any(is_clear, w.floating("fcmp oeq", number, _ZERO)))
    w.put(op.a, square, "double")


@fast_path("FNEG")
def _negative(w: Writer, op: Instruction) -> None:
    w.put(op.a, w.value(f"fneg double {w.float_in(op.b)}"), "double")


@fast_path("FABS")
def _float_size(w: Writer, op: Instruction) -> None:
    w.put(op.a, _size(w, w.float_in(op.b)), "double")


@fast_path("FMIN", "FMAX")
def _float_extreme(w: Writer, op: Instruction) -> None:
    first, second = w.float_in(op.b), w.float_in(op.c)
    wins = w.floating("fcmp olt" if op.name == "FMIN" else "fcmp ogt", second, first)
    w.put(op.a, w.select(wins, second, first, "double"), "double")


@fast_path("FSQRT")
def _root(w: Writer, op: Instruction) -> None:
    w.guard(w.floating("fcmp oge", w.float_in(op.b), _ZERO))
    w.put(op.a, w.builtin("sqrt.f64", "double", "double", w.float_in(op.b)), "double")


@fast_path("FCALL_ONE", "FCALL_TWO")
def _call_libm(w: Writer, op: Instruction) -> None:
    arguments = [w.float_in(register) for register in (op.b, op.c)[: 1 + (op.name == "FCALL_TWO")]]
    for argument in arguments:
        w.guard(_is_finite(w, argument))
    w.known.clear()
    result = w.call("double", op.p, "double", *arguments)
    w.guard(_is_finite(w, result))
    w.put(op.a, result, "double")


@fast_path("TO_FLOAT", "TO_EXACT_FLOAT")
def _to_float(w: Writer, op: Instruction) -> None:
    whole = w.int_in(op.b)
    if op.name == "TO_EXACT_FLOAT":
        w.guard(w.compare("ule", w.integer("add", whole, EXACT_INTS), 2 * EXACT_INTS))
    w.put(op.a, w.convert("sitofp", "i64", whole, "double"), "double")


@fast_path("TRUNCATE", "FLOOR", "CEIL")
def _to_int(w: Writer, op: Instruction) -> None:
    number = w.float_in(op.b)
    w.guard(w.floating("fcmp olt", _size(w, number), double(INT_ROOM)))
    whole = w.convert("fptosi", "double", number, "i64")
    if op.name != "TRUNCATE":
        relation, correction = ("fcmp ogt", "sub") if op.name == "FLOOR" else ("fcmp olt", "add")
        is_past = w.floating(relation, w.convert("sitofp", "i64", whole, "double"), number)
        whole = w.integer(correction, whole, w.convert("zext", "i1", is_past, "i64"))
    w.put(op.a, whole)


def _checked(w: Writer, operation: str, left: str, right: str | int) -> tuple[str, str]:
    """The result, and whether it fits."""
    both = w.builtin(f"s{operation}.with.overflow.i64", "{i64, i1}", "i64", left, right)
    result, overflows = (w.value(f"extractvalue {{i64, i1}} {both}, {index}") for index in range(2))
    return result, w.negate(overflows)


@fast_path("IADD", "ISUB", "IMUL")
def _int_arithmetic(w: Writer, op: Instruction) -> None:
    result, fits = _checked(w, op.name[1:].lower(), w.int_in(op.b), w.int_in(op.c))
    w.guard(fits)
    w.put(op.a, result)


@fast_path("IFLOORDIV", "IMOD")
def _int_division(w: Writer, op: Instruction) -> None:
    """For a positive divisor. Inverting a negative dividend's bits makes division round downwards."""
    left, right = w.int_in(op.b), w.int_in(op.c)
    w.require(w.all(w.compare("sgt", right, 0), w.compare("ne", left, -(1 << 63))))
    sign = w.integer("ashr", left, 63)
    quotient = w.integer("xor", w.integer("udiv", w.integer("xor", left, sign), right), sign)
    w.put(op.a, w.integer("sub", left, w.integer("mul", quotient, right)) if op.name == "IMOD" else quotient)


@fast_path("IAND", "IOR", "IXOR")
def _bitwise(w: Writer, op: Instruction) -> None:
    w.put(op.a, w.integer(op.name[1:].lower(), w.int_in(op.b), w.int_in(op.c)))


@fast_path("ISHL")
def _shift_left(w: Writer, op: Instruction) -> None:
    w.guard(w.compare("ule", w.int_in(op.c), 62))
    result, fits = _checked(w, "mul", w.int_in(op.b), w.integer("shl", 1, w.int_in(op.c)))
    w.guard(fits)
    w.put(op.a, result)


@fast_path("ISHR")
def _shift_right(w: Writer, op: Instruction) -> None:
    w.require(w.compare("ule", w.int_in(op.c), 63))
    w.put(op.a, w.integer("ashr", w.int_in(op.b), w.int_in(op.c)))


@fast_path("IABS")
def _int_size(w: Writer, op: Instruction) -> None:
    whole = w.int_in(op.b)
    w.guard(w.compare("ne", whole, -(1 << 63)))
    w.put(op.a, w.select(w.compare("slt", whole, 0), w.integer("sub", 0, whole), whole))


@fast_path("IMIN", "IMAX")
def _int_extreme(w: Writer, op: Instruction) -> None:
    w.put(op.a, w.builtin(f"s{op.name[1:].lower()}.i64", "i64", "i64", w.int_in(op.b), w.int_in(op.c)))


@fast_path(*(prefix + test for prefix in ("", "IF_", "UNLESS_") for test in _TESTS))
def _comparison(w: Writer, op: Instruction) -> None:
    prefix, _, test = op.name.rpartition("_")
    if test == "SEQ":
        holds = _strings_equal(w, w.int_in(op.b), w.int_in(op.c))
    elif test == "OVERLAP":
        holds = _boxes_overlap(w, w.int_in(op.b), w.int_in(op.c))
    elif test.startswith("F"):
        holds = w.floating(f"fcmp {_RELATIONS[test]}", w.float_in(op.b), w.float_in(op.c))
    else:
        holds = w.compare(_RELATIONS[test], w.int_in(op.b), w.int_in(op.c))
    if prefix:
        w.guard(holds if prefix == "IF" else w.negate(holds))
    else:
        w.put(op.a, w.integer("xor", w.convert("zext", "i1", holds, "i64"), op.e))


def _strings_equal(w: Writer, left: str, right: str) -> str:
    """Two interned strings are equal only if they are one object."""
    states = [w.load_narrow(text, w.layout["str.state"], "i8") for text in (left, right)]
    are_interned = w.all(*(w.compare("ne", w.integer("and", state, 3), 0) for state in states))
    is_same = w.compare("eq", left, right)
    differ = w.compare("ne", w.field(left, "str.length"), w.field(right, "str.length"))
    w.expect(w.any(are_interned, is_same, differ))
    return is_same


def box_fields(w: Writer, box: str) -> list[str]:
    return [w.load(box, w.layout["object.header"] + 8 * index, "double") for index in range(4)]


def _boxes_overlap(w: Writer, left: str, right: str) -> str:
    first, second = box_fields(w, left), box_fields(w, right)
    w.require(w.all(*(w.floating("fcmp ogt", size, _ZERO) for size in (*first[2:], *second[2:]))))
    return w.all(
        *(
            w.floating("fcmp olt", one[axis], w.floating("fadd", other[axis], other[axis + 2]))
            for axis in range(2)
            for one, other in ((first, second), (second, first))
        )
    )


@fast_path("covers")
def _covers(w: Writer, op: Instruction) -> None:
    box, tests = box_fields(w, w.int_in(op.b)), list[str]()
    for start, size, place in ((box[0], box[2], w.float_in(op.c)), (box[1], box[3], w.float_in(op.e))):
        tests += (
            w.floating("fcmp ole", start, place),
            w.floating("fcmp olt", place, w.floating("fadd", start, size)),
        )
    w.put(op.a, w.convert("zext", "i1", w.all(*tests), "i64"))


@fast_path("NEXT_RANGE")
def _next_in_range(w: Writer, op: Instruction) -> None:
    current = w.int_in(op.b)
    w.guard(w.compare("slt" if op.d > 0 else "sgt", current, w.int_in(op.c)))
    following, fits = _checked(w, "add", current, op.d)
    w.require(fits)
    w.put(op.a, current)
    w.put(op.b, following)
