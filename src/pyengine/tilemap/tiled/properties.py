"""Custom properties, in each way that Tiled has written them."""

import math
import re
from typing import Any

from pyengine.tilemap.tiled import limits
from pyengine.tilemap.tiled.element import Element, MapLimitError
from pyengine.tilemap.tiled.files import path_in
from pyengine.tilemap.tiled.model import Properties, Reference

_URL = re.compile(r"(?!file:)[a-zA-Z][\w+.-]+://")  # one letter would be a drive


def read_properties(owner: Element, depth: int = 0) -> Properties:
    listed = owner.values.get("properties")
    if isinstance(listed, dict):  # JSON before Tiled 1.2
        types = owner.values.get("propertytypes")
        types = types if isinstance(types, dict) else {}
        entries = [{"name": name, "type": types.get(name), "value": value} for name, value in listed.items()]
    else:
        entries = owner.items("properties")
    parts = (owner.part(entry, "property") for entry in entries)
    return {part.text("name"): _value(part, depth) for part in parts}


def _value(element: Element, depth: int) -> Any:
    if depth > limits.NESTING:
        element.title = element.title[:200]
        raise element.error(f"properties nest deeper than the limit of {limits.NESTING}", MapLimitError)
    value = element.values.get("value")
    match element.text("type"):
        case "int" | "float" | "double" | "bool" if value is None:
            return None
        case "int":
            return element.integer("value")
        case "float" | "double":
            return element.number("value", most=math.inf)
        case "bool":
            return element.truth("value")
        case "color":
            return element.color("value")
        case "file" if _URL.match(element.text("value")):
            return element.text("value")
        case "file":
            return path_in(element, "value") if element.has("value") else None
        case "object":
            return Reference(target) if (target := element.integer("value")) else None
        case "list":
            items = element.parts("value" if isinstance(value, list) else "items", "item")
            return [_value(item, depth + 1) for item in items]
        case "class" if not isinstance(value, dict):
            return read_properties(element, depth + 1)
        case "string" if not isinstance(value, dict | list):
            return element.text("value")
    # JSON gives no types for the members of a class.
    if isinstance(value, dict):
        members = ({"name": name, "value": member} for name, member in value.items())
        return {member["name"]: _value(element.part(member, "member"), depth + 1) for member in members}
    if isinstance(value, list):
        typed = (item if isinstance(item, dict) and "value" in item else {"value": item} for item in value)
        return [_value(element.part(item, "item"), depth + 1) for item in typed]
    return element.number("value", most=math.inf) if isinstance(value, float) else value
