"""Dropping locals that are never read again, so that more paths share one version of the code.

Python keeps a local's object until the call ends, and a finalizer or a weak reference can tell. So a dead
local goes only if nothing could see its object die.
"""

from pyengine._core.intrinsics import primitives
from pyengine.compiler.ir import doubles, makers
from pyengine.compiler.ir.builder import Builder
from pyengine.compiler.ir.state import State, Value

# These, like the plain classes of `doubles`, have no finalizer and take no weak reference.
_INERT_CLASSES = str, range
_INERT_MAKERS = makers.test, makers.text, makers.transform, makers.new_tuple, primitives.build_list


def dead_locals(state: State) -> dict[int, bool]:
    """Map each dead local's slot to whether it belongs to the engine's hidden code."""
    return {
        base + index: body.is_hidden
        for body, position, base in state.activations()
        for index in range(body.local_count - (position < 0))
        if not body.live[max(position, 0)] >> index & 1
    }


def drop_dead_locals(builder: Builder) -> None:
    state = builder.state
    dead = dead_locals(state)
    needed = state.reachable(value for index, value in enumerate(state.slots) if index not in dead)
    for index, is_hidden in dead.items():
        if is_hidden or can_drop_early(state, state.slots[index], needed):
            state.slots[index] = builder.unbound
    if state.owned:
        builder.sweep()


def can_drop_early(state: State, value: Value, needed: set[Value]) -> bool:
    """Whether dropping a value early is unobservable.

    A virtual object that is `needed` by another name may yet be materialised, and be given a weak reference.
    """
    if value in state.virtuals:
        maker, parts, _ = state.virtuals[value]
        if value in needed and maker not in _INERT_MAKERS and not doubles.is_plain(maker):
            return False
        return all(can_drop_early(state, part, needed) for part in parts)
    if value in state.owned or value in state.borrowed:  # a borrowed one may yet lose its holder
        cls = state.types[value]
        return doubles.is_plain(cls) or any(cls is inert for inert in _INERT_CLASSES)
    return True
