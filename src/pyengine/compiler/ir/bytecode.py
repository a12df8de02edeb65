"""Lowering the bytecode of CPython 3.11 to 3.15 to the generic form, which frames.pyx defines.

Nothing else in the tier knows an opcode. Most become the application of a function, so that the generic form
has Python's meaning with no code of ours, and the specialiser looks its rules up by that function.
"""

import builtins
import operator
import sys
from collections.abc import Iterator
from functools import lru_cache
from opcode import opname
from types import CodeType
from typing import Any, TypeAlias

from pyengine._core.intrinsics import primitives as do
from pyengine._core.vm.ir.frames import UNBOUND, Generic
from pyengine.compiler.ir import prelude, runtime

Instruction: TypeAlias = tuple[Generic, Any, Any, Any]
Handler: TypeAlias = tuple[int, int, bool]  # its first instruction, the slots it keeps, wants a position

LOAD, FETCH, TAKE, STORE, CONSTANT = (
    Generic.LOAD,
    Generic.FETCH,
    Generic.TAKE,
    Generic.STORE,
    Generic.CONSTANT,
)
POP, COPY, SWAP, APPLY, CALL = Generic.POP, Generic.COPY, Generic.SWAP, Generic.APPLY, Generic.CALL
CALL_SPREAD, UNPACK, JUMP, BRANCH = Generic.CALL_SPREAD, Generic.UNPACK, Generic.JUMP, Generic.BRANCH
FOR, RETURN, YIELD, RERAISE = Generic.FOR, Generic.RETURN, Generic.YIELD, Generic.RERAISE

MINOR = sys.version_info.minor
_PLAIN = [
    "add",
    "and_",
    "floordiv",
    "lshift",
    "matmul",
    "mul",
    "mod",
    "or_",
    "pow",
    "rshift",
    "sub",
    "truediv",
    "xor",
]
_BINARY = [getattr(operator, name) for name in (*_PLAIN, *(f"i{n.rstrip('_')}" for n in _PLAIN), "getitem")]
_COMPARE = operator.lt, operator.le, operator.eq, operator.ne, operator.gt, operator.ge
_CONVERT = None, str, repr, ascii
_COMMON_CONSTANTS = AssertionError, NotImplementedError, tuple, all, any, list, set, None, "", True, False, -1
_STOP_ITERATION_ERROR = 3  # of CALL_INTRINSIC_1
_CONSTRUCTS = {
    "GET_YIELD_FROM_ITER": "yield from",
    "GET_ITER": "yield from",  # from 3.15, with an argument
    "CHECK_EG_MATCH": "except*",
    "BUILD_TEMPLATE": "a template string",
    "BUILD_INTERPOLATION": "a template string",
}


class Unsupported(Exception):
    """The tier cannot take a function. The text completes 'because ...'."""


@lru_cache(4096, typed=True)
def _shared(*parts: Any) -> Instruction:
    """Intern an instruction. Most recur, and each extra object brings a full garbage collection nearer."""
    return parts


def step(operation: Generic, a: object = None, b: object = None) -> Instruction:
    return (operation, a, b, None) if operation is CONSTANT else _shared(operation, a, b, None)


def apply(function: object, count: int, *extras: object) -> Instruction:
    is_plain = all(type(extra) is str for extra in extras)
    return _shared(APPLY, function, count, extras) if is_plain else (APPLY, function, count, extras)


_NULL, _POP, _TRUTH = step(CONSTANT, UNBOUND), step(POP), apply(operator.truth, 1)
_SWAP, _COPY = step(SWAP, 2), step(COPY, 1)
_AS_METHOD = [_NULL] if MINOR >= 13 else [_NULL, _SWAP]  # in CPython's order, which a continuation needs
_FIXED: dict[str, list[Instruction]] = {
    **{name: [] for name in ("NOP", "RESUME", "PRECALL", "NOT_TAKEN", "COPY_FREE_VARS")},
    "POP_TOP": [_POP],
    # From 3.15 a loop has a second slot above its iterator, which is null unless it is an index.
    # FOR drops that one in place of the iterator, so END_FOR puts it back.
    "END_FOR": [_NULL if MINOR >= 15 else _POP],
    "POP_ITER": [_POP, _POP] if MINOR >= 15 else [_POP],
    "PUSH_NULL": [_NULL],
    "TO_BOOL": [_TRUTH],
    "RETURN_VALUE": [step(RETURN)],
    "RETURN_GENERATOR": [step(CONSTANT, None)],
    "YIELD_VALUE": [step(YIELD)],
    "RERAISE": [step(RERAISE)],
    "UNARY_POSITIVE": [apply(operator.pos, 1)],
    "UNARY_NEGATIVE": [apply(operator.neg, 1)],
    "UNARY_INVERT": [apply(operator.invert, 1)],
    "UNARY_NOT": [apply(operator.not_, 1)],
    "BINARY_SUBSCR": [apply(operator.getitem, 2)],
    "STORE_SUBSCR": [apply(do.store_item, 3), _POP],
    "DELETE_SUBSCR": [apply(operator.delitem, 2), _POP],
    "BINARY_SLICE": [apply(slice, 2), apply(operator.getitem, 2)],
    "STORE_SLICE": [apply(slice, 2), apply(do.store_item, 3), _POP],
    "GET_LEN": [_COPY, apply(len, 1)],
    "LIST_TO_TUPLE": [apply(tuple, 1)],
    "FORMAT_SIMPLE": [apply(format, 1)],
    "FORMAT_WITH_SPEC": [apply(format, 2)],
    "LOAD_ASSERTION_ERROR": [step(CONSTANT, AssertionError)],
    "LOAD_BUILD_CLASS": [step(CONSTANT, builtins.__build_class__)],
    "PUSH_EXC_INFO": [_COPY, apply(do.begin_handling, 1), _SWAP],
    "POP_EXCEPT": [apply(do.end_handling, 1), _POP],
    "CHECK_EXC_MATCH": [step(COPY, 2), _SWAP, apply(do.exception_matches, 2)],
    "BEFORE_WITH": [
        *(_COPY, apply(do.bind_special, 1, "__enter__", runtime.refuse_with), _SWAP),
        *(apply(do.bind_special, 1, "__exit__", runtime.refuse_with), _SWAP, _NULL, step(CALL, 0, ())),
    ],
    "WITH_EXCEPT_START": [step(COPY, 5 if MINOR >= 14 else 4), step(COPY, 2), apply(prelude.call_exit, 2)],
    "MATCH_SEQUENCE": [_COPY, apply(runtime.has_type_flag, 1, 1 << 5)],
    "MATCH_MAPPING": [_COPY, apply(runtime.has_type_flag, 1, 1 << 6)],
    "MATCH_KEYS": [step(COPY, 2), step(COPY, 2), apply(runtime.match_keys, 2)],
}
_BUILDERS = {
    "BUILD_TUPLE": do.build_tuple,
    "BUILD_LIST": do.build_list,
    "BUILD_SET": do.build_set,
    "BUILD_STRING": do.build_string,
    "BUILD_SLICE": slice,
}
_ADDERS = {
    "LIST_APPEND": list.append,
    "SET_ADD": set.add,
    "SET_UPDATE": set.update,
    "LIST_EXTEND": runtime.spread_into_list,
    "DICT_UPDATE": runtime.spread_into_dict,
}


def decode(code: CodeType) -> Iterator[tuple[int, str, int, int]]:
    """Each instruction's first code unit, name and argument, and the unit after it."""
    data = code.co_code
    opcodes, arguments = data[::2] + b"\xff", data[1::2]
    start = unit = argument = 0
    while unit < len(arguments):
        name, argument = opname[opcodes[unit]], argument << 8 | arguments[unit]
        unit += 1
        while opcodes[unit] == 0:  # caches
            unit += 1
        if name != "EXTENDED_ARG":
            yield start, name, argument, unit
            start, argument = unit, 0


def exception_table(code: CodeType) -> Iterator[tuple[int, int, int, int, bool]]:
    """Each range of code units, its handler's first unit and depth of stack, and if it wants a position."""
    numbers, number = [], 0
    for byte in code.co_exceptiontable:
        number = number << 6 | byte & 63
        if not byte & 64:
            numbers.append(number)
            number = 0
    for index in range(0, len(numbers), 4):
        start, length, target, depth = numbers[index : index + 4]
        yield start, start + length, target, depth >> 1, bool(depth & 1)


class Lowering:
    """`run` fills `instructions`, with the code unit that each is from in `units`, and `handlers`."""

    def __init__(self, code: CodeType, namespace: dict[str, Any], builtin_names: dict[str, Any]) -> None:
        self.code, self.namespace, self.builtins = code, namespace, builtin_names
        cells = [name for name in code.co_cellvars if name not in code.co_varnames]
        self.names = (*code.co_varnames, *cells, *code.co_freevars)
        self.instructions: list[Instruction] = []
        self.units: list[int] = []
        self.handlers: list[Handler | None] = []
        self.called_bare: set[str] = set()  # the globals that the code calls with no argument
        self._keywords: tuple[str, ...] = ()
        self._last_global = ""

    def run(self) -> Iterator[None]:
        """Lower the code, yielding now and then so that the work can be suspended."""
        starts: dict[int, int] = {}
        dropped = set()  # a generator's handler of StopIteration, which frames.pyx stands in for
        for count, (unit, name, argument, following) in enumerate(decode(self.code)):
            starts[unit] = len(self.instructions)
            if name == "CALL_INTRINSIC_1" and argument == _STOP_ITERATION_ERROR:
                dropped.add(unit)
                continue
            steps = _FIXED.get(name)
            if steps is None:
                steps = self._lower(name, argument, following)
            if name not in ("LOAD_GLOBAL", "PRECALL", "PUSH_NULL"):
                self._last_global = ""
            self.instructions += steps
            self.units += [unit] * len(steps)
            if count % 64 == 63:
                yield
        starts[len(self.code.co_code) // 2] = len(self.instructions)
        for position, (operation, a, b, _) in enumerate(self.instructions):
            if operation is JUMP or operation is BRANCH or operation is FOR:
                self.instructions[position] = step(operation, starts[a], b)
        self.handlers = [None] * len(self.instructions)
        for start, end, target, depth, wants_position in exception_table(self.code):
            if target not in dropped:
                handler = starts[target], len(self.names) + depth, wants_position
                self.handlers[starts[start] : starts[end]] = [handler] * (starts[end] - starts[start])

    def _lower(self, name: str, argument: int, following: int) -> list[Instruction]:
        if "FAST" in name or "DEREF" in name or name in ("LOAD_CLOSURE", "MAKE_CELL"):
            return self._local(name, argument)
        if name.startswith("LOAD_"):
            return self._load(name, argument)
        if "JUMP" in name:
            return self._jump(name, following + (-argument if "BACKWARD" in name else argument))
        if name.startswith("CALL") or name == "KW_NAMES":
            return self._call(name, argument)
        if name == "FOR_ITER" and MINOR >= 15:
            return [step(COPY, 2), apply(do.next_item, 1), step(FOR, following + argument)]
        if name == "FOR_ITER":
            ending = 0 if MINOR == 11 else 1 if MINOR == 12 else 2  # the units that CPython jumps over too
            return [_COPY, apply(do.next_item, 1), step(FOR, following + argument + ending)]
        if name in _BUILDERS:
            return [apply(_BUILDERS[name], argument)]
        if name in _ADDERS:
            return [step(COPY, argument + 1), _SWAP, apply(_ADDERS[name], 2), _POP]
        return self._other(name, argument)

    def _local(self, name: str, index: int) -> list[Instruction]:
        if name.count("FAST") == 2:
            first, second = name.partition("_")[0], "STORE" if name.endswith("STORE_FAST") else "LOAD"
            return self._local(f"{first}_FAST", index >> 4) + self._local(f"{second}_FAST", index & 15)
        match name:
            case "LOAD_FAST" | "LOAD_FAST_BORROW" | "LOAD_FAST_CHECK" | "LOAD_CLOSURE":
                return [step(LOAD, index, self.names[index])]
            case "STORE_FAST":
                return [step(STORE, index)]
            case "LOAD_FAST_AND_CLEAR":
                return [step(TAKE, index)]
            case "DELETE_FAST":
                return [*self._local("LOAD_FAST", index), _POP, _NULL, step(STORE, index)]
            case "MAKE_CELL":
                return [step(FETCH, index), apply(do.make_cell, 1), step(STORE, index)]
            case "LOAD_DEREF":
                is_free = index >= len(self.names) - len(self.code.co_freevars)
                return [step(FETCH, index), apply(do.load_cell, 1, self.names[index], is_free)]
            case "STORE_DEREF":
                return [step(FETCH, index), apply(do.store_cell, 2), _POP]
            case "DELETE_DEREF":
                return [*self._local("LOAD_DEREF", index), _POP, _NULL, *self._local("STORE_DEREF", index)]
        raise unsupported(name)

    def _load(self, name: str, argument: int) -> list[Instruction]:
        names = self.code.co_names
        match name:
            case "LOAD_CONST":
                return [step(CONSTANT, self.code.co_consts[argument])]
            case "LOAD_ATTR" if MINOR >= 12:
                return [apply(getattr, 1, names[argument >> 1])] + _AS_METHOD * (argument & 1)
            case "LOAD_ATTR" | "LOAD_METHOD":
                return [apply(getattr, 1, names[argument])] + _AS_METHOD * (name == "LOAD_METHOD")
            case "LOAD_GLOBAL":
                self._last_global = names[argument >> 1]
                load = apply(do.load_global, 0, self.namespace, self.builtins, self._last_global)
                return [load] if not argument & 1 else [load, _NULL] if MINOR >= 13 else [_NULL, load]
            case "LOAD_SMALL_INT":
                return [step(CONSTANT, argument)]
            case "LOAD_COMMON_CONSTANT":
                return [step(CONSTANT, _COMMON_CONSTANTS[argument])]
            case "LOAD_SPECIAL" if argument < 2:
                special = ("__enter__", "__exit__")[argument]
                return [apply(do.bind_special, 1, special, runtime.refuse_with), _NULL]
            case "LOAD_SUPER_ATTR":
                if not argument & 2:
                    self.called_bare.add("super")
                return [_NULL, step(CALL, 2, ()), apply(getattr, 1, names[argument >> 2])] + _AS_METHOD * (
                    argument & 1
                )
        raise unsupported(name)

    def _jump(self, name: str, target: int) -> list[Instruction]:
        if "_IF_" not in name:
            return [step(JUMP, target)]
        if name.endswith("NONE"):
            return [step(CONSTANT, None), apply(operator.is_, 2), step(BRANCH, target, "NOT" not in name)]
        branch = step(BRANCH, target, "TRUE" in name)
        if name.endswith("OR_POP"):
            return [_COPY, _TRUTH, branch, _POP]
        return [branch] if MINOR >= 13 else [_TRUTH, branch]

    def _call(self, name: str, argument: int) -> list[Instruction]:
        match name:
            case "CALL":
                keywords, self._keywords = self._keywords, ()
                if argument == 0 and self._last_global:
                    self.called_bare.add(self._last_global)
                    if self._last_global == "super":
                        return [*self._arguments_of_super(), step(CALL, 2, ())]
                return [step(CALL, argument, keywords)]
            case "KW_NAMES":
                self._keywords = self.code.co_consts[argument]
                return []
            case "CALL_KW":
                return [_POP, step(CALL, argument, self.instructions[-1][1])]
            case "CALL_FUNCTION_EX":
                return [_NULL] * (MINOR < 14 and not argument & 1) + [step(CALL_SPREAD)]
            case "CALL_INTRINSIC_1" if argument in (5, 6):
                return _FIXED["UNARY_POSITIVE" if argument == 5 else "LIST_TO_TUPLE"]
        raise unsupported(name)

    def _arguments_of_super(self) -> list[Instruction]:
        """`super()` would look for these in its caller's frame."""
        if "__class__" not in self.code.co_freevars or not self.code.co_argcount:
            raise Unsupported("it calls super() outside a method")
        cls = len(self.names) - len(self.code.co_freevars) + self.code.co_freevars.index("__class__")
        first = [step(LOAD, 0, None)]  # with no name, so that it fails as `super` does
        if self.names[0] in self.code.co_cellvars:
            first = [step(FETCH, 0), apply(do.load_cell, 1, None, False)]
        return [*first, step(FETCH, cls), apply(do.load_cell, 1, None, True), _SWAP]

    def _other(self, name: str, argument: int) -> list[Instruction]:
        names = self.code.co_names
        match name:
            case "BINARY_OP":
                return [apply(_BINARY[argument], 2)]
            case "COMPARE_OP":
                compare = apply(_COMPARE[argument >> (0 if MINOR == 11 else 4 if MINOR == 12 else 5)], 2)
                return [compare, _TRUTH] if MINOR >= 13 and argument & 16 else [compare]
            case "STORE_ATTR":
                return [apply(do.store_attribute, 2, names[argument]), _POP]
            case "GET_ITER" if MINOR < 15:
                return [apply(do.get_iterator, 1)]
            case "GET_ITER" if not argument:
                return [apply(do.get_iterator, 1), _NULL]
            case "COPY" | "SWAP":
                return [step(COPY if name == "COPY" else SWAP, argument)]
            case "IS_OP":
                return [apply(operator.is_not if argument else operator.is_, 2)]
            case "CONTAINS_OP":
                return [apply(do.contains, 2)] + _FIXED["UNARY_NOT"] * argument
            case "RETURN_CONST":
                return [step(CONSTANT, self.code.co_consts[argument]), step(RETURN)]
            case "UNPACK_SEQUENCE":
                return [apply(runtime.unpack, 1, argument, None), step(UNPACK, argument)]
            case "UNPACK_EX":
                before, after = argument & 255, argument >> 8
                return [apply(runtime.unpack, 1, before, after), step(UNPACK, before + 1 + after)]
            case "BUILD_MAP":
                return [apply(do.build_dict, 2 * argument)]
            case "BUILD_CONST_KEY_MAP":
                return [apply(do.build_named_dict, argument + 1)]
            case "MAP_ADD":
                return [step(COPY, argument + 2), step(SWAP, 3), _SWAP, apply(dict.__setitem__, 3), _POP]
            case "DICT_MERGE":
                function = step(COPY, argument + (5 if MINOR >= 13 else 4))
                return [step(COPY, argument + 1), function, apply(runtime.spread_keywords, 3), _POP]
            case "FORMAT_VALUE":
                convert = [apply(_CONVERT[argument & 3], 1)] if argument & 3 else []
                if argument & 4:
                    return [*([_SWAP, *convert, _SWAP] if convert else []), apply(format, 2)]
                return [*convert, apply(format, 1)]
            case "CONVERT_VALUE":
                return [apply(_CONVERT[argument], 1)]
            case "MAKE_FUNCTION":
                flags = [flag for flag in (8, 4, 2, 1) if argument & flag and MINOR < 13]
                members = [apply(do.set_function_member, 2, flag) for flag in flags]
                return [apply(do.make_function, 1, self.namespace), *members]
            case "SET_FUNCTION_ATTRIBUTE":
                return [apply(do.set_function_member, 2, argument)]
            case "RAISE_VARARGS":
                raiser = (runtime.error_to_raise_again, runtime.raise_error, runtime.raise_from)[argument]
                return [apply(raiser, argument), step(RERAISE)]
            case "STORE_GLOBAL":
                return [apply(do.store_global, 1, self.namespace, names[argument]), _POP]
            case "DELETE_GLOBAL":
                return [apply(do.delete_global, 0, self.namespace, names[argument]), _POP]
            case "DELETE_ATTR":
                return [apply(delattr, 1, names[argument]), _POP]
            case "IMPORT_NAME":
                module = names[argument >> 2 if MINOR >= 15 else argument]  # no function's import is lazy
                return [apply(runtime.import_name, 2, module, self.namespace)]
            case "IMPORT_FROM":
                return [_COPY, apply(runtime.import_from, 1, names[argument])]
            case "MATCH_CLASS":
                return [apply(runtime.match_class, 3, argument)]
        raise unsupported(name)


def unsupported(name: str) -> Unsupported:
    return Unsupported(f"it uses {_CONSTRUCTS.get(name, f'the instruction {name}')}")
