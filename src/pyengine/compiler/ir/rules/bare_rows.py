"""Loops over a query whose components have no objects yet.

Such a component is virtual: a selection and a row. Its numeric fields are read from the pool. Any other use
makes the object, and so does anything that could remove the component or move its row.
"""

from collections.abc import Sequence
from typing import Any

from pyengine._core.ecs.access import FieldDescriptor
from pyengine._core.intrinsics import engine, reflection
from pyengine._core.storage.layout import Storage
from pyengine.compiler.ir.builder import Builder
from pyengine.compiler.ir.state import Value

COLUMN_TYPES = {Storage.FLOAT: float, Storage.INT: int, Storage.BOOL: bool}


def next_rows(builder: Builder, selection: Value, position: Value, layouts: Sequence[Any]) -> list[Value]:
    """Step a loop, and give a virtual component for each of its classes."""
    exit = builder.retry()
    rows = [builder.new(int) for _ in layouts]
    builder.intrinsic("query_next_rows", rows[0], selection, position, builder.constant(layouts), exit=exit)
    builder.will_write(position)
    return [
        builder.virtual(None, engine.component_in_row, (selection, row), (index, layout))
        for index, (row, layout) in enumerate(zip(rows, layouts, strict=True))
    ]


def read_column(builder: Builder, owner: Value, name: str) -> Value | None:
    """A numeric field of a virtual component; None for any other object or attribute."""
    if builder.maker(owner) is not engine.component_in_row:
        return None
    _, (selection, row), (index, layout) = builder.state.virtuals[owner]
    field = engine.find_field(layout, name)
    if field is None or field[1] not in COLUMN_TYPES:
        return None
    if not reflection.is_generic_accessor(builder.special(layout.cls, "__getattribute__")):
        return None
    if type(builder.special(layout.cls, name)) is not FieldDescriptor:
        return None
    return builder.compute(
        "row_cell", COLUMN_TYPES[field[1]], selection, row, builder.constant(index), field[2]
    )
