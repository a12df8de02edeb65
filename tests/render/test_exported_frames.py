"""A trimmed or rotated frame draws exactly as the picture that the artist drew."""

import json

import pytest

import pyengine as pe

DRAWN = ("      ", " RGB  ", " YW   ", "      ", "      ")
PACKED = ("WWWWWWW", "WRGBYRW", "WYW WGW", "WWWW BW")  # trimmed at (1, 1), and turned at (4, 1)


def entry(x, rotated):
    return {
        "frame": {"x": x, "y": 1, "w": 3, "h": 2},
        "rotated": rotated,
        "trimmed": True,
        "spriteSourceSize": {"x": 1, "y": 1, "w": 3, "h": 2},
        "sourceSize": {"w": 6, "h": 5},
    }


@pytest.mark.parametrize("rotation", [0, 90, 30])
def test_origins_flips_and_turns_are_those_of_the_untrimmed_picture(world, look, png, tmp_path, rotation):
    frames = {"trimmed": entry(1, False), "turned": entry(4, True)}
    (tmp_path / "hero.json").write_text(
        json.dumps({"frames": frames, "meta": {"image": png("p.png", *PACKED)}})
    )
    drawn, sheet = pe.Image(png("drawn.png", *DRAWN)), pe.Sheet("hero.json")
    world.preload(drawn, sheet)
    sprite = world.spawn(pe.Transform(12, 12, rotation=rotation, scale_x=2), pe.Sprite())[pe.Sprite]
    for settings in [(False, False, 0.5, 0.5), (True, False, 0, 1), (False, True, 0.25, 0)]:
        sprite.flip_x, sprite.flip_y, sprite.origin_x, sprite.origin_y = settings
        seen = []
        for sprite.image, sprite.frame in [(drawn, 0), (sheet, 0), (sheet, 1)]:
            seen.append(look(24, 24).rows)
        assert seen[0] == seen[1] == seen[2] and "R" in "".join(seen[0])
