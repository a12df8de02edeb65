"""Whatever specialised code takes for granted may change: between calls, within one, or within a pass."""

import pytest
from sampling import pairings
from side_by_side import WorldRun, compare_calls

DEFINITIONS = """
import types

settings = types.ModuleType("settings")
settings.gravity = 9.5
step = adder(1)
numbers = [1, 2]

class Other(Plain):
    def size(self):
        return -1
"""

# Each change, after an expression that shows it.
CHANGES = [
    line.strip().split("  <-  ")
    for line in """
    self.f * 2  <-  self.f = 3
    self.f * 2  <-  self.f = 'ab'
    [self.f] == [self.f], self.f  <-  self.f = math.nan
    self.i + 1  <-  self.i = BIG
    self.i & True  <-  self.i = False
    self.i  <-  self.i = Level.HIGH
    numbers[0] + 1  <-  numbers[0] = 0.5
    self.table['a'] + 1  <-  self.table['a'] = 0.5
    [item + 1 for item in numbers]  <-  globals()['numbers'] = (5, 6)
    thing.x  <-  del thing.x
    getattr(thing, 'late', 0)  <-  thing.late = 4
    self.limit, thing.extra  <-  self.limit = thing.extra = 9
    self.scaled(2), thing.size()  <-  self.scaled, thing.size = abs, int
    thing.x, self.f  <-  vars(thing)['x'] = vars(self)['f'] = 8
    thing.size()  <-  vars(thing)['size'] = int
    thing.x  <-  thing.__dict__ = {'y': 5, 'x': 6.5}
    thing.x, thing.size()  <-  vars(thing).update({f'a{n}': n for n in range(40)}, x=7)
    thing.size(), type(thing) is Plain  <-  thing.__class__ = Other
    derived.size(), isinstance(derived, Other)  <-  Derived.__bases__ = (Other,)
    thing.extra, Plain.extra, self.limit  <-  Plain.extra = Subject.limit = 11
    thing.extra  <-  del Plain.extra
    thing.extra  <-  for n in range(1100): Plain.extra = n; thing.size()
    thing.size(), derived.size()  <-  Plain.size = Other.size
    derived.half(3)  <-  Derived.half = lambda self, value: 12
    Plain.half(3)  <-  Plain.half = staticmethod(abs)
    self.doubled  <-  Subject.doubled = property(lambda self: 13)
    thing.x, Plain(1).x  <-  Plain.x = property(lambda self: 14, lambda self, value: None)
    Plain.unit().x  <-  Plain.__init__ = lambda self, x, y: vars(self).update(x=y, y=x)
    Vector(1, 2) is vector  <-  Vector.__new__ = lambda cls, *_: self.parts[2]
    getattr(thing, 'late', 0)  <-  Plain.__getattr__ = lambda self, name: 15
    thing.x  <-  Plain.__getattribute__ = lambda self, name: 16
    Plain(1).x  <-  Plain.__setattr__ = lambda self, name, value: vars(self).update({name: -value})
    Slotted(1).x + len(log)  <-  Slotted.__del__ = lambda self: note(0)
    bool(thing)  <-  Plain.__len__ = lambda self: 0
    thing == derived, thing in [derived]  <-  Plain.__eq__ = lambda self, other: True
    thing in {thing}  <-  Plain.__hash__ = None
    (vector + vector).x  <-  Vector.__add__ = Vector.__sub__
    (vector + vector).x  <-  del Vector.__add__
    Mood.CALM.value  <-  Mood.CALM._value_ = 17
    LIMIT + 1  <-  global LIMIT; LIMIT = 0.5
    LIMIT + 1  <-  globals()['LIMIT'] = 18
    LIMIT + 1  <-  global LIMIT; del LIMIT
    abs(-2)  <-  globals()['abs'] = float
    Plain(1).size()  <-  global Plain; Plain = Other
    clamp(-5)  <-  globals()['clamp'] = abs
    settings.gravity * 2  <-  settings.gravity = 19
    settings.gravity * 2  <-  vars(settings)['gravity'] = 20
    Plain.half(3)  <-  Plain.half.__code__ = (lambda value: 21).__code__
    self.scaled(2)  <-  Subject.scaled.__code__ = (lambda self, value: 22).__code__
    thing.x  <-  observe.__code__ = (lambda *_: 23).__code__
    calls > 6  <-  run.__code__ = (lambda *_: note(24)).__code__; globals()['calls'] = 9
    clamp(-5)  <-  clamp.__defaults__ = (-3, 0)
    clamp(1)  <-  clamp.__kwdefaults__ = {'scale': 24}
    clamp(1)  <-  clamp.__kwdefaults__['scale'] = 25
    step(1)  <-  step.__closure__[0].cell_contents = 26
    step(1)  <-  del step.__closure__[0].cell_contents
    """.strip().splitlines()
]

# Ways to make the change in mid-method. Calling `locals` keeps a function from being inlined.
WAYS = {
    "inlined": "change(self, thing)",
    "from Python": "(lambda self, thing: locals() and change(self, thing))(self, thing)",
    "from a finalizer": "self.fuse = None",
}

METHOD = """
class Fuse:
    def __init__(self, *arguments):
        self.arguments = arguments

    def __del__(self):
        if is_armed:
            change(*self.arguments)

def prepare(self):
    self.parts = Plain(1, 2.5), Derived(3), Vector(1, 2)
    self.fuse = Fuse(self, self.parts[0])

def observe(self, thing, derived, vector):
    return {read}

def change(self, thing):
    {change}

def run(self, dt):
    global calls, is_armed
    thing, derived, vector = self.parts
    calls += 1
    first = observe(self, thing, derived, vector)
    if calls == 5:
        is_armed = True
        {way}
        is_armed = False
    seen.append(None)
    second = observe(self, thing, derived, vector)
    seen[-1] = note((first, second))

calls, is_armed, seen = 0, False, []
"""
ALONE = """
def before(self, n):
    if n < 4:
        prepare(self)
"""
IN_A_WORLD = """
class Lead(Performer):
    update, start = run, prepare
"""


def check(change, way, surroundings, *arguments, **options):
    source = DEFINITIONS + METHOD.format(read=change[0], change=change[1], way=WAYS[way]) + surroundings
    run = compare_calls(source, *arguments, **options)
    assert run.native_calls
    fifth = run.game["seen"][4]
    assert fifth is None or repr(fifth[0]) != repr(fifth[1]), "the change raises, or shows"


@pytest.mark.parametrize(("change", "way"), pairings(CHANGES, WAYS), ids=str)
def test_a_change_in_mid_method_shows_at_once(change, way):
    check(change, way, ALONE)


@pytest.mark.parametrize(("change", "way"), pairings(CHANGES, list(WAYS)[::-1]), ids=str)
def test_a_change_in_mid_pass_shows_to_the_rest_of_it(change, way):
    """It is made by the second of three entities, in the second tick."""
    check(change, way, IN_A_WORLD, WorldRun, calls=3)
