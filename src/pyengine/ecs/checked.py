"""Fields that check and convert what they are given, so that a mistake is reported at its own line."""

import dataclasses
import math
from collections.abc import Callable
from numbers import Real
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, overload

from pyengine._core.ecs.converting import ConvertingField
from pyengine._core.support.errors import ArgumentError, BadValueError, suggest
from pyengine.ecs.component import Component

_Given = TypeVar("_Given")
_Shown = TypeVar("_Shown")


class Checked(ConvertingField, Generic[_Given, _Shown]):
    """A field `name` that keeps its converted value in the private field `_name`, which has the default.

    `show` turns the kept value into the one that is read. With `revises`, a change adds one to the
    component's `_revision`, which tells a renderer that its picture is out of date. An instance of
    `as_is` is kept without a call of `convert`.
    """

    def __init__(
        self,
        convert: Callable[[_Given], object],
        show: Callable[[Any], _Shown] | None = None,
        *,
        revises: bool = False,
        as_is: type | None = None,
    ) -> None:
        super().__init__(show, revises, as_is)
        self._convert = convert

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name
        self._kept = f"_{name}"

    if TYPE_CHECKING:

        @overload
        def __get__(self, component: None, owner: type | None = None, /) -> Self: ...
        @overload
        def __get__(self, component: object, owner: type | None = None, /) -> _Shown: ...
        def __get__(self, component: object, owner: type | None = None, /) -> Any: ...
        def __set__(self, component: Any, value: _Given, /) -> None: ...

    def could_keep(self, kept: float) -> bool:
        """Whether some assignment would have left this number in the private field."""
        try:
            return self._convert(kept if self._show is None else self._show(kept)) == kept  # type: ignore[arg-type]
        except (ArgumentError, BadValueError, LookupError, OverflowError):
            return False

    def _converted(self, cls: type, value: _Given) -> object:
        try:
            return self._convert(value)
        except (ArgumentError, BadValueError) as error:
            raise type(error)(f"{cls.__name__}.{self._name}: {error}") from None


class CheckedComponent(Component):
    """A component with `Checked` fields, to which a subclass may give other defaults as to any field."""

    def __init_subclass__(cls, **options: Any) -> None:
        _adopt_mixins(cls)
        for name, default in list(vars(cls).items()):
            field = next((vars(base)[name] for base in _component_bases(cls) if name in vars(base)), None)
            if isinstance(field, Checked) and not hasattr(default, "__set__"):
                if isinstance(default, dataclasses.Field):
                    factory = default.default_factory
                    default = default.default if factory is dataclasses.MISSING else factory()
                setattr(cls, name, field)
                keeper, kept = cls._kept_default(field._kept, field._converted(cls, default))
                if any(keeper == known.name for known in _fields_of_bases(cls)):
                    kept = dataclasses.field(default=kept, init=False)
                setattr(cls, keeper, kept)  # else the default is a plain class attribute
        super().__init_subclass__(**options)

    @classmethod
    def _kept_default(cls, name: str, default: Any) -> tuple[str, Any]:
        """The private field that takes a subclass's default, and its value. Override it for a property."""
        return name, default


def _fields_of_bases(cls: type) -> list[Any]:
    return [
        field for base in cls.__bases__ if issubclass(base, Component) for field in base.__layout__.fields
    ]


def _component_bases(cls: type) -> list[type]:
    return [base for base in cls.__mro__[1:] if issubclass(base, Component)]


def _adopt_mixins(cls: type) -> None:
    """A plain mixin's attribute is a default for the field of that name, so that a style can be shared."""
    names = {field.name for field in _fields_of_bases(cls)}
    for base in _component_bases(cls):
        names.update(name for name, field in vars(base).items() if isinstance(field, Checked))
    for name in sorted(names):
        owner = next((base for base in cls.__mro__ if name in vars(base)), cls)
        if not issubclass(owner, Component) and not hasattr(vars(owner)[name], "__set__"):
            setattr(cls, name, vars(owner)[name])


def position_in(names: tuple[str, ...], name: str) -> int:
    """Where a name is among those that are allowed."""
    if name not in names:
        raise BadValueError(f"{name!r} is not known; {suggest(str(name), names)}")
    return names.index(name)


def checked(convert: Callable[[Any], object], *, revises: bool = False) -> Any:
    """A `Checked` field that reads back as the type that it takes.

    Annotate it with that type, since pyright lets no subclass give a descriptor another default.
    """
    return Checked(convert, revises=revises)


def choice(names: tuple[str, ...], *, revises: bool = False) -> Any:
    """A `str` field that is one of `names`, kept as its position."""
    return Checked(lambda name: position_in(names, name), names.__getitem__, revises=revises)


def positive(value: object) -> float:
    """The value, if it is a finite number above zero."""
    if not isinstance(value, Real):
        raise ArgumentError(f"{value!r} is not a number; give one above 0")
    if not 0 < float(value) < math.inf:
        raise BadValueError(f"{value!r} cannot be used; give a finite number above 0")
    return float(value)


def not_negative(value: object) -> float:
    """The value, if it is a finite number and not below zero."""
    if not isinstance(value, Real):
        raise ArgumentError(f"{value!r} is not a number; give one, 0 or more")
    if not 0 <= float(value) < math.inf:
        raise BadValueError(f"{value!r} cannot be used; give a finite number, 0 or more")
    return float(value)
