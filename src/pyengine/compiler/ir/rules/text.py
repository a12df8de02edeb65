"""Strings. The pieces of an f-string or a sum stay apart until the whole is needed, so it is made at once."""

from pyengine._core.intrinsics import primitives
from pyengine.compiler.ir import makers
from pyengine.compiler.ir.builder import Builder
from pyengine.compiler.ir.emitter import is_number
from pyengine.compiler.ir.formats import FIXED, UNKNOWN, format_codes
from pyengine.compiler.ir.rules import arithmetic
from pyengine.compiler.ir.rules.registry import Outcome, rule
from pyengine.compiler.ir.state import Value

MOST_PIECES = 40
_GIVE_STRINGS = (
    "capitalize center format ljust lower lstrip removeprefix removesuffix replace rjust rstrip strip title "
    "upper zfill"
)
_GIVE_OTHERS = (
    "count endswith find isalnum isalpha isdigit islower isspace isupper partition split startswith "
    "__contains__"
)


def _guarded(builder: Builder, value: Value) -> Value:
    return value if builder.maker(value) is makers.text else builder.typed(value)


@rule(format, wants_types=False)
def _format(builder: Builder, value: Value, spec: Value | None = None) -> Outcome:
    value, text = _guarded(builder, value), "" if spec is None else builder.value(spec)
    cls = builder.cls(value)
    if type(text) is not str:
        return None
    if cls is str and not text:
        return value
    if cls is int and format_codes(float, text)[0] == FIXED:
        value, cls = arithmetic.as_float(builder, value), float
    return (
        None
        if format_codes(cls, text)[0] == UNKNOWN
        else builder.virtual(str, makers.text, [value], ((text,),))
    )


rule(str, wants_types=False)(lambda builder, value: _format(builder, value))


@rule(primitives.build_string, wants_types=False)
def concatenate(builder: Builder, *values: Value) -> Outcome:
    parts: list[Value] = []
    specs: list[str] = []
    for value in [_guarded(builder, value) for value in values]:
        if builder.cls(value) is not str:
            return None
        virtual = builder.state.virtuals.get(value)
        parts += virtual.parts if virtual else [value]
        specs += virtual.detail[0] if virtual else [""]
    return builder.virtual(str, makers.text, parts, (tuple(specs),)) if len(parts) <= MOST_PIECES else None


def are_scalars(builder: Builder, *values: Value) -> bool:
    kinds = [builder.cls(builder.typed(value)) for value in values]
    return all(cls is str or is_number(cls) for cls in kinds)


def _register_quiet(function: object, cls: type | None) -> None:
    @rule(function)
    def apply(builder: Builder, *values: Value) -> Outcome:
        return builder.quiet(function, values, cls) if are_scalars(builder, *values) else None


for _name in _GIVE_STRINGS.split():
    _register_quiet(getattr(str, _name), str)
for _name in _GIVE_OTHERS.split():
    _register_quiet(getattr(str, _name), None)
_register_quiet(chr, str)
_register_quiet(ord, None)
