"""Turns the sketches in levels/ into Tiled maps, choosing each tile by its neighbors.

A sketch is stretches of level from left to right, with empty lines between, all standing on the same floor.

    #  ground      / \\ steep slopes   12 34 gentle slopes   = girder   ~ lava   ? the next sign
    L  a lift that goes along the - to its right            V  one that goes up the | above it
    S  start       E  portal          R  rocket             W  warden  D its door  A its arena's top left

Plants may grow in a . but not in a comma. The other letters are in `THINGS`.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from random import Random
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import tiles

THINGS = {  # the class, and the frame of things.png that stands for it
    "m": ("monster", 8),
    "h": ("hopper", 12),
    "b": ("bat", 16),
    "t": ("spitter", 20),
    "*": ("gem", 24),
    "+": ("heart", 28),
    "o": ("ball", 30),
    "^": ("spikes", 31),
    "C": ("checkpoint", 32),
    "s": ("spring", 35),
}
BOXES = {"E": ("portal", 32, 40), "R": ("rocket", 40, 64), "W": ("warden", 48, 48)}
MAPS = {  # the tileset, the name and the color of the motes in the air
    "title": ("marsh", "", "#ffd95a"),
    "marsh": ("marsh", "Twilight Marsh", "#ffd95a"),
    "caves": ("caves", "Crystal Caves", "#7ff0ff"),
    "works": ("works", "The Launch Works", "#f58a34"),
}
SIGNS = {
    "marsh": (
        "{run} to run\n{jump} to jump",
        "{shoot} to shoot",
        "Slipped? Hold {rewind}\nto turn back time",
        "Spiked balls\ncan't be shot",
    ),
    "works": ("The Warden guards\nthe last rocket",),
}
ROOM = 5  # rows of air over a sketch's highest


def add(parent: Element, tag: str, **attributes: object) -> Element:
    return SubElement(parent, tag, {name: str(value) for name, value in attributes.items()})


def describe(element: Element, **values: tuple[str, object]) -> None:
    properties = add(element, "properties")
    for name, (kind, value) in values.items():
        add(properties, "property", name=name, type=kind, value=value)


def document(root: Element) -> str:
    indent(root, " ")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def new_tileset(name: str, count: int) -> Element:
    sizes = {"tilewidth": 16, "tileheight": 16, "tilecount": count, "columns": 8}
    root = add(Element(""), "tileset", version="1.8", name=name, **sizes)
    add(root, "image", source=f"{name}.png", width=128, height=count * 2)
    return root


def things_tileset() -> Element:
    root = new_tileset("things", 40)
    for kind, frame in THINGS.values():
        add(root, "tile", id=frame, type=kind)
    return root


def ground_tileset(name: str) -> Element:
    root = new_tileset(name, tiles.COUNT)
    girder = add(root, "tile", id=tiles.GIRDER)
    describe(girder, one_way=("bool", "true"))
    add(add(girder, "objectgroup"), "object", id=1, x=0, y=0, width=16, height=6)
    for number, (left, right) in enumerate(tiles.SLOPES.values(), tiles.SLOPE):
        shape = add(add(add(root, "tile", id=number), "objectgroup"), "object", id=1, x=0, y=0)
        corners = dict.fromkeys((f"0,{left}", f"16,{right}", "16,16", "0,16"))
        add(shape, "polygon", points=" ".join(corners))
    animation = add(add(root, "tile", id=tiles.LAVA), "animation")
    for frame in range(4):
        add(animation, "frame", tileid=tiles.LAVA + frame, duration=160)
    return root


class Sketch:
    def __init__(self, name: str) -> None:
        text = (Path(__file__).parent / "levels" / f"{name}.txt").read_text(encoding="utf-8")
        stretches = [part.split() for part in text.split("\n\n")]
        self.height = max(map(len, stretches)) + ROOM
        self.rows = [""] * self.height
        for rows in stretches:
            width = len(rows[-1])
            if any(len(row) != width for row in rows):
                raise ValueError(f"{name}: these rows differ in length:\n" + "\n".join(rows))
            for y, row in enumerate(["." * width] * (self.height - len(rows)) + rows):
                self.rows[y] += row
        self.width = len(self.rows[0])
        if name == "caves":
            self.add_roof()

    def add_roof(self) -> None:
        tops = [min(y for y, row in enumerate(self.rows) if row[x] != ".") for x in range(self.width)]
        roof = [
            min(tops[max(0, x // 3 * 3 - 4) : x // 3 * 3 + 7]) - 4 - x // 3 % 2 for x in range(self.width)
        ]
        for y, row in enumerate(self.rows):
            self.rows[y] = "".join("#" if y < max(roof[x], 1) else row[x] for x in range(self.width))

    def at(self, x: int, y: int) -> str:
        return self.rows[min(max(y, 0), self.height - 1)][min(max(x, 0), self.width - 1)]

    def solid(self, x: int, y: int) -> bool:
        return self.at(x, y) == "#" or self.at(x, y) in tiles.SLOPES

    def cells(self) -> Iterator[tuple[int, int, str]]:
        return ((x, y, self.at(x, y)) for x in range(self.width) for y in range(self.height))

    def run(self, x: int, y: int, across: int, down: int, letter: str) -> int:
        """How many of a letter follow a cell."""
        count = 0
        while self.at(x + across * (count + 1), y + down * (count + 1)) == letter:
            count += 1
        return count


def one_of(choices: tuple[int, ...] | range, random: Random) -> int:
    return choices[int(random.random() * len(choices))]


def ground_tile(sketch: Sketch, x: int, y: int, random: Random) -> int | None:
    letter, slopes = sketch.at(x, y), list(tiles.SLOPES)
    if letter in slopes:
        return tiles.SLOPE + slopes.index(letter)
    if letter != "#":
        return tiles.GIRDER if letter == "=" else None
    if sketch.at(x, y - 1) in slopes:
        return tiles.UNDER_SLOPE + slopes.index(sketch.at(x, y - 1))
    sides = {tiles.TOP: (0, -1), tiles.RIGHT: (1, 0), tiles.BOTTOM: (0, 1), tiles.LEFT: (-1, 0)}
    bare = sum(side for side, (across, down) in sides.items() if not sketch.solid(x + across, y + down))
    if bare:
        return one_of((bare, *tiles.MORE_TOPS), random) if bare == tiles.TOP else bare
    deep = all(sketch.solid(x + across, y + down) for across in (-1, 0, 1) for down in (-2, -1, 0, 1))
    return one_of(tiles.DEEP if deep else (0, *tiles.MORE_FILLS), random)


def plant_tile(sketch: Sketch, x: int, y: int, random: Random) -> int | None:
    if sketch.at(x, y) == "." and random.random() < 0.4:
        if sketch.at(x, y + 1) == "#":
            return one_of(tiles.PLANTS, random)
        if sketch.at(x, y - 1) == "#":
            return one_of(tiles.HANGERS, random)
    return None


def lava_tile(sketch: Sketch, x: int, y: int, random: Random) -> int | None:
    if sketch.at(x, y) != "~":
        return None
    return tiles.DEEP_LAVA if sketch.at(x, y - 1) == "~" else tiles.LAVA


def place_objects(group: Element, sketch: Sketch, signs: Iterator[str]) -> None:
    def place(kind: str, x: float, y: float, width: int, height: int, **more: object) -> Element:
        named = {"type": kind} if kind else {}
        return add(group, "object", id=len(group) + 1, **named, x=x, y=y, width=width, height=height, **more)

    for column, row, letter in sketch.cells():
        x, y = column * 16, row * 16
        if letter in THINGS:
            place("", x, y + 16, 16, 16, gid=1 + tiles.COUNT + THINGS[letter][1])
        elif letter in BOXES:
            kind, width, height = BOXES[letter]
            place(kind, x + 8 - width // 2, y + 16 - height, width, height)
        elif letter == "S":
            add(place("", x + 8, y + 8, 0, 0, name="start"), "point")
        elif letter == "L":
            describe(place("lift", x - 16, y, 48, 6), right=("int", 16 * sketch.run(column, row, 1, 0, "-")))
        elif letter == "V":
            describe(place("lift", x - 16, y, 48, 6), up=("int", 16 * sketch.run(column, row, 0, -1, "|")))
        elif letter == "D" and sketch.at(column, row - 1) != "D":
            place("door", x + 5, y, 6, 16 + 16 * sketch.run(column, row, 0, 1, "D"))
        elif letter == "A":
            place("", x, y, 288, 96, name="arena")
        elif letter == "?":
            style = {"pixelsize": 8, "color": "#fff4e6", "halign": "center", "valign": "center"}
            add(place("sign", x - 56, y, 128, 24), "text", **style).text = next(signs)
    for row, letters in enumerate(sketch.rows):
        for pool in re.finditer("~+", letters):
            if sketch.at(pool.start(), row - 1) != "~":
                place("lava", pool.start() * 16, row * 16 + 8, len(pool[0]) * 16, 24)
    for x in (-16, sketch.width * 16):
        place("platform", x, -160, 16, sketch.height * 16 + 160)
    ids = {item.get("type") or item.get("name"): item.get("id") for item in group}
    for warden in group.findall("object[@type='warden']"):
        describe(warden, arena=("object", ids["arena"]), door=("object", ids["door"]))


def new_map(name: str) -> Element:
    sketch, random = Sketch(name), Random(4)
    theme, title, motes = MAPS[name]
    size, bottom = {"width": sketch.width, "height": sketch.height}, sketch.height * 16
    root = add(Element(""), "map", version="1.8", orientation="orthogonal", renderorder="right-down", **size)
    root.attrib |= {"tilewidth": "16", "tileheight": "16", "infinite": "0"}
    root.attrib |= {"parallaxoriginx": "160", "parallaxoriginy": str(bottom - 90)}
    describe(root, title=("string", title), motes=("string", motes))
    add(root, "tileset", firstgid=1, source=f"{theme}.tsx")
    add(root, "tileset", firstgid=1 + tiles.COUNT, source="things.tsx")
    ids = iter(range(1, 9))
    for part, share in (("sky", 0), ("far", 0.15), ("near", 0.4)):
        rise = 0 if (theme, part) == ("caves", "far") else share / 2  # it reaches the top of the screen
        place = {"offsetx": 0, "offsety": bottom - 182, "parallaxx": share, "parallaxy": rise}
        layer = add(root, "imagelayer", id=next(ids), name=part, **place, repeatx=1)
        add(layer, "image", source=f"{theme}_{part}.png", width=480, height=184)

    def tile_layer(label: str, choose) -> Element:
        layer = add(root, "layer", id=next(ids), name=label, **size)
        describe(layer, solid=("bool", str(label == "ground").lower()))
        rows = ([choose(sketch, x, y, random) for x in range(sketch.width)] for y in range(sketch.height))
        lines = (",".join("0" if tile is None else str(tile + 1) for tile in row) for row in rows)
        add(layer, "data", encoding="csv").text = "\n" + ",\n".join(lines) + "\n"
        return layer

    tile_layer("plants", plant_tile)
    tile_layer("ground", ground_tile)
    group = add(root, "objectgroup", id=next(ids), name="things", draworder="index")
    place_objects(group, sketch, iter(SIGNS.get(name, ())))
    tile_layer("lava", lava_tile)
    root.attrib |= {"nextlayerid": str(next(ids)), "nextobjectid": str(len(group) + 1)}
    return root


def files() -> Iterator[tuple[str, str]]:
    yield "things.tsx", document(things_tileset())
    for name in tiles.THEMES:
        yield f"{name}.tsx", document(ground_tileset(name))
    for name in MAPS:
        yield f"{name}.tmx", document(new_map(name))
