"""The sprite workload in pyengine. It takes a frame's steps one by one, as a window's loop does."""

from pathlib import Path

import pyengine as pe
from benchmarks.sprites import HEIGHT, SIZE, WIDTH, Entry, NoRenderer, starts


class Drift(pe.Component):
    dx: float
    dy: float

    def update(self, dt: float) -> None:
        self.transform.x += self.dx
        self.transform.y += self.dy
        if self.transform.x >= WIDTH:
            self.transform.x -= WIDTH
        if self.transform.y >= HEIGHT:
            self.transform.y -= HEIGHT


class Spin(pe.Component):
    speed: float

    def update(self, dt: float) -> None:
        self.transform.rotation += self.speed


class Sprites:
    def __init__(self, entry: Entry, file: Path) -> None:
        self.world = world = pe.World()
        options = {"backend": "opengl"} if entry.driver == "zengl" else {}
        try:
            self.game = pe.Game(world, size=SIZE, scale=1, headless=entry.driver == "software", **options)
        except pe.DisplayError as error:
            raise NoRenderer(str(error)) from None
        self.screen = self.game._screen if entry.source else self.game._platform.screen
        if entry.driver == "opengl" and self.screen.is_software:
            raise NoRenderer("SDL fell back on software")
        image = pe.Image(file)
        world.preload(image)
        world.wait_for_resources()
        for number, (x, y, dx, dy) in enumerate(starts(entry.count)):
            extras = [Spin(entry.spin(dx))] if entry.turns else []
            if entry.has_material:
                extras.append(pe.Flash(number % 97 / 97, (255, number % 256, 0)))
            world.spawn(pe.Transform(x, y), pe.Sprite(image), Drift(dx, dy), *extras)
        still = [
            world.spawn(pe.Transform(x + entry.away, y), pe.Sprite(image))
            for x, y, _, _ in starts(entry.still)
        ]
        self.changing = still[len(still) // 2][pe.Sprite] if entry.changes_one else None

    def move_and_submit(self) -> None:
        if self.changing is not None:
            self.changing.flip_x = not self.changing.flip_x
        self.game._stage.remember()
        self.world.step()
        # Interpolation is paid for in full, but by so little that no sprite is drawn on another pixel.
        self.game._stage.draw(self.game.background, 1e-12, patient=False)

    def present(self) -> None:
        self.screen.present()

    def positions(self) -> list[tuple[float, float]]:
        return [(drift.transform.x, drift.transform.y) for drift in self.world.query(Drift)]

    def pixels(self) -> bytes:
        return self.screen.read()
