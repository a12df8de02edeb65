"""Update order: a topological sort of component and manager classes, which schedule.pyx runs.

The order satisfies each class's phase and its `before` and `after` constraints. Ties go to rank, then to the
order of definition, so the result is deterministic. A cycle, or a constraint against the phases, raises
OrderError.
"""

cimport cython

from pyengine._core.storage.layout cimport Layout, layout_of, refresh
from pyengine._core.support.interpreter cimport is_subclass

from heapq import heappop, heappush

from pyengine._core.support.errors import OrderError

cdef Py_ssize_t rules_made = 0


@cython.final
cdef class Rule:
    """One class's ordering constraints."""

    def __cinit__(self, cls, phase, tuple before not None, tuple after not None, subject=None, int rank=0):
        global rules_made
        if not all([isinstance(named, type) for named in (cls, subject or cls, *before, *after)]):
            raise TypeError("a Rule relates classes")
        self.cls = cls
        self.phase = phase
        self.before = before
        self.after = after
        self.subject = subject
        self.rank = rank
        self.serial = rules_made = rules_made + 1

    cdef bint acts(self) except -1:
        """Whether the class runs in a tick: it is a manager, or has an `update`."""
        if self.subject is not None:
            return True
        if not hasattr(self.cls, "__layout__"):  # a generic base of managers
            return False
        cdef Layout layout = layout_of(self.cls)
        refresh(layout)
        return layout.has_update

    cdef bint stands_for(self, object named) except -1:
        """Whether a constraint that names `named` covers this class. A data class means its managers."""
        if is_subclass(self.cls, named):
            return True
        if self.subject is None or not (is_subclass(self.subject, named) or is_subclass(named, self.subject)):
            return False
        return not rule_of(named).acts()


cdef Rule rule_of(object cls):
    return <Rule?>cls.__rule__


cdef list sort_rules(list present):
    """The rules in running order. Classes that are only named still pass their constraints on."""
    cdef Rule rule, first
    cdef dict wanted = dict.fromkeys(present)
    cdef dict successors = link_rules(present)
    cdef dict blockers = dict.fromkeys(successors, 0)
    cdef list ready = [], ordered = []
    for later in successors.values():
        for rule in later:
            blockers[rule] += 1
    for rule in successors:
        if not blockers[rule]:
            heappush(ready, priority(rule, wanted))
    while ready:
        first = heappop(ready)[-1]
        del blockers[first]
        if first in wanted and first.acts():
            if ordered:
                check_phases(ordered[-1], first)
            ordered.append(first)
        for rule in successors[first]:
            blockers[rule] -= 1
            if not blockers[rule]:
                heappush(ready, priority(rule, wanted))
    if blockers:
        raise cycle_error(successors, blockers)
    return ordered


def running_order(classes):
    """Those of the classes that run in a tick, in order."""
    return [rule.cls for rule in sort_rules([rule_of(cls) for cls in classes])]


cdef tuple priority(Rule rule, dict wanted):
    # A rule that does not run sorts as early as it can, so that it holds nothing else back.
    return (rule.phase.value if rule in wanted and rule.acts() else -1, rule.rank, rule.serial, rule)


cdef dict link_rules(list present):
    """The dependency graph: each rule, and each rule that they name -> the rules that must run after it."""
    cdef Rule rule, other
    cdef list rules = list(present)
    cdef dict successors = {rule: {} for rule in rules}
    cdef dict covered = {}
    for rule in rules:  # grows as it goes
        for named in rule.before + rule.after:
            covered[named] = None
            other = rule_of(named)
            if other not in successors:
                successors[other] = {}
                rules.append(other)
    cdef dict heirs = {}, servers = {}  # by class: its subclasses' and their managers' rules; its managers'
    for other in rules if covered else ():
        for base in other.cls.__mro__ + (() if other.subject is None else other.subject.__mro__):
            heirs.setdefault(base, []).append(other)
        servers.setdefault(other.subject, []).append(other)
    for named in covered:
        near = heirs.get(named, []) + [other for base in named.__mro__ for other in servers.get(base, ())]
        covered[named] = {other: None for other in near if other.stands_for(named)}
    for rule in rules:
        # Classes that share a constraint on their own base are not ordered against each other by it,
        # so `class Boss(Enemy, after=Enemy)` is no cycle.
        for named in rule.before:
            for other in covered[named]:
                if named not in other.before or rule not in covered[named]:
                    check_phases(rule, other)
                    successors[rule][other] = None
        for named in rule.after:
            for other in covered[named]:
                if named not in other.after or rule not in covered[named]:
                    check_phases(other, rule)
                    successors[other][rule] = None
    return successors


def is_loose_end(Rule rule not None, list others not None):
    """A quick test that adding the rule cannot make the others' order impossible.

    True if the rule only follows others or only precedes others, and all of those run in a phase that allows
    it.
    """
    cdef Rule other
    cdef bint follows = False, precedes = False
    for other in others:
        if other is rule:
            continue
        if names(rule.after, other) or names(other.before, rule):
            follows = True
            if not other.acts() or other.phase > rule.phase:
                return False
        if names(rule.before, other) or names(other.after, rule):
            precedes = True
            if not other.acts() or other.phase < rule.phase:
                return False
    return not (follows and precedes)


cdef inline bint names(tuple classes, Rule rule) except -1:
    for named in classes:
        if rule.stands_for(named):
            return True
    return False


cdef int check_phases(Rule first, Rule second) except -1:
    if first.phase.value > second.phase.value and first.acts() and second.acts():
        one, two = first.cls.__name__, second.cls.__name__
        raise OrderError(
            f"{one} must run before {two}, but {one} is in phase {first.phase.name} and {two} in the "
            f"earlier phase {second.phase.name}; change a phase=, or drop the before= or after="
        )
    return 0


cdef object cycle_error(dict successors, dict blocked):
    cdef Rule rule = next(iter(blocked))
    cdef list path = []
    while rule not in path:
        path.append(rule)
        rule = [other for other in blocked if rule in successors[other]][0]
    cycle = [rule, *reversed(path[path.index(rule):])]
    names = " -> ".join([rule.cls.__name__ for rule in cycle])
    return OrderError(
        f"the update order has a cycle, in which each class must run before the next: {names}; "
        "drop one before= or after= from these classes"
    )
