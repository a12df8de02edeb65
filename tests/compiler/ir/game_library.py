"""The classes and functions that the programs under test use. Each run has its own copy of them."""

import collections
import contextlib
import dataclasses  # noqa: F401
import enum
import functools
import math
import random
import sys  # noqa: F401
import weakref

from game_values import Data, Frozen, Level, Pair, Side  # noqa: F401

import pyengine as pe

Vec2, Box, deque, ref = pe.Vec2, pe.Box, collections.deque, weakref.ref
FIRST = 0  # the subject of the first call
BIG = 2**70 + 1
LIMIT = 7
TABLE = {}
log = []
score = 0
rng = random.Random()


def note(value):
    log.append(value)
    return value


def opaque(value=None):
    """It is never inlined, so Python runs in the middle of its caller."""
    return locals()["value"]


def clamp(value, low=-1, high=2.5, *, scale=1):
    if value < low:
        return low
    return high if value > high else value * scale


def total(*numbers, **named):
    return sum(numbers) + named.get("extra", 0) + len(named)


def forward(function, /, *arguments, **named):
    return function(*arguments, **named)


def factorial(n):
    return 1 if n <= 1 else n * factorial(n - 1)


def adder(amount):
    return lambda value, more=0: value + amount + more


def counter():
    count = 0

    def step(by=1):
        nonlocal count
        count += by
        return count

    return step


def look_up(mapping, key):
    return mapping[key]


def or_else(mapping, key, default):
    try:
        return mapping[key]
    except KeyError:
        return default
    finally:
        note("looked")


def check(value):
    if value > 2:
        raise Trouble(value)
    return value


def count_up(stop, step=1):
    n = 0
    while n < stop:
        yield n
        n += step
    return "done"


def noted(items):
    for item in items:
        note(item)
        yield item


def guarded(items):
    try:
        yield from items
    finally:
        note("closed")


class Trouble(Exception):
    pass


class Mood(enum.Enum):
    CALM = 1
    ANGRY = 2.5
    ASLEEP = 3

    def next(self):
        return Mood.ANGRY if self is Mood.CALM else Mood.CALM


class Plain:
    SHOWN = "x", "y", "extra"
    made = 0
    extra = 0.5

    def __init__(self, x, y=0):
        self.x = x
        self.y = y

    def size(self):
        return abs(self.x) + abs(self.y)

    @classmethod
    def unit(cls):
        return cls(1, 0.0)

    @staticmethod
    def half(value):
        return value / 2


class Derived(Plain):
    def __init__(self, x, y=1):
        super().__init__(y, x)
        self.extra = x

    def size(self):
        return super().size() + 1


class Slotted:
    SHOWN = __slots__ = "x", "y"
    __init__, size = Plain.__init__, Plain.size


class Noting:
    def __set_name__(self, owner, name):
        self.name = "_" + name

    def __get__(self, instance, owner):
        return self if instance is None else getattr(instance, self.name)

    def __set__(self, instance, value):
        setattr(instance, self.name, note(value))


class Managed(Plain):
    SHOWN = "_x", "_y", "extra"
    y = Noting()

    @property
    def x(self):
        return self._x

    @x.setter
    def x(self, value):
        self._x = min(value, 100)

    @functools.cached_property
    def extra(self):
        return note(self._x)


class Proxy:
    SHOWN = ("target",)

    def __init__(self, x, y=0):
        object.__setattr__(self, "target", Plain(x, y))

    def __getattr__(self, name):
        return getattr(self.target, note(name))

    def __setattr__(self, name, value):
        setattr(self.target, name, value)


class Mortal(Plain):
    def __del__(self):
        log.append(("died", self.x))


class Vector:
    SHOWN = "x", "y"
    __init__ = Plain.__init__

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y) if isinstance(other, Vector) else NotImplemented

    def __sub__(self, other):
        return Vector(self.x - other.x, self.y - other.y)

    def __radd__(self, other):
        return self if other == 0 else NotImplemented

    def __iadd__(self, other):
        if not isinstance(other, Vector):
            return NotImplemented
        self.x += other.x
        self.y += other.y
        return self

    def __mul__(self, factor):
        if not isinstance(factor, int | float):
            return NotImplemented
        return Vector(self.x * float(factor), self.y * float(factor))

    __rmul__ = __mul__

    def __neg__(self):
        return Vector(-self.x, -self.y)

    def __abs__(self):
        return math.hypot(self.x, self.y)

    def __eq__(self, other):
        return self.x == other.x and self.y == other.y if type(other) is Vector else NotImplemented

    def __lt__(self, other):
        return abs(self) < abs(other) if type(other) is Vector else NotImplemented

    def __bool__(self):
        return self.x != 0 or self.y != 0

    def __iter__(self):
        yield self.x
        yield self.y

    def __getitem__(self, index):
        return (self.x, self.y)[index]

    def __call__(self, scale=1):
        return self.x * float(scale)


class Bag:
    SHOWN = ("items",)

    def __init__(self, items):
        self.items = list(items)

    def __len__(self):
        return len(self.items)

    def __getitem__(self, index):
        return self.items[index]

    def __setitem__(self, index, value):
        self.items[index] = value

    def __contains__(self, value):
        return sum(item == value for item in self.items)


class Scope:
    def __init__(self, swallows=False):
        self.swallows = swallows

    def __enter__(self):
        return note(1)

    def __exit__(self, cls, error, traceback):
        note(error)
        return self.swallows


@contextlib.contextmanager
def scoped():
    note("in")
    try:
        yield 2
    finally:
        note("out")


class Subject:
    """What a program calls `self`. Those of different numbers have attributes of different types."""

    SHOWN = (
        *(
            "i",
            "f",
            "g",
            "flag",
            "text",
            "items",
            "more",
            "pair",
            "table",
            "seen",
            "queue",
            "position",
            "box",
        ),
        *("vector", "thing", "things", "mood", "late", "hp", "speed", "awake", "limit"),
    )
    limit = 3

    def __init__(self, n):
        self.i = (3, -2, 2**62, 1000)[n % 4]
        self.f, self.g = (1.5, 2, -0.0, 1234.5)[n % 4], (0.25, -3.5, 7, True)[n % 4]
        self.flag, self.text = n % 2 == 0, ("a", "héllo wörld", "", "b")[n % 4]
        self.items = [[1, 2, 3], [0.5, 2, -1.5, 4], [], [2000, 1.0]][n % 4]
        self.more = self.items if n % 4 == 1 else [2, 0.5]
        self.pair = ((1, 2), (0.5, -1), Pair(0, 1), (3.0, 4.0))[n % 4]
        self.table = (dict, dict, collections.Counter, collections.OrderedDict)[n % 4](TABLE)
        self.seen, self.queue = {1, 2, "a", (0, 1)}, deque([1, 2.5], maxlen=(3, 6)[n % 2])
        self.position, self.box = Vec2(n, 2), Box(0, n, 4, 3)
        self.vector, self.mood = Vector(n, 0.5), list(Mood)[n % 3]
        self.things = [Plain(1, 2.5), Slotted(2, n), Data(0.5), Derived(3), Managed(1), Proxy(2)][n : n + 3]
        self.thing = self.things[0] if self.things else Plain(n)
        self.hp, self.speed, self.awake = 5 + n, 0.5 * n, n % 3 == 0
        self.callback = (adder(n), self.scaled, abs, counter())[n % 4]

    def scaled(self, value):
        return value * 0.5 + self.limit

    @property
    def doubled(self):
        return self.f * 2

    @doubled.setter
    def doubled(self, value):
        self.f = value / 2


def begin():
    """Put everything as it is at the start. Returns the subjects."""
    global score
    score = Plain.made = 0
    rng.seed(1)
    TABLE.clear()
    TABLE.update({"a": 1, "b": 2.5, 1: 3, (0, 1): 4})
    subjects = [Subject(n) for n in range(4)]
    for subject, other in zip(subjects, (1, 0, 2, 1), strict=True):
        subject.other = subjects[other]
    log.clear()
    return subjects[FIRST:] + subjects[:FIRST]


def before(subject, n):
    """A program may define this, to change things between its calls."""


def shared():
    return score, TABLE, Plain.made, hash(rng.getstate()[1]), rng.gauss_next
