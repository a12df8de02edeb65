"""Corners of the language in which CPython's own tests have found the tier wanting."""

import builtins
import itertools
import sys

import pytest

from pyengine._core.vm.ir.method import Method


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except Exception as error:
        return type(error), str(error)


def assert_alike(function, *arguments):
    method = Method(function, len(arguments))
    for _ in range(2):  # the second call can run as machine code
        assert outcome(lambda: method(*arguments)[1]) == outcome(function, *arguments)
    assert method.routine is not None and method.routine.compiler.refusal is None


@pytest.mark.parametrize("name", ["len", "isinstance", "range", "min", "zip", "sorted"])
def test_replacing_a_built_in_changes_the_game_and_not_the_compiler(name):
    def measure(items):
        return len(items), [item * 2 for item in items]

    assert Method(measure, 1)([1]) == (True, (1, [2]))
    original, seven = getattr(builtins, name), lambda *_: 7
    setattr(builtins, name, seven)
    try:
        found = Method(measure, 1)((1.5, 2))
    finally:
        setattr(builtins, name, original)
    assert found == (True, (7 if name == "len" else 2, [3.0, 4]))


class Repeating:
    def keys(self):
        return ["x", "y", "x"]

    def __getitem__(self, key):
        return 1


@pytest.mark.parametrize("keywords", [Repeating(), {"a": 2}, {"b": 2}, {1: 2}, 5])
def test_spread_keywords_are_refused_as_python_refuses_them(keywords):
    assert_alike(lambda keywords: dict(a=1, **keywords), keywords)


def test_a_spread_tuple_reaches_an_extension_as_it_is():
    callee = pytest.importorskip("_testcapi").MethodDescriptorNopGet()  # it returns its arguments
    items = (1, 2, 3)
    is_native, result = Method(lambda items: callee(*items), 1)(items)
    assert is_native and result is items


def test_a_function_that_an_extension_has_taken_over_is_not_inlined():
    take_over = getattr(pytest.importorskip("_testcapi"), "function_setvectorcall", None)
    if take_over is None:
        pytest.skip("this Python cannot do that")

    def inner():
        return 1

    take_over(inner)
    assert Method(lambda: inner(), 0)() == (True, "overridden")


def test_super_says_what_it_lacks():
    class Orphan:
        def without_self(self):
            del self
            super()

        def without_cell(self):
            keep = lambda: self  # noqa: E731, F821
            del self
            return super(), keep

        def without_class(self):
            return super()

    assert_alike(Orphan.without_self, Orphan())
    assert_alike(Orphan.without_cell, Orphan())
    del Orphan.without_class.__closure__[0].cell_contents
    assert_alike(Orphan.without_class, Orphan())


def test_a_generator_that_is_sent_to_sees_its_caller():
    def script():
        while True:
            yield sys._getframe(1).f_code.co_name

    def update(running):
        return running.send(None)

    assert Method(update, 1)(script()) == (True, "update")


def test_a_setter_that_is_no_function_is_still_called():
    calls = []

    class Recorder:
        def __call__(self, owner, value):
            calls.append(value)

    class Holder:
        field = type("Field", (), {"__set__": Recorder()})()

    def assign(holder):
        holder.field = 5

    assert Method(assign, 1)(Holder()) == (True, None)
    assert calls == [5]


def test_a_list_of_a_range_has_no_spare_room():
    assert_alike(lambda count: sys.getsizeof(list(range(count))), 10)


def test_a_loop_may_be_over_iterators_that_were_never_made():
    def flatten(items):
        return [list(inner) for inner in (reversed(items), iter({1}))]

    assert_alike(flatten, [1, 2])


def test_a_spent_iterator_whose_own_tuple_has_gaps_is_dropped():
    assert_alike(lambda: list(itertools.zip_longest("abc", "x", fillvalue="-")))
