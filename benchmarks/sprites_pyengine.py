"""The sprite workload in pyengine. It takes a frame's steps one by one, as a window's loop does."""

from pathlib import Path

import pyengine as pe
from benchmarks.sprites import COUNT, HEIGHT, SIZE, WIDTH, Entry, NoRenderer, starts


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


class Sprites:
    def __init__(self, entry: Entry, file: Path) -> None:
        self.world = world = pe.World()
        try:
            self.game = pe.Game(world, size=SIZE, scale=1, headless=entry.driver == "software")
        except pe.DisplayError as error:
            raise NoRenderer(str(error)) from None
        if self.game._platform.screen.is_software != (entry.driver == "software"):
            raise NoRenderer("SDL fell back on software")
        image = pe.Image(file)
        world.preload(image)
        world.wait_for_resources()
        for x, y, dx, dy in starts(COUNT):
            world.spawn(pe.Transform(x, y), pe.Sprite(image), Drift(dx, dy))
        for x, y, _, _ in starts(entry.still):
            world.spawn(pe.Transform(x + entry.away, y), pe.Sprite(image))

    def move_and_submit(self) -> None:
        self.game._stage.remember()
        self.world.step()
        # Interpolation is paid for in full, but by so little that no sprite is drawn on another pixel.
        self.game._stage.draw(self.game.background, 1e-12, patient=False)

    def present(self) -> None:
        self.game._platform.screen.present()

    def positions(self) -> list[tuple[float, float]]:
        return [(drift.transform.x, drift.transform.y) for drift in self.world.query(Drift)]

    def pixels(self) -> bytes:
        return self.game._platform.screen.read()
