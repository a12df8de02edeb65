"""An object dies where it would in Python, and what its finalizer does is seen at once."""

import gc

import pytest
from sampling import pairings
from side_by_side import compare_calls, compare_failing_guards, compare_with_little_time

PROGRAM = """
class Wrecker(Plain):
    def __del__(self):
        wreck(self.x)

def wreck(subject):
    '''Free all that the method may have borrowed.'''
    note("wrecked")
    subject.items.clear()
    subject.f, subject.items, subject.text = "ab", [7, 8], "new" * len(log)
    subject.thing, subject.position = Slotted(5, 6), Vec2(7, 8)

def watched(subject):
    made = Plain(0)
    subject.watcher = ref(made, lambda _: wreck(subject))
    return made

def suspended(subject):
    def steps():
        try:
            yield
        finally:
            wreck(subject)
    made = steps()
    next(made)
    return made

def doomed(subject):
    return {victim}

def before(self, n):
    self.f, self.items, self.text = n + 0.5, [[n], [2]], "old" * (n + 1)
    self.thing, self.position = Plain(n), Vec2(n, 1)
    self.held, self.slot = None, Slotted(None)
    self.row, self.table, self.seen, self.queue = [None], {{"a": None}}, set(), deque(maxlen=1)
    {keep}

def run(self, n):
    global held
    thing, text, position, first, f = self.thing, self.text, self.position, self.items[0], self.f
    for item in self.items:
        note("before")
        {drop}
        note("after")
        note((thing.x, text, position.x, first, f, item, self.f * 2, self.thing.x, self.position, self.text))
"""

VICTIMS = {
    "with __del__": "Wrecker(subject)",
    "with a weak reference": "watched(subject)",
    "a generator": "suspended(subject)",
    "within others": "Plain((1, frozenset([Wrecker(subject)])), {'a': [1]})",
    "in a closure": "adder(Wrecker(subject))",
    "behind many": "(*[object() for _ in range(300)], Wrecker(subject))",
}
# Where it is kept, and how it is dropped.
DEATHS = {
    "attribute": ("self.held = doomed(self)", "self.held = None"),
    "attribute by a number": ("self.held = doomed(self)", "self.held = 1.5"),
    "deleted attribute": ("self.held = doomed(self)", "del self.held"),
    "slot": ("self.slot.x = doomed(self)", "self.slot.x = 1000"),
    "global": ("global held; held = doomed(self)", "held = n"),
    "list item": ("self.row[0] = doomed(self)", "self.row[0] = True"),
    "popped": ("self.row[0] = doomed(self)", "self.row.pop()"),
    "deleted item": ("self.row[0] = doomed(self)", "del self.row[0]"),
    "dict value": ("self.table['a'] = doomed(self)", "self.table['a'] = ()"),
    "deleted key": ("self.table['a'] = doomed(self)", "del self.table['a']"),
    "end of a deque": ("self.queue.append(doomed(self))", "self.queue.append(1)"),
    "unused result": ("pass", "doomed(self)"),
    "argument": ("pass", "clamp(0, scale=bool(doomed(self)))"),
    "rebound local": ("pass", "local = doomed(self); note('held'); local = None"),
    "elided holder": ("pass", "local = Plain([doomed(self)]); note('held'); local = None"),
    "local that outlives the attribute": (
        "self.held = doomed(self)",
        "local = self.held\n        self.held = None\n        note('held')\n        del local",
    ),
    "local that is never read": (
        "self.held = doomed(self)",
        "local = self.held\n        self.held = None\n        note('held')",
    ),
    "end of a loop": ("pass", "for _ in (doomed(self), 1): note('turn')"),
    "unwinding": ("pass", "with Scope(True): (doomed(self), 1 / 0)"),
}


def program(victim, death):
    keep, drop = DEATHS[death]
    return PROGRAM.format(victim=VICTIMS[victim], keep=keep, drop=drop)


@pytest.mark.parametrize(("death", "victim"), pairings(DEATHS, VICTIMS))
def test_a_finalizer_runs_at_its_moment(victim, death):
    assert compare_calls(program(victim, death), calls=3).native_calls == 3


@pytest.mark.parametrize("death", ["attribute", "popped", "elided holder", "unwinding"])
def test_it_does_in_generic_frames_too(death):
    assert compare_with_little_time(program("with __del__", death))
    assert compare_failing_guards(program("with __del__", death), follow=False, step=3)


def test_one_that_only_a_dying_object_holds_twice_runs_before_python_next_does():
    victim = "(Plain(Wrecker(subject)),) * 2"
    source = PROGRAM.format(victim=victim, keep="self.held = doomed(self)", drop="self.held = None; opaque()")
    assert compare_calls(source, calls=3).native_calls == 3


def test_more_objects_may_die_than_can_wait_to_be_freed():
    source = """
        def run(self, n):
            first = self.items
            for turn in range(200):
                self.items = [turn, Vec2(turn, n)]
                last = self.items[1]
            return first, last
    """
    assert compare_calls(source).native_calls


def test_garbage_may_be_collected_at_any_allocation():
    source = """
        class Litter:
            def __del__(self):
                self.subject.thing, self.subject.items = Plain(1, 2), [1.5, 2.5]

        def run(self, n):
            found = []
            for turn in range(60):
                litter = Litter()
                litter.subject, litter.cycle = self, litter
                thing, items = self.thing, self.items
                found.append([(thing.x, turn), Plain(items[0]), {"a": [thing.y]}, items[:]])
            return found

        def before(self, n):
            self.thing, self.items = Plain(1, 2), [1.5, 2.5]
    """
    thresholds = gc.get_threshold()
    gc.set_threshold(3)
    try:
        assert compare_calls(source, calls=3).native_calls
    finally:
        gc.set_threshold(*thresholds)


def test_a_local_that_is_not_read_again_keeps_an_object_that_a_callee_refers_to_weakly():
    source = """
        def watch(subject, thing):
            note("watching")
            subject.watcher = ref(thing)

        def run(self, n):
            thing = Plain(n)
            watch(self, thing)
            note(self.watcher() is None)
            self.watcher = None
    """
    assert compare_calls(source, calls=3).native_calls == 3


def test_dead_locals_keep_their_objects_among_many_combinations_of_types():
    branches = "".join(
        f"""
            v{bit} = 1.5
            if n >> {bit} & 1:
                v{bit}, dead{bit} = "text", Plain({bit})
                watchers.append(ref(dead{bit}))"""
        for bit in range(6)
    )
    source = f"""
        def run(self, n):
            watchers = []{branches}
            return [watcher() is None for watcher in watchers], v0, v1, v2, v3, v4, v5
    """
    assert compare_calls(source, calls=64).native_calls == 64
