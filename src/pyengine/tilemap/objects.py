"""What a map says of an object, kept on its entity."""

from dataclasses import KW_ONLY, field
from typing import Any

from pyengine.ecs.component import Component


class MapObject(Component):
    """An object of a Tiled map. Every object's entity has one, whether or not a prefab made the rest."""

    _: KW_ONLY
    id: int = 0
    """Tiled's, which is not the entity's. It is 0 in maps from before Tiled 0.11."""
    type: str = ""
    """Its class, or else its tile's."""
    shape: str = "rectangle"
    """Or "ellipse", "capsule", "point", "polygon", "polyline", "text" or "tile"."""
    width: float = 0.0
    """In pixels; 0 for a point, polygon or polyline."""
    height: float = 0.0
    """In pixels; 0 for a point, polygon or polyline."""
    gid: int = 0
    """A tile object's tile, flips included; 0 for any other object."""
    points: tuple[tuple[float, float], ...] = ()
    """The corners of its outline, relative to its transform."""
    text: str = ""
    """A text object's words."""
    visible: bool = True
    """False if it is hidden in Tiled."""
    layer_name: str = ""
    """The name of its object layer."""
    properties: dict[str, Any] = field(default_factory=dict)
    """Its own, over its template's, over its tile's."""
