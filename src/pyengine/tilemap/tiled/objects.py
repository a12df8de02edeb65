"""Reading an object, over the values of its template."""

from pyengine.tilemap.tiled import limits
from pyengine.tilemap.tiled.element import Element
from pyengine.tilemap.tiled.model import Label, ObjectData, Point, Properties
from pyengine.tilemap.tiled.properties import read_properties

_SHAPES = ("polygon", "polyline", "text", "ellipse", "capsule", "point")
_BLANK = ObjectData()


def read_class(element: Element) -> str:
    """An object's or a tile's class. Its key is "class" in Tiled 1.9, and "type" in other versions."""
    return element.text("class") or element.text("type")


def read_object(element: Element, template: ObjectData = _BLANK) -> ObjectData:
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
        width=element.number("width", template.width),
        height=element.number("height", template.height),
        rotation=element.number("rotation", template.rotation),
        opacity=element.number("opacity", template.opacity),
        visible=element.truth("visible", template.visible),
        gid=gid,
        points=_points(element, own_shape) if own_shape in ("polygon", "polyline") else template.points,
        label=_label(element.part(element.values["text"], "text")) if own_shape == "text" else template.label,
        properties=merged(template.properties, read_properties(element)),
    )


def merged(inherited: Properties, own: Properties) -> Properties:
    """A class property overrides only the members that it sets."""
    both = inherited | own
    for name, value in own.items():
        if isinstance(value, dict) and isinstance(inherited.get(name), dict):
            both[name] = merged(inherited[name], value)
    return both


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
