"""Catch the gems. Run with the arrows, jump with Space, and leave with Escape."""

import pyengine as pe

WIDTH, HEIGHT = 320, 180
CHIME = pe.Sound("assets/chime.wav")


class Gem(pe.Component):
    speed: float = 40.0  # pixels a second

    def update(self, dt: float) -> None:  # runs natively: see print(world.explain(Gem))
        self.transform.y += self.speed * dt
        if self.transform.y > HEIGHT:
            self.restart()

    def restart(self) -> None:
        self.transform.x = self.world.random.uniform(10, WIDTH - 10)
        self.transform.y = -10


class Player(pe.Component):
    score: int = 0

    def update(self, dt: float) -> None:
        self.transform.x = max(8, min(self.transform.x, WIDTH - 8))
        if self.world.input.pressed("quit"):
            self.world.post(pe.Quit())

    @pe.on(pe.Touch)
    def catch(self, touch: pe.Touch) -> None:
        if gem := touch.other.get(Gem):
            gem.restart()
            self.score += 1
            self.world.one(pe.Text).text = f"Gems: {self.score}"
            self.world.audio.play(CHIME)


def setup(world: pe.World) -> None:
    world.input.bind("quit", "escape")
    world.spawn(pe.Transform(6, 6), pe.Text("Gems: 0", align="left", valign="top", screen=True))
    world.spawn(pe.Transform(160, 170), pe.Shape(WIDTH, 20, "green"), pe.Collider(WIDTH, 20, solid=True))
    legs = pe.Collider(12, 16), pe.Body(gravity=900), pe.Platformer(), pe.Controls()
    world.spawn(pe.Transform(160, 152), pe.Sprite("assets/player.png"), *legs, Player(), name="player")
    for number in range(5):
        place = pe.Transform(32 + 64 * number, world.random.uniform(0, 80))
        world.spawn(place, pe.Sprite("assets/gem.png"), pe.Collider(9, 9), Gem(speed=30 + 8 * number))


if __name__ == "__main__":
    pe.run(setup, title="Gems", size=(WIDTH, HEIGHT), background="#28305c")
