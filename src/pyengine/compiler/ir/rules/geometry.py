"""Vec2 and Box: their fields directly, and their methods through the models."""

from collections.abc import Callable, Sequence
from typing import Any

from pyengine._core.ecs.component import ComponentCore
from pyengine._core.ecs.linked_vec2 import LinkedVec2
from pyengine._core.values.box import Box
from pyengine._core.values.vec2 import Vec2
from pyengine._core.vm.ir.frames import HIDDEN_FILES
from pyengine.compiler.ir import doubles, prelude, runtime
from pyengine.compiler.ir.builder import HEADER, Builder
from pyengine.compiler.ir.emitter import extends
from pyengine.compiler.ir.models import boxes, linked, vectors
from pyengine.compiler.ir.models.registry import MODELS, Kind
from pyengine.compiler.ir.rules import arithmetic, sequences
from pyengine.compiler.ir.rules.registry import Outcome, Tail, getter, rule, setter
from pyengine.compiler.ir.state import DOUBLE, RESULT, Value

REGISTERED = boxes, linked, vectors  # imported for their models
# The classes that fit a kind of argument, and how many numbers they must hold.
SHAPES: dict[Kind, tuple[tuple[type, ...], int]] = {
    Kind.POINT: ((Vec2, LinkedVec2, tuple, list), 2),
    Kind.AREA: ((Box, tuple), 4),
}


def floats(builder: Builder, values: Sequence[Value] | None) -> list[Value] | None:
    numbers = [builder.typed(value) for value in values or ()]
    if values is None or not arithmetic.are_numbers(builder, *numbers):
        return None
    return [arithmetic.as_float(builder, value) for value in numbers]


def _may_be(builder: Builder, kind: Kind, value: Value) -> bool:
    cls = builder.cls(value)
    if kind is Kind.OBJECT or kind is Kind.NUMBER:
        return kind is Kind.OBJECT or arithmetic.are_numbers(builder, value)
    classes, count = SHAPES[kind]
    return any(cls is item for item in classes) and sequences.length_now(builder, value) == count


def flattened(builder: Builder, kinds: Sequence[Kind], arguments: Sequence[Value]) -> list[Value] | None:
    """The arguments as a model of these kinds receives them; None if they do not fit."""
    if len(kinds) != len(arguments) or not all(map(_may_be, [builder] * len(kinds), kinds, arguments)):
        return None
    given: list[Value] = []
    for kind, value in zip(kinds, arguments, strict=True):
        items = sequences.exactly(builder, value, SHAPES[kind][1]) if kind in SHAPES else [value]
        converted = items if kind is Kind.OBJECT else floats(builder, items)
        if converted is None:
            return None
        given += converted
    return given


def is_within(builder: Builder, model: Callable[..., object]) -> bool:
    return any(activation.body.code is model.__code__ for activation in builder.state.activations())


def modelled(builder: Builder, cls: type, name: str, arguments: Sequence[Value]) -> Outcome:
    """A call of the first model that fits. Within a model, the same call reaches the real method."""
    arguments = [builder.typed(value) for value in arguments]
    has_self = name != "__new__" and type(vars(cls).get(name)) is not staticmethod
    if has_self and doubles.plain_form(builder.cls(arguments[0])) is not doubles.plain_form(cls):
        return None
    for kinds, function in MODELS.get((cls, name), ()):
        if len(kinds) == len(arguments) and all(map(_may_be, [builder] * len(kinds), kinds, arguments)):
            given = None if is_within(builder, function) else flattened(builder, kinds, arguments)
            return None if given is None else Tail(builder.constant(function), given)
    return None


def construct(builder: Builder, cls: type, arguments: Sequence[Value]) -> Outcome:
    parts = floats(builder, arguments) if len(arguments) == doubles.count_of(cls) else None
    return modelled(builder, cls, "__new__", arguments) if parts is None else builder.virtual(cls, cls, parts)


def register(cls: type, fields: str) -> None:
    """Add the rules for a class's constructor, fields and items, and for the methods that have models."""
    for owner, name in MODELS:
        if owner is cls:
            _register_model(cls, name)
    rule(cls)(lambda builder, *arguments: construct(builder, cls, arguments))

    @getter(*[vars(cls)[name] for name in fields])
    def read(builder: Builder, owner: Value, name: str, descriptor: Any) -> Outcome:
        is_instance = extends(builder.cls(owner), cls)
        return sequences.field(builder, owner, fields.index(descriptor.__name__)) if is_instance else None

    @setter(*[vars(cls)[name] for name in fields])
    def write(builder: Builder, owner: Value, name: str, descriptor: Any, value: Value) -> Outcome:
        return (
            set_field(builder, owner, fields.index(descriptor.__name__), value)
            if extends(builder.cls(owner), cls)
            else None
        )

    def index_of(builder: Builder, index: Value) -> int | None:
        place = builder.value(index)
        return place % len(fields) if type(place) is int and -len(fields) <= place < len(fields) else None

    @rule(vars(cls)["__getitem__"])
    def get_item(builder: Builder, owner: Value, index: Value) -> Outcome:
        place = index_of(builder, index)
        return None if place is None else sequences.field(builder, owner, place)

    @rule(vars(cls)["__setitem__"])
    def set_item(builder: Builder, owner: Value, index: Value, value: Value) -> Outcome:
        place = index_of(builder, index)
        return (
            None
            if place is None or builder.cls(owner) is not cls
            else set_field(builder, owner, place, value)
        )

    rule(vars(cls)["__len__"])(lambda builder, owner: builder.constant(len(fields)))


def set_field(builder: Builder, owner: Value, index: int, value: Value) -> Outcome:
    if not arithmetic.are_numbers(builder, value):
        return None
    value = arithmetic.as_float(builder, value)
    if builder.maker(owner):
        builder.set_part(owner, index, value)
    else:
        builder.emit("SET_DOUBLE", value, owner, d=HEADER + 8 * index)
        builder.has_pending_stores = True
        builder.state.forget(DOUBLE, index)
        builder.remember((DOUBLE, owner, index), value)
    return builder.none


@rule(LinkedVec2)
def _link(builder: Builder, x: Value, y: Value, owner: Value, x_name: Value, y_name: Value) -> Outcome:
    point = floats(builder, (x, y))
    if (
        point is None
        or not extends(builder.cls(owner), ComponentCore)
        or not builder.cls(x_name) is builder.cls(y_name) is str
    ):
        return None
    return builder.virtual(LinkedVec2, LinkedVec2, (*point, owner, x_name, y_name))


_LINKED = "x", "y", "owner", "x_name", "y_name"


@getter(*[vars(LinkedVec2)[name] for name in _LINKED])
def _read_linked(builder: Builder, owner: Value, name: str, descriptor: Any) -> Outcome:
    index = _LINKED.index(descriptor.__name__)
    is_known = builder.cls(owner) is LinkedVec2 and (index < 2 or builder.maker(owner))
    return sequences.field(builder, owner, index) if is_known else None


@setter(vars(LinkedVec2)["x"], vars(LinkedVec2)["y"])
def _write_linked(builder: Builder, owner: Value, name: str, descriptor: Any, value: Value) -> Outcome:
    """Write through a linked vector, only if this call made it: an older one may no longer be linked."""
    call = (
        modelled(builder, LinkedVec2, f"before {descriptor.__name__}", [owner, value])
        if builder.maker(owner)
        else None
    )
    if not isinstance(call, Tail):
        return None
    plain = builder.constant(vars(Vec2)[descriptor.__name__])
    return call._replace(then=(prelude.after_write_through, (plain, owner, call.arguments[1])))


@rule(runtime.set_through)
def _write_plainly(builder: Builder, descriptor: Value, owner: Value, value: Value) -> Outcome:
    is_vector = extends(builder.cls(owner), Vec2)
    return (
        set_field(builder, owner, "xy".index(builder.value(descriptor).__name__), value)
        if is_vector
        else None
    )


def _overlap(builder: Builder, box: Value, other: Value) -> Outcome:
    if box < 0 and other < 0:  # a test of constants would be worked out once
        return None
    builder.inspect(builder.materialise(box))
    builder.inspect(builder.materialise(other))
    result = builder.decide(builder.test("OVERLAP", box, other))
    del builder.state.known[RESULT, box, "OVERLAP", other]  # either may be moved
    return builder.constant(result)


def _in_one_step(builder: Builder, name: str, box: Value, *arguments: Value) -> Outcome:
    """Compile the commonest Box tests as single operations. Their models would branch on each edge."""
    kinds = [builder.cls(value) for value in (box, *arguments)]
    if name == "colliderect" and kinds == [Box, Box] and not all(map(builder.maker, (box, *arguments))):
        return _overlap(builder, box, *arguments)
    if name == "collidelist" and kinds in ([Box, list], [Box, tuple]):
        return builder.compute(
            "first_overlap", int, builder.materialise(box), builder.materialise(arguments[0])
        )
    if builder.maker(box):
        return None
    if name == "contains" and kinds == [Box, Box] and not builder.maker(arguments[0]):
        return builder.compute("encloses", bool, box, *arguments)
    if name == "collidepoint" and kinds[0] is Box and len(arguments) in (1, 2):
        point = floats(
            builder, sequences.exactly(builder, arguments[0], 2) if len(arguments) == 1 else arguments
        )
        return None if point is None else builder.compute("covers", bool, box, *point)
    return None


rule(Box.collidelist)(lambda builder, box, items: _in_one_step(builder, "collidelist", box, items))


def _register_model(cls: type, name: str) -> None:
    HIDDEN_FILES.update(model.function.__code__.co_filename for model in MODELS[cls, name])
    verb, _, attribute = name.rpartition(" ")
    subject = vars(cls)[attribute]
    if type(subject) is staticmethod and name != "__new__":
        rule(subject.__func__)(lambda builder, *given: modelled(builder, cls, name, given))
        return
    if verb == "get":
        getter(subject)(lambda builder, owner, *_: modelled(builder, cls, name, [owner]))
    elif verb == "set":
        setter(subject)(lambda builder, owner, _, __, value: modelled(builder, cls, name, [owner, value]))
    elif not verb and name != "__new__":
        rule(subject)(
            lambda builder, *given: _in_one_step(builder, name, *given) or modelled(builder, cls, name, given)
        )


register(Vec2, "xy")
register(Box, "xywh")
HIDDEN_FILES.add(linked.write_x_through.__code__.co_filename)
