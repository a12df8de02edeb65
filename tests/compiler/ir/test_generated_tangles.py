"""Objects that are elided, shared and retyped across branches and loops behave as they do in Python."""

from functools import partial

import pytest
from programs import Generator
from side_by_side import (
    Run,
    compare_calls,
    compare_failing_guards,
    compare_stopping_everywhere,
    compare_with_little_time,
)
from tangled_grammar import TANGLED_GRAMMAR

FEATURED = {symbol: TANGLED_GRAMMAR[symbol] for symbol in ("simple", "compound")}
FRAME = "def run(self, n):\n    $code"
PROGRAMS = Generator(TANGLED_GRAMMAR, FEATURED, [FRAME], Run, featuring=5, extras=3)


@pytest.mark.parametrize("number", PROGRAMS.numbers())
def test_a_program_does_what_it_does_in_python(number):
    assert PROGRAMS.check(number, compare_calls).native_calls


@pytest.mark.parametrize("number", PROGRAMS.numbers(3))
def test_the_compiler_may_run_out_of_time_anywhere(number):
    assert PROGRAMS.check(number, compare_with_little_time)


@pytest.mark.parametrize("number", PROGRAMS.numbers(9))
def test_generic_frames_can_take_over_at_every_guard(number):
    assert PROGRAMS.check(number, partial(compare_failing_guards, follow=False))


@pytest.mark.parametrize("number", PROGRAMS.numbers(17))
def test_the_compiler_can_go_on_from_every_guard(number):
    assert PROGRAMS.check(number, partial(compare_failing_guards, follow=True))


@pytest.mark.parametrize("number", PROGRAMS.numbers(11))
def test_generic_frames_can_take_over_after_every_step(number):
    assert PROGRAMS.check(number, compare_stopping_everywhere)
