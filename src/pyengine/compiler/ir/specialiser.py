"""Compiling one path: following the generic form until it ends, joins another path or needs a probe.

`Compilation.follow` calls `extend`. This is an abstract interpreter: stack and local operations change only
the `State`, and emit nothing. Each call is given to the rules, inlined, or emitted as a generic call into
CPython.
"""

from collections.abc import Sequence
from time import perf_counter
from typing import Any

from pyengine._core.intrinsics import primitives
from pyengine._core.intrinsics.engine import component_in_row
from pyengine._core.vm.ir.frames import add_traceback, escape_generator, suspended_generator, unbound_local
from pyengine.compiler.ir import makers, runtime
from pyengine.compiler.ir.body import STATEMENT, OutOfTime
from pyengine.compiler.ir.builder import Builder
from pyengine.compiler.ir.bytecode import (
    APPLY,
    BRANCH,
    CALL,
    CALL_SPREAD,
    CONSTANT,
    COPY,
    FETCH,
    FOR,
    JUMP,
    LOAD,
    POP,
    RERAISE,
    RETURN,
    STORE,
    SWAP,
    TAKE,
    UNPACK,
    Unsupported,
)
from pyengine.compiler.ir.emitter import NeedsPython, Probe
from pyengine.compiler.ir.joins import Joins
from pyengine.compiler.ir.liveness import can_drop_early
from pyengine.compiler.ir.rules import calls, sequences, structure
from pyengine.compiler.ir.rules.registry import Inline, Raise, Resume
from pyengine.compiler.ir.state import Exit, State, Value, Virtual


class Specialiser:
    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._joins = Joins(builder)

    def extend(self, state: State) -> None:
        builder = self._builder
        builder.resume(state)
        try:
            self._follow(builder.state)
        except NeedsPython:
            builder.emit("JUMP", exit=builder.state.copy(Exit.PYTHON))
        except (Probe, OutOfTime):
            builder.emit("JUMP", exit=builder.state.copy(Exit.PROBE))
        finally:
            builder.suspend()

    def _follow(self, state: State) -> None:
        builder, slots = self._builder, state.slots
        if state.thrown:
            error, state.thrown = state.thrown, 0
            self._unwind(error, False)
        elif state.exit is Exit.POLL:
            builder.generic(builder.constant(runtime.poll), (), (), 0)
            state.go_to(state.position)
        while True:
            if state.owned:
                builder.sweep()
            if state.join and self._joins.arrive():
                return
            operation, a, b, c = state.body.instructions[state.position]
            following = state.position + 1
            if operation is LOAD or operation is FETCH or operation is TAKE:
                if operation is LOAD and slots[state.base + a] == builder.unbound:
                    self._generic(builder.constant(unbound_local), [builder.constant(b)], (), 0, True)
                slots.append(slots[state.base + a])
                if operation is TAKE:
                    slots[state.base + a] = builder.unbound
            elif operation is CONSTANT:
                slots.append(builder.constant(a))
            elif operation is STORE:
                if builder.maker(slots[-1]) is primitives.missing_key:
                    builder.materialise(slots[-1])  # now, while its context is the right one
                if builder.maker(slots[-1]) is not component_in_row:
                    builder.settled(slots[-1])
                slots[state.base + a] = slots.pop()
            elif operation is POP:
                slots.pop()
            elif operation is COPY:
                slots.append(slots[-a])
            elif operation is SWAP:
                slots[-1], slots[-a] = slots[-a], slots[-1]
            elif operation is JUMP:
                following = a
            elif operation is BRANCH:
                outcome = builder.decide(self._condition())
                if slots[-1] > 0:
                    state.substitute(slots[-1], builder.constant(outcome))
                slots.pop()
                following = a if outcome is b else following
            elif operation is FOR:
                if builder.cls(slots[-1]) is None and not builder.maker(slots[-1]):
                    ended = builder.decide(builder.test("SAME", slots[-1], builder.absent))
                else:
                    ended = slots[-1] == builder.absent
                if ended:
                    del slots[-2:]
                    following = a
            elif operation is UNPACK:
                slots[-1:] = sequences.tuple_items(builder, slots[-1], a)[::-1]
            else:
                if self._transfer(operation, a, b, c):
                    return
                if perf_counter() > builder.deadline:
                    raise OutOfTime
                continue
            state.go_to(following)

    def _condition(self) -> Value:
        """The bool on the stack, which a generic operation may have given as an object."""
        builder = self._builder
        value = builder.state.slots[-1]
        return value if builder.cls(value) is bool else builder.test("SAME", value, builder.true_object)

    def _transfer(self, operation: object, a: Any, b: Any, c: Any) -> bool:
        """A call, a return or the like. Returns whether the path has ended."""
        builder = self._builder
        state, slots = builder.state, builder.state.slots
        if operation is APPLY:
            self._call(builder.constant(a), [*slots[len(slots) - b :], *map(builder.constant, c)], (), b)
        elif operation is CALL:
            if not state.callers:  # every path needs the types of the arguments
                for index in range(1, len(slots)):
                    builder.typed(slots[index])
            function, *arguments = [value for value in slots[-a - 2 :] if value != builder.unbound]
            self._call(function, arguments, b, a + 2)
        elif operation is CALL_SPREAD:
            self._call_spread()
        elif not state.callers:
            self._finish(operation is RETURN)
            return True
        elif operation is RERAISE:
            self._unwind(slots.pop(), True)
        else:
            self._return(operation is RETURN)
        return False

    def _call_spread(self) -> None:
        builder = self._builder
        function, *packed = [value for value in builder.state.slots[-4:] if value != builder.unbound]
        spread = None if builder.state.careful else calls.spread(builder, function, *packed)
        if spread is None:
            packed = [value for value in builder.state.slots[-4:] if value != builder.unbound]
            self._generic(packed[0], packed[1:], None, 4, False)
        else:
            self._call(function, spread[0], spread[1], 4)

    def _call(self, function: Value, arguments: list[Value], names: tuple[str, ...], consumed: int) -> None:
        builder = self._builder
        state = builder.state
        outcome, continuations = (
            (None, []) if state.careful else calls.resolve(builder, function, arguments, names)
        )
        if not state.callers and not isinstance(outcome, Inline):
            raise Unsupported(calls.why_not_inlined(builder, function))
        if outcome is None:
            function, arguments = calls.unbind(builder, function, arguments)
        if outcome is None and not names:
            outcome, function, arguments = structure.without_objects(builder, function, arguments, consumed)
        if outcome is None:
            self._generic(function, arguments, names, consumed, calls.is_direct(builder, function, arguments))
        elif isinstance(outcome, Resume):
            _, slots, (body, position) = state.virtuals[outcome.generator]
            state.virtuals[outcome.generator] = Virtual(makers.running_generator, ())
            state.slots[-consumed:] = [outcome.generator]
            state.enter(body, slots, position)
        else:
            del state.slots[len(state.slots) - consumed :]
            for body, given in continuations:
                state.enter(body, given, -1)
            if isinstance(outcome, Inline):
                state.enter(outcome.body, outcome.slots, 0)
            elif isinstance(outcome, Raise):
                self._unwind(outcome.error, False)
            else:
                state.slots.append(outcome)
                state.go_to(state.position + 1)

    def _generic(
        self,
        function: Value,
        arguments: Sequence[Value],
        names: tuple[str, ...] | None,
        consumed: int,
        is_direct: bool,
    ) -> None:
        """Leave a call to CPython. With no `names`, the arguments are to be spread."""
        builder = self._builder
        state, weight = builder.state, int(not calls.is_engines(builder, function, arguments))
        if not is_direct:
            for index, (body, position, _) in enumerate(reversed(state.activations())):
                if not body.is_hidden or (names is None and index == 0):
                    count = None if names is None else len(arguments)
                    trampoline = builder.constant(body.trampoline(position, count, names or ()))
                    function, arguments, names = trampoline, [function, *arguments], ()
                    weight += 1
        state.slots.append(builder.generic(function, arguments, names or (), consumed, weight))
        state.go_to(state.position + 1)
        raise Probe

    def _return(self, is_final: bool) -> None:
        builder = self._builder
        state = builder.state
        body, result = state.body, state.slots.pop()
        if body.is_generator:
            generator = state.slots[state.base - 1]
            if is_final:
                sequences.exhaust(builder, generator)
                result = builder.absent
            else:
                live, needed = body.live[state.position + 1], state.reachable([result, *state.slots])
                slots = [
                    value
                    if index >= body.local_count
                    or live >> index & 1
                    or not can_drop_early(state, value, needed)
                    else builder.unbound
                    for index, value in enumerate(state.slots[state.base :])
                ]
                detail = body, state.position + 1
                state.virtuals[generator] = Virtual(suspended_generator, (*slots, builder.none), detail)
        state.leave()
        if body.is_generator:
            state.slots.pop()
        state.slots.append(result)
        state.go_to(state.position + 1)
        is_condition = builder.cls(result) is bool or result in (builder.none, builder.absent)
        if not state.join and not is_condition and body.has_branches and state.callers:
            state.join = STATEMENT

    def _unwind(self, error: Value, is_traced: bool) -> None:
        builder = self._builder
        state = builder.state
        while True:
            body = state.body
            if not is_traced and not body.is_hidden:
                frame = builder.constant(body.stand_in(state.position)), builder.constant(body.globals)
                if builder.maker(error) is primitives.missing_key:
                    maker, parts, detail = state.virtuals[error]
                    state.virtuals[error] = Virtual(maker, parts + frame, detail)
                else:
                    builder.make(add_traceback, [error, *frame], weight=2)
            handler = body.handlers[state.position]
            if handler is not None:
                break
            if body.is_generator:
                sequences.exhaust(builder, state.slots[state.base - 1])
                error = builder.make(escape_generator, [error])
            state.leave()
            is_traced = False
        position, height, wants_position = handler
        state.slots[state.base + height :] = [builder.none, error] if wants_position else [error]
        state.go_to(position)

    def _finish(self, returns: bool) -> None:
        builder = self._builder
        state = builder.state
        result = builder.materialise(state.slots[-1])
        builder.sweep()
        if returns:
            register, form = builder.operand(result)
            builder.emit("RETURN", 0, register, result == builder.none, form, result in state.owned)
        else:
            if result not in state.owned:
                builder.retain(result)
            builder.emit("RAISE", 0, result)
