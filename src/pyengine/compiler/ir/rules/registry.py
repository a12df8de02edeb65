"""The tables of rules, and what a rule may answer.

A rule takes the builder and the values of a call's arguments. It gives the value of the result; or a call to
make in its place; or None, to leave the call to CPython. It may emit loads and guards before it gives up, but
an effect must come last, since a failed guard repeats the whole generic instruction.
"""

from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any, NamedTuple, TypeAlias, TypeVar

from pyengine.compiler.ir.body import Body
from pyengine.compiler.ir.state import Value


class Tail(NamedTuple):
    """Another call, whose result goes through the continuation `then` of the prelude, if there is one."""

    function: Value
    arguments: Sequence[Value]
    names: tuple[str, ...] = ()
    then: tuple[Callable[..., object], Sequence[Value]] | None = None


class Inline(NamedTuple):
    body: Body
    slots: list[Value]


class Resume(NamedTuple):
    """Run a virtual generator until it yields."""

    generator: Value


class Raise(NamedTuple):
    error: Value


Outcome: TypeAlias = Value | Tail | Inline | Resume | Raise | None
Function = TypeVar("Function", bound=Callable[..., Outcome])


class Rule(NamedTuple):
    subject: object  # kept alive, so that its id is not reused
    function: Callable[..., Outcome]
    counts: range  # of positional arguments
    keywords: frozenset[str]
    wants_types: bool


RULES: dict[int, Rule] = {}  # by the id of what is called
GETTERS: dict[int, Callable[..., Outcome]] = {}  # by the id of a descriptor or its type
SETTERS: dict[int, Callable[..., Outcome]] = {}
DIRECT: dict[int, object] = {}  # callables that never look at their caller's frame


def rule(*subjects: object, wants_types: bool = True) -> Callable[[Function], Function]:
    """Register a rule. Unless told otherwise, its arguments' types are guarded first, where they can be."""

    def register(function: Function) -> Function:
        assert isinstance(function, FunctionType)
        code = function.__code__
        count = code.co_argcount - 1
        most = 1000 if code.co_flags & 4 else count
        keywords = frozenset(code.co_varnames[code.co_argcount : code.co_argcount + code.co_kwonlyargcount])
        for subject in subjects:
            assert id(subject) not in RULES, f"{subject!r} has a rule already; change that one"
            counts = range(count - len(function.__defaults__ or ()), most + 1)
            RULES[id(subject)] = Rule(subject, function, counts, keywords, wants_types)
        return function

    return register


def getter(*descriptors: Any) -> Callable[[Function], Function]:
    """Register how to read through descriptors, or types of them: `(builder, owner, name, descriptor)`."""
    return _registering(GETTERS, descriptors)


def setter(*descriptors: Any) -> Callable[[Function], Function]:
    """Register how to assign through them: `(builder, owner, name, descriptor, value)`."""
    return _registering(SETTERS, descriptors)


def direct(*callables: object) -> None:
    DIRECT.update({id(item): item for item in callables})


def _registering(
    table: dict[int, Callable[..., Outcome]], keys: Sequence[object]
) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        table.update(dict.fromkeys(map(id, keys), function))
        return function

    return register
