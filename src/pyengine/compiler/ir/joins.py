"""Joining paths, by basic block versioning.

Each place where paths meet has a few versions of the code that follows, each for one state. A path that can
supply a version's state jumps to it. One that cannot begins another, having first dropped whatever it knows
that the others did not, so that the next path is likelier to fit.
"""

from array import array
from typing import Any, NamedTuple

from pyengine._core.intrinsics import primitives
from pyengine._core.vm.ir.frames import suspended_generator
from pyengine.compiler.ir import makers
from pyengine.compiler.ir.body import LOOP_HEADER, STATEMENT
from pyengine.compiler.ir.builder import Builder
from pyengine.compiler.ir.bytecode import Unsupported
from pyengine.compiler.ir.emitter import is_data, is_number
from pyengine.compiler.ir.liveness import dead_locals, drop_dead_locals
from pyengine.compiler.ir.state import LASTING, UNSHADOWED, Exit, State, Value, Virtual

FREE_VERSIONS = 10  # beyond these, values of different types are boxed so that they fit one version
MOST_VERSIONS = 40
# Virtual objects whose parts may be of any type.
_FLEXIBLE = (
    makers.new_tuple,
    makers.new_instance,
    primitives.build_list,
    primitives.make_cell,
    suspended_generator,
)


class Version(NamedTuple):
    state: State
    entry: int


class Joins:
    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._versions: dict[str, bytes] = {}  # by join: (archive index, entry) pairs, one for each version
        # How many loops were being unrolled when a header was first met.
        self._unrolled: dict[object, int] = {}

    def arrive(self) -> bool:
        """Returns whether the path has ended, in a jump to code that was there already."""
        builder = self._builder
        state, kind = builder.state, builder.state.join
        drop_dead_locals(builder)
        self._prune(kind is STATEMENT)
        turns = sorted(v.detail for v in state.virtuals.values() if v.maker is makers.unrolled_iterator)
        # Store only a string and bytes, which make no work for the garbage collector.
        key = repr(([(id(body), position, base) for body, position, base in state.activations()], turns))
        archive, kept = builder.routine.archive, array("q", self._versions.get(key, b""))
        versions = [Version(archive.get(kept[at]), kept[at + 1]) for at in range(0, len(kept), 2)]
        if versions and (self._jump_to_any(versions) or self._generalise(versions)):
            return True
        if len(versions) == MOST_VERSIONS:
            raise Unsupported("its values have too many combinations of types")
        if kind is LOOP_HEADER and (versions or self._is_unrolled_no_more(len(turns))):
            # The body may join an earlier iteration's and never reach a LOOP jump, so poll here.
            poll = builder.emit("LOOP", exit=state.copy(Exit.POLL))
            builder.routine.loop_to(poll, builder.routine.here())
        state.join = 0
        kept.extend((archive.put(state), builder.routine.here()))
        self._versions[key] = kept.tobytes()
        return False

    def _is_unrolled_no_more(self, unrolled: int) -> bool:
        return self._unrolled.setdefault(self._builder.state.activations(), unrolled) != unrolled

    def _generalise(self, versions: list[Version]) -> bool:
        state, boxes = self._builder.state, len(versions) >= FREE_VERSIONS
        if boxes:
            self._fill_dead_locals(versions)
        for version in versions:
            Widening(self._builder, version.state, boxes).run()
            shared = {(key[0], key[2]) for key in version.state.known}
            state.known = {k: v for k, v in state.known.items() if not boxes and (k[0], k[2]) in shared}
        self._builder.sweep()
        self._prune(False)
        return self._jump_to_any(versions)

    def _fill_dead_locals(self, versions: list[Version]) -> None:
        """Give None to each dead local in which some version keeps an object, so that all fit one."""
        builder = self._builder
        for index in dead_locals(builder.state):
            if builder.state.slots[index] == builder.unbound and any(
                version.state.slots[index] != builder.unbound for version in versions
            ):
                builder.state.slots[index] = builder.none

    def _prune(self, keeps_numbers: bool) -> None:
        state = self._builder.state
        live, known = state.reachable(state.slots), {}
        for key, value in state.known.items():
            if key[0] not in LASTING or (key[1] > 0 and key[1] not in live):
                continue
            if keeps_numbers or key[0] is UNSHADOWED or (value > 0 and not is_number(state.types[value])):
                known[key] = value
                live.add(value)
        state.known = known
        state.types = {value: state.types[value] for value in live if value > 0}
        state.borrowed &= live
        state.virtuals = {value: virtual for value, virtual in state.virtuals.items() if value in live}

    def _jump_to_any(self, versions: list[Version]) -> bool:
        for version in versions:
            sources = Matching(self._builder, version.state).run()
            if sources is not None:
                self._jump(version, sources)
                return True
        return False

    def _jump(self, version: Version, sources: dict[Value, Value]) -> None:
        builder = self._builder
        state, wanted = builder.state, version.state
        if wanted.checked:
            builder.revalidate()
        spare = set(state.owned)
        for target, source in sources.items():
            if target in wanted.owned and source not in spare:
                builder.emit("RETAIN", 0, source)
            spare.discard(source)
        moves = ordered_moves({t: s for t, s in sources.items() if t != s and t not in wanted.virtuals})
        for index in range(0, len(moves) - 1, 2):
            builder.emit("MOVE_TWO", *moves[index], *moves[index + 1])
        if len(moves) % 2:
            builder.emit("MOVE", *moves[-1])
        if state.join is LOOP_HEADER:
            builder.routine.loop_to(builder.emit("LOOP", exit=wanted.copy(Exit.POLL)), version.entry)
        elif not builder.routine.repeat(version.entry):
            builder.routine.link(builder.emit("JUMP"), version.entry)


def ordered_moves(sources: dict[Value, Value]) -> list[tuple[Value, Value]]:
    """Order a parallel move as (target, source) pairs. Register 0 is the temporary that breaks a cycle."""
    moves = []
    while sources:
        needed = set(sources.values())
        free = [target for target in sources if target not in needed]
        if not free:
            saved = next(iter(sources))
            moves.append((0, saved))
            sources = {target: 0 if source == saved else source for target, source in sources.items()}
        moves += [(target, sources.pop(target)) for target in free]
    return moves


def _same_form(virtual: Virtual, other: Virtual | None) -> bool:
    return (
        other is not None
        and virtual.maker is other.maker
        and len(virtual.parts) == len(other.parts)
        and virtual.detail == other.detail
    )


class Matching:
    """Finds, for each register of a version, where the present state has its value."""

    def __init__(self, builder: Builder, wanted: State) -> None:
        self._builder, self._state, self._wanted = builder, builder.state, wanted
        self._sources: dict[Value, Value] = {}
        self._virtuals: set[Value] = set()

    def run(self) -> dict[Value, Value] | None:
        if not all(map(self._fits, self._wanted.slots, self._state.slots)):
            return None
        for (kind, owner, name), target in self._wanted.known.items():
            source = self._state.known.get((kind, self._sources.get(owner, owner), name))
            if source is None or not self._fits(target, source):
                return None
        return self._sources

    def _fits(self, target: Value, source: Value) -> bool:
        state, wanted = self._state, self._wanted
        if target < 0 or target in self._sources:
            return source == self._sources.get(target, target)
        self._sources[target] = source
        cls, given = wanted.types[target], self._builder.cls(source)
        virtual = wanted.virtuals.get(target)
        if virtual is not None:
            if (
                cls is not given
                or source in self._virtuals
                or not _same_form(virtual, state.virtuals.get(source))
            ):
                return False
            self._virtuals.add(source)
            return all(map(self._fits, virtual.parts, state.virtuals[source].parts))
        if source in state.virtuals or source == self._builder.unbound:
            return False
        if cls is not given and (cls is not None or is_number(given)):
            return False
        if target in wanted.owned:
            return True
        return source not in state.owned and (target in wanted.borrowed or source not in state.borrowed)


class Widening:
    """Makes the present state as general as a version's, wherever the two have the same shape."""

    def __init__(self, builder: Builder, other: State, boxes: bool) -> None:
        self._builder, self._state, self._other, self._boxes = builder, builder.state, other, boxes
        self._widened: dict[tuple[Value, Value], Value] = {}
        self._seen: set[Value] = set()

    def run(self) -> None:
        state, builder = self._state, self._builder
        for index, target in enumerate(self._other.slots):
            value = state.slots[index]
            is_condition = index >= state.base + state.body.local_count and value in (
                builder.true,
                builder.false,
            )
            if self._boxes or not is_condition:  # a branch is likely to follow, which a constant decides
                state.slots[index] = self._widen(value, target)

    def _widen(self, value: Value, target: Value) -> Value:
        if (value, target) not in self._widened:
            self._widened[value, target] = self._widen_once(value, target)
            self._seen.add(value)
        return self._widened[value, target]

    def _cls(self, target: Value) -> type | None:
        return self._builder.cls(target) if target < 0 else self._other.types[target]

    def _widen_once(self, value: Value, target: Value) -> Value:
        builder, state = self._builder, self._state
        if (value < 0 and value == target) or builder.unbound in (value, target):
            return value
        virtual = state.virtuals.get(value)
        if virtual is not None:
            if value not in self._seen and self._is_alike(virtual, self._other.virtuals.get(target)):
                parts = tuple(map(self._widen, virtual.parts, self._other.virtuals[target].parts))
                if value in state.virtuals:
                    state.virtuals[value] = Virtual(virtual.maker, parts, virtual.detail)
                return value
            if not self._boxes or virtual.maker is makers.running_generator:
                return value
            builder.materialise(value)
        cls = builder.cls(value)
        if cls is not self._cls(target):
            return self._without_type(value) if self._boxes else value
        if (value in self._seen and value > 0) or (
            value < 0 and (self._boxes or is_data(builder.value(value)))
        ):
            value = builder.copy(value)
        if self._boxes and value in state.borrowed and target in self._other.owned:
            builder.retain(value)
        return value

    def _is_alike(self, virtual: Virtual, other: Any) -> bool:
        if not _same_form(virtual, other):
            return False
        builder = self._builder
        return virtual.maker in _FLEXIBLE or all(
            builder.cls(part) is self._cls(target)
            and (part == target or all(v > 0 or is_data(builder.value(v)) for v in (part, target)))
            for part, target in zip(virtual.parts, other.parts, strict=True)
        )

    def _without_type(self, value: Value) -> Value:
        builder = self._builder
        result = builder.boxed(value)
        if result == value or result < 0:
            result = builder.copy(result)
            if result not in self._state.owned:
                builder.retain(result)
            self._state.types[result] = None
        return result
