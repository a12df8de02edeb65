"""Changes to JSON and XML that leave it well formed, so that an input gets past the parser."""

import copy
import json
from random import Random
from typing import Any
from xml.etree import ElementTree

NUMBERS = (
    *(0, 1, -1, 2, 3, 7, 31, 32, 33, 255, 256, 4096, 4097, 65536, 10**6, -(10**6), 10**30, 10**400),
    *(2**bits + offset for bits in (24, 28, 31, 32, 53, 63, 64) for offset in (-1, 0, 1)),
    *(-(2**bits) for bits in (24, 31, 63)),
    *(-0.0, 0.5, -0.5, 45.0, 90.0, 1e-9, 5e-324, 1e9, 1e18, 1e155, 1.7e308, -1.7e308),
    *(float(name) for name in ("inf", "-inf", "nan")),
)
OTHERS = (None, True, False, "", " ", "\0", "\ud800", "é" * 300, "²", "%s{0}", [], {}, [[]], [None], {"": {}})
_TOGETHER = (
    *(("x", "y"), ("width", "height"), ("x", "width"), ("tilewidth", "tileheight"), ("offsetx", "offsety")),
    *(
        ("parallaxx", "parallaxy"),
        ("parallaxx", "parallaxoriginx"),
        ("x", "offsetx"),
        ("opacity", "rotation"),
    ),
)


def mutate_json(root: Any, random: Random, words: tuple[str, ...] = ()) -> None:
    """Make one change in a list or a dict, at any depth."""
    places = _places(root)
    if not places:
        return
    holder, key = random.choice(places)
    other_holder, other_key = random.choice(places)
    value = holder[key]
    match random.randrange(10):
        case 0:
            del holder[key]
        case 1:
            holder[key] = copy.deepcopy(other_holder[other_key])
        case 2 if isinstance(holder, list):
            at = random.randrange(len(holder) + 1)
            holder[at:at] = [copy.deepcopy(value) for _ in range(_times(random))]
        case 2:
            holder[str(random.choice((other_key, *words)))] = copy.deepcopy(other_holder[other_key])
        case 3:
            holder[key] = copy.deepcopy(random.choice(OTHERS))
        case 4 if not random.randrange(4):
            for _ in range(random.choice((1, 1, 70, 300))):
                holder[key] = [holder[key]]
        case 5 if isinstance(value, int | float):  # extremes do most harm when they meet
            number, alike = random.choice(NUMBERS), random.randrange(2)
            for each, at in places:
                if (at == key if alike else each is holder) and type(each[at]) in (int, float):
                    each[at] = number if random.randrange(3) else each[at]
        case _ if isinstance(value, str):
            alike = [text for each, at in places if isinstance(text := each[at], str)]
            holder[key] = random.choice(words if words and random.randrange(2) else alike)
        case _:
            holder[key] = _number(value, random)


def mutate_json_text(text: bytes, random: Random, words: tuple[str, ...] = ()) -> bytes | None:
    """None if it is not JSON."""
    try:
        root = json.loads(text)
        for _ in range(random.choice((1, 1, 2, 4))):
            mutate_json(root, random, words)
        return json.dumps(root, separators=(",", ":")).encode()
    except (ValueError, RecursionError):
        return None


def mutate_xml(root: ElementTree.Element, random: Random, words: tuple[str, ...]) -> None:
    """Make one change to an element or an attribute."""
    elements = list(root.iter())
    element, other = random.choice(elements), random.choice(elements)
    name = random.choice([*element.attrib] or words)
    match random.randrange(13):
        case 0 if len(element):
            element.remove(random.choice(element))
        case 1:
            element.extend(copy.deepcopy(other) for _ in range(_times(random) if len(other) < 3 else 1))
        case 2:
            element.tag = other.tag
        case 3:
            element.attrib.pop(name, None)
        case 4 | 5 if other.attrib:
            element.set(*random.choice(other.items()))
        case 6 | 7:
            element.set(name, random.choice(words))
        case 8 | 9:  # extremes do most harm when they meet
            number, names = str(random.choice(NUMBERS)), random.choice(_TOGETHER)
            for each in random.choice((elements, [element], list(element.iter()))):
                each.attrib.update({name: number for name in names if name in each.attrib or each is element})
        case _ if name == "points":
            count, reach = random.choice((0, 1, 2, 3, 5, 8, 8, 30, 400)), random.choice((0, 9, 10**4))
            numbers = [random.randint(0, reach) if reach else _number(0, random) for _ in range(2 * count)]
            element.set(name, " ".join(map("{},{}".format, numbers[::2], numbers[1::2])))
        case _:
            element.set(name, str(_number(0, random)))


def _times(random: Random) -> int:
    return 1 if random.randrange(40) else 100


def _number(near: object, random: Random) -> object:
    if random.randrange(2):
        return random.choice(NUMBERS)
    return (near if isinstance(near, int | float) else 0) + random.randint(-8, 8)


def _places(root: Any) -> list[tuple[Any, Any]]:
    holders, places = [root], []
    for holder in holders:
        if isinstance(holder, dict | list):
            for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
                places.append((holder, key))
                holders.append(holder[key])
    return places
