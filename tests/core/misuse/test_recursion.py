"""Endless recursion raises, wherever it passes through C. In a browser, an overflow would end Python."""

import json

import pytest

import pyengine as pe


class Nested(pe.Component):
    def __init__(self):
        Nested()


class Sorting(pe.Component):
    def update(self, dt):
        sorted([0], key=lambda _: self.update(dt))


def test_a_component_that_makes_itself():
    with pytest.raises(RecursionError):
        Nested()


def test_an_update_that_calls_itself_through_a_builtin(world):
    world.spawn(Sorting())
    with pytest.raises(RecursionError):
        world.step()


def test_json_that_is_nested_without_end():
    with pytest.raises(RecursionError):
        json.loads("[" * 1_000_000)
