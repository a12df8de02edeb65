"""Reading an object, over the values of its template."""

from dataclasses import replace

from pyengine.tilemap.tiled import limits
from pyengine.tilemap.tiled.element import Element
from pyengine.tilemap.tiled.model import Label, ObjectData, Point, TileData, own_properties
from pyengine.tilemap.tiled.project import Project
from pyengine.tilemap.tiled.properties import read_class, read_properties, with_defaults

_SHAPES = ("polygon", "polyline", "text", "ellipse", "capsule", "point")
_BLANK = ObjectData()


def read_object(element: Element, project: Project, template: ObjectData = _BLANK) -> ObjectData:
    gid = element.integer("gid", 0, -(2**31), 2**32 - 1) % 2**32 or template.gid
    own_shape = next((name for name in _SHAPES if element.values.get(name) not in (None, False)), None)
    shape = "tile" if gid else own_shape or template.shape
    return ObjectData(
        place=element.place,
        id=element.integer("id"),
        name=element.text("name") or template.name,
        type=read_class(element) or template.type,
        shape=shape,
        x=element.number("x"),
        y=element.number("y"),
        width=element.number("width") or template.width,
        height=element.number("height") or template.height,
        rotation=element.number("rotation", template.rotation),
        opacity=element.number("opacity", template.opacity),
        visible=element.truth("visible", template.visible),
        gid=gid,
        points=_points(element, own_shape) if own_shape in ("polygon", "polyline") else template.points,
        label=_label(element.part(element.values["text"], "text")) if own_shape == "text" else template.label,
        properties=template.properties | read_properties(element, project),
    )


def with_class(item: ObjectData, project: Project, tile: TileData | None = None) -> ObjectData:
    """The object with the defaults of its class, or else of its tile's."""
    tile = tile or TileData()
    given = own_properties(tile.properties) | item.properties
    both = with_defaults(given, project, item.type or tile.type, "object")
    defaults = {name: value for name, value in both.items() if name in both.defaulted}
    return replace(item, defaults=defaults) if defaults else item


def _points(element: Element, key: str) -> tuple[Point, ...]:
    return tuple((point.number("x"), point.number("y")) for point in element.parts(key, "point"))


def _label(element: Element) -> Label:
    return Label(
        text=element.text("text"),
        size=element.integer("pixelsize", 16, high=limits.TEXT_SIZE),
        color=element.color("color") or (0, 0, 0, 255),
        wrap=element.truth("wrap"),
        align=element.style("halign", ("left", "center", "right", "justify")),
        vertical_align=element.style("valign", ("top", "center", "bottom")),
    )
