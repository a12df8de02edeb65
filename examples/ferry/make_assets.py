"""Draws the pictures, lays out the maps and synthesizes the sounds in assets/, with the standard library."""

import json
import math
import random
import struct
import wave
import zlib
from itertools import product
from pathlib import Path

ASSETS = Path(__file__).parent / "assets"
INK, SHADOW, GLOW = "2b1f33", "2b1f3350", "ffd98a"
GRASS, LEAF, PINE, LIME = "6a9c5a", "4f8552", "35604d", "8fb865"
SAND, DUST, WATER, DEEP, FOAM = "d9b887", "c39d72", "4a7fa8", "41709c", "a9d4dc"
WOOD, BARK, PALE, CREAM, RED, WINE = "a8714a", "6e4638", "c68f5c", "f3e2c0", "c65a4a", "96403f"


class Picture:
    """Pixels as hexadecimal colors. What is drawn outside is cut off."""

    def __init__(self, width: int, height: int, color: str = "") -> None:
        self.width, self.height = width, height
        self.pixels: dict[tuple[int, int], str] = {}
        if color:
            self.box(0, 0, width, height, color)

    def box(self, left: int, top: int, width: int, height: int, color: str) -> "Picture":
        self.pixels |= dict.fromkeys(product(range(left, left + width), range(top, top + height)), color)
        return self

    def oval(self, left: int, top: int, width: int, height: int, color: str) -> "Picture":
        for x, y in product(range(width), range(height)):
            if math.hypot((2 * x + 1) / width - 1, (2 * y + 1) / height - 1) <= 1:
                self.pixels[left + x, top + y] = color
        return self

    def speckle(self, seed: int, count: int, color: str, width: int = 1, height: int = 1) -> "Picture":
        chance = random.Random(seed)
        for _ in range(count):
            x, y = int(chance.random() * (self.width - width)), int(chance.random() * (self.height - height))
            if (x, y) in self.pixels:
                self.box(x, y, width, height, color)
        return self

    def paste(self, other: "Picture", left: int, top: int) -> "Picture":
        for (x, y), color in other.pixels.items():
            if 0 <= x < other.width and 0 <= y < other.height:
                self.pixels[left + x, top + y] = color
        return self

    def outlined(self, shadow: int = 0) -> "Picture":
        """With a dark rim, and a shadow of that width at its foot."""
        result = Picture(self.width, self.height)
        result.oval((self.width - shadow) // 2, self.height - 5, shadow, 5, SHADOW)
        for x, y in self.pixels:
            result.box(x - 1, y, 3, 1, INK).box(x, y - 1, 1, 3, INK)
        return result.paste(self, 0, 0)

    def save(self, name: str) -> None:
        def chunk(body: bytes) -> bytes:
            return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

        rows = "".join(
            "00" + "".join(self.pixels.get((x, y), "0" * 8).ljust(8, "f") for x in range(self.width))
            for y in range(self.height)
        )
        header = struct.pack(">2I5B", self.width, self.height, 8, 6, 0, 0, 0)
        chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(bytes.fromhex(rows), 9), b"IEND")
        (ASSETS / name).write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks)))


def strip(pictures: list[Picture]) -> Picture:
    result = Picture(pictures[0].width * len(pictures), pictures[0].height)
    for index, picture in enumerate(pictures):
        result.paste(picture, index * picture.width, 0)
    return result


def person(coat: str, hair: str, way: str = "down", step: int = 0, bob: int = 0, hat: str = "") -> Picture:
    skin, top = "f2bf94", 3 + bob
    body = Picture(16, 22).box(5, 17, 2, 3 - (step > 0), BARK).box(9, 17, 2, 3 - (step < 0), BARK)
    body.box(4, top + 8, 8, 7 - bob, coat).box(4, top + 8, 8, 1, CREAM)
    if way == "side":
        body.box(7 + 2 * step, top + 12, 2, 2, skin)
    else:
        body.box(3, top + 10 + step, 1, 3, skin).box(12, top + 10 - step, 1, 3, skin)
    body.oval(3, top - 1, 10, 9, hair).box(3, top + 3, 10, 4, hair)
    if way == "down":
        body.box(4, top + 3, 8, 5, skin).box(5, top + 4, 1, 2, INK).box(10, top + 4, 1, 2, INK)
    elif way == "side":
        body.box(7, top + 3, 6, 5, skin).box(10, top + 4, 1, 2, INK)
    if hat:
        body.box(4, top - 2, 8, 4, hat).box(1, top + 2, 14, 1, hat).box(4, top + 1, 8, 1, WINE)
    if hair == CREAM:
        body.box(4, top + 7, 8, 2, hair).box(6, top + 9, 4, 2, hair)  # a beard
    return body.outlined(12)


def cat(tail: int) -> Picture:
    fur = "e8954a"
    body = Picture(16, 22).oval(4, 13, 8, 8, fur).box(4, 9, 7, 5, fur).box(6, 15, 3, 5, CREAM)
    body.box(4, 7, 2, 2, fur).box(9, 7, 2, 2, fur).box(5, 11, 1, 1, INK).box(9, 11, 1, 1, INK)
    return body.box(11, 18, 3, 2, fur).box(13, 14 + tail, 1, 5 - tail, fur).outlined(12)


def save_sheet(name: str, tags: dict[str, list[Picture]]) -> None:
    """Write an image and its JSON, in the form that Aseprite exports."""
    frames: list[object] = []
    spans = []
    for tag, pictures in tags.items():
        spans.append({"name": tag, "from": len(frames), "to": len(frames) + len(pictures) - 1})
        for index, picture in enumerate(pictures):
            area = {"x": len(frames) * picture.width, "y": 0, "w": picture.width, "h": picture.height}
            duration = 130 if tag.startswith("walk") else 600
            frames.append({"filename": f"{tag} {index}", "frame": area, "duration": duration})
    strip([picture for pictures in tags.values() for picture in pictures]).save(f"{name}.png")
    sheet = {"frames": frames, "meta": {"image": f"{name}.png", "frameTags": spans}}
    (ASSETS / f"{name}.json").write_text(json.dumps(sheet) + "\n", encoding="utf-8")


def save_people() -> None:
    tags = {}
    for way in ("down", "up", "side"):
        tags[f"stand {way}"] = [person(RED, BARK, way)]
        tags[f"walk {way}"] = [person(RED, BARK, way, step, abs(step)) for step in (1, 0, -1, 0)]
    tags["ferryman"] = [person("3f5f94", CREAM, bob=bob, hat="39466b") for bob in (0, 1)]
    tags["gardener"] = [person(PINE, "d9783c", bob=bob, hat="e8c66a") for bob in (0, 1)]
    tags["grocer"] = [person("8a5aa0", "453552", bob=bob) for bob in (0, 1)]
    save_sheet("people", tags | {"cat": [cat(0), cat(2)]})


def save_items() -> None:
    items = {
        "coin": Picture(10, 10).oval(1, 1, 8, 8, "f0b840").box(4, 3, 2, 4, GLOW),
        "tea": Picture(10, 10).box(1, 3, 6, 6, CREAM).box(2, 3, 4, 2, WOOD).box(7, 4, 2, 3, FOAM),
        "bun": Picture(10, 10).oval(1, 2, 8, 7, PALE).box(3, 3, 4, 2, CREAM),
        "fish": Picture(10, 10).oval(1, 3, 6, 4, FOAM).box(7, 2, 2, 6, WATER).box(2, 4, 1, 1, INK),
        "apple": Picture(10, 10).oval(1, 2, 8, 7, RED).box(5, 1, 2, 2, LIME).box(3, 4, 1, 1, CREAM),
        "candle": Picture(10, 10).box(4, 4, 3, 5, CREAM).box(5, 1, 1, 3, "f0b840"),
        "socks": Picture(10, 10).box(4, 1, 4, 7, WATER).box(1, 6, 5, 3, WATER).box(4, 2, 4, 1, CREAM),
        "map": Picture(10, 10).box(1, 2, 8, 6, SAND).box(4, 2, 2, 6, WATER).box(7, 4, 1, 1, RED),
    }
    save_sheet("items", {name: [picture.outlined()] for name, picture in items.items()})


def save_frame() -> None:
    frame = Picture(12, 12).box(1, 0, 10, 12, INK).box(0, 1, 12, 10, INK).box(1, 1, 10, 10, PALE)
    frame.box(2, 2, 8, 8, BARK).box(3, 3, 6, 6, "352a45")
    for x, y in product((1, 9), repeat=2):
        frame.box(x, y, 2, 2, GLOW)
    frame.save("frame.png")


def house(width: int, roof: str, eaves: str, shop: bool) -> Picture:
    picture, middle = Picture(width, 64).box(4, 32, width - 8, 31, CREAM), width // 2
    picture.box(4, 58, width - 8, 5, "9a8f94").box(4, 34, width - 8, 2, DUST)
    picture.box(4, 32, 2, 26, BARK).box(width - 6, 32, 2, 26, BARK)
    for y in range(7, 34):
        inset = 1 + (33 - y) // 4
        picture.box(inset, y, width - 2 * inset, 1, roof if y % 5 != 3 else eaves)
        for x in range(8 + y // 5 % 2 * 4, width - 8, 8):
            picture.box(x, y, 1, 1, eaves)
    picture.box(width - 22, 2, 7, 11, "9a8f94").box(width - 23, 1, 9, 2, "6f6678")
    for x in (10, width - 22):
        picture.box(x, 40, 12, 11, BARK).box(x + 1, 41, 10, 9, GLOW).box(x + 5, 41, 2, 9, BARK)
        picture.box(x - 1, 51, 14, 3, LEAF).box(x + 1, 51, 2, 1, "f2a0b0").box(x + 8, 51, 2, 1, "f2a0b0")
    picture.box(middle - 8, 42, 16, 21, BARK).box(middle - 6, 44, 12, 19, GLOW if shop else WOOD)
    for x in range(6 * shop):
        picture.box(middle - 12 + 4 * x, 36, 4, 7 + x % 2, (RED, "ffffff")[x % 2])
    return picture.outlined()


def shelf() -> Picture:
    picture = Picture(32, 34).box(1, 1, 30, 32, WOOD)
    for y in (3, 13, 23):
        picture.box(3, y, 26, 8, BARK)
        for x in range(5):
            color, height = (RED, FOAM, GLOW, LIME, CREAM)[(2 * x + y // 10) % 5], 4 + (x + y) % 3
            picture.box(4 + 5 * x, y + 8 - height, 3, height, color)
    return picture.outlined()


def props() -> dict[str, tuple[Picture, int]]:
    """Each picture, and the height of the solid part at its foot."""
    tree = Picture(32, 42).oval(1, 9, 30, 22, PINE).oval(4, 1, 24, 24, LEAF).oval(7, 3, 14, 12, GRASS)
    tree.speckle(3, 26, LIME, 2).speckle(5, 14, PINE, 2).box(13, 30, 6, 10, BARK).box(14, 32, 2, 7, WOOD)
    boat = Picture(48, 20).oval(1, 4, 46, 15, WINE).oval(1, 1, 46, 14, PALE).oval(4, 3, 40, 10, BARK)
    lamp = Picture(10, 30).box(4, 9, 2, 19, BARK).box(2, 3, 6, 6, GLOW).box(1, 1, 8, 2, BARK)
    barrel = Picture(14, 18).box(1, 4, 12, 12, WOOD).oval(1, 1, 12, 6, PALE).box(1, 8, 12, 1, BARK)
    counter = Picture(80, 18).box(1, 3, 78, 14, WOOD).box(1, 3, 78, 6, PALE).box(1, 9, 78, 1, BARK)
    rug = Picture(48, 28, WINE).box(2, 2, 44, 24, SAND).box(3, 3, 42, 22, RED).oval(14, 8, 20, 12, SAND)
    return {
        "shop": (house(80, RED, WINE, shop=True), 40),
        "cottage": (house(64, "5f7fa8", "48608a", shop=False), 40),
        "tree": (tree.outlined(24), 6),
        "boat": (boat.box(14, 3, 3, 10, WOOD).box(31, 3, 3, 10, WOOD).outlined(), 0),
        "lamp": (lamp.outlined(8), 4),
        "barrel": (barrel.box(1, 13, 12, 1, BARK).outlined(14), 8),
        "counter": (counter.oval(8, 1, 8, 6, FOAM).box(62, 2, 9, 4, CREAM).outlined(), 12),
        "shelf": (shelf(), 12),
        "rug": (rug.oval(18, 11, 12, 6, WINE), 0),
    }


def tiles() -> dict[str, Picture]:
    """By the character that stands for each in the plans below."""

    def grass(seed: int) -> Picture:
        return Picture(16, 16, GRASS).speckle(seed, 4, LEAF, 1, 2).speckle(seed + 9, 2, LIME)

    def water(seed: int) -> Picture:
        return Picture(16, 16, WATER).speckle(seed, 3, DEEP, 5).speckle(seed + 5, 1, "7fb0c8", 3)

    def planks(color: str, seam: str) -> Picture:
        picture = Picture(16, 16, color)
        for y in range(0, 16, 4):
            picture.box(0, y + 3, 16, 1, seam)
        return picture

    path = Picture(16, 16, SAND).speckle(1, 5, DUST, 2).speckle(2, 2, CREAM)
    bank = water(1).box(0, 0, 16, 3, GRASS).box(0, 3, 16, 5, BARK).box(0, 8, 16, 1, FOAM)
    bank.box(2, 3, 5, 1, LEAF).box(10, 3, 3, 2, LEAF).box(5, 9, 6, 1, FOAM).box(6, 6, 3, 1, WOOD)
    bed = Picture(16, 16, BARK).speckle(4, 8, WOOD).oval(3, 4, 10, 9, PINE).oval(4, 4, 8, 7, LIME)
    wall = Picture(16, 16, SAND).box(0, 0, 1, 16, DUST).box(8, 0, 1, 16, DUST)
    return {
        ".": grass(1),
        ",": grass(2),
        "*": grass(3).speckle(7, 2, CREAM, 2, 2).speckle(11, 2, "f2a0b0", 2, 2),
        ":": path,
        "=": planks(PALE, BARK).speckle(3, 5, WOOD, 4),
        "-": planks(WOOD, "8f5e42").box(5, 0, 1, 3, "8f5e42").box(12, 8, 1, 3, "8f5e42"),
        "o": Picture(16, 16, SAND).box(0, 0, 16, 2, WINE).box(0, 14, 16, 2, WINE),
        "~": water(1),
        "w": water(2),
        "^": bank,
        "c": bed.box(7, 6, 2, 3, GRASS),
        "h": Picture(16, 16, PINE).speckle(6, 14, LEAF, 3, 2).speckle(8, 4, GRASS, 2),
        "|": wall,
        "_": Picture(16, 16).paste(wall, 0, 0).box(0, 9, 16, 7, BARK).box(0, 9, 16, 1, PALE),
        "#": Picture(16, 16, INK),
    }


SOLID = "~w^ch|_#"
QUAY = """
hhhhhhhhhhhhhhhhhhhhhhhhhh
h.,..*...,....,..*..,....h
h..,....,..*.....,....*.,h
h,...,.....,..,.....,....h
h.*....,.....,..*......,.h
h..,..:..*..,...,..:..,..h
h.,...:.,....*.....:.*...h
h..*..::::::::::::::..,..h
h.ccc,..,...::..,....,..*h
h.ccc..*..,.::.*..,......h
h,...,......::......*..,.h
^^^^^^^^^^^^==^^^^^^^^^^^^
~w~~w~~w~~w~==~w~~w~~w~~w~
w~~w~~w~~w~~==w~~w~~w~~w~~
~~w~~w~~w~~w~~~~w~~w~~w~~w
~w~~w~~w~~w~~w~w~~w~~w~~w~
w~~w~~w~~w~~w~~~w~~w~~w~~w
~~w~~w~~w~~w~~w~~w~~w~~w~~
"""
SHOP = """
############
#||||||||||#
#__________#
#----------#
#----------#
#----------#
#----------#
#----------#
#####oo#####
############
"""


def save_tilesets() -> None:
    ground, entries = tiles(), []
    strip(list(ground.values())).save("ground.png")
    for index, key in enumerate(ground):
        solid = '<properties><property name="solid" type="bool" value="true"/></properties>'
        ripple = [list(ground).index(each) for each in {"~": "~w", "w": "w~"}.get(key, "")]
        frames = "".join(f'<frame tileid="{each}" duration="700"/>' for each in ripple)
        if key in SOLID:
            entries.append(
                f'<tile id="{index}">{solid}{frames and f"<animation>{frames}</animation>"}</tile>'
            )
    image = f'<image source="ground.png" width="{16 * len(ground)}" height="16"/>'
    size = f'tilewidth="16" tileheight="16" tilecount="{len(ground)}" columns="{len(ground)}"'
    save_xml("ground.tsx", f'<tileset name="ground" {size}>', [image, *entries], "</tileset>")

    entries = []
    for index, (name, (picture, foot)) in enumerate(props().items()):
        picture.save(f"{name}.png")
        inset = 11 if name == "tree" else 2
        box = f'x="{inset}" y="{picture.height - foot}" width="{picture.width - 2 * inset}" height="{foot}"'
        image = f'<image source="{name}.png" width="{picture.width}" height="{picture.height}"/>'
        shape = f'<objectgroup><object id="1" {box}/></objectgroup>' if foot else ""
        entries.append(f'<tile id="{index}">{image}{shape}</tile>')
    size = f'tilewidth="80" tileheight="64" tilecount="{len(entries)}" columns="0"'
    save_xml("props.tsx", f'<tileset name="props" {size}>', entries, "</tileset>")


def save_xml(name: str, opening: str, lines: list[str], closing: str) -> None:
    head = ['<?xml version="1.0" encoding="UTF-8"?>', opening]
    (ASSETS / name).write_text("\n".join([*head, *(f" {line}" for line in lines), closing, ""]), "utf-8")


def prop(name: str, x: int, y: int) -> str:
    """The middle of its foot is at x, y."""
    picture, gid = props()[name][0], 100 + list(props()).index(name)
    size = f'width="{picture.width}" height="{picture.height}"'
    return f'name="{name}" gid="{gid}" x="{x - picture.width // 2}" y="{y}" {size}/>'


def point(kind: str, name: str, x: int, y: int) -> str:
    return f'name="{name}" type="{kind}" x="{x}" y="{y}"><point/></object>'


def door(x: int, y: int, width: int, to: str) -> str:
    leads = f'<properties><property name="to" value="{to}"/></properties>'
    return f'type="door" x="{x}" y="{y}" width="{width}" height="6">{leads}</object>'


def save_map(name: str, plan: str, floor: list[str], things: list[str]) -> None:
    rows, keys = plan.split(), list(tiles())
    size = f'width="{len(rows[0])}" height="{len(rows)}"'
    cells = ",\n".join(",".join(str(keys.index(key) + 1) for key in row) for row in rows)
    objects = [f' <object id="{number}" {rest}' for number, rest in enumerate(floor + things, 1)]
    lines = [
        '<tileset firstgid="1" source="ground.tsx"/>',
        '<tileset firstgid="100" source="props.tsx"/>',
        f'<layer id="1" name="ground" {size}><data encoding="csv">\n{cells}\n</data></layer>',
        *('<objectgroup id="2" name="floor">', *objects[: len(floor)], "</objectgroup>"),
        *('<objectgroup id="3" name="things">', *objects[len(floor) :], "</objectgroup>"),
    ]
    grid = f'orientation="orthogonal" {size} tilewidth="16" tileheight="16"'
    opening = f'<map version="1.10" {grid} nextlayerid="4" nextobjectid="{len(objects) + 1}">'
    save_xml(f"{name}.tmx", opening, lines, "</map>")


def save_maps() -> None:
    trees = (
        (30, 52),
        (52, 38),
        (168, 46),
        (204, 62),
        (238, 40),
        (380, 56),
        (388, 128),
        (350, 166),
        (28, 116),
    )
    quay = [prop("tree", x, y) for x, y in trees]
    quay += [prop("cottage", 104, 82), prop("shop", 312, 82), prop("barrel", 264, 86)]
    quay += [prop("lamp", 184, 174), prop("lamp", 232, 174), door(304, 80, 16, "shop")]
    quay += [point("person", "ferryman", 214, 206), point("person", "gardener", 94, 142)]
    quay += [point("person", "cat", 280, 150), point("", "start", 208, 116), point("", "from shop", 312, 98)]
    save_map("quay", QUAY, [prop("boat", 250, 224)], quay)
    shop = [prop("shelf", x, 58) for x in (34, 66, 126, 158)]
    shop += [prop("counter", 96, 86), prop("barrel", 26, 124), prop("barrel", 166, 124)]
    shop += [prop("barrel", 166, 110), point("person", "grocer", 96, 70), point("", "from quay", 96, 122)]
    save_map("shop", SHOP, [prop("rug", 96, 120)], [*shop, door(80, 138, 32, "quay")])


def save_sound(name: str, seconds: float, notes: list[tuple[float, int, float]]) -> None:
    """Plucked notes, each (start, MIDI pitch, length). One that rings past the end wraps, for a loop."""
    rate = 11025
    samples = [0.0] * round(seconds * rate)
    for start, pitch, length in notes:
        for index in range(round(length * rate)):
            phase = math.tau * 440 * 2 ** ((pitch - 69) / 12) * index / rate
            level = min(index / 40, 1) * (1 - index / rate / length) ** 3
            at = (round(start * rate) + index) % len(samples)
            samples[at] += 6000 * level * (math.sin(phase) + 0.3 * level * math.sin(2 * phase))
    with wave.open(str(ASSETS / name), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(struct.pack(f"<{len(samples)}h", *map(round, samples)))


def save_sounds() -> None:
    chords = ((48, 55, 64), (45, 52, 60), (41, 48, 57), (43, 50, 59))
    tune = ((0, 76), (3, 79), (4, 76), (6, 72), (9, 69), (11, 72), (12, 77), (15, 76), (16, 72), (18, 74))
    notes = [(0.4 * beat, chords[beat // 6][beat % 3], 1.2) for beat in range(24)]
    save_sound("river.wav", 9.6, notes + [(0.4 * beat, pitch, 1.8) for beat, pitch in tune])
    save_sound("blip.wav", 0.08, [(0, 81, 0.08)])
    save_sound("coin.wav", 0.4, [(0, 83, 0.15), (0.08, 88, 0.3)])


if __name__ == "__main__":
    ASSETS.mkdir(exist_ok=True)
    for save in (save_people, save_items, save_frame, save_tilesets, save_maps, save_sounds):
        save()
