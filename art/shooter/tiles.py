"""A tileset for each level. All three have the same tiles in the same places."""

import math
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from pixels import Picture, blank, box, dot, drawn, paste, sheet

TOP, RIGHT, BOTTOM, LEFT = 1, 2, 4, 8  # tiles 0 to 15 are ground, and these bits are its bare sides
MORE_TOPS, MORE_FILLS, DEEP = (16, 17), (18, 19), (20, 21)
GIRDER = 22
SLOPE, UNDER_SLOPE = 24, 32  # each is followed by the rest, in this order:
SLOPES = {"/": (16, 0), "\\": (0, 16), "1": (16, 8), "2": (8, 0), "3": (0, 8), "4": (8, 16)}  # y at each side
LAVA, DEEP_LAVA = 40, 44  # four frames, and one
PLANTS, HANGERS = range(48, 54), range(54, 56)
COUNT = 56


class Theme(NamedTuple):
    crust: tuple[str, str, str]  # light to dark
    rock: tuple[str, str, str]
    plants: tuple[str, ...]
    hangers: tuple[str, str]
    built: bool = False


GRASS = "...g.... g..G.... G..G..g. .G.t.G.. .t.tG... .tttt..."
CRYSTAL = "..Pv.... .PPvD... .PvvD... .PvvD.Pv .vvvDPvD PvDvDvvD vvDvDvD. .vDvDvD."
THEMES = {
    "marsh": Theme(
        ("g", "G", "t"),
        ("744458", "553048", "3b2139"),
        (
            GRASS,
            "..rrr... .rwrrr.. rrrrwrR. .RRRRR.. ...s.... ...s..G. .G.S.t..",
            "..y..... .ywy.... ..y...y. ..G..ywy ..t...y. .Gt...G. ..tG..t. ..t..Gt.",
            "....GGg..... ..GGGGGGg... .tGGtGGGGGg. ttGGGGtGGGGG tttGttttGttt",
            "g....g G.g..G t.G.t.",
            ".O.... .O..O. .O..O. .G..O. .G..G. .t.G.. G.tG.G .ttt.t",
        ),
        ("t..G t..t G..t t... G...", ".t. .G. .t. Gt. .t. .tG .t. .g."),
    ),
    "caves": Theme(
        ("a9c8ff", "6583d6", "3d4f9e"),
        ("3a4580", "29305e", "1a1e42"),
        (
            CRYSTAL,
            ".Pv.. .vvD. .vvD.",
            ".ggg.... gwggG... GGGGG.g. ..s..gGG ..s...s. ..S...S.",
            "..SSSS... .SSSDDD.. SSSDDDDD. SSDDDDDDD",
            "..ssS... .sSSSD.s SSSDDDSD",
            "g....g G.g..G t.G.t.",
        ),
        ("sSSSDDD .sSSDD. .sSSD.. ..sSD.. ..sS... ..sS... ...S...", "PvD.Pv PvD.v. .vD... .v...."),
    ),
    "works": Theme(
        ("w", "s", "S"),
        ("5c4a68", "43344f", "2a1f38"),
        (
            "SSSSSSSS SDDDDDDS SDSDDSDS SDDSSDDS SDDSSDDS SDSDDSDS SDDDDDDS SSSSSSSS",
            "ssssssssssssssss ..S....S....S... SSSSSSSSSSSSSSSS ..S....S....S... ..D....D....D...",
            ".ywy. .yyy. SSSSS ..S.. ..S.. ..S.. ..S.. ..S.. ..S.. ..D.. ..D.. ..D.. .DDD.",
            "..o.. ..o.. .www. .ooO. .ooO. OOOOO",
            "SSSSSS CCCBBB CCBBBB SSSSDD CCBBBB CCBBBB SSSDDD",
            "..SsssS.. .SsDDDsS. .sD...Ds. .sD...Ds. SSSD.SSSD",
        ),
        ("S D S D S D S D s", ".S. .S. .S. SSS ywy"),
        built=True,
    ),
}


def rock(theme: Theme, seed: int, deep: bool = False) -> Picture:
    light, middle, dark = theme.rock
    random = Random(seed)
    tile = blank(16, 16, middle)
    if theme.built:
        box(tile, 0, 15, 16, 1, dark)
        box(tile, 15, 0, 1, 16, dark)
        if not deep:
            box(tile, 0, 0, 15, 1, light)
            for x, y in ((2, 3), (12, 3), (2, 12), (12, 12)):
                dot(tile, x, y, light)
        if seed == 19:
            for y in (5, 7, 9):
                box(tile, 4, y, 7, 1, dark)
        return tile
    for x, y in ((1, 1), (9, 4), (3, 9), (10, 12)):
        x, y, width = x + int(random.random() * 2), y + int(random.random() * 2), 2 + int(random.random() * 3)
        if not deep:
            box(tile, x, y, width, 2, light)
            dot(tile, x + width - 1, y + 1, dark)
        if not deep or random.random() < 0.6:
            box(tile, x + 1, y + 2, width - 1, 1, dark)
    return tile


def crusted(tile: Picture, theme: Theme, left: int, right: int, seed: int) -> Picture:
    """Cut away above a line between those two heights, with the crust under it."""
    random = Random(seed)
    light, middle, dark = theme.crust
    for x in range(16):
        top = math.floor(left + (right - left) * (x + 0.5) / 16)
        if theme.built:
            crust = [light, middle, *("o" if (x + y) % 8 < 4 else "k" for y in range(2)), dark]
        else:
            crust = [light, *[middle] * (2 + int(random.random() * 2.4)), dark]
        for y in range(top):
            tile[y][x] = "."
        for y, color in enumerate([*crust, theme.rock[2]], top):
            dot(tile, x, y, color)
    return tile


def ground(theme: Theme, bare: int, seed: int) -> Picture:
    tile = rock(theme, seed)
    light, _, dark = theme.rock
    if bare & LEFT:
        box(tile, 0, 0, 1, 16, "k")
        box(tile, 1, 0, 1, 16, light)
    if bare & RIGHT:
        box(tile, 14, 0, 1, 16, dark)
        box(tile, 15, 0, 1, 16, "k")
    if bare & BOTTOM:
        box(tile, 0, 14, 16, 1, dark)
        box(tile, 0, 15, 16, 1, "k")
    if bare & TOP:
        crusted(tile, theme, 0, 0, seed)
    for side, x in ((LEFT, 0), (RIGHT, 15)):
        for end, y in ((TOP, 0), (BOTTOM, 15)):
            if bare & side and bare & end and not theme.built:
                tile[y][x] = "."
    return tile


def lava(frame: int) -> Picture:
    tile = blank(16, 16)
    for x in range(16):
        top = 5 + round(1.2 * math.sin((x + 4 * frame) * math.tau / 16))
        for y in range(top, 16):
            depth = y - top
            tile[y][x] = "w" if depth < 1 else "y" if depth < 3 else "o" if depth < 6 + x % 2 else "e8562f"
    return tile


def tileset(theme: Theme) -> Picture:
    tiles = [blank(16, 16) for _ in range(COUNT)]
    tiles[:16] = [ground(theme, bare, bare) for bare in range(16)]
    for top, fill, deep in zip(MORE_TOPS, MORE_FILLS, DEEP, strict=True):
        tiles[top], tiles[fill] = ground(theme, TOP, top), rock(theme, fill)
        tiles[deep] = rock(theme, deep, deep=True)
    struts = "kSkkkkSkkSkkkkSk .kSkkSk..kSkkSk. ..kSSk....kSSk.. ...kk......kk..."
    paste(tiles[GIRDER], drawn(f"{'w' * 16} {'s' * 16} {struts}"), 0, 0)
    for number, (left, right) in enumerate(SLOPES.values()):
        tiles[SLOPE + number] = crusted(rock(theme, number), theme, left, right, number)
        tiles[UNDER_SLOPE + number] = crusted(rock(theme, number), theme, left - 16, right - 16, number)
    tiles[LAVA : LAVA + 4] = [lava(frame) for frame in range(4)]
    tiles[DEEP_LAVA] = blank(16, 16, "e8562f")
    for x, y in ((2, 3), (10, 6), (5, 12)):
        box(tiles[DEEP_LAVA], x, y, 3, 1, "o")
    for number, plant in zip(PLANTS, map(drawn, theme.plants), strict=True):
        paste(tiles[number], plant, (16 - len(plant[0])) // 2, 16 - len(plant))
    for number, hanger in zip(HANGERS, map(drawn, theme.hangers), strict=True):
        paste(tiles[number], hanger, 5, 0)
    return sheet(tiles, 8)


def pictures() -> Iterator[tuple[str, Picture]]:
    for name, theme in THEMES.items():
        yield name, tileset(theme)
