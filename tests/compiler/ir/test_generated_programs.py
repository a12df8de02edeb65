"""Generated programs give CPython's values, side effects and exceptions in the specialising tier."""

import pytest
from grammar import GRAMMAR
from programs import Generator
from side_by_side import (
    Run,
    compare_calls,
    compare_failing_guards,
    compare_stopping_everywhere,
    compare_with_little_time,
)

PROGRAMS = Generator(GRAMMAR, GRAMMAR, ["def run(self, n):\n    global score\n    $code"], Run)


@pytest.mark.parametrize("number", PROGRAMS.numbers())
def test_a_program_does_what_it_does_in_python(number):
    assert PROGRAMS.check(number, compare_calls).native_calls


@pytest.mark.parametrize("number", PROGRAMS.numbers(5))
def test_the_compiler_may_run_out_of_time_anywhere(number):
    assert PROGRAMS.check(number, compare_with_little_time)


@pytest.mark.parametrize("number", PROGRAMS.numbers(17))
def test_generic_frames_can_take_over_at_every_guard(number):
    assert PROGRAMS.check(number, lambda source: compare_failing_guards(source, follow=False))


@pytest.mark.parametrize("number", PROGRAMS.numbers(61))
def test_the_compiler_can_go_on_from_every_guard(number):
    assert PROGRAMS.check(number, lambda source: compare_failing_guards(source, follow=True))


@pytest.mark.parametrize("number", PROGRAMS.numbers(19))
def test_generic_frames_can_take_over_after_every_step(number):
    assert PROGRAMS.check(number, compare_stopping_everywhere)
