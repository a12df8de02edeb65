"""The images: maps of the planets and of the sky, painted as functions of a point on a sphere."""

import io
from collections.abc import Iterator
from itertools import product

import numpy as np
from PIL import Image


def sphere(width: int) -> np.ndarray:
    """The direction of each pixel of an equirectangular image."""
    around = (np.arange(width) + 0.5) / width * 2 * np.pi
    down = (np.arange(width // 2)[:, None] + 0.5) / width * 2 * np.pi
    parts = np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)
    return np.stack(np.broadcast_arrays(*parts), -1).astype("f4")


def noise(points: np.ndarray, seed: int, octaves: int = 6, gain: float = 0.5) -> np.ndarray:
    """Fractal value noise, around 0.5."""
    random = np.random.default_rng(seed)
    lattice, total = random.random((32, 32, 32), "f4"), 0.0
    for octave in range(octaves):
        points = points @ np.linalg.qr(random.normal(size=(3, 3)))[0].astype("f4")  # hides the grid
        cell, part = np.divmod(points * 2**octave + 7.3, 1)
        cell, part = cell.astype(int), part * part * (3 - 2 * part)
        for corner in product((0, 1), repeat=3):
            x, y, z = (part[..., axis] if far else 1 - part[..., axis] for axis, far in enumerate(corner))
            total += gain**octave * x * y * z * lattice[*np.moveaxis((cell + corner) & 31, -1, 0)]
    return total / sum(gain**octave for octave in range(octaves))


def warped(points: np.ndarray, seed: int, amount: float) -> np.ndarray:
    return points + amount * np.stack([noise(points * 2, seed + axis, 4) - 0.5 for axis in range(3)], -1)


def rgb(color: str) -> np.ndarray:
    return np.array(list(bytes.fromhex(color)), "f4")


def ramp(level: np.ndarray, stops: dict[float, str]) -> np.ndarray:
    channels = np.array([rgb(color) for color in stops.values()]).T
    return np.stack([np.interp(level, list(stops), channel) for channel in channels], -1)


def rise(level: np.ndarray, low: float, high: float) -> np.ndarray:
    return np.clip((level - low) / (high - low), 0, 1)


def over(picture: np.ndarray, color: str, cover: np.ndarray) -> np.ndarray:
    return picture + (rgb(color) - picture) * cover[..., None]


def embossed(picture: np.ndarray, height: np.ndarray, depth: float) -> np.ndarray:
    return picture * np.clip(1 + depth * (height - np.roll(height, (1, 1), (0, 1))), 0.6, 1.4)[..., None]


def star(points: np.ndarray) -> np.ndarray:
    heat = noise(warped(points, 1, 0.3) * 9, 4, 4, 0.7)
    return ramp(heat, {0.25: "ffa030", 0.42: "ffd257", 0.55: "fff0a8", 0.7: "fffdf0"})


def lava(points: np.ndarray) -> np.ndarray:
    height = noise(warped(points, 10, 0.5) * 3, 13, gain=0.55)
    rock = ramp(noise(points * 5, 14, gain=0.7), {0.35: "2c2028", 0.65: "7a5a54"})
    cracks = rise(np.abs(height - 0.5), 0.04, 0)
    glow = ramp(cracks, {0: "7a1c14", 0.6: "f0561c", 1: "ffe070"})
    return embossed(rock, height, 14) * (1 - cracks[..., None]) + glow * cracks[..., None] ** 0.6


def ocean(points: np.ndarray) -> np.ndarray:
    height = noise(warped(points, 20, 0.4) * 2, 23, 7, 0.56)
    sea = {0.3: "0b2a66", 0.49: "15559e", 0.525: "2fa3c4"}
    land = {0.53: "d9cb90", 0.545: "4f9a45", 0.6: "2c6e38", 0.66: "8a7d52", 0.73: "e8e4dc"}
    picture = embossed(ramp(height, sea | land), np.maximum(height, 0.53), 16)
    picture = over(picture, "f2f7ff", rise(np.abs(points[..., 1]) + 0.5 * height, 1.17, 1.19))
    clouds = noise(warped(points, 24, 0.9) * (2.5, 5, 2.5), 27, gain=0.6)
    return over(picture, "ffffff", 0.92 * rise(clouds, 0.52, 0.66))


def desert(points: np.ndarray) -> np.ndarray:
    height = noise(warped(points, 30, 0.6) * 2.4, 33, 7, 0.58)
    picture = ramp(height, {0.32: "5e2f28", 0.45: "a8522f", 0.53: "d2864a", 0.68: "f2cf94"})
    return over(embossed(picture, height, 13), "fff4ea", rise(points[..., 1] + 0.4 * height, 1.13, 1.16))


def ice(points: np.ndarray) -> np.ndarray:
    height = noise(points * 2.5, 40, gain=0.6)
    picture = ramp(height, {0.33: "5f9ccc", 0.48: "b4dcf2", 0.62: "f6fcff"})
    cracks = rise(np.abs(noise(points * 3, 41, 5) - 0.5), 0.012, 0)
    return over(embossed(picture, height, 10), "2f6ea8", 0.6 * cracks)


def moon(points: np.ndarray) -> np.ndarray:
    random, height = np.random.default_rng(50), noise(points * 3, 51, gain=0.6)
    picture = ramp(height, {0.35: "6a6870", 0.6: "c4c0bc"})
    height *= 0.2
    for center in random.normal(size=(70, 3)):
        radius = 0.04 + 0.2 * random.random() ** 3
        out = np.linalg.norm(points - center / np.linalg.norm(center), axis=-1) / radius
        height = height + radius * np.interp(out, [0.5, 1, 1.4], [-0.8, 0.3, 0])
    return embossed(picture, height, 9)


def gas(points: np.ndarray, seed: int, stops: dict[float, str]) -> np.ndarray:
    latitude = points[..., 1:2] + 0.13 * noise(warped(points, seed, 0.4) * (3, 7, 3), seed + 3)[..., None]
    return ramp(noise(latitude * np.array([0, 5, 0], "f4"), seed + 4, 4, 0.65), stops)


def sky(width: int) -> np.ndarray:
    """A galaxy's band, at a slant, behind stars that are round wherever they lie."""
    points, pole = sphere(1024), np.array([0.5, 0.8, 0.33])
    bent = warped(points, 60, 0.6)
    band = np.exp(-((bent @ pole / 0.3) ** 2))
    clouds = (0.22 + band) * rise(noise(bent * 2.5, 63, 7, 0.62), 0.36, 0.8)
    dust = 1 - 0.85 * band**3 * rise(noise(bent * 5, 64, gain=0.65), 0.46, 0.62)
    hue = ramp(noise(points * 1.4, 65, 3), {0.33: "1880b0", 0.5: "4c40b4", 0.66: "c04890"})
    haze = rgb("04050e") + (hue * clouds[..., None] + 70 * clouds[..., None] ** 3) * dust[..., None]
    small = Image.fromarray(np.clip(haze, 0, 255).astype("u1"))
    picture = np.array(small.resize((width, width // 2), Image.Resampling.BILINEAR), "f4")

    random, tints = np.random.default_rng(66), [rgb(tint) for tint in ("ffffff", "b8d4ff", "ffe0b0")]
    for number, place in enumerate(random.normal(size=(7000, 3))):
        place = place - (number % 2) * 0.8 * (place @ pole) * pole
        down = np.arccos(place[1] / np.linalg.norm(place))
        x, y = np.arctan2(place[0], place[2]) / 2 / np.pi * width, down / 2 / np.pi * width
        fame, squeeze = random.random() ** 14, max(np.sin(down), 0.02)
        rows = np.arange(max(int(y) - 5, 0), min(int(y) + 6, width // 2))[:, None]
        columns = np.arange(int(x - 5 / squeeze), int(x + 6 / squeeze))
        spread = ((rows - y) ** 2 + ((columns - x) * squeeze) ** 2) / (0.5 + 1.1 * fame)
        light = (random.uniform(0.15, 0.55) + 1.3 * fame) * np.exp(-spread)
        picture[rows, columns % width] += light[..., None] * tints[number % 3]
    return picture


def halo(side: int, stops: dict[float, float]) -> bytes:
    """A white disc, with these opacities from its middle to its edge."""
    across = (np.arange(side) + 0.5) / side * 2 - 1
    alpha = np.interp(np.hypot(across, across[:, None]), list(stops), list(stops.values())) ** 2
    return encoded(np.stack([np.full_like(alpha, 255), 255 * alpha], -1), "png")


def encoded(picture: np.ndarray, kind: str = "jpeg") -> bytes:
    out = io.BytesIO()
    Image.fromarray(np.clip(picture.round(), 0, 255).astype("u1")).save(out, kind, quality=80, optimize=True)
    return out.getvalue()


def files() -> Iterator[tuple[str, bytes]]:
    for paint, width in ((star, 512), (lava, 768), (ocean, 1024), (desert, 768), (ice, 768), (moon, 384)):
        yield f"{paint.__name__}.jpg", encoded(paint(sphere(width)))
    amber = {0.3: "8a4c30", 0.43: "cf9058", 0.53: "f0d4a0", 0.7: "fff4dc"}
    yield "gas.jpg", encoded(gas(sphere(1024), 70, amber))
    yield "sky.jpg", encoded(sky(4096))
    yield "glow.png", halo(128, {0: 1, 0.2: 0.85, 0.35: 0.55, 0.6: 0.25, 1: 0})
    yield "air.png", halo(128, {0.76: 0.9, 0.87: 0.4, 1: 0})
