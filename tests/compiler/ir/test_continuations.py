"""A call that leaves specialised code in a long loop is finished by CPython, whatever is live there."""

import sys

import pytest
from side_by_side import compare_failing_guards

from pyengine._core.vm.ir.method import Method

MANY_LOCALS = "; ".join(f"v{index} = n + {index}" for index in range(140))
MANY_NAMES = ", ".join(f"v{index}" for index in range(140))
BODIES = {
    "arguments": "def f(a, /, b=2, *rest, c=3, **named):\n  for i in R: note((a, b, rest, c, named, i))\n"
    "f(n, 1, 2, z=3)",
    "a dead first argument": "def f(a, b):\n  del a\n  for i in R: note(b + i)\nf(1, n)",
    "an unbound local": "for i in R:\n  if i == 5: note(late)\nlate = 1",
    "cells": "k = n\ndef f(step):\n  nonlocal k\n  for i in R: k += step; note((lambda: (i, k))())\nf(2)",
    "a dead free variable": "k = n\ndef f():\n  note(k)\n  for i in R: note(1 / (4 - i))\nf()",
    "super": "note(Child().total(n))",
    "a call under way": "note([1].count(len([i + n for i in R])))\nnote(max(n, *[i for i in R]))",
    "comprehensions": "i = 'kept'\nnote({i: {j for j in R if j < i} for i in R})\nnote(i)",
    "a generator": "note(sum(i * 0.1 + n for i in R))\nnote(list(noted(R)))",
    "a generator that fails": "note(sum(next(iter(R[i:4])) for i in R))",
    "with": "with Scope():\n  for i in R: note(1 / (4 - i))",
    "finally": "try:\n  for i in R: note([1, 2, 3, 4][i])\nfinally:\n  for i in R: note(i)",
    "except": "try: 1 / 0\nexcept ArithmeticError:\n  for i in R: note(sys.exc_info()[0])\n  raise",
    "finalizers": "for i in R: thing = Mortal(i, n); note(i)\nnote('after')",
    "many locals": f"{MANY_LOCALS}\nfor i in R: note(i)\nnote([{MANY_NAMES}])",
}
PROGRAM = """
R = range(6)

class Parent:
    def total(self, i):
        return i * 2

class Child(Parent):
    def total(self, n):
        for i in R:
            n += super().total(i)
        return n

def run(self, n):
    n += self.x > 0
    {body}
"""


@pytest.mark.parametrize("name", BODIES)
def test_cpython_goes_on_from_any_guard(name):
    source = PROGRAM.format(body=BODIES[name].replace("\n", "\n    "))
    assert compare_failing_guards(source, follow=False)


def test_generic_frames_do_not_run_a_long_loop():
    def caller_has_turn():
        return "turn" in sys._getframe(1).f_locals

    def loop(count):
        return [caller_has_turn() for turn in range(count)]

    method = Method(loop, 1)
    assert method(100) == (True, [False] * 100)
    method.routine.guards_to_pass = 3
    is_native, seen = method(100)
    assert not is_native and all(seen[5:])
