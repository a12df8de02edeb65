"""A call that leaves specialised code inside an inlined generator is finished with Python's result."""

import itertools

import pytest

from pyengine._core.vm.ir.method import Method


def highest(items):
    return max((item * 2 for item in items if item > 1), default=(0, 1))


def paired(items):
    return [a + b for a, b in zip(items, (item * 2 for item in items))]  # noqa: B905


@pytest.mark.parametrize("items", [[], [1], [1, 2, 3]])
@pytest.mark.parametrize("function", [highest, paired])
def test_any_guard_may_fail_while_a_built_in_asks_a_generator_for_an_item(function, items):
    method = Method(function, 1)
    assert method(items) == (True, function(items))
    for guard in itertools.count():
        method.routine.guards_to_pass = guard
        assert method(items)[1] == function(items)
        if method.routine.guards_to_pass >= 0:
            break
    assert guard > 0
