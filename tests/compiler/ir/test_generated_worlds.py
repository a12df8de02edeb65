"""Generated updates, `each` methods and handlers do in a world what they do with `compile=False`."""

from functools import partial

import pytest
from programs import Generator
from side_by_side import WorldRun, compare_calls, compare_failing_guards, compare_with_little_time
from world_grammar import ADDITIONS, WORLD_GRAMMAR

OPENING = """\
    global score
    world, other, vitals = self.world, self.other.entity, self.vitals
    n = world.tick + self.number
    $code
"""
UPDATE = f"""
def run(self, dt):
    depth = 0
{OPENING}
class Lead(Performer):
    update = run
"""
EACH = f"""
def run(manager, self, dt):
    depth = manager.calls = manager.calls + 1
{OPENING}
class Lead(Performer):
    pass

class Director(pe.Manager[Lead]):
    calls, each = 0, run
"""
HANDLER = f"""
def run(self, message):
    depth = message.depth
    if depth > 1:
        return None
{OPENING}
class Lead(Performer):
    hear = pe.on(Prod)(run)

    def update(self, dt):
        self.send(Prod())
"""
PROGRAMS = Generator(WORLD_GRAMMAR, ADDITIONS, [UPDATE, EACH, HANDLER], WorldRun, featuring=6)


@pytest.mark.parametrize("number", PROGRAMS.numbers())
def test_a_program_does_what_it_does_in_python(number):
    assert PROGRAMS.check(number, partial(compare_calls, make_run=WorldRun)).native_calls


@pytest.mark.parametrize("number", PROGRAMS.numbers(7))
def test_the_compiler_may_run_out_of_time_anywhere(number):
    assert PROGRAMS.check(number, partial(compare_with_little_time, make_run=WorldRun))


@pytest.mark.parametrize("number", PROGRAMS.numbers(23))
def test_generic_frames_can_take_over_at_a_guard(number):
    assert PROGRAMS.check(number, partial(compare_failing_guards, make_run=WorldRun, follow=False, step=5))


@pytest.mark.parametrize("number", PROGRAMS.numbers(37))
def test_the_compiler_can_go_on_from_a_guard(number):
    assert PROGRAMS.check(number, partial(compare_failing_guards, make_run=WorldRun, follow=True, step=11))
