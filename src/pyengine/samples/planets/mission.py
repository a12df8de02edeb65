"""The rules: collect every crystal, against the clock."""

import pyengine as pe

from . import hud, system
from .bot import Bot
from .ship import launch

START, FACING = pe.Vec3(98, 10, -126), pe.Vec3(-59, 2, -34)


class Mission(pe.Component, phase=pe.Phase.INPUT):
    """Sets the flight up, and has the menu. It is in `INPUT`, the phase that a pause leaves running."""

    autoplay: bool = False
    total: int = 0
    seconds: float = 0.0
    applause: float = 0.0  # the seconds from the win to its menu
    menu: pe.Entity | None = None

    @property
    def collected(self) -> int:
        return self.total - len(self.world.query(system.Crystal))

    @property
    def is_won(self) -> bool:
        return self.collected == self.total

    def start(self) -> None:
        world = self.world
        self.resume()
        for entity in world:
            if entity != self.entity:
                entity.destroy()
        system.build(world)
        self.total, self.seconds, self.applause = len(world.query(system.Crystal)), 0.0, 1.0
        ship = launch(world, START, FACING)
        self.panel = hud.show(ship, self.total)
        if self.autoplay:
            ship.add(Bot())

    def update(self, dt: float) -> None:
        if not self.world.paused:
            self.keep_time(dt)
        if self.world.input.pressed("menu"):
            if self.menu is None:
                self.pause("PAUSED")
            else:
                self.resume()

    def keep_time(self, dt: float) -> None:
        if not self.is_won:
            self.seconds = self.panel.seconds = self.seconds + dt
        elif self.applause > 0:
            self.applause -= dt
            if self.applause <= 0:
                self.pause(f"ALL {self.total} CRYSTALS IN {hud.clock(self.seconds)}")

    def pause(self, title: str) -> None:
        self.world.paused = True
        self.menu = hud.menu(self.world, title, {"Fly on": self.resume, "Start again": self.start})

    def resume(self) -> None:
        self.world.paused = False
        if self.menu is not None:
            self.menu.destroy()
            self.menu = None
