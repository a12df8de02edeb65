"""The sprite workload in Arcade: a SpriteList, moved in one fused loop."""

import os
from pathlib import Path

os.environ["ARCADE_HEADLESS"] = "True"

import arcade

from benchmarks.sprites import HEIGHT, SIZE, WIDTH, Entry, NoRenderer, starts


class Balls:
    """Arcade's y is up, so the scene is mirrored."""

    def __init__(self, entry: Entry, file: Path) -> None:
        try:
            self.window = arcade.Window(*SIZE, antialiasing=False)
        except Exception as error:
            raise NoRenderer(str(error)) from None
        texture = arcade.load_texture(file, hit_box_algorithm=arcade.hitbox.algo_bounding_box)
        self.turns = entry.turns
        self.sprites = arcade.SpriteList(capacity=entry.count)
        self.balls = []
        kind = arcade.Sprite if entry.turns else arcade.BasicSprite
        for x, y, dx, dy in starts(entry.count):
            sprite = kind(texture, 1, x, HEIGHT - y)
            self.sprites.append(sprite)
            self.balls.append((sprite, dx, dy, entry.spin(dx)))

    def move_and_submit(self) -> None:
        turns = self.turns
        for sprite, dx, dy, spin in self.balls:
            x, y = sprite.position
            x, y = x + dx, y - dy
            sprite.position = x - WIDTH if x >= WIDTH else x, y + HEIGHT if y <= 0 else y
            if turns:
                sprite.angle += spin
        self.window.clear()
        self.sprites.draw(pixelated=True)

    def present(self) -> None:
        self.window.ctx.flush()

    def positions(self) -> list[tuple[float, float]]:
        return [(sprite.center_x, HEIGHT - sprite.center_y) for sprite in self.sprites]

    def pixels(self) -> bytes:
        return arcade.get_image().convert("RGB").tobytes()
