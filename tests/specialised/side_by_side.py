"""Runs a program twice, in Python and in the specialising tier, and compares all that either run leaves.

Each run has a module of its own, so the two share no class, global or object.
"""

import collections
import enum
import functools
import linecache
import os
import random
import re
import textwrap
import traceback
import types
import zlib
from pathlib import Path

import pyengine as pe
import pyengine.compiler.jobs  # which gives Method its compiler
from pyengine._core.method import Method
from pyengine.compiler.ir.compilation import FAULT

CALLS = 8

_LIBRARY = Path(__file__).with_name("game_library.py")
_LIBRARY_CODE = compile(_LIBRARY.read_text(), str(_LIBRARY), "exec")
_TIERS_OWN = "frames.pyx", "primitives.pyx", "routine.pyx"
_ADDRESS = re.compile("0x[0-9a-fA-F]{6,}")
_SCALARS = {type(None), bool, int, float, complex, range, bytes, slice, type(int | str)}


@functools.lru_cache(16)
def _compiled(source):
    name = f"game_{zlib.crc32(source.encode()):08x}.py"
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    return compile(source, name, "exec")


def load(source):
    """The globals of a new module, which has game_library.py and then this source."""
    namespace = {"__name__": __name__}
    exec(_LIBRARY_CODE, namespace)
    exec(_compiled(textwrap.dedent(source)), namespace)
    return namespace


def places(error):
    """Its traceback from the game's first frame on, less the frames of the core that call the game."""
    found = []
    has_columns = type(error) is not UnboundLocalError  # CPython's are wrong where it fuses two loads
    for frame in traceback.StackSummary._extract_from_extended_frame_gen(
        traceback._walk_tb_with_full_positions(error.__traceback__), lookup_lines=False
    ):
        file = os.path.basename(frame.filename)
        if file in _TIERS_OWN or file.startswith("game_") or (found and not file.endswith((".pyx", ".pxd"))):
            found.append((file, frame.name, frame.lineno, has_columns and (frame.colno, frame.end_colno)))
    return found


def describe(value, seen=None):
    """Equal only for the same types, bits and order, with the same mutable objects shared."""
    seen = {} if seen is None else seen
    cls = type(value)
    if cls in _SCALARS or isinstance(value, enum.Enum):
        return hex(value) if cls is int and value.bit_length() > 999 else repr(value)
    if cls is str:
        return repr(_ADDRESS.sub("", value))
    if isinstance(value, type | types.FunctionType):
        return value.__qualname__
    if cls is pe.Entity:
        return f"entity {value.id}"
    if not isinstance(value, tuple | frozenset):
        if id(value) in seen:
            return f"the same as object {seen[id(value)][0]}"
        seen[id(value)] = len(seen), value
    return [cls.__name__, *[describe(part, seen) for part in _parts(value)]]


def _parts(value):
    if isinstance(value, BaseException):
        chain = value.__context__, value.__cause__, value.__suppress_context__
        return str(value), value.args, str(places(value)), getattr(value, "__notes__", None), *chain
    if isinstance(value, dict):
        return value.items()
    if isinstance(value, list | tuple | set | frozenset | collections.deque | pe.Vec2 | pe.Box):
        return value
    if isinstance(value, int | float | str):
        return [repr(value)]
    # Not vars(), which would change how the instance keeps its attributes.
    names = getattr(type(value), "SHOWN", ())
    return [_attribute(value, name) for name in names]


def _attribute(owner, name):
    try:
        return object.__getattribute__(owner, name)
    except AttributeError:
        return "(none)"


def difference(expected, actual, path="state"):
    """Where two descriptions first differ."""
    if type(expected) is list and type(actual) is list:
        for index, (first, second) in enumerate(zip(expected, actual, strict=False)):
            if first != second:
                return difference(first, second, f"{path}[{index - 1}]")
    return f"{path}: Python has {str(expected)[-600:]}\nbut the tier has {str(actual)[-600:]}"


def assert_same(expected, actual, when):
    if expected != actual:
        raise AssertionError(f"{when}, {difference(expected, actual)}")


def assert_sound(method):
    """The compiler has met no fault of its own, and every loop that it made can be interrupted."""
    refusal = method.refusal or (method.routine and method.routine.compiler.refusal)
    if refusal and refusal.startswith(FAULT):
        raise AssertionError(f"refused because {refusal}")
    if method.routine is not None and has_unpolled_cycle(method.routine.listing()):
        raise AssertionError("the routine has a cycle with no LOOP in it")


def has_unpolled_cycle(listing):
    following = [
        set()
        if name in ("LOOP", "RETURN", "RAISE")
        else {exit, None if name == "JUMP" else number + 1} - {None, len(listing)}
        for number, (name, *_, exit, _) in enumerate(listing)
    ]
    arrivals = collections.Counter(target for targets in following for target in targets)
    free = [number for number in range(len(listing)) if not arrivals[number]]
    for number in free:
        for target in following[number]:
            arrivals[target] -= 1
            if not arrivals[target]:
                free.append(target)
    return len(free) < len(listing)


class Impatient:
    """Stands for a routine's compiler, and runs out of time at moments that a seed chooses."""

    def __init__(self, compiler, seed):
        self._compiler, self._random = compiler, random.Random(seed)

    def __getattr__(self, name):
        return getattr(self._compiler, name)

    def follow(self, number, seconds, rehearsing):
        seconds = self._random.choices((0.0, 1e-12, seconds), (1, 3, 2))[0]
        return self._compiler.follow(number, seconds, rehearsing)


class Run:
    """Calls `run(self, n)` of a program on a few subjects in turn."""

    def __init__(self, source, *, specialised):
        self.game = load(source)
        self.method = Method(self.game["run"], 2) if specialised else None
        self.native_calls = self.errors = 0
        self.reset()

    def reset(self):
        self.subjects = self.game["begin"]()

    def advance(self, n):
        subject = self.subjects[n % len(self.subjects)]
        self.game["before"](subject, n)
        try:
            if self.method is None:
                result = self.game["run"](subject, n)
            else:
                ran_natively, result = self.method(subject, n)
                self.native_calls += ran_natively
        except Exception as error:
            self.errors += 1
            result = describe(error)
        self.game["log"].append(result)

    def state(self):
        """All that there is to see, with what has been logged since the last time."""
        state = describe((self.game["log"], self.subjects, self.game["shared"]()))
        self.game["log"].clear()
        return state

    def call(self, n):
        self.advance(n)
        return self.state()


def compare_calls(source, calls=CALLS):
    """Returns the specialised run."""
    python, tier = Run(source, specialised=False), Run(source, specialised=True)
    for n in range(calls):
        assert_same(python.call(n), tier.call(n), f"after call {n}")
        assert_sound(tier.method)
    return tier


def compare_with_little_time(source, calls=CALLS):
    """Returns how many calls were finished in generic frames."""
    python, tier = Run(source, specialised=False), Run(source, specialised=True)
    previous = pyengine.compiler.jobs._specialise

    def impatiently(*arguments):
        routine = previous(*arguments)
        routine.compiler = Impatient(routine.compiler, source)
        return routine

    pyengine.compiler.jobs.use_specialiser(impatiently)
    try:
        for n in range(calls):
            assert_same(python.call(n), tier.call(n), f"after call {n} with little time")
            assert_sound(tier.method)
    finally:
        pyengine.compiler.jobs.use_specialiser(previous)
    return calls - tier.native_calls - tier.errors


def compare_failing_guards(source, *, follow, n=0, most=10_000):
    """Make one call again and again, with each of its guards failing in turn. Returns how many it has."""
    python, tier = Run(source, specialised=False), Run(source, specialised=True)
    expected = python.call(n)
    for guard in range(most):
        for _ in range(3):  # a call may break its own assumptions, and then is compiled again
            if tier.method.routine is not None and not tier.method.routine.assumptions.broken:
                break
            if tier.method.routine is not None and tier.method.routine.compiler.refusal:
                tier.method = Method(tier.game["run"], 2)  # so many paths have made it too large
            tier.reset()
            tier.call(n)
        routine = tier.method.routine
        if routine is None:
            return guard
        tier.reset()
        routine.guards_to_pass, routine.follows_failure = guard, follow
        assert_same(expected, tier.call(n), f"with guard {guard} failing")
        assert_sound(tier.method)
        if routine.guards_to_pass >= 0:
            return guard
    return most
