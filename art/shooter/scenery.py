"""Three backdrops for each level: the sky, the far and the near. The last two repeat sideways."""

import math
from collections.abc import Iterator
from random import Random

from pixels import Picture, blank, box, disc, dot, oval, paste

WIDTH, HEIGHT = 480, 184


def pick(random: Random, low: int, high: int) -> int:
    """As `randrange`, but alike in every version of Python."""
    return low + int(random.random() * (high - low))


def wrapped(wide: Picture) -> Picture:
    """A picture of twice the width, with its right half laid over its left, so that it has no seam."""
    return paste([row[:WIDTH] for row in wide], [row[WIDTH:] for row in wide], 0, 0)


def sky(bands: str, stars: int) -> Picture:
    colors, random = bands.split(), Random(7)
    picture = blank(WIDTH, HEIGHT)
    for y, row in enumerate(picture):
        pair = [colors[min(len(colors) - 1, max(0, (y + (x + y) % 2 * 4 - 8) // 21))] for x in (0, 1)]
        row[:] = pair * (WIDTH // 2)
    for _ in range(stars):
        dot(picture, pick(random, 0, WIDTH), int(random.random() ** 1.5 * 80), "wsSS"[pick(random, 0, 4)])
    return picture


def rolling(picture: Picture, level: int, color: str) -> list[int]:
    """Fills the bottom with low hills, and returns their top at each x."""
    turns = [x * math.tau / WIDTH for x in range(WIDTH)]
    tops = [round(level + 6 * math.sin(2 * turn) + 3 * math.sin(5 * turn)) for turn in turns]
    for x, top in enumerate(tops):
        box(picture, x, top, 1, HEIGHT - top, color)
    return tops


def marsh_sky() -> Picture:
    picture = sky("1d1845 2e2260 4b2c78 74398a a54a8f d6658a f5928a", 110)
    disc(picture, 276, 56, 20, "d6658a")
    disc(picture, 274, 54, 17.5, "f5928a")
    for x, y, radius in ((268, 48, 4), (280, 61, 3), (282, 46, 2), (266, 62, 2)):
        disc(picture, x, y, radius, "d6658a")
    return picture


def marsh_far() -> Picture:
    random, picture = Random(3), blank(WIDTH, HEIGHT)
    for peak in sorted(range(0, WIDTH, 48), key=lambda _: random.random()):
        top, ridge = pick(random, 66, 112), 0
        for y in range(top, HEIGHT):
            ridge += pick(random, -1, 2)
            reach = int((y - top) * 1.1)
            for x in range(-reach, reach + 1):
                lit = x > ridge + reach // 3 and y < 126 + (x + y) % 2 * 4
                picture[y][(peak + x) % WIDTH] = "824a94" if lit else "5f3882"
    return picture


def marsh_near() -> Picture:
    random, picture = Random(5), blank(WIDTH, HEIGHT)
    tops = rolling(picture, 138, "3d2a66")
    for start in range(20, WIDTH - 40, 47):  # giant mushrooms
        x = start + pick(random, 0, 22)
        cap, radius = tops[x] - pick(random, 10, 36), pick(random, 8, 17)
        box(picture, x - radius // 6, cap, radius // 3 + 1, 44, "3d2a66")
        dome = blank(2 * radius, radius * 2 // 3 + 1)
        oval(dome, radius, len(dome), radius, len(dome), "3d2a66")
        for spot in (-0.5, 0.05, 0.5):
            disc(dome, radius * (1 + spot), len(dome) * (0.4 + abs(spot) / 2), radius / 9, "5a4a96")
        paste(picture, dome, x - radius, cap - len(dome) + 1)
    return picture


def caves_far() -> Picture:
    random, wide = Random(11), blank(2 * WIDTH, HEIGHT)
    for x in range(30, WIDTH + 30, 16):
        length, girth, hangs = pick(random, 30, 96), pick(random, 8, 19), x % 32 == 30
        for step in range(length):
            half = round(girth * (1 - step / length) ** 1.4) + step // 5 % 2
            box(wide, x - half, step if hangs else HEIGHT - 1 - step, 2 * half, 1, "141c3e")
    for x in (90, 250, 390):  # pillars
        for y in range(HEIGHT):
            half = round(6 + ((y - 85) / 22) ** 2 + math.sin(y / 5 + x))
            box(wide, x - half, y, 2 * half, 1, "141c3e")
            box(wide, x + half - 2, y, 2, 1, "1b2c54")
    return wrapped(wide)


def caves_near() -> Picture:
    random, picture = Random(2), blank(WIDTH, HEIGHT)
    for start in range(30, WIDTH - 30, 74):  # crystals
        x = start + pick(random, 0, 24)
        for lean, foot in ((-0.45, -7), (0.4, 8), (-0.05, 0)):
            length = pick(random, 34, 48) + 22 * (foot == 0)
            for step in range(length):
                half, middle = min(5, (length - step) * 2 // 3 + 1), round(x + foot + lean * step)
                box(picture, middle - half, 150 - step, half, 1, "3f3a85")
                box(picture, middle, 150 - step, half, 1, "2c2a68")
                dot(picture, middle - half, 150 - step, "5a4ea6")
    rolling(picture, 136, "0f1430")
    return picture


def works_sky() -> Picture:
    picture = sky("2a1740 4a1d4e 74265a a53458 d24f50 ee7c4c fbb05c", 30)
    sun = blank(64, 64)
    disc(sun, 32, 32, 30, "ffd98a")
    for gap, y in enumerate(range(30, 64, 7)):
        box(sun, 0, y, 64, 1 + gap // 2, ".")
    return paste(picture, sun, 70, 62)


def works_far() -> Picture:
    random, wide = Random(9), blank(2 * WIDTH, HEIGHT)
    x = 0
    while x < WIDTH:
        width, top = pick(random, 14, 34), pick(random, 88, 132)
        box(wide, x, top, width, HEIGHT, "7c2f58")
        box(wide, x + pick(random, 2, width - 4), top - pick(random, 4, 24), pick(random, 1, 5), 24, "7c2f58")
        for y in range(top + 4, 160, 6):
            for window in range(x + 3, x + width - 3, 4):
                if random.random() < 0.2:
                    box(wide, window, y, 2, 1, "d8705a")
        x += width + pick(random, -2, 6)
    return wrapped(wide)


def works_near() -> Picture:
    picture, color = blank(WIDTH, HEIGHT), "4a2148"
    box(picture, 0, 146, WIDTH, HEIGHT, color)
    box(picture, 0, 136, WIDTH, 3, color)
    for x in range(0, WIDTH, 24):
        box(picture, x, 134, 3, 12, color)
    for x, top, arm in ((50, 64, 44), (230, 88, 30), (380, 52, 52)):  # cranes
        for y in range(top, 146):
            for across in (0, 1, 12, 13, (y - top) % 12 + 1, 12 - (y - top) % 12):
                dot(picture, x + across, y, color)
        for step in range(-12, arm + 14):
            for down in (0, 6, abs(step % 12 - 6)):
                dot(picture, x + step, top + down, color)
        box(picture, x + arm + 8, top, 1, 26, color)
        box(picture, x + arm + 5, top + 26, 7, 5, color)
        box(picture, x + 6, top - 2, 2, 2, "r")
    for x, radius in ((140, 17), (172, 12), (320, 19)):  # tanks
        disc(picture, x, 140 - radius, radius, color)
        box(picture, x - radius + 4, 130, 2 * radius - 8, 20, color)
    return picture


def caves_sky() -> Picture:
    return sky("10142e 141c3e 18284e 1c385c 1f4a68 1c385c 18284e", 0)


def pictures() -> Iterator[tuple[str, Picture]]:
    for paint in (
        *(marsh_sky, marsh_far, marsh_near),
        *(caves_sky, caves_far, caves_near),
        *(works_sky, works_far, works_near),
    ):
        yield paint.__name__, paint()
