"""Vec3 and Quat, and their linked forms. A game that has not imported them does not import this."""

from collections.abc import Callable, Sequence
from typing import Any

from pyengine._core.ecs.component import ComponentCore
from pyengine._core.ecs.linked3d import LinkedQuat, LinkedVec3
from pyengine._core.values.quat import Quat
from pyengine._core.values.vec3 import Vec3
from pyengine._core.vm.ir.frames import HIDDEN_FILES
from pyengine.compiler.imports import pin_builtins
from pyengine.compiler.ir import doubles
from pyengine.compiler.ir.builder import Builder
from pyengine.compiler.ir.emitter import extends
from pyengine.compiler.ir.models import linked3d, quaternions, vectors3d
from pyengine.compiler.ir.models.registry import QUAT, TRIPLE, Kind
from pyengine.compiler.ir.rules import geometry, sequences
from pyengine.compiler.ir.rules.registry import RULES, Outcome, Tail, getter, rule, setter
from pyengine.compiler.ir.state import Value

REGISTERED = quaternions, vectors3d  # imported for their models
HIDDEN_FILES.add(linked3d.put.__code__.co_filename)
doubles.register(Vec3, 3, LinkedVec3)
doubles.register(Quat, 4, LinkedQuat)
geometry.SHAPES[TRIPLE] = (Vec3, LinkedVec3, tuple, list), 3
geometry.SHAPES[QUAT] = (Quat, LinkedQuat), 4
geometry.register(Vec3, "xyz")
geometry.register(Quat, "xyzw")


def _write(builder: Builder, model: Callable[..., None], owner: Value, numbers: Sequence[Value]) -> Outcome:
    """Write through a linked value, only if this call made it: an older one may no longer be linked."""
    if not builder.maker(owner) or geometry.is_within(builder, model):
        return None
    return Tail(builder.constant(model), [owner, *numbers])


def _write_all(
    builder: Builder, owner: Value, value: Value, kind: Kind, model: Callable[..., None]
) -> Outcome:
    numbers = geometry.flattened(builder, (kind,), [value]) if doubles.count_of(builder.cls(owner)) else None
    if numbers is None or len(numbers) != doubles.count_of(builder.cls(owner)):
        return None
    if not doubles.is_plain(builder.cls(owner)):
        return _write(builder, model, owner, numbers)
    for index, number in enumerate(numbers):
        geometry.set_field(builder, owner, index, number)
    return builder.none


setter(vars(Vec3)["xyz"])(
    lambda builder, owner, _, __, value: _write_all(builder, owner, value, TRIPLE, linked3d.write_vector)
)
rule(Quat.update)(lambda builder, owner, value: _write_all(builder, owner, value, QUAT, linked3d.write_quat))


@setter(*[vars(LinkedVec3)[name] for name in "xyz"])
def _write_one(builder: Builder, owner: Value, name: str, descriptor: Any, value: Value) -> Outcome:
    numbers = geometry.floats(builder, [value]) if builder.cls(owner) is LinkedVec3 else None
    model = getattr(linked3d, f"write_{descriptor.__name__}")
    return None if numbers is None else _write(builder, model, owner, numbers)


def _register_linked(cls: type, fields: str) -> None:
    names = (*fields, "owner", "name")

    @rule(cls)
    def construct(builder: Builder, *given: Value) -> Outcome:
        numbers = geometry.floats(builder, given[:-2]) if len(given) == len(names) else None
        if numbers is None or not extends(builder.cls(given[-2]), ComponentCore):
            return None
        return builder.virtual(cls, cls, (*numbers, *given[-2:])) if builder.cls(given[-1]) is str else None

    @getter(*[vars(cls)[name] for name in names])
    def read(builder: Builder, owner: Value, name: str, descriptor: Any) -> Outcome:
        index = names.index(descriptor.__name__)
        is_known = builder.cls(owner) is cls and (index < len(fields) or builder.maker(owner))
        return sequences.field(builder, owner, index) if is_known else None


_register_linked(LinkedVec3, "xyz")
_register_linked(LinkedQuat, "xyzw")


@rule(linked3d.is_same)
def _is_same(builder: Builder, a: Value, b: Value) -> Outcome:
    """False for two NaNs, unlike the function, which only sends the write the real way."""
    return builder.true if a == b else builder.test("FEQ", a, b) if geometry.floats(builder, (a, b)) else None


@rule(linked3d.put)
def _put(builder: Builder, target: Value, source: Value) -> Outcome:
    count = doubles.count_of(builder.cls(target))
    if count is None or count != doubles.count_of(builder.cls(source)):
        return None
    for index in range(count):
        geometry.set_field(builder, target, index, sequences.field(builder, source, index))
    return builder.none


# What takes keywords, has defaults, or takes any index.


def _replace_rule(subject: object, function: Callable[..., Outcome]) -> None:
    del RULES[id(subject)]
    rule(subject)(function)


def _filled(
    builder: Builder, given: Sequence[Value], named: Sequence[Value | None], default: object
) -> list[Value] | None:
    """The arguments, all by position. None if one is given twice."""
    if any(value is not None for value in named[: len(given)]):
        return None
    return [*given, *(builder.constant(default) if value is None else value for value in named[len(given) :])]


def _new_vec3(
    builder: Builder, *given: Value, x: Value | None = None, y: Value | None = None, z: Value | None = None
) -> Outcome:
    arguments = list(given) if x is y is z is None else _filled(builder, given, (x, y, z), 0.0)
    return None if arguments is None else geometry.construct(builder, Vec3, arguments)


def _from_euler(
    builder: Builder,
    *given: Value,
    yaw: Value | None = None,
    pitch: Value | None = None,
    roll: Value | None = None,
) -> Outcome:
    arguments = _filled(builder, given, (yaw, pitch, roll), 0.0)
    return None if arguments is None else geometry.modelled(builder, Quat, "from_euler", arguments)


def _look_rotation(builder: Builder, forward: Value, *given: Value, up: Value | None = None) -> Outcome:
    rest = _filled(builder, given, (up,), _UP)
    return None if rest is None else geometry.modelled(builder, Quat, "look_rotation", [forward, *rest])


def _by_index(name: str, model: Callable[..., object]) -> None:
    if_constant = RULES[id(vars(Vec3)[name])].function

    def apply(builder: Builder, owner: Value, index: Value, *value: Value) -> Outcome:
        if len(value) != model.__code__.co_argcount - 2:
            return None
        result = if_constant(builder, owner, index, *value)
        fits = doubles.plain_form(builder.cls(owner)) is Vec3 and builder.cls(index) is int
        if result is not None or not fits or geometry.is_within(builder, model):
            return result
        return (
            Tail(builder.constant(model), [owner, index, *value])
            if geometry.floats(builder, value) is not None
            else None
        )

    _replace_rule(vars(Vec3)[name], apply)


_by_index("__getitem__", vectors3d.item)
_by_index("__setitem__", vectors3d.set_item)
_UP = 0.0, 1.0, 0.0
_replace_rule(Vec3, _new_vec3)
_replace_rule(Quat.from_euler, _from_euler)
_replace_rule(Quat.look_rotation, _look_rotation)
pin_builtins("pyengine.compiler.ir")
