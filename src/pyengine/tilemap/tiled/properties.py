"""Custom properties, in each way that Tiled has written them, over the defaults of their classes."""

import math
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from pyengine.tilemap.tiled import limits
from pyengine.tilemap.tiled.element import Element, MapError, MapLimitError
from pyengine.tilemap.tiled.files import path_in
from pyengine.tilemap.tiled.model import EnumNumber, Members, Properties, Reference
from pyengine.tilemap.tiled.project import Project

_URL = re.compile(r"(?!file:)[a-zA-Z][\w+.-]+://")  # one letter would be a drive
_SAVED_COLOR = re.compile(r"#[0-9a-f]{8}")


def read_class(element: Element) -> str:
    """An object's or a tile's class. Its key is "class" in Tiled 1.9, and "type" in other versions."""
    return element.text("class") or element.text("type")


def read_properties(owner: Element, project: Project, depth: int = 0) -> Properties:
    """Only those that the element has itself."""
    listed = owner.values.get("properties")
    if isinstance(listed, dict):  # JSON before Tiled 1.2
        types = owner.values.get("propertytypes")
        types = types if isinstance(types, dict) else {}
        entries = [{"name": name, "type": types.get(name), "value": value} for name, value in listed.items()]
    else:
        entries = owner.items("properties")
    parts = (owner.part(entry, "property") for entry in entries)
    return {part.text("name"): _value(part, project, depth) for part in parts}


def with_defaults(own: Properties, project: Project, name: str, use: str = "", depth: int = 0) -> Members:
    """Properties over the members of the class `name`. `use` is the kind of element that has them."""
    members = project.members(name, use)
    if members and name not in project.defaults:
        project.defaults[name] = {}  # in case it contains itself
        defaults = {member.text("name"): _value(member, project, depth + 1) for member in members}
        if next(islice(_depths(defaults, 0), limits.CLASS_VALUES, None), None) is not None:
            raise members[0].error(
                f"the class holds more than the limit of {limits.CLASS_VALUES:,} values", MapLimitError
            )
        if max(_depths(defaults, 0)) > limits.NESTING:
            raise _too_deep(members[0])
        project.defaults[name] = defaults
    both = Members(project.defaults[name] | own if members else own)
    both.defaulted = frozenset(both.keys() - own.keys())
    return both


def read_file_property(element: Element) -> Any:
    if _URL.match(element.text("value")):
        return element.text("value")
    return path_in(element, "value") if element.has("value") else None


def _depths(value: Any, depth: int) -> Iterator[int]:
    yield depth
    if isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _depths(member, depth + 1)


def _too_deep(element: Element) -> MapError:
    element.title = element.title[:200]
    return element.error(f"properties nest deeper than the limit of {limits.NESTING}", MapLimitError)


def _custom_type(element: Element) -> str:
    return element.text("propertytype") or element.text("propertyType")  # as a map and a project spell it


def _value(element: Element, project: Project, depth: int) -> Any:
    if depth > limits.NESTING:
        raise _too_deep(element)
    value = element.values.get("value")
    match element.text("type"):
        case "int" | "float" | "double" | "bool" if value is None:
            return None
        case "int" if name := _custom_type(element):
            number = EnumNumber(element.integer("value"))
            number.names = project.enum_names(name)
            return number
        case "int":
            return element.integer("value")
        case "float" | "double":
            return element.number("value", most=math.inf)
        case "bool":
            return element.truth("value")
        case "color":
            return element.color("value")
        case "file":
            return read_file_property(element)
        case "object":
            return Reference(target) if (target := element.integer("value")) else None
        case "list":
            items = element.parts("value" if isinstance(value, list) else "items", "item")
            return [_value(item, project, depth + 1) for item in items]
        case "class" if not isinstance(value, dict):
            own = read_properties(element, project, depth + 1)
            return with_defaults(own, project, _custom_type(element), depth=depth)
        case "string" if not isinstance(value, dict | list):
            return element.text("value")
    if isinstance(value, dict):
        return _json_class(element, project, depth)
    if isinstance(value, list):
        typed = (item if isinstance(item, dict) and "value" in item else {"value": item} for item in value)
        return [_value(element.part(item, "item"), project, depth + 1) for item in typed]
    return element.number("value", most=math.inf) if isinstance(value, float) else value


def _json_class(element: Element, project: Project, depth: int) -> Members:
    """JSON gives no types for the members of a class. The project does, if there is one."""
    declared = {member.text("name"): member.values for member in project.members(_custom_type(element))}
    own, untyped = {}, {}
    for name, value in element.values["value"].items():
        member = element.part({**declared.get(name, {}), "name": name, "value": value}, "member")
        if member.has("propertyType") and member.text("type") in ("int", "string"):
            # An enum may have been saved before its project changed to the other way of storing it.
            member.values["type"] = "string" if isinstance(value, str) else "int"
        own[name] = _value(member, project, depth + 1)
        if name not in declared and not isinstance(value, dict | list):
            untyped[name] = member
            if isinstance(value, str) and _SAVED_COLOR.fullmatch(value):
                own[name] = member.color("value")
    members = with_defaults(own, project, _custom_type(element), depth=depth)
    members.untyped = untyped
    return members
