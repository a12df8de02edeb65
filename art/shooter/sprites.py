"""The actors, the things that they meet, and the logo."""

import math
from collections.abc import Iterator

from pixels import Picture, blank, box, disc, dot, drawn, outlined, oval, paste, recolored, sheet

HERO = """
......kkkkk.....
.....kwwwwwk....
....kwwkkkkkk...
....kwkCccwck...
....kwkCCccck...
..kkkswkkkkkk...
.kSskkssssskkkk.
.kSskoooooksssck
.kSSkoOowwkSSkk.
..kkkoOOwwkkk...
....kOooook.....
"""
LEGS = {
    "stand": "....kOokOok.... ....kOokOok.... ....kswkswwk... ....kkkkkkkk...",
    "reach": "...kOookOook... ..kswkk.kOok... ..kskk..kswwk.. ...k....kkkkk..",
    "pass": "....kOOook..... ....kOOook..... ....kswook..... .....kkswwk.... ......kkkkk....",
    "push": "...koookOOOk... ..kswkk.kOOk... ..kskk..kssSk.. ...k....kkkkk..",
    "jump": "...kOookOoowk.. ..kswkk.kkswk.. ..kskk....kk... ...k...........",
    "fall": "...kOookOook... ...kOok.kOowk.. ...kswk..kswk.. ....kk....kk...",
}
MONSTER = """
...kk......kk...
...krk....krk...
....kkkkkkkk....
...kllllllllk...
..kllllkwwwklk..
.kLllllwwkkwllk.
.kLllllwwkkwllk.
.kLLlllkwwwkllk.
.kLLlllllllllLk.
.kLLLlkwkwkwkk..
..kLLLLkkkkkLk..
"""
FEET = (
    "...kLkkkkkLLk... ...kkk....kkk...",
    "....kLLkkLLk.... ....kLLkkkk..... ....kkkk........",
    "...kLLkkkkkLk... ..kkkk.....kkk..",
    "....kLLkkLLk.... .....kkkkLLk.... ........kkkk....",
)
HOPPER = """
.....ww..ww...
....wwkwwwkw..
....wwkwwwkw..
..ccCwwccwwc..
.cccccccccccc.
.Ccccckkkkkkk.
.CCcccccwcwcc.
.BCCCCccccCC..
"""
HOPPER_LEGS = ("BBBCC...CCB... .BBBB...BBBB..", "..BCC...CB.... ..BC....CB.... .BB....BB..... .B.....B......")
BAT = ".P..P. .PPPP. PyPPyP PPPPPP vPwwPv .vvvv."
WINGS = (
    "p... pp.. Ppp. vPpp .vPP ...v",
    ".... .... ppp. PPpp vPPP v.v.",
    ".... .... .... .ppp pPPP PPv. Pv.. v...",
)
SPITTER_HEADS = (
    "...rrrrr... .rrwrrrrrr. rrrrrrwrrrr rwrrkwkwkwk RrrrrRRRRRR .RRRRRRRRR.",
    "..rrrrrrr.. .rwrrrwrrrr rrrrrkwkwk. rwrrkkyy... Rrrrkkyo... .RRRRkwkwk. ..RRRRRRRR.",
)
SPITTER_STEM = "....LL..... l..LL....l. Ll.LL..llL. .LlLLllLL.. ..LLLLLL..."
GEM = ".wwccC. wwcccCC ccccCCC .cccCC. ..cCC.. ...C..."
HEART = ".rr.rr. rwrrrrr rrrrrrR rrrrrRR .rrrRR. ..rRR.. ...R..."
SPIKE = "..w.. ..w.. .wsS. .wsS. .wsS. wssSS wssSD"
BEACON = ".wcc. wcccC ccccC .cCC. SsssS ..s.. ..s.. ..s.. ..s.. ..S.. ..S.. .sSS. sssSS"
SPRING = "...pppppp... .ppwwpppwpp. pppwwppppppP pwpppppwppPP PPPPPPPPPPPP"
BULLET = "...oyyw. oOoyywww ...oyyw."
SPIT = ".pp. pwwp pwpP .PP."
WAVE = (
    "....p... ...pw... ...pwp.. ..Ppwp.. .PPpwwp. vPpwwwp. vPpwwwpP",
    "..p..... ...p.... ...wp... ..pwp... ..Pwwp.. .PpwwwpP vPpwwwpP",
)
LETTERS = {
    "L": "##... ##... ##... ##... ##... ##... #####",
    "A": ".###. ##.## ##.## ##### ##.## ##.## ##.##",
    "S": ".#### ##... ##... .###. ...## ...## ####.",
    "T": "###### ..##.. ..##.. ..##.. ..##.. ..##.. ..##..",
    "R": "####. ##.## ##.## ####. ##.## ##.## ##.##",
    "O": ".###. ##.## ##.## ##.## ##.## ##.## .###.",
    "C": ".#### ##... ##... ##... ##... ##... .####",
    "K": "##.## ##.## ####. ###.. ####. ##.## ##.##",
    "E": "##### ##... ##... ####. ##... ##... #####",
    "H": "##.## ##.## ##.## ##### ##.## ##.## ##.##",
    "M": "##...## ###.### ####### ##.#.## ##...## ##...## ##...##",
    " ": ".. .. .. .. .. .. ..",
}


def standing(text: str, lift: int = 0) -> Picture:
    """In the middle of a frame's floor."""
    part = drawn(text)
    return paste(blank(16, 16), part, (17 - len(part[0])) // 2, 16 - len(part) - lift)


def floating(text: str) -> Picture:
    return standing(text, (16 - len(text.split())) // 2)


def hero() -> list[Picture]:
    breath = standing(HERO + " ".join(LEGS["stand"].split()[1:]))
    poses = ("reach", "pass", "push", "pass", "jump", "fall")
    return [standing(HERO + LEGS["stand"]), breath, *(standing(HERO + LEGS[pose]) for pose in poses)]


def bat(wing: str) -> Picture:
    picture = paste(blank(16, 16), drawn(BAT), 5, 5)
    paste(picture, drawn(wing), 1, 3)
    return outlined(paste(picture, [row[::-1] for row in drawn(wing)], 11, 3))


def spitter(head: str, nod: int) -> Picture:
    return outlined(paste(standing(SPITTER_STEM), drawn(head), 3, 4 + nod))


def gem(glint: int) -> Picture:
    picture = floating(GEM)
    for y, row in enumerate(picture):
        for x, color in enumerate(row):
            if color != "." and x + y - glint in (0, 1):
                row[x] = "w"
    return outlined(picture)


def ball() -> Picture:
    picture = blank(16, 16)
    for spike in range(8):
        for reach, color in ((6.0, "s"), (7.2, "w")):
            angle = spike * math.pi / 4
            disc(picture, 8 + reach * math.cos(angle), 8 + reach * math.sin(angle), 0.95, color)
    for x, radius, color in ((8, 6, "k"), (8, 5, "R"), (7.4, 3.9, "r"), (6.2, 1.4, "w")):
        disc(picture, x, x, radius, color)
    return picture


def things() -> Picture:
    """Eight frames a row. `media.py` in the sample and `maps.py` know them by number."""
    spikes = " ".join(row * 3 for row in SPIKE.split())
    beacon, heart = outlined(standing(BEACON)), outlined(floating(HEART))
    stalk = " ....wwss...."
    frames = [
        *hero(),
        *(standing(MONSTER + feet) for feet in FEET),
        *(outlined(standing(HOPPER + legs, 1)) for legs in HOPPER_LEGS),
        *(outlined(standing(wave)) for wave in WAVE),
        *(bat(WINGS[wing]) for wing in (0, 1, 2, 1)),
        *(spitter(SPITTER_HEADS[head], nod) for head, nod in ((0, 1), (0, 2), (1, 1), (1, 0))),
        *(gem(glint) for glint in (0, 13, 15, 17)),
        heart,
        recolored(heart, "rwR", "DSD"),
        ball(),
        outlined(standing(spikes)),
        recolored(beacon, "wcC", "SDD"),
        recolored(beacon, "cC", "lL"),
        recolored(beacon, "cC", "wl"),
        *(outlined(standing(SPRING + stalk * length)) for length in (3, 1, 7)),
        floating(BULLET),
        outlined(floating(SPIT)),
    ]
    return sheet(frames, 8)


def warden(squash: int, eye: str, mouth: int) -> Picture:
    """The boss: the little monsters' mother, in armor."""
    picture = blank(48, 48)
    across, down = 19 + squash, 16 - squash
    y = 44 - down
    for side in (-1, 1):
        for step in range(9):
            reach = 10 + 5 * math.sin(step / 3.4)
            disc(picture, 24 + side * reach, y - down + 5 - step * 1.3, 3.2 - step * 0.28, "Rrw"[step // 4])
        oval(picture, 24 + side * 11, 45, 6, 3.2, "t")
        for claw in (-3, 0, 3):
            box(picture, 24 + side * 11 + claw, 46, 2, 2, "w")
    oval(picture, 24, y, across, down, "t")
    oval(picture, 24.5, y - 1, across - 1, down - 1.5, "L")
    oval(picture, 26, y - 3, across - 4, down - 5, "l")
    for row in range(y - down, y - down + 8):
        shade = "k" if row == y - down + 7 else "S" if row > y - down + 4 else "s"
        picture[row] = [shade if color in "tLl" else color for color in picture[row]]
    for x in range(15, 36, 6):
        dot(picture, x, y - down + 5, "y")
    for x, row in ((10, 0), (12, 5), (8, 4)):
        box(picture, x, y + row, 2, 2, "t")
    if eye:
        disc(picture, 28, y - 3, 7, "k")
        disc(picture, 28, y - 3, 6, "w")
        disc(picture, 30, y - 2.5, 3.6, eye)
        box(picture, 30, y - 5, 2, 5, "k")
        for x in range(20, 37):
            box(picture, x, y - 11 + (x - 20) // 4, 1, 3, "k")
    else:
        for x in range(22, 35):
            box(picture, x, y - 2 - abs(x - 28) // 4, 1, 2, "k")
    oval(picture, 28, y + 8, 10, mouth, "k")
    if mouth > 3:
        oval(picture, 28, y + 10, 6, mouth - 3, "r")
    for x in range(21, 36, 4):
        paste(picture, drawn("www .w."), x, y + 9 - mouth)
    return outlined(picture)


def rocket() -> Picture:
    picture = blank(40, 64)
    for y in range(38, 64):  # fins
        inner, outer = max(6, y - 44), min(18, 9 + (y - 38) * 2 // 3)
        box(picture, 20 - outer, y, max(outer - inner, 2), 1, "r")
        box(picture, 20 + min(inner, 16), y, max(outer - inner, 2), 1, "R")
    for y in range(54, 60):
        box(picture, 20 - (y - 46) // 2, y, (y - 46) // 2 * 2, 1, "S" if y % 2 else "D")
    for y in range(1, 55):
        half = max(1, round(11 * math.sin((y / 72) ** 0.8 * math.pi) ** 0.9))
        shades = "rrR" if y < 13 or 32 < y < 36 else "kkk" if y == 13 else "wsS"
        for x in range(-half, half):
            dot(picture, 20 + x, y, shades[(x > half * 0.3) + (x > half * 0.7)])
    for radius, color in ((5.5, "k"), (4.5, "y"), (3.5, "C")):
        disc(picture, 20, 23, radius, color)
    paste(picture, drawn(".cw cc. c.."), 18, 21)
    box(picture, 16, 40, 8, 14, "S")
    box(picture, 17, 41, 6, 13, "k")
    return outlined(picture)


def portal(turn: int) -> Picture:
    picture = blank(32, 40)
    for inset, color in ((0, "S"), (1, "s"), (3, "k")):
        oval(picture, 16, 19, 14 - inset, 18 - inset, color)
    for y in range(40):
        for x in range(32):
            across, down = (x - 15.5) / 10, (y - 18.5) / 14
            if (reach := math.hypot(across, down)) < 1:
                swirl = math.atan2(down, across) / math.pi + reach * 2 + turn / 4
                picture[y][x] = "w" if reach < 0.2 else "cCBC"[math.floor(swirl * 4) % 4]
    box(picture, 5, 36, 22, 4, "S")
    box(picture, 5, 36, 22, 1, "s")
    for light, x in enumerate(range(8, 26, 5)):
        dot(picture, x, 38, "y" if light == turn else "k")
    return outlined(picture)


def lift(jet: str) -> Picture:
    rows = ["w" * 48, "yyyykkkk" * 6, "yyykkkky" * 6, "yykkkkyy" * 6, "S" * 48, "k" * 48]
    return drawn(" ".join(["." * 48] * 3 + rows + [f"....{row}{'.' * 28}{row}...." for row in jet.split()]))


def word(text: str, scale: int, shades: str) -> Picture:
    rows = [".".join(LETTERS[letter].split()[y] for letter in text) for y in range(7)]
    height = 7 * scale
    face = blank(len(rows[0]) * scale + height // 4 + 4, height + 7)
    for y in range(height):
        for x in range(len(rows[0]) * scale):
            if rows[y // scale][x // scale] == "#":
                dot(face, x + 2 + (height - y) // 4, y + 2, shades[y * len(shades) // height])
    result = blank(len(face[0]), len(face))
    for depth in (3, 2, 1):
        paste(result, [["." if color == "." else "R" for color in row] for row in face], 0, depth)
    return outlined(paste(result, face, 0, 0))


def logo() -> Picture:
    top, bottom = word("LAST ROCKET", 3, "wyyyooo"), word("HOME", 3, "wwcccCC")
    picture = paste(blank(len(top[0]) + len(top[0]) % 2, 54), top, 0, 0)
    left = (len(top[0]) - len(bottom[0])) // 2
    for y, length in ((33, 40), (38, 54), (43, 40)):
        box(picture, left - 4 - length, y, length, 2, "c")
        box(picture, left + len(bottom[0]) + 4, y, length, 2, "c")
    return paste(picture, bottom, left, 26)


def pictures() -> Iterator[tuple[str, Picture]]:
    poses = ((1, "", 2), (0, "r", 3), (1, "r", 3), (3, "y", 2), (-2, "r", 4), (-1, "y", 6))
    yield "things", things()
    yield "warden", sheet([warden(*pose) for pose in poses], 6)
    yield "portal", sheet([portal(turn) for turn in range(4)], 4)
    yield "lift", sheet([lift(".cwwc. ..cc.. ......"), lift(".cwwc. .CccC. ..CC..")], 2)
    yield "rocket", rocket()
    yield "logo", logo()
