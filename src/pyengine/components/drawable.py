"""What sprites, shapes and text have in common."""

from dataclasses import KW_ONLY
from typing import Any

from pyengine._core.errors import ArgumentError
from pyengine.components.checked import CheckedComponent


class Drawable(CheckedComponent):
    """Something drawn at its entity's transform. It is data alone, and costs a tick nothing."""

    _: KW_ONLY
    layer: int = 0
    """Higher layers are drawn over lower ones; within one, later entities over earlier ones."""
    visible: bool = True
    alpha: float = 1.0
    """From 0.0, unseen, to 1.0, opaque."""
    screen: bool = False
    """Whether its position is on the screen, as for a HUD: it ignores the camera, and covers the world."""

    def __init_subclass__(cls, **options: Any) -> None:
        inherited = [base for base in cls.__bases__ if base.__module__.startswith("pyengine.components.")]
        super().__init_subclass__(**options)
        columns = {field.name: field.storage for field in cls.__layout__.columns}
        for base in inherited:
            for field in vars(base)["__layout__"].columns:
                if columns.get(field.name) is not field.storage:
                    raise ArgumentError(
                        f"{cls.__name__}.{field.name} must stay a plain {field.storage.name.lower()} field, "
                        "because drawing reads it natively; assign it in update() instead"
                    )
