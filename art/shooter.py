"""Draws every image of the shooter sample. Run `python art/shooter.py` to write them again."""

import math
import struct
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from random import Random

ASSETS = Path(__file__).parent.parent / "src/pyengine/samples/shooter/assets"

# A picture is rows of these letters. The first is transparent.
PALETTE = {
    ".": "000000",
    "k": "1a1028",  # outline
    "w": "fff4e6",
    "s": "b9b4d0",  # steel
    "S": "6f6a94",
    "y": "ffd95a",
    "o": "f58a34",
    "O": "b8502a",
    "r": "e83b55",
    "R": "8f2247",
    "c": "7ff0ff",
    "C": "2f9fd0",
    "l": "b4e84c",  # monster
    "L": "5aa832",
    "g": "6fe3b4",  # moss
    "G": "2fa58f",
    "t": "1f6670",
    "e": "744458",  # earth
    "E": "553048",
    "d": "3b2139",
    "1": "1d1845",  # sky, from the top
    "2": "2e2260",
    "3": "4b2c78",
    "4": "74398a",
    "5": "a54a8f",
    "6": "d6658a",
    "7": "f5928a",
    "m": "5f3882",  # mountains
    "M": "824a94",
    "h": "3d2a66",  # hills
}

HERO = """
.....kkkkk......
....kwwwwwk.....
...kwwkkkkkk....
...kwkCccwck....
...kwkCCccck....
.kkkswkkkkkk....
kSskkssssskkkkk.
kSskoooooksssSck
kSSkoOowwkSSkkk.
.kkkoOOwwkkk....
...kOooook......
"""
LEGS = {
    "stand": "...kOokOok...... ...kOokOok...... ...kswkswwk..... ...kkkkkkkk.....",
    "run1": "..kOookOook..... .kswkk.kOok..... .kskk..kswwk.... ..k....kkkkk....",
    "run2": "...kOOook....... ...kswook....... ....kkswwk...... .....kkkkk......",
    "jump": "..kOookOoowk.... .kswkk.kkswk.... .kskk....kk..... ..k.............",
}
MONSTER = """
..kk......kk....
..krk....krk....
...kkkkkkkk.....
..kllllllllk....
.kllllkwwwklk...
kLllllwwkkwllk..
kLllllwwkkwllk..
kLLlllkwwwkllk..
kLLlllllllllLk..
kLLLlkwkwkwkk...
.kLLLLkkkkkLk...
"""
FEET = ("..kLkkkkkLLk.... ..kkk....kkk....", "...kkLkkLkk..... ....kkkkkk......")
GEM = "..kkkkk.. .kwwccCk. kwwcccCCk kccccCCCk .kcccCCk. ..kcCCk.. ...kCk... ....k...."
BULLET = "...oyyw. oOoyywww ...oyyw."
GIRDER = (
    "wwwwwwwwwwwwwwww ssssssssssssssss kSkkkkSkkSkkkkSk .kSkkSk..kSkkSk. ..kSSk....kSSk.. ...kk......kk..."
)
SHRUBS = (
    "........ ........ ....g... .g..G... .G..G.g. ..G.t.G. ..t.tG.. ..tttt..",
    "........ ..rrr... .rwrrr.. rrrrwrR. .RRRRR.. ...s.... ...s..G. .G.S.t..",
    "..y..... .ywy.... ..y...y. ..G..ywy ..t...y. .Gt...G. ..tG..t. ..t..Gt.",
)
ROCKET_HALF = """
...........k ..........kr .........krr ........krrr ........krrr .......krrrr .......kkkkk ......kwwwww
......kwwwww .....kwwwwkk .....kwwwkCc .....kwwkCcw .....kwwkCcc .....kwwkCCc .....kwwwkCC .....kwwwwkk
.....kwwwwww .....krrrrrr .....krrrrrr .....kwwwwww .....kwwwwww ....kkwwwkkk ...krkwwkSSS ..krrkwwkSdd
.krrrkwwkSdd .krrrkwwkSdd krrrrkwwkSdd krrrkkwwkSdd krrk.kkkkkkk krrk..kSSSSS krk....kkkkk kkk.........
"""

Picture = list[list[str]]


def drawn(text: str) -> Picture:
    return [list(row) for row in text.split()]


def blank(width: int, height: int, color: str = ".") -> Picture:
    return [[color] * width for _ in range(height)]


def disc(picture: Picture, x: float, y: float, radius: float, color: str) -> None:
    for row in range(max(0, int(y - radius)), min(len(picture), int(y + radius) + 1)):
        for column in range(max(0, int(x - radius)), min(len(picture[0]), int(x + radius) + 1)):
            if math.hypot(column + 0.5 - x, row + 0.5 - y) <= radius:
                picture[row][column] = color


def centred(picture: Picture, shift: int) -> Picture:
    """Padded so that the figure's feet are in the middle, and it turns on the spot when flipped."""
    return [["."] * shift + row for row in [["."] * len(picture[0]), *picture]]


def earth(seed: int, mossy: bool) -> Picture:
    random = Random(seed)
    tile = blank(16, 16, "E")
    for x, y in ((1, 1), (9, 4), (3, 9), (10, 12)):
        x, y, width = x + int(random.random() * 2), y + int(random.random() * 2), 2 + int(random.random() * 3)
        tile[y][x : x + width] = "e" * width
        tile[y + 1][x : x + width] = "e" * (width - 1) + "d"
        tile[y + 2][x + 1 : x + width] = "d" * (width - 1)
    for x in range(16 * mossy):
        for y, color in enumerate("g" + "G" * (2 + int(random.random() * 2.4)) + "td"):
            tile[y][x] = color
    return tile


def ball() -> Picture:
    picture = blank(18, 18)
    for spike in range(8):
        for reach, color in ((6.2, "s"), (7.0, "s"), (8.0, "w")):
            angle = spike * math.pi / 4
            disc(picture, 9 + reach * math.cos(angle), 9 + reach * math.sin(angle), 0.95, color)
    for x, radius, color in ((9, 6.5, "k"), (9, 5.5, "R"), (8.3, 4.3, "r"), (7, 1.5, "w")):
        disc(picture, x, x, radius, color)
    return picture


def rocket() -> Picture:
    shade = str.maketrans("wr", "sR")
    rows = [half + half[::-1] for half in ROCKET_HALF.split()]
    return [list(row[:14] + row[14:].translate(shade)) for row in rows]


def lift() -> Picture:
    rows = ["w" * 48, "yyyykkkk" * 6, "yyykkkky" * 6, "S" * 48, "k" * 48]
    return [list(row) for row in rows] + [
        list(f"....{jet}{'.' * 28}{jet}....") for jet in (".cwwc.", "..cc..")
    ]


def sky() -> Picture:
    random = Random(7)
    picture = blank(360, 184)
    for y, row in enumerate(picture):
        for x in range(len(row)):
            row[x] = "1234567"[min(6, max(0, (y + (x + y) % 2 * 4 - 8) // 21))]
    for _ in range(70):
        picture[18 + int(random.random() ** 1.5 * 72)][int(random.random() * 360)] = "wsSS"[
            int(random.random() * 4)
        ]
    disc(picture, 308, 58, 20, "6")
    disc(picture, 306, 56, 17.5, "7")
    for x, y, radius in ((300, 50, 4), (312, 63, 3), (314, 48, 2), (298, 64, 2)):
        disc(picture, x, y, radius, "6")
    return picture


def mountains() -> Picture:
    random = Random(3)
    picture = blank(560, 110)
    for peak in sorted(range(-10, 600, 38), key=lambda _: random.random()):
        top, ridge = int(random.random() * 42), 0
        for y in range(top, 110):
            ridge += int(random.random() * 3) - 1
            reach = int((y - top) * 1.1)
            for x in range(max(0, peak - reach), min(560, peak + reach + 1)):
                picture[y][x] = "M" if x > peak + ridge + reach // 3 and y < 62 + (x + y) % 2 * 4 else "m"
    return picture


def hills() -> Picture:
    random = Random(5)
    picture = blank(900, 90)
    ground = [round(44 + 7 * math.sin(x / 47) + 4 * math.sin(x / 19)) for x in range(900)]
    for x, top in enumerate(ground):
        for y in range(top, 90):
            picture[y][x] = "h"
    for start in range(20, 860, 44):  # giant mushrooms
        x = start + int(random.random() * 26)
        cap, radius = ground[x] - 8 - int(random.random() * 16), 6 + int(random.random() * 6)
        for y in range(cap, ground[x] + 2):
            picture[y][x - 1 : x + 2] = "hhh"
        for up in range(round(radius * 0.7)):
            reach = round(radius * math.sqrt(1 - (up / (radius * 0.7)) ** 2))
            picture[cap - up][x - reach : x + reach + 1] = "h" * (2 * reach + 1)
    return picture


def pictures() -> Iterator[tuple[str, Picture]]:
    for name, legs in LEGS.items():
        yield f"hero_{name}", centred(drawn(HERO + legs), 2)
    for number, feet in enumerate(FEET, 1):
        yield f"monster{number}", centred(drawn(MONSTER + feet), 2)
    for number in (1, 2, 3):
        yield f"moss{number}", earth(number, mossy=True)
        yield f"earth{number}", earth(number + 10, mossy=False)
        yield f"shrub{number}", drawn(SHRUBS[number - 1])
    yield "gem", [[*row, "."] for row in drawn(GEM)]
    yield "bullet", [*drawn(BULLET), ["."] * 8]
    yield "girder", drawn(GIRDER)
    yield "lift", [["."] * 48, *lift()]
    for paint in (ball, rocket, sky, mountains, hills):
        yield paint.__name__, paint()


def png(picture: Picture) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    colors = [color for color in PALETTE if color == "." or any(color in row for row in picture)]
    if len({len(row) for row in picture}) != 1:
        raise ValueError("the rows of a picture differ in length")
    rows = b"".join(b"\0" + bytes(map(colors.index, row)) for row in picture)
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">IIBBBBB", len(picture[0]), len(picture), 8, 3, 0, 0, 0))
        + chunk(b"PLTE", bytes.fromhex("".join(PALETTE[color] for color in colors)))
        + chunk(b"tRNS", b"\0")
        + chunk(b"IDAT", zlib.compress(rows, 9))
        + chunk(b"IEND", b"")
    )


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else ASSETS
    for name, picture in pictures():
        (folder / f"{name}.png").write_bytes(png(picture))
