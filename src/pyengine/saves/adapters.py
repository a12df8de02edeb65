"""The engine's and the library's types that state may hold, each as a tuple of plainer values and back."""

import struct
import sys
from array import array
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath
from random import Random
from types import SimpleNamespace
from typing import Any, TypeAlias

import pyengine
from pyengine._core.ecs.linked_vec2 import LinkedVec2
from pyengine._core.snapshot.set_tables import arrange, table_layout
from pyengine._core.values.box import Box
from pyengine._core.values.vec2 import Vec2
from pyengine.ecs.ownership import is_engines
from pyengine.resources.model import BuiltModel, built_model
from pyengine.resources.pixel_image import PixelImage
from pyengine.values.points import base_3d

Parts: TypeAlias = tuple[Any, ...]

_FRACTION_BITS = 1 << 16
_TWISTER = struct.Struct("<625I")


@dataclass(frozen=True)
class Adapter:
    """One with no `write` is of a type that never changes.

    One with `make` is built from its parts. Any other is made blank by `cls` and then written, so that it
    can be part of a cycle.
    """

    name: str
    """In a save."""
    read: Callable[[Any], Parts]
    write: Callable[[Any, Parts], object] | None = None
    make: Callable[..., object] | None = None
    cls: type | None = None
    keys: slice | None = None
    """The parts that it hashes."""
    check: Callable[..., object] | None = None
    """Raises `OverflowError` for parts that a load would refuse."""
    head: int | None = None
    """For a container, how many parts come before its items."""

    @property
    def made_class(self) -> type | None:
        """`cls`, which for the 3D values is imported only now."""
        return getattr(pyengine, self.name) if self.name in _IN_3D else self.cls

    @property
    def stride(self) -> int:
        """2 if its items are keys and values in turn."""
        return (self.keys and self.keys.step) or 1


def _items(mapping: Any) -> Parts:
    base: Any = OrderedDict if isinstance(mapping, OrderedDict) else dict
    return tuple(chain.from_iterable(base.items(mapping)))


def _write_items(mapping: Any, parts: Parts) -> None:
    base: Any = OrderedDict if isinstance(mapping, OrderedDict) else dict
    base.clear(mapping)
    if base is dict:
        dict.update(mapping, zip(parts[::2], parts[1::2], strict=True))
        return
    for key, value in zip(parts[::2], parts[1::2], strict=True):
        base.__setitem__(mapping, key, value)


def _write_defaultdict(mapping: Any, parts: Parts) -> None:
    mapping.default_factory = parts[0]
    _write_items(mapping, parts[1:])


def _read_set(members: Any) -> Parts:
    base: Any = set if isinstance(members, set) else frozenset
    return table_layout(members), *base.__iter__(members)


def _write_set(members: set[Any], parts: Parts) -> None:
    layout, items = parts[0], parts[1:]
    set.__init__(members, items)
    if not arrange(members, layout, items):
        set.__init__(members, items)


def _make_frozenset(layout: bytes, *items: Any) -> frozenset[Any]:
    members = frozenset(items)
    return members if not items or arrange(members, layout, items) else frozenset(items)


def _write_bytearray(target: bytearray, parts: Parts) -> None:
    (target[:],) = _bytes(*parts)


def _bytes(data: object) -> tuple[bytes]:
    if not isinstance(data, bytes):
        raise TypeError("expected bytes")
    return (data,)


def little_endian(numbers: "array[Any]") -> "array[Any]":
    """To or from the byte order of a file."""
    if sys.byteorder == "big":
        numbers = numbers[:]
        numbers.byteswap()
    return numbers


def _make_array(code: str, data: bytes) -> "array[Any]":
    return little_endian(array(code, *_bytes(data)))


def _write_array(target: "array[Any]", parts: Parts) -> None:
    target[:] = _make_array(*parts)


def read_random(generator: Random) -> Parts:
    """The Mersenne Twister's words, and the spare normal variate."""
    _, words, spare = Random.getstate(generator)
    return _TWISTER.pack(*words), spare


def write_random(generator: Random, parts: Parts) -> None:
    """The reverse of `read_random`."""
    words, spare = parts
    Random.setstate(generator, (3, _TWISTER.unpack(words), None if spare is None else float(spare)))


def _read_ndarray(numbers: Any) -> Parts:
    return numbers.dtype.str, *numbers.shape, numbers.tobytes()


def _make_ndarray(dtype: str, *parts: Any) -> Any:
    import numpy

    *shape, data = parts
    if not isinstance(dtype, str) or len(dtype) > 12 or numpy.dtype(dtype).kind not in "biufcSU":
        raise TypeError("an array holds numbers or text")
    return numpy.frombuffer(*_bytes(data), dtype).reshape(shape).copy()


def _write_ndarray(numbers: Any, parts: Parts) -> None:
    old = _make_ndarray(*parts)
    if numbers.shape != old.shape:
        numbers.shape = old.shape
    numbers[...] = old


def holds_numbers(numbers: Any) -> bool:
    """Whether the bytes of a numpy array or scalar are all there is to it."""
    return numbers.dtype.kind in "biufcSU"


def _make_partial(function: Any, arguments: Parts, *keywords: Any) -> object:
    return partial(
        function, *tuple.__iter__(arguments), **dict(zip(keywords[::2], keywords[1::2], strict=True))
    )


def _make_fraction(numerator: int, denominator: int) -> object:
    from fractions import Fraction

    return Fraction(*_short(numerator, denominator))


def _short(*terms: int) -> Parts:
    if max(map(int.bit_length, terms)) > _FRACTION_BITS:
        raise OverflowError(f"a fraction in it has a term of over {_FRACTION_BITS:,} bits, the limit")
    return terms


def _make_decimal(text: str) -> object:
    from decimal import Decimal

    return Decimal(str.__str__(text))


def _make_uuid(data: bytes) -> object:
    from uuid import UUID

    return UUID(bytes=data)


def _make_time(name: str, *parts: Any) -> object:
    import datetime

    cls = getattr(datetime, name)
    if name == "timedelta":
        return cls(*parts)
    text, *more = parts
    if not more:
        return cls.fromisoformat(text)
    from zoneinfo import ZoneInfo

    zone, fold = more
    return cls.fromisoformat(text).replace(fold=fold, **({"tzinfo": ZoneInfo(zone)} if zone else {}))


def _read_time(time: Any) -> Parts:
    """ISO 8601 has an offset, but not the zone's name, nor which of two equal local times is meant."""
    zone, fold = getattr(getattr(time, "tzinfo", None), "key", None), getattr(time, "fold", 0)
    return (time.isoformat(), zone, fold) if zone or fold else (time.isoformat(),)


def _write_vec2(vector: Vec2, parts: Parts) -> None:
    """Through Vec2's own descriptors, so that a linked vector leaves its component alone."""
    for name, number in zip("xy", parts, strict=True):
        vars(Vec2)[name].__set__(vector, number)


def _read_3d(value: Any) -> Parts:
    return tuple(base_3d(type(value)).__iter__(value))


def _write_3d(value: Any, parts: Parts) -> None:
    """As `_write_vec2`."""
    base = base_3d(type(value))
    for name, number in zip(base.__floats_3d__, parts, strict=True):
        vars(base)[name].__set__(value, number)


def _write_box(box: Box, parts: Parts) -> None:
    x, y, w, h = parts
    Box.update(box, x, y, w, h)


def _posix(path: PurePath) -> Parts:
    return (path.as_posix(),)


_KEYS, _MEMBERS = slice(0, None, 2), slice(1, None)
_LISTED = (
    Adapter("list", lambda items: tuple(list.__iter__(items)), list.__init__, cls=list, head=0),
    Adapter("dict", _items, _write_items, cls=dict, keys=_KEYS, head=0),
    Adapter("set", _read_set, _write_set, cls=set, keys=_MEMBERS, head=1),
    Adapter("OrderedDict", _items, _write_items, cls=OrderedDict, keys=_KEYS, head=0),
    Adapter("Counter", _items, _write_items, cls=Counter, keys=_KEYS, head=0),
    Adapter(
        "defaultdict",
        lambda mapping: (mapping.default_factory, *_items(mapping)),
        _write_defaultdict,
        cls=defaultdict,
        keys=slice(1, None, 2),
        head=1,
    ),
    Adapter(
        "deque",
        lambda items: (items.maxlen, *deque.__iter__(items)),
        lambda items, parts: deque.__init__(items, parts[1:], parts[0]),
        cls=deque,
        head=1,
    ),
    Adapter(
        "namespace",
        lambda space: _items(vars(space)),
        lambda space, parts: _write_items(vars(space), parts),
        cls=SimpleNamespace,
        keys=_KEYS,
    ),
    Adapter("Vec2", lambda vector: tuple(Vec2.__iter__(vector)), _write_vec2, cls=Vec2),
    Adapter("Box", lambda box: tuple(Box.__iter__(box)), _write_box, cls=Box),
    Adapter("bytearray", lambda data: (bytes(data),), _write_bytearray, cls=bytearray),
    Adapter("pixels", PixelImage._parts, PixelImage._set_parts, cls=PixelImage),
    Adapter("model", lambda model: model._parts, make=built_model, cls=BuiltModel),
    Adapter("Random", read_random, write_random, cls=Random),
    Adapter("array", lambda a: (a.typecode, little_endian(a).tobytes()), _write_array, _make_array, array),
    Adapter(
        "tuple", lambda items: tuple(tuple.__iter__(items)), make=lambda *items: items, cls=tuple, head=0
    ),
    Adapter("frozenset", _read_set, make=_make_frozenset, cls=frozenset, keys=_MEMBERS, head=1),
    Adapter("complex", lambda number: (number.real, number.imag), make=complex, cls=complex),
    Adapter("range", lambda span: (span.start, span.stop, span.step), make=range, cls=range),
    Adapter("partial", lambda p: (p.func, p.args, *_items(p.keywords)), make=_make_partial, cls=partial),
    Adapter("Path", _posix, make=Path, cls=type(Path())),
    Adapter("PurePosixPath", _posix, make=PurePosixPath, cls=PurePosixPath),
    Adapter("PureWindowsPath", _posix, make=PureWindowsPath, cls=PureWindowsPath),
)
# By module and name, so that none is imported for a game that does not use it.
_UNIMPORTED = {
    "fractions.Fraction": Adapter(
        "Fraction", lambda f: f.as_integer_ratio(), make=_make_fraction, check=_short
    ),
    "decimal.Decimal": Adapter("Decimal", lambda number: (str(number),), make=_make_decimal),
    "uuid.UUID": Adapter("UUID", lambda uuid: (uuid.bytes,), make=_make_uuid),
    "datetime.timedelta": Adapter(
        "timedelta", lambda t: (t.days, t.seconds, t.microseconds), make=partial(_make_time, "timedelta")
    ),
    **{
        f"datetime.{name}": Adapter(name, _read_time, make=partial(_make_time, name))
        for name in ("date", "time", "datetime")
    },
    "numpy.ndarray": Adapter("ndarray", _read_ndarray, _write_ndarray, _make_ndarray),
    "numpy.generic": Adapter("numpy scalar", _read_ndarray, make=lambda *parts: _make_ndarray(*parts)[()]),
}
_IN_3D = {name: Adapter(name, _read_3d, _write_3d) for name in ("Vec3", "Quat")}
_BY_CLASS = {adapter.cls: adapter for adapter in _LISTED}
_BY_CLASS[LinkedVec2] = _BY_CLASS[Vec2]

ADAPTERS = {adapter.name: adapter for adapter in (*_LISTED, *_UNIMPORTED.values(), *_IN_3D.values())}
"""By name."""


def adapter_of(cls: type) -> Adapter | None:
    """That of exactly this class."""
    if cls.__module__ == "numpy" and issubclass(cls, sys.modules["numpy"].generic):
        return ADAPTERS["numpy scalar"]
    if (base := base_3d(cls)) is not None and is_engines(cls.__module__):  # itself, or its linked form
        return _IN_3D[base.__name__]
    return _BY_CLASS.get(cls) or _UNIMPORTED.get(f"{cls.__module__}.{cls.__qualname__}")
