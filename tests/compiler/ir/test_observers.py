"""Tracers, warnings and log records see specialised code as they see Python."""

import sys
import warnings

import pytest
from side_by_side import WorldRun, compare_calls, compare_failing_guards, passes

TRACED = """
def trace(frame, event, argument):
    if frame.f_code is run.__code__:
        seen.append(note((event, frame.f_lineno, frame.f_locals["self"].number)))
        return trace

def begin_tracing():
    sys.settrace(trace)

def run(self, dt):
    self.f += clamp(0.5)
    if self.world.tick == 2 and self.number == 0:
        begin_tracing()
    self.i += 1

def shared():
    '''It is called after each tick.'''
    sys.settrace(None)

seen = []

class Lead(Performer):
    {use}
"""
USES = {
    "update": "update = run",
    "handler": "hear = pe.on(Prod)(run)\n    def update(self, dt): self.send(Prod())",
}


@pytest.mark.parametrize("use", USES)
def test_tracing_that_starts_in_mid_pass_sees_every_later_call(use):
    earlier = sys.gettrace()
    try:
        run = compare_calls(TRACED.format(use=USES[use]), WorldRun)
    finally:
        sys.settrace(earlier)
    assert run.native_calls
    assert [event[2] for event in run.game["seen"] if event[0] == "call"] == [1, 2] * passes()


WARNED = """
import logging, warnings

def record(message, category, file, line, *_):
    seen.append(note((str(message), category, file, line)))

class Recorder(logging.Handler):
    def emit(self, entry):
        seen.append(note((entry.getMessage(), entry.filename, entry.lineno, entry.funcName)))

class Old:
    def __add__(self, other):
        return deprecated(3)

    def __int__(self):
        return True

    @property
    def size(self):
        return deprecated(3)

def deprecated(level):
    warnings.warn("old", DeprecationWarning, stacklevel=level)

def slow():
    return locals() or deprecated(3)

def before(self, n):
    warnings.showwarning = record
    warnings.simplefilter("{action}")

def run(self, n):
    self.f += 1
    {statement}
    self.i += 1

logger, seen = logging.Logger("game"), []
logger.addHandler(Recorder())
"""
STATEMENTS = [
    "warnings.warn('here')",
    "deprecated(1)",
    "deprecated(2)",
    "slow()",
    "Old() + 1",
    "Old().size",
    "int(Old())",
    "[deprecated(2) for _ in 'ab']",
    "sum(deprecated(3) or 1 for _ in (1, 2))",
    "min((1, 2), key=lambda _: deprecated(3) or 1)",
    "forward(warnings.warn, *['spread'], stacklevel=2)",
    "logger.error('hp %d', self.hp)",
    "forward(logger.error, 'far', stacklevel=2)",
]


@pytest.mark.parametrize("statement", STATEMENTS)
def test_a_warning_or_a_record_names_the_line_that_it_does_in_python(statement):
    with warnings.catch_warnings():
        source = WARNED.format(action="always", statement=statement)
        run = compare_calls(source, calls=2)
        assert run.native_calls and run.game["seen"]
        assert compare_failing_guards(source, follow=False, step=4)


@pytest.mark.parametrize("statement", STATEMENTS[:7:2])
def test_a_warning_may_be_an_error(statement):
    with warnings.catch_warnings():
        assert compare_calls(WARNED.format(action="error", statement=statement), calls=2).errors == 2
