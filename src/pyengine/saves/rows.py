"""One pool of a save, fitted to its class as that is now."""

import struct
from array import array
from collections.abc import Iterable
from functools import partial
from typing import Any

from pyengine._core.snapshot.object_state import numbers_of, put_hash_key
from pyengine._core.storage.copying import blank_component
from pyengine.ecs.component import Component
from pyengine.saves.adapters import little_endian
from pyengine.saves.declarations import Unloadable
from pyengine.saves.decoder import Decoder, expect, within
from pyengine.saves.encoder import CODES
from pyengine.saves.validation import check_column
from pyengine.saves.world_decoder import WorldDecoder
from pyengine.saves.writer import DEAD, FLAGS

_KINDS: dict[str, type] = {"d": float, "q": int, "?": bool}
_WAITING, _UNSTARTED = FLAGS[2], FLAGS[4]
_TO_CORE = bytes(sum(theirs for ours, theirs in FLAGS.items() if flags & ours) for flags in range(256))
# A living component that has not started is one that waits, if need be for good.
_SETTLED = bytes(flags | _WAITING * (flags & (DEAD | _UNSTARTED) == _UNSTARTED) for flags in range(256))


def read_numbers(decoder: Decoder, code: str, span: Any, count: int | None = None) -> "array[Any]":
    """An array from the blob."""
    size = None if count is None else count * array(code).itemsize
    return little_endian(array(code, decoder.data(span, size)))


class SavedPool:
    """Columns are copied whole, unless the class has changed so that each component must be made in turn."""

    def __init__(
        self, decoder: WorldDecoder, saved: dict[str, Any], positions: "array[int]", has_objects: bool
    ) -> None:
        fitting = decoder.fitting(saved["class"], Component)
        self.cls: Any = fitting.cls
        self.positions = positions
        self.rows = {position: row for row, position in enumerate(positions)}
        count = len(positions)
        if count and not 0 <= min(positions) <= max(positions) < len(decoder.entities):
            raise Unloadable("it is malformed: its entities and its components do not agree")
        if len(self.rows) != count:
            raise Unloadable(f"it is malformed: an entity has two {self.cls.__name__} components")
        self._flags = bytearray(decoder.data(saved["flags"], count).translate(_TO_CORE))
        self._components: list[Component | None] = [None] * count
        columns = {name: _column(decoder, column, count) for name, column in saved["columns"].items()}
        self._hash_keys = {self.rows[position]: key for position, key in saved.get("hashes", ())}
        self._entities = decoder.entities
        attributes = {self.rows[position]: values for position, values in saved["attributes"]}
        codes = {field.name: CODES[field.storage] for field in self.cls.__layout__.columns}
        renamed = {
            new: column for old, column in columns.items() if (new := fitting.name_of(old)) is not None
        }
        for name, (code, _) in columns.items() if count else ():
            fitting.check_not_renamed(name, partial(_KINDS.get, code))
        for name, (_, cells) in renamed.items():
            check_column(self.cls, name, cells)
        self._whole = not (
            fitting.migrations
            or fitting.has_setters
            or fitting.has_retyped_fields
            or any(codes.get(name) != code for name, (code, _) in renamed.items())
            or any(name not in renamed and name not in fitting.added for name in codes)
            or any(field.factory and field.name in fitting.added for field in self.cls.__layout__.columns)
            or any(fitting.name_of(name) in codes for values in attributes.values() for name in values)
        )
        self._columns = {name: numbers for name, (_, numbers) in renamed.items()}
        for name in codes.keys() - renamed.keys() if self._whole and count else ():
            fitting.default(name)  # raises if it has none
        for row in range(count) if has_objects or not self._whole else attributes:
            values = expect(attributes.get(row, {}), dict, "a set of attributes")
            if not self._whole:
                numbers = {
                    name: bool(n[row]) if code == "?" else n[row] for name, (code, n) in columns.items()
                }
                values = numbers | values
            decoder.fill_later(self._component(row), fitting, values)
        for row in self._hash_keys:
            self._component(row)

    def component_at(self, position: Any) -> Component:
        return self._component(self.rows[within(position, 0, 1 << 31, "an entity")])

    def table(self, dead: Iterable[int], ids: "array[int] | None") -> tuple[Any, ...]:
        """What the core's `assemble` takes. Call it after the decoder has finished."""
        for position in dead:
            if position in self.rows:
                self._flags[self.rows[position]] |= DEAD
        self._flags = self._flags.translate(_SETTLED)
        fields, count = self.cls.__layout__.columns, len(self.positions)
        if self._whole:
            defaults = struct.unpack(f"{len(fields)}q", _cells(blank_component(self.cls))) if count else ()
            columns = [
                (self._columns.get(field.name) or array("q", defaults[at : at + 1]) * count).tobytes()
                for at, field in enumerate(fields)
            ]
        else:
            cells = array("q", b"".join(map(_cells, self._components)))
            columns = [cells[at :: len(fields)].tobytes() for at in range(len(fields))]
        columns += [] if ids is None else [ids.tobytes()]
        return self.cls, self.positions.tobytes(), bytes(self._flags), tuple(columns), self._components

    def _component(self, row: int) -> Component:
        component = self._components[row]
        if component is None:
            component = self._components[row] = blank_component(self.cls)
            # Now, since it may go into a set before it is attached.
            put_hash_key(component, self._entities[self.positions[row]].id, self._hash_keys.get(row, 0))
        return component


def _cells(component: Any) -> bytes:
    numbers = numbers_of(component)
    if numbers is None:
        raise Unloadable(f"a migration attached a {type(component).__name__} to some entity; leave them be")
    return numbers[0]


def _column(decoder: Decoder, saved: Any, count: int) -> "tuple[str, array[Any]]":
    code, span = saved
    if code not in CODES.values():
        raise Unloadable("it is malformed: a column is of no known type")
    numbers = read_numbers(decoder, "d" if code == "d" else "q", span, count)
    if code == "?" and not set(numbers) <= {0, 1}:
        raise Unloadable("it is malformed: a bool is neither true nor false")
    return code, numbers
