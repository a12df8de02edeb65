"""What the specialiser knows at one point of one path.

A value is a register's number; those below zero are constants. One whose type is float, int or bool holds the
machine's number, and any other holds an object. An object is either owned, so that it must be released;
borrowed, and so safe only until Python next runs; or else kept alive by the caller or by the routine.
"""

from collections.abc import Callable, Iterable
from enum import Enum
from typing import Any, NamedTuple, TypeAlias

from pyengine.compiler.ir.body import Body

Value: TypeAlias = int
Key: TypeAlias = tuple[Any, ...]  # of `State.known`: a kind, the value that it is about, and more

# Kinds of knowledge that can last across a join.
ATTRIBUTE = "attribute"  # with its name; a global is an attribute of its namespace
UNSHADOWED = "unshadowed"  # the instance has no attribute of that name
LINK = "link"  # what only Python can change, such as a component's transform
DOUBLE = "double"  # a field of one of the classes of doubles.py, by offset
ITEM = "item"  # of a tuple, by index
LASTING = frozenset({ATTRIBUTE, UNSHADOWED, LINK, DOUBLE, ITEM})
# And kinds that cannot.
SIZE = "size"
HAS = "has"  # whether a container has a key
PLACE = "place"  # where a dict keeps a key's value
RESULT = "result"  # of a pure instruction or a test


class Virtual(NamedTuple):
    """An object that has not been made. It would be `maker(*detail, *parts)`."""

    maker: Callable[..., Any]
    parts: tuple[Value, ...]
    detail: tuple[Any, ...] = ()


class Activation(NamedTuple):
    """A call that waits for an inlined one."""

    body: Body
    position: int
    base: int  # its first slot


class Exit(Enum):
    PROBE = "the next instruction depends on a value that is not worked out yet"
    PYTHON = "a probe that a rehearsal cannot pass"
    BRANCH = "the program goes the other way"
    GUARD = "a guess was wrong"
    STALE = "an assumption broke"
    THROWN = "a call raised"
    POLL = "a loop has gone round many times"


class State:
    __slots__ = (
        "attempt",
        "base",
        "body",
        "borrowed",
        "callers",
        "careful",
        "checked",
        "exit",
        "finalizing",
        "join",
        "known",
        "owned",
        "position",
        "registers",
        "slots",
        "thrown",
        "types",
        "virtuals",
    )

    def __init__(self, body: Body, slots: list[Value], registers: int) -> None:
        self.body, self.position, self.base = body, 0, 0
        self.callers: tuple[Activation, ...] = ()
        self.slots = slots  # the locals and stack of each activation in turn
        self.registers = registers  # the next that is free; a path never uses one twice
        self.types: dict[Value, type | None] = dict.fromkeys(range(1, registers))
        self.owned: set[Value] = set()
        self.borrowed: set[Value] = set()
        self.virtuals: dict[Value, Virtual] = {}  # they never form a cycle
        self.known: dict[Key, Value] = {}  # what need not be loaded or worked out again
        self.checked = True  # no Python has run since the assumptions were checked
        self.join = 0  # the kind of join that the path has reached, and not yet passed
        self.attempt = 0  # how many guesses of type have failed in this instruction
        self.careful = False  # this instruction is to be left to CPython
        self.finalizing = False  # the next release may run Python
        self.thrown: Value = 0  # an exception that is yet to unwind
        self.exit: Exit | None = None  # for the state at an exit, why a run takes it

    def copy(self, why: Exit | None = None) -> "State":
        other = object.__new__(State)
        other.body, other.position, other.base, other.callers = (
            self.body,
            self.position,
            self.base,
            self.callers,
        )
        other.slots, other.registers, other.types = self.slots.copy(), self.registers, self.types.copy()
        other.owned, other.borrowed = self.owned.copy(), self.borrowed.copy()
        other.virtuals, other.known = self.virtuals.copy(), self.known.copy()
        other.checked, other.join, other.attempt = self.checked, self.join, self.attempt
        other.careful, other.finalizing, other.thrown = self.careful, self.finalizing, self.thrown
        other.exit = why
        return other

    @property
    def is_guard(self) -> bool:
        """Whether this exit is always safe to take, whatever the values are."""
        return self.exit is Exit.GUARD or self.exit is Exit.STALE

    def activations(self) -> tuple[Activation, ...]:
        return *self.callers, Activation(self.body, self.position, self.base)

    def go_to(self, position: int) -> None:
        self.position, self.join = position, self.body.joins[position]
        self.attempt, self.careful = 0, False

    def enter(self, body: Body, slots: Iterable[Value], position: int) -> None:
        self.callers = self.activations()
        self.body, self.base = body, len(self.slots)
        self.slots += slots
        self.go_to(position)

    def leave(self) -> None:
        del self.slots[self.base :]
        self.body, self.position, self.base = self.callers[-1]
        self.callers = self.callers[:-1]

    def reachable(self, roots: Iterable[Value]) -> set[Value]:
        found = set(roots)
        pending = [value for value in found if value in self.virtuals] if self.virtuals else []
        while pending:
            for part in self.virtuals[pending.pop()].parts:
                if part not in found:
                    found.add(part)
                    if part in self.virtuals:
                        pending.append(part)
        return found

    def substitute(self, old: Value, new: Value) -> None:
        self.slots[:] = [new if value == old else value for value in self.slots]
        for value, virtual in self.virtuals.items():
            if old in virtual.parts:
                parts = tuple([new if part == old else part for part in virtual.parts])
                self.virtuals[value] = Virtual(virtual.maker, parts, virtual.detail)

    def forget(self, kind: str, name: object = None) -> None:
        """Drop what is known of a kind: for one name, or for all."""
        stale = [key for key in self.known if key[0] is kind and (name is None or key[2] == name)]
        for key in stale:
            del self.known[key]
