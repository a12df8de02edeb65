"""Every numeric operation gives CPython's bits or its error, for all pairs of awkward numbers."""

import itertools
import math
import random

import pytest
from grammar import listed
from sampling import ROUNDS, SEED
from side_by_side import assert_sound, load

from pyengine._core.vm.ir.method import Method

INTS = [0, 1, -1, 2, -3, 63, 1025, 2**30, -(2**31), 2**32 + 1, 2**53 + 1, 2**62, 2**63 - 1, -(2**63), 2**63]
FLOATS = [
    0.0,
    -0.0,
    0.5,
    -1.0,
    2.5,
    -3.5,
    0.1,
    5e-324,
    2.0**53,
    2.0**63,
    -(2.0**63),
    1e308,
    math.inf,
    -math.inf,
]
NUMBERS = [*INTS, *FLOATS, math.nan, True, False]

OF_ONE = """
    -a; +a; abs(a); not a; int(a); float(a); round(a); math.floor(a); math.ceil(a); math.trunc(a); a ** 2
    a ** 0.5; a ** -1; a / 4; a // 2; a % 8; a * 0; a + 0; a - a; a == a; a << 3; (+a).bit_length(); ~+a
    math.sqrt(a); math.sin(a); math.cos(a); math.tan(a); math.asin(a); math.acos(a); math.atan(a); math.exp(a)
    math.log(a); math.log2(a); math.log10(a); math.tanh(a); math.fabs(a); math.radians(a); math.degrees(a)
    math.isnan(a); math.isinf(a); math.isfinite(a); a < 2**53 + 1; a == 2.0**63; round(a, 1); str(a)
    f'{a:.0f}'; f'{a:.2f}'; f'{a:.9f}'; f'{a:5d}'; f'{a:05d}'; {1: 0, -1: 1, 2.5: 2, 2**62: 3}.get(a)
    (a, 1) in {(1, 1), (-1, 1), (2**63 - 1, 1)}; a in (0, 2.0**53); [1, 2, 3][a]; 'abc'[a]
    Vec2(a, 1).length()
    tuple(Vec2(3, 4).rotate(a)); tuple(Vec2(3, 4) / a); [n for n in range(2**63 - 3, 2**63 - 1, a)][:3]
"""
OF_TWO = """
    a + b; a - b; a * b; a / b; a // b; a % b; divmod(a, b); a & b; a | b; a ^ b; a >> b; a << b % 70
    a ** (b % 70); float(a) ** b; math.pow(a, b); a < b; a <= b; a == b; a != b; not a > b; 1 if a >= b else 0
    min(a, b); max(a, b); max(a * 1.0 - b, 0.5); math.hypot(a, b); math.atan2(a, b); math.fmod(a, b)
    math.copysign(a, b); math.dist((a, 1), (0, b)); sum([a, b, 0.1, -a]); sum((a, b), 0.1)
    tuple(Vec2(a, b).normalize()); tuple(Vec2(a, 1) // b); Box(a, 0, b, 1).colliderect(0, 0, 2, 2)
"""


def outcome(function, *arguments):
    try:
        return repr(function(*arguments))
    except (ArithmeticError, ValueError, TypeError, AttributeError, IndexError) as error:
        return repr(error)


def check(expression, rows):
    function = load(f"def run(a, b):\n    return {expression}")["run"]
    # A routine is specialised for only so many types, so each pair of them has its own.
    methods = {}
    for row in rows:
        method = methods.setdefault(tuple(map(type, row)), Method(function, 2))
        assert outcome(lambda *pair: method(*pair)[1], *row) == outcome(function, *row), row  # noqa: B023
    assert_sound(*methods.values())
    assert any(method.has_run_natively for method in methods.values())


def ordinary_numbers(count):
    chance = random.Random(SEED)
    for _ in range(count * ROUNDS):
        yield chance.choice(
            (chance.uniform(-1, 1), chance.randint(-8000, 8000) / 8, chance.randint(-999, 999))
        )


@pytest.mark.parametrize("expression", listed(OF_ONE))
def test_a_function_of_one_number(expression):
    check(expression, [(a, None) for a in (*NUMBERS, *ordinary_numbers(100))])


@pytest.mark.parametrize("expression", listed(OF_TWO))
def test_a_function_of_two_numbers(expression):
    check(expression, [*itertools.product(NUMBERS, repeat=2), *itertools.pairwise(ordinary_numbers(100))])
