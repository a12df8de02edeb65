"""Runs a program twice, in Python and in the specialising tier, and compares all that either run leaves.

Each run has a module of its own, so the two share no class, global or object.
"""

import collections
import contextlib
import copy
import enum
import functools
import gc
import itertools
import linecache
import math
import os
import random
import re
import sys
import textwrap
import traceback
import types
import zlib
from pathlib import Path

import pyengine as pe
import pyengine.compiler.jobs  # which gives Method its compiler
from pyengine._core.ecs.validation import validate
from pyengine._core.intrinsics.primitives import begin_handling
from pyengine._core.vm.budget import set_allowance
from pyengine._core.vm.ir.method import Method, use_specialiser
from pyengine.compiler import machine_code
from pyengine.compiler.ir.compilation import FAULT

_TIERS_OWN = "frames.pyx", "primitives.pyx", "routine.pyx"
_ADDRESS = re.compile("0x[0-9a-fA-F]{6,}")
_STOCK = {
    pe.Transform: ("x", "y", "rotation"),
    pe.Body: ("vx", "vy"),
    pe.Sprite: ("image", "frame", "flip_x", "tint"),
}
_SCALARS = {type(None), bool, int, float, complex, range, bytes, slice, type(int | str)}


@functools.lru_cache(16)
def _compiled(source):
    name = f"game_{zlib.crc32(source.encode()):08x}.py"
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    return compile(source, name, "exec")


@functools.cache
def _library(name):
    """Without its imports from game_library, whose globals it shares."""
    path = Path(__file__).with_name(name)
    return compile(re.sub("from game_library import .*", "", path.read_text("utf-8")), str(path), "exec")


def load(source, *libraries):
    """The globals of a new module, which has game_library.py, the other libraries and then this source."""
    namespace = {"__name__": __name__}
    for name in ("game_library.py", *libraries):
        exec(_library(name), namespace)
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
        is_games = file.startswith(("game_", "world_library"))
        if file in _TIERS_OWN or is_games or (found and not file.endswith((".pyx", ".pxd"))):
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
    names = _STOCK.get(type(value)) or getattr(type(value), "SHOWN", ())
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


def assert_sound(*methods):
    """The compiler has met no fault of its own, and every loop that it made can be interrupted."""
    for method in methods:
        refusal = method.refusal or (method.routine and method.routine.compiler.refusal)
        if refusal and refusal.startswith(FAULT):
            raise AssertionError(f"refused because {refusal}")
        failure = method.routine and method.routine.tiering.failure
        if failure and "too large" not in failure:
            raise AssertionError(f"no machine code because {failure}")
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
        self.refusals, self._patience = 0, 4

    def __getattr__(self, name):
        return getattr(self._compiler, name)

    def follow(self, number, seconds, rehearsing):
        seconds = self._random.choices((0.0, 1e-12, seconds), (1, 6, 3))[0]
        if self._patience == 0:  # so that it happens at least once
            seconds = 0.0
        self._patience -= 1
        self.refusals += not seconds
        return self._compiler.follow(number, seconds, rehearsing)


class Stepping(Impatient):
    """Compiles as little as it can at one exit, and then has no time until it is given a turn again."""

    has_turn = True

    def follow(self, number, seconds, rehearsing):
        seconds, self.has_turn = 1e-12 * self.has_turn, False
        self.refusals += not seconds
        return self._compiler.follow(number, seconds, rehearsing)


class Run:
    """Calls `run(self, n)` of a program on a few subjects in turn."""

    CALLS = 8

    def __init__(self, source, *, specialised):
        self.game = load(source)
        self.method = Method(self.game["run"], 2) if specialised else None
        self.native_calls = self.errors = 0
        self.reset()

    def reset(self):
        self.subjects = self.game["begin"]()

    def forget(self):
        self.method = Method(self.game["run"], 2)

    def methods(self):
        return [self.method]

    def advance(self, n):
        handled = sys.exc_info()[1]
        try:
            result = self._play(n)
        except Exception as error:
            self.errors += 1
            result = describe(error)
        self.game["log"].append(result)
        if sys.exc_info()[1] is not handled:
            raise AssertionError(f"{begin_handling(handled)!r} is still being handled after the call")

    def _play(self, n):
        subject = self.subjects[n % len(self.subjects)]
        self.game["before"](subject, n)
        if self.method is None:
            return self.game["run"](subject, n)
        ran_natively, result = self.method(subject, n)
        self.native_calls += ran_natively
        return result

    def _things(self):
        return self.subjects

    def state(self):
        """All that there is to see, with what has been logged since the last time."""
        state = describe((self.game["log"], self._things(), self.game["shared"]()))
        self.game["log"].clear()
        return state

    def call(self, n):
        self.advance(n)
        return self.state()


class WorldRun(Run):
    """Steps a world with a few of the program's class `Lead`, for which something calls its `run`."""

    CALLS = 4

    def __init__(self, source, *, specialised):
        self.game = load(source, "world_library.py")
        self.specialised, self.errors = specialised, 0
        self.reset()

    def reset(self):
        self.world = pe.World(seed=1, compile=self.specialised, assets=Path(__file__).with_name("art"))
        self.subjects = self.game["populate"](self.world, self.game["Lead"])

    def forget(self):
        self.game["Lead"].__layout__.methods.clear()

    def methods(self):
        layouts = [vars(cls).get("__layout__") for cls in self.game.values() if isinstance(cls, type)]
        return [method for layout in layouts if layout for method in layout.methods.values()]

    @property
    def method(self):
        return next((method for method in self.methods() if method.function is self.game["run"]), None)

    @property
    def native_calls(self):
        """Handlers are not counted, so for one this is at most 1."""
        if hasattr(self.game["Lead"], "hear"):
            return self.method.has_run_natively
        runners = [runner for place in self.world._places() for runner in place.runners]
        return sum(each.specialised_calls for each in runners if each.pool.layout.cls is self.game["Lead"])

    def _play(self, n):
        self.game["before"](self.world, n)
        allowance = set_allowance(math.inf)
        try:
            if (n + self.game["FIRST"]) % 3 == 0:
                self.world.wait_for_compiler()  # which rehearses, and must leave no trace
            self.world.step()
        finally:
            set_allowance(allowance)

    def _things(self):
        validate(self.world)
        entities = [(entity, entity.parent, entity.components) for entity in self.world]
        return self.game["RED"], self.subjects, entities, self.world.digest()


def passes():
    """How often to make each call. Only a path that has been taken before can run as machine code."""
    return 1 if machine_code.refusal() else 2


@contextlib.contextmanager
def steady_collector():
    """Asking for machine code makes objects, which would move a collection, and so a finalizer."""
    pauses = gc.isenabled() and passes() > 1
    if pauses:
        gc.disable()
    try:
        yield
    finally:
        if pauses:
            gc.enable()


@steady_collector()
def compare_calls(source, make_run=Run, calls=None):
    """Returns the specialised run."""
    python, tier = make_run(source, specialised=False), make_run(source, specialised=True)
    for n in range(calls or tier.CALLS):
        assert_same(python.call(n), tier.call(n), f"after call {n}")
        assert_sound(*tier.methods())
    if passes() > 1:
        compare_in_machine_code(copy.copy(python), copy.copy(tier), calls or tier.CALLS)
    return tier


def compare_in_machine_code(python, tier, calls):
    """Make the same calls again."""
    try:
        python.reset()
    except TypeError:
        return  # the program has changed a class that its own set-up needs
    tier.reset()
    for n in range(calls):
        assert_same(python.call(n), tier.call(n), f"after call {n} in machine code")
        assert_sound(*tier.methods())


def compare_with_little_time(source, make_run=Run):
    """Returns how many times the compiler was given no time, so that generic frames finished the call."""
    with wrapped_compilers(Impatient, source) as compilers:
        compare_calls(source, make_run)
    return sum(compiler.refusals for compiler in compilers)


def compare_stopping_everywhere(source, make_run=Run, most=600):
    """Make one call again and again, handing over to generic frames a step later. Returns how often."""
    python, tier = make_run(source, specialised=False), make_run(source, specialised=True)
    expected, stops = python.call(0), 0
    with wrapped_compilers(Stepping, source) as compilers:
        for step in range(most):
            tier.reset()
            for compiler in compilers:
                compiler.has_turn = True
            assert_same(expected, tier.call(0), f"stopping at step {step}")
            before, stops = stops, sum(compiler.refusals for compiler in compilers)
            if stops == before:
                break
    assert_sound(*tier.methods())
    return stops


@contextlib.contextmanager
def wrapped_compilers(wrap, seed):
    usual, compilers = pyengine.compiler.jobs._specialise, []

    def specialise(*arguments):
        routine = usual(*arguments)
        routine.compiler = wrap(routine.compiler, f"{seed} {len(compilers)}")
        compilers.append(routine.compiler)
        return routine

    use_specialiser(specialise)
    try:
        yield compilers
    finally:
        use_specialiser(usual)


def compare_failing_guards(source, make_run=Run, *, follow, step=1):
    """Make one call again and again, with each of its guards failing in turn. Returns how many failed.

    From there on generic frames finish the call; or with `follow`, code that is compiled for the purpose.
    """
    python, tier = make_run(source, specialised=False), make_run(source, specialised=True)
    expected = python.call(0)
    for failed in itertools.count():
        for _ in range(4):  # a call may break its own assumptions, and then is compiled again
            routine = tier.method and tier.method.routine
            if routine is not None and not routine.assumptions.broken:
                break
            if tier.method and (routine is None or routine.compiler.refusal):
                tier.forget()  # so many paths have made it too large
            tier.reset()
            tier.call(0)
        else:
            return failed
        tier.reset()
        routine.guards_to_pass, routine.follows_failure = failed * step, follow
        assert_same(expected, tier.call(0), f"with guard {failed * step} failing")
        assert_sound(*tier.methods())
        if routine.guards_to_pass >= 0:
            return failed
