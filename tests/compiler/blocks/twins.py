"""Runs one method on the engine and on plain Python objects, so that a test can compare the two."""

import enum
import itertools
import linecache
import math
import re
import struct
import textwrap
from collections import namedtuple
from types import SimpleNamespace

import pyengine as pe
from pyengine.compiler.jobs import compile_method

FIELDS = {
    "own": {
        "a": float,
        "b": float,
        "n": int,
        "m": int,
        "flag": bool,
        "idle": bool,
        "mood": None,
        "word": None,
    },
    "other": {"v": float, "k": int, "on": bool},
    "extra": {"w": float},
    "transform": {"x": float, "y": float},
}
_serial = itertools.count()


def define(source, namespace):
    """Execute source that the compiler can find again, as it would a file."""
    filename = f"<generated {next(_serial)}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    exec(compile(source, filename, "exec"), namespace)
    return namespace


Tally = namedtuple("Tally", "in_blocks singly")


def runners_of(world, cls=None):
    return [
        runner
        for place in world._places()
        for runner in place.runners
        if cls in (None, place.rule.cls, runner.pool.layout.cls)
    ]


def tally(world, cls=None):
    """The updates that blocks ran, and those that ran one at a time, in either other tier."""
    runners = runners_of(world, cls)
    return Tally(
        sum(runner.block_calls for runner in runners),
        sum(runner.specialised_calls + runner.python_calls for runner in runners),
    )


def reasons(world, cls):
    """Why blocks refuse the class's update, or else why entities may leave them."""
    program = compile_method(cls, None, world)
    return "\n".join(site.reason for site in ([program.refusal] if program.refusal else program.sites))


def exact(value):
    """Equal only for the same type and bits, all NaNs being one."""
    if isinstance(value, float):
        return "nan" if math.isnan(value) else (value, struct.pack("d", value))
    return type(value).__name__, repr(value)


Kind = namedtuple("Kind", "reach")


class Mood(enum.Enum):
    CALM = 1
    ANGRY = 2


class Level(enum.IntEnum):
    LOW = 1


class Rank(enum.IntEnum):
    FIRST = 1


class Word(enum.StrEnum):
    RUN = "run"


def clamp(value, low=-1, high=2.5):
    if value < low:
        return low
    return high if value > high else value


def polar(angle, length):
    return math.cos(angle) * length, math.sin(angle) * length


class Methods:
    """Shared by the components and the plain objects."""

    LIMIT = 7.5

    @property
    def total(self):
        return self.a + self.other.v

    @total.setter
    def total(self, value):
        self.a = value - self.other.v

    def spend(self, amount):
        if self.b < amount:
            return False
        self.b -= amount
        return True

    @staticmethod
    def half(value):
        return value / 2


class Other(pe.Component):
    v: float = 0.0
    k: int = 0
    on: bool = False


class Wider(Other):
    spare: float = 0.0


class Extra(pe.Component):
    w: float = 0.0


class Own(Methods, pe.Component):
    other: Other = pe.sibling()
    extra: Extra | None = pe.sibling()
    a: float = 0.0
    b: float = 0.0
    n: int = 0
    m: int = 0
    flag: bool = False
    idle: bool = False
    mood: Mood | None = None
    word: str = ""
    target: pe.Entity | None = None


class PlainEntity:
    alive = True

    def __init__(self, parts):
        self.transform = parts["transform"]
        self.parts = {Other: parts["other"], Extra: parts["own"].extra}

    def __getitem__(self, cls):
        return self.parts[cls]

    def __contains__(self, cls):
        return self.parts[cls] is not None


class Plain(Methods):
    """An ordinary object that keeps to the field types, as the contract says that components do."""

    def __init__(self, types, values):
        vars(self)["types"] = types
        for name, value in values.items():
            setattr(self, name, value)

    def __setattr__(self, name, value):
        kind = self.types.get(name)
        if kind is not None:
            if not isinstance(value, {float: (int, float), int: int, bool: bool}[kind]):
                raise TypeError(name)
            value = kind(value)
            if kind is int and not -(2**63) <= value < 2**63:
                raise OverflowError(name)
        super().__setattr__(name, value)


class Twin:
    """One side of a comparison. `rows` gives each entity's values, by part and field."""

    def __init__(self, body, rows):
        self.effects = []
        self.objects = []
        self.namespace = {
            "math": math,
            "GRAVITY": 9.5,
            "COUNT": 3,
            "config": SimpleNamespace(scale=0.25, enabled=True),
            "TABLE": [0.5, 2, -1.25],
            "ROWS": ((1, 0.5), [2.5, -1]),
            "TUNING": {"pull": 1.5, 3: None},
            "SPEEDS": {Mood.CALM: 1, None: 0.5, "run": 2.5, Level.LOW: True},
            "BY_NUMBER": {0: 4, 2.5: -1.5, True: 7},
            "KINDS": {"run": Kind(3.5), "idle": SimpleNamespace(reach=2)},
            **{each.__name__: each for each in (Mood, Level, Rank, Word, Other, Extra, clamp, polar)},
            "observe": self.observe,
            "poke": self.poke,
            "retune": self.retune,
            "toggle": self.toggle,
        }
        define(f"def update(self, dt):\n{textwrap.indent(body, '    ')}\n", self.namespace)
        self.populate(rows)
        for own, row in zip(self.objects, rows, strict=True):
            own.target = None if row.get("aim") is None else self.objects[row["aim"] % len(rows)].entity

    def state(self):
        return [
            [
                exact(getattr(part, name))
                for key, fields in FIELDS.items()
                if (part := own if key == "own" else getattr(own, key)) is not None
                for name in fields
            ]
            for own in self.objects
        ]

    def neighbour(self, own, offset):
        return self.objects[(self.objects.index(own) + offset) % len(self.objects)]

    def observe(self, own, value):
        around = [self.neighbour(own, offset) for offset in (-1, 0, 1)]
        seen = [exact(v) for o in around for v in (o.a, o.n, o.other.v, o.transform.x)]
        self.effects.append((self.objects.index(own), exact(value), seen))

    def poke(self, own, offset):
        target = self.neighbour(own, offset)
        target.a, target.other.k, target.transform.x = own.b, own.m, own.other.v
        target.mood, target.target = own.mood, own.entity

    def toggle(self, own, offset):
        self.neighbour(own, offset).enabled ^= True

    def retune(self, value):
        self.namespace["TUNING"]["pull"] = value
        speeds = self.namespace["SPEEDS"]
        speeds[Mood.ANGRY] = speeds.pop(next(iter(speeds)))
        if isinstance(value, int | float):
            self.namespace["GRAVITY"] = value

    def run(self, ticks):
        """Each tick's exception, with the line and the entity that raised it, and the state after it."""
        history = []
        for _ in range(ticks):
            failure = None
            try:
                self.step()
            except Exception as error:
                frame, own = error.__traceback__, self.culprit(error)
                while frame.tb_frame.f_code.co_filename != self.namespace["update"].__code__.co_filename:
                    frame = frame.tb_next
                failure = (
                    type(error),
                    frame.tb_frame.f_code.co_name,
                    frame.tb_lineno,
                    self.objects.index(own),
                )
                own.enabled = False  # so that the next tick gets further
            history.append((failure, self.state()))
        return history, self.effects


class Engine(Twin):
    def populate(self, rows):
        self.cls = type("Generated", (Own,), {"update": self.namespace["update"]})
        self.world = pe.World()
        for row in rows:
            if row.get("gap"):  # puts the sibling pools out of step
                self.world.spawn(Other(), Extra())
            own = self.cls(**row["own"])
            extra = [Extra(**row["extra"])] if row.get("extra") else []
            self.world.spawn(
                pe.Transform(**row.get("transform", {})),
                (Wider if row.get("wide") else Other)(**row.get("other", {})),
                own,
                *extra,
            )
            self.objects.append(own)

    def step(self):
        self.world.step()

    def culprit(self, error):
        number = int(re.fullmatch(r"in Generated.update on entity (\d+)", error.__notes__[-1])[1])
        return next(own for own in self.objects if own.entity.id == number)

    def tally(self):
        return tally(self.world, self.cls)

    def reasons(self):
        return reasons(self.world, self.cls)


class Reference(Twin):
    def populate(self, rows):
        for row in rows:
            parts = {
                key: Plain(
                    fields, {name: kind() for name, kind in fields.items() if kind} | (row.get(key) or {})
                )
                for key, fields in FIELDS.items()
            }
            own = parts["own"]
            own.other, own.transform, own.enabled = parts["other"], parts["transform"], True
            own.extra = parts["extra"] if row.get("extra") else None
            vars(own).update({"mood": None, "word": "", "entity": PlainEntity(parts), **vars(own)})
            self.objects.append(own)

    def step(self):
        for own in self.objects:
            if own.enabled:
                self.latest = own
                self.namespace["update"](own, 1 / 60)

    def culprit(self, error):
        return self.latest


def compare(body, rows, ticks=1):
    """Assert that the engine does what CPython does, and return its side."""
    engine = Engine(body, rows)
    assert engine.run(ticks) == Reference(body, rows).run(ticks)
    return engine


def both_ways(scenario):
    """Run `scenario(world)` with and without the compiler, and return the one result."""
    native = pe.World(seed=1)
    result = scenario(native)
    assert result == scenario(pe.World(seed=1, compile=False))
    assert tally(native).in_blocks > 0
    return result


def xs(world):
    return [transform.x for transform in world.query(pe.Transform)]
