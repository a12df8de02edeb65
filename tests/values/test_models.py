"""The compiler's models of vectors, Quat and Box do what the real methods do, bit for bit."""

import importlib
import inspect
from random import Random

import pytest
from value_cases import any_number, exactly

import pyengine as pe
from pyengine.compiler.ir.models.registry import Kind
from pyengine.compiler.ir.rules.geometry import MODELS

ROUNDS = 2000
OWN_KINDS = {pe.Vec2: Kind.POINT, pe.Box: Kind.AREA, pe.Vec3: Kind.TRIPLE, pe.Quat: Kind.QUAT}
SIZES = {pe.Vec2: 2, pe.Box: 4, pe.Vec3: 3, pe.Quat: 4}
importlib.import_module("pyengine.compiler.ir.rules.geometry3d")
CASES = [
    pytest.param(cls, name, model, id=f"{cls.__name__}.{name}({', '.join(k.value for k in model.kinds)})")
    for (cls, name), models in MODELS.items()
    for model in models
    if cls in SIZES
]


def arguments_for(cls, name, kinds, random):
    def numbers(count):
        return [any_number(random) for _ in range(count)]

    def argument(kind):
        if kind is Kind.NUMBER:
            return any_number(random)
        if kind is Kind.POINT:
            return random.choice((pe.Vec2, tuple, list))(numbers(2))
        if kind is Kind.TRIPLE:
            return random.choice((pe.Vec3, tuple, list))(numbers(3))
        if kind is Kind.QUAT:
            return random.choice((pe.Quat, lambda parts: pe.Quat(parts).normalize()))(numbers(4))
        return random.choice((pe.Box, tuple))(numbers(4))

    if name == "__new__" or type(vars(cls).get(name)) is staticmethod:
        return [argument(kind) for kind in kinds]
    receiver = cls(*numbers(SIZES[cls]))
    if len(kinds) > 1 and kinds[1] is OWN_KINDS[cls] and random.random() < 0.1:
        return [receiver, receiver, *map(argument, kinds[2:])]
    return [receiver, *map(argument, kinds[1:])]


def call_real(cls, name, arguments):
    action, _, attribute = name.partition(" ")
    if attribute:
        return {"get": getattr, "set": setattr}[action](arguments[0], attribute, *arguments[1:])
    return (cls if name == "__new__" else getattr(cls, name))(*arguments)


def call_model(model, arguments):
    flat = []
    for kind, argument in zip(model.kinds, arguments, strict=True):
        if kind is Kind.OBJECT:
            flat.append(argument)
        else:
            flat.extend(map(float, [argument] if kind is Kind.NUMBER else argument))
    return model.function(*flat)


def outcome(function, *arguments):
    given = arguments[-1]
    try:
        result = function(*arguments)
    except (ValueError, ZeroDivisionError) as error:
        return repr(error), exactly(given)
    return exactly(result), type(result), [result is argument for argument in given[:1]], exactly(given)


@pytest.mark.parametrize(("cls", "name", "model"), CASES)
def test_a_model_has_the_results_effects_and_errors_of_its_method(cls, name, model):
    first, second = Random(0), Random(0)
    for _ in range(ROUNDS if cls in (pe.Vec2, pe.Box) else ROUNDS // 4):
        real = outcome(call_real, cls, name, arguments_for(cls, name, model.kinds, first))
        assert outcome(call_model, model, arguments_for(cls, name, model.kinds, second)) == real


def test_a_model_is_a_plain_function_with_a_parameter_for_each_float():
    widths = {Kind.OBJECT: 1, Kind.NUMBER: 1, Kind.POINT: 2, Kind.AREA: 4, Kind.TRIPLE: 3, Kind.QUAT: 4}
    for models in MODELS.values():
        assert len({model.kinds for model in models}) == len(models)
        for kinds, function in models:
            assert function.__closure__ is None and function.__defaults__ is None
            assert len(inspect.signature(function).parameters) == sum(map(widths.get, kinds))
