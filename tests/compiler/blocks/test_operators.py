"""Every operator and function, on every pairing of awkward values."""

import math
import os
import random
import subprocess
import sys

import pytest
from twins import Engine, Reference, tally

import pyengine as pe

FLOATS = [0.0, -0.0, 1.0, -1.0, 0.1, 0.5, -2.5, 3.0, 1.5, 7.25, -1e-20, 5e-324, 1e-160, 710.0, 1e308]
FLOATS += [2.0**53, 2.0**63, -(2.0**63), math.inf, -math.inf, math.nan]
INTS = [0, 1, -1, 2, -3, 7, 63, 3037000500, 2**53, 2**53 + 1, -(2**53) - 1, 2**63 - 1, -(2**63)]
LEFT = {"self.a": FLOATS, "self.n": INTS, "self.flag": [False, True]}
RIGHT = {"self.b": FLOATS, "self.m": INTS}

ONE = ["-{}", "+{}", "not {}", "abs({})", "int({})", "round({})", "float({})", "bool({})"]
MATH = "sin cos tan asin acos atan tanh exp log sqrt fabs floor ceil trunc degrees radians isnan isinf "
MATH += "isfinite sinh cosh asinh acosh atanh log2 log10 log1p expm1 exp2 cbrt erf"
ONE += [f"math.{name}({{}})" for name in MATH.split()]
TWO = [f"{{}} {operator} {{}}" for operator in "+ - * / // % ** < <= > >= == != and or".split()]  # noqa: SIM905
TWO += ["min({}, {})", "max({}, {})"]
TWO += [
    f"math.{name}({{}}, {{}})" for name in ("atan2", "hypot", "copysign", "pow", "fmod", "remainder", "log")
]


def check(expression, assignments):
    """Compare the result's value and type, for each entity on which Python gives one or raises."""
    working, failing = [], []
    for values in assignments:
        try:
            if "**" in expression and type(values.get("m")) is int and abs(values["m"]) > 100:
                continue  # CPython would take for ever
            result = eval(expression.replace("self.", ""), {"math": math}, values)
            (working if type(result) in (float, int, bool) else failing).append({"own": values})
        except (ArithmeticError, ValueError, TypeError):
            failing.append({"own": values})
    for target, kinds in (
        ("self.other.v", (float, int, bool)),
        ("self.other.k", (int, bool)),
        ("self.other.on", (bool,)),
    ):
        body = f"{target} = {expression}"
        fits = [row for row in working if fits_field(expression, row["own"], kinds, target)]
        if fits:
            engine = Engine(body, fits)
            assert engine.run(1) == Reference(body, fits).run(1), body
            assert engine.tally().in_blocks > 0, body
        # The others must exit, to raise what Python raises: in the expression, or on assignment.
        for row in [row for row in working if row not in fits][::7] + (
            failing if target.endswith("v") else []
        ):
            assert Engine(body, [row] * 4).run(1) == Reference(body, [row] * 4).run(1), (body, row)


def fits_field(expression, values, kinds, target):
    result = eval(expression.replace("self.", ""), {"math": math}, values)
    if type(result) is int:
        return int in kinds and (
            abs(result) < 2**1023 if target.endswith("v") else -(2**63) <= result < 2**63
        )
    return type(result) in kinds


@pytest.mark.parametrize("form", ONE)
def test_one_operand(form):
    for operand, values in LEFT.items():
        check(form.format(operand), [{operand[5:]: value} for value in values])


@pytest.mark.parametrize("form", TWO)
def test_two_operands(form):
    for left, left_values in LEFT.items():
        for right, right_values in RIGHT.items():
            pairs = [{left[5:]: x, right[5:]: y} for x in left_values for y in right_values]
            check(form.format(left, right), pairs)


@pytest.mark.parametrize("form", ["{} & {}", "{} | {}", "{} ^ {}", "~{1}"])
def test_bit_operations(form):
    for left in ("self.n", "self.flag"):
        check(form.format(left, "self.m"), [{left[5:]: x, "m": y} for x in LEFT[left] for y in INTS])


def test_shifts():
    for form in ("self.n << self.m", "self.n >> self.m", "(self.n & 1023) >> self.m"):
        check(form, [{"n": x, "m": y} for x in INTS for y in (-1, 0, 1, 9, 53, 62, 63, 64)])


def test_hypot_equals_cpythons_on_many_values():
    """It is the one function that the executor works out by a method of its own."""
    rng = random.Random(1)

    class Length(pe.Component):
        def update(self, dt):
            self.transform.rotation = math.hypot(self.transform.x, self.transform.y)

    world = pe.World()
    for _ in range(int(os.environ.get("PYENGINE_EXAMPLES", "200")) * 250):
        size = 2.0 ** rng.choice([0, 10, rng.randint(-300, 300)])
        x, y = (
            rng.uniform(-size, size),
            rng.uniform(-size, size) * 2.0 ** -rng.choice([0, 0, rng.randint(0, 60)]),
        )
        world.spawn(pe.Transform(*((x, y) if size != 1024 else (round(x), round(y)))), Length())
    world.step()
    assert all(t.rotation == math.hypot(t.x, t.y) for t in world.query(pe.Transform))
    assert tally(world, Length).in_blocks > 0.99 * len(world)


def test_the_loops_for_processors_without_avx2_agree():
    chosen = "test_hypot or test_bit or (test_two_operands and not math)"
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", __file__, "-k", chosen]
    done = subprocess.run(
        command, env={**os.environ, "PYENGINE_NO_AVX2": "1"}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout
