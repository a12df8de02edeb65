"""What everything that is drawn has in common."""

from dataclasses import KW_ONLY, field
from typing import Any

from pyengine._core.storage.column_map import ColumnMap
from pyengine._core.support.errors import ArgumentError
from pyengine.ecs.checked import CheckedComponent, choice
from pyengine.ecs.ownership import is_stock


class Drawable(CheckedComponent):
    """Something drawn at its entity's transform. Drawing needs no update, so it costs a tick nothing."""

    _: KW_ONLY
    layer: int = 0
    """Higher layers are drawn over lower ones; within one, later entities over earlier ones."""
    visible: bool = True
    """Whether it is drawn. `enabled` hides nothing."""
    alpha: float = 1.0
    """From 0.0, unseen, to 1.0, opaque."""
    screen: bool = False
    """Whether its position is on the screen, as for a HUD: it ignores the camera, and covers the world."""
    blend: str = choice(("normal", "add", "multiply"))
    """How it combines with what is under it: `"normal"`, `"add"` to lighten, or `"multiply"` to darken."""
    y_sort: bool = False
    """Whether, within its layer, it is drawn over those that are further up, and those that do not sort."""
    sort_offset: float = 0.0
    """Added to its y for `y_sort`: how far below its position its feet are."""

    _blend: int = field(default=0, init=False)

    # Each role that src/core/render/draw_columns.pyx reads, and the field that plays it.
    __draw_columns__ = ColumnMap(
        layer="layer",
        visible="visible",
        alpha="alpha",
        screen="screen",
        blend="_blend",
        y_sort="y_sort",
        sort_offset="sort_offset",
    )

    def __init_subclass__(cls, **options: Any) -> None:
        inherited = [base for base in cls.__bases__ if is_stock(base)]
        super().__init_subclass__(**options)
        columns = {column.name: column.storage for column in cls.__layout__.columns}
        for base in inherited:
            for column in vars(base)["__layout__"].columns:
                if columns.get(column.name) is not column.storage:
                    raise ArgumentError(
                        f"{cls.__name__}.{column.name} must stay a plain {column.storage.name.lower()} "
                        "field, because drawing reads it natively; assign it in update() instead"
                    )
