"""Generated methods give CPython's results, side effects and exceptions, and do run natively."""

import math
import os
import textwrap

from hypothesis import HealthCheck, Phase, assume, given, settings
from hypothesis import strategies as st
from twins import FIELDS, Level, Mood, Rank, Word, compare

EXAMPLES = int(os.environ.get("PYENGINE_EXAMPLES", "200"))
# Hypothesis explains a failure with a tracer, which would send every method through Python.
PHASES = [phase for phase in Phase if phase is not Phase.explain]
thorough = settings(
    max_examples=EXAMPLES, deadline=None, phases=PHASES, suppress_health_check=list(HealthCheck)
)

FLOATS = ["self.a", "self.b", "self.other.v", "self.transform.x", "self.transform.y"]
INTS = ["self.n", "self.m", "self.other.k"]
BOOLS = ["self.flag", "self.other.on"]
LOCALS = ["p", "q"]
OUTSIDE = ["dt", "GRAVITY", "COUNT", "config.scale", "config.enabled", "self.LIMIT", "math.pi"]
LITERALS = ["0", "1", "2", "(-1)", "(-7)", "0.0", "(-0.0)", "0.5", "2.5", "True", "False"]
EXTREMES = ["1e308", "5e-324", "9007199254740993", "9223372036854775807", "99999999999999999999", "None"]

COMPARISONS = [f"({{}} {operator} {{}})" for operator in ("<", "<=", ">", ">=", "==", "!=")]
# Nothing here can raise or outgrow 64 bits from small values.
SAFE_FORMS = [
    *COMPARISONS,
    *(
        "({} + {})",
        "({} - {})",
        "(-{})",
        "(+{})",
        "(not {})",
        "({} * 0.5)",
        "({} / 4)",
        "({} % 3)",
        "({} // 2.5)",
    ),
    *("({} and {})", "({} or {})", "({} if {} else {})", "({} < {} <= {})"),
    *(
        "abs({})",
        "min({}, {})",
        "max({}, {})",
        "max({}, {}, {})",
        "float({})",
        "bool({})",
        "int({})",
        "round({})",
    ),
    *("math.sin({})", "math.floor({})", "math.atan2({}, {})", "math.sqrt(abs({}))"),
    "math.hypot(math.floor({}), math.floor({}) + 0.5)",  # with tiny sides it exits
]
SAFE_FORMS += [
    *("clamp({})", "clamp({}, high={})", "self.half({})", "self.spend({})", "polar({}, {})[1]", "(p := {})"),
    *(
        "({} in (0, 1, 2.5))",
        "TABLE[int({}) % 3]",
        "max(({}, {}))",
        "(int({}) >> 2)",
        "((int({}) & 255) << 3)",
    ),
]
SAFE_FORMS += [
    *("divmod({}, 3)[1]", "divmod({}, 2.5)[0]", "math.dist(({}, 1), ({}, {}))", "({} * TUNING['pull'])"),
    *("(SPEEDS.get(self.mood, 2) + {})", "ROWS[int({}) % 2][1]", "BY_NUMBER.get({}, 0.5)"),
    *("KINDS['run' if {} else 'idle'].reach", "(self.word in SPEEDS or {})"),
]
SYMBOLS = [
    "self.mood",
    "self.word",
    "Mood.CALM",
    "Mood.ANGRY",
    "None",
    "'run'",
    "'idle'",
    "Level.LOW",
    "Word.RUN",
]
SYMBOL_TESTS = [
    f"(self.{name} {test} {symbol})"
    for name in ("mood", "word")
    for test in ("==", "!=")
    for symbol in SYMBOLS
]
SYMBOL_TESTS += ["(self.mood is Mood.CALM)", "(self.mood is not None)", "(self.word in ('run', 'idle'))"]
RISKY_FORMS = [
    "math.hypot({}, {})",
    *(f"({{}} {operator} {{}})" for operator in ("*", "/", "//", "%", "&", "|", "^")),
    *(
        "({} ** 2)",
        "({} ** -1)",
        "({} ** 0.5)",
        "(float({}) ** {})",
        "({} ** ({} % 4))",
        "(self.extra is None or {})",
    ),
    *(f"math.{name}({{}})" for name in ("sqrt", "log", "exp", "acos", "ceil", "isnan", "radians", "log2")),
    *("math.copysign({}, {})", "math.fmod({}, {})", "(self.extra.w if self.extra else {})"),
]
RISKY_FORMS += [
    *(
        "({} << ({} % 70))",
        "({} >> {})",
        "TABLE[{}]",
        "((self.flag or {}) is True)",
        "(self.word is self.mood or {})",
    ),
    *("(self.target.transform.x if self.target else {})", "(self.target[Other].v + {})"),
    *(
        "(self.target is not None and self.target.alive and Extra in self.target and {})",
        "(self.mood and {})",
    ),
]
RISKY_FORMS += [
    *("(SPEEDS[self.word] + {})", "BY_NUMBER[{}]", "ROWS[{}][{}]", "(KINDS[self.word].reach * {})"),
    *("divmod({}, {})[0]", "divmod({}, {})[1]", "pow({}, {} % 4)", "(SPEEDS.get(self.mood) or {})"),
]


def filled(forms, parts):
    """One of the forms, with each `{}` drawn from `parts`."""
    return st.sampled_from(forms).flatmap(
        lambda form: st.tuples(*[parts] * form.count("{}")).map(lambda drawn: form.format(*drawn))
    )


def expressions(leaves, forms):
    return st.recursive(
        st.sampled_from(leaves * 8 + SYMBOL_TESTS), lambda inner: filled(forms, inner), max_leaves=5
    )


LOOPS = [
    "for q in range(2):",
    "for q in range(int({}) % 4):",
    "for q in range(3, int({}) % 3, -1):",
    "for q in (1, 0.5):",
]
JUMPS = ["pass", "break", "continue", "return"]
MATCHES = [
    ("self.mood", "Mood.CALM | None"),
    ("self.word", "'run'"),
    ("self.n", "0 | 1"),
    ("self.flag", "True"),
]


def loop(header, bound, body, jump, test, otherwise):
    ending = f"\nelse:\n{otherwise}" if otherwise else ""
    return f"{header.format(bound)}\n    if {test}:\n        {jump}\n{body}{ending}"


def match(subject_and_pattern, guard, first, second):
    cases = f"case {subject_and_pattern[1]}:\n{first}\ncase _ if {guard}:\n{second}"
    return f"match {subject_and_pattern[0]}:\n{textwrap.indent(cases, '    ')}"


def blocks(statement_forms, values):
    def branch(inner):
        body = st.lists(inner, min_size=1, max_size=3).map(
            lambda lines: textwrap.indent("\n".join(lines), "    ")
        )
        ending = st.sampled_from(["", "", "\n    return"])
        return st.one_of(
            st.builds("if {}:\n{}{}".format, values, body, ending),
            st.builds(
                loop, st.sampled_from(LOOPS), values, body, st.sampled_from(JUMPS), values, st.none() | body
            ),
            st.builds(match, st.sampled_from(MATCHES), values, body, body),
            st.builds("if {}:\n{}{}\nelse:\n{}{}".format, values, body, ending, body, ending),
        )

    statements = st.recursive(filled(statement_forms, values), branch, max_leaves=5)
    return st.lists(statements, min_size=1, max_size=5).map("\n".join)


def rows(floats, ints, symbols):
    kinds = {float: floats, int: ints, bool: st.booleans(), None: st.sampled_from(symbols)}
    parts = {
        key: st.fixed_dictionaries({name: kinds[kind] for name, kind in fields.items() if name != "idle"})
        for key, fields in FIELDS.items()
    }
    row = st.fixed_dictionaries(
        {
            **parts,
            "extra": st.none() | parts["extra"],
            "gap": st.booleans(),
            "wide": st.booleans(),
            "aim": st.none() | st.integers(-3, 45),
        }
    )
    few = st.lists(row, min_size=3, max_size=8)
    # Repeated past the length of a block, with or without gaps between the siblings' rows.
    return st.builds(
        lambda some, count, gaps: [
            {**some[i % len(some)], **({} if gaps else {"gap": False, "wide": False})} for i in range(count)
        ],
        few,
        st.sampled_from([40, 40, 40, 270]),
        st.booleans(),
    )


SAFE_STATEMENTS = [
    *(f"{name} {operator} {{}}" for name in FLOATS + LOCALS for operator in ("=", "+=")),
    *(f"{name} = int({{}})" for name in INTS),
    *(f"{name} = not {{}}" for name in BOOLS),
    "self.a, self.b = self.b, {}",
    "p = self.other.v = {}",
    "self.total = {}",
    "self.a, self.transform.y = polar({}, {})",
    *(f"self.mood = {symbol} if {{}} else self.word" for symbol in SYMBOLS[2:5]),
    *(f"self.word = {symbol}" for symbol in SYMBOLS[5:8]),
]
RISKY_STATEMENTS = [
    "self.target = None",
    "self.word = {}",
    "self.a = {} % 50\nwhile self.a > 9:\n    self.a -= 9",
    *(f"{name} = {{}}" for name in [*INTS, *BOOLS, "r", "self.extra.w"]),
    *("self.n += {}", "self.a /= {}", "assert {}", "self.b = r"),
    *("observe(self, {})", "observe(self, {})", "retune({})"),
    *("poke(self, 1)", "poke(self, -1)", "poke(self, 5)", "toggle(self, 2)"),
]
LEAVES = FLOATS + INTS + BOOLS + LOCALS + OUTSIDE + LITERALS + ["self.total"]
PLAIN_SYMBOLS = [None, Mood.CALM, Mood.ANGRY, Level.LOW, Rank.FIRST, Word.RUN, "run", "idle"]
ANY_SYMBOLS = [*PLAIN_SYMBOLS, "RUN".lower(), "", 1, (1,)]
small_floats = st.floats(-100, 100) | st.sampled_from([0.0, -0.0, 0.5, 1.0, 2.5])
any_floats = small_floats | st.floats() | st.sampled_from([math.inf, math.nan, 2.0**53, 2.0**63])
any_ints = st.integers(-5, 5) | st.integers(-(2**63), 2**63 - 1) | st.sampled_from([2**53 + 1, -(2**63)])


@thorough
@given(
    blocks(SAFE_STATEMENTS, expressions(LEAVES, SAFE_FORMS)),
    rows(small_floats, st.integers(-50, 50), PLAIN_SYMBOLS),
)
def test_methods_that_cannot_fail_run_wholly_in_blocks(body, values):
    engine = compare(f"p = self.a\nq = self.n\n{body}", values)
    # Three nested loops whose lengths vary can pass the limit on unrolling.
    assume(body.count("for q in range(") < 3 or "a loop is too long to unroll" not in engine.reasons())
    assert engine.tally() == (len(values), 0)


@thorough
@given(
    blocks(SAFE_STATEMENTS + RISKY_STATEMENTS, expressions(LEAVES * 3 + EXTREMES, SAFE_FORMS + RISKY_FORMS)),
    rows(any_floats, any_ints, ANY_SYMBOLS) | rows(small_floats, st.integers(-5, 5), ANY_SYMBOLS),
)
def test_methods_with_exits_side_effects_and_errors_equal_cpython(body, values):
    # The idle entity comes first and always gets through, so blocks must have run.
    idle = {"own": {"idle": True}}
    body = f"if self.idle:\n    self.b += 1\n    return\np = self.a\nq = self.n\n{body}"
    assert compare(body, [idle, *values], ticks=4).tally().in_blocks > 0
