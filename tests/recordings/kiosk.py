"""A menu as the first release could make one. kiosk-v1.rec is a session of it, and is never made again."""

import pyengine as pe


class Clerk(pe.Component):
    log: list[str] = []

    def update(self, dt):
        if self.world.input.pressed("poke"):
            self.log.append(f"poke at {self.world.input.mouse.position}")


def setup(world):
    world.input.bind("poke", "space", "mouse_left", "down")
    clerk = world.add(Clerk())
    for row, text in enumerate(("Tea", "Hot chocolate", "Sold out", "Buns")):
        world.spawn(pe.Transform(40, 20 + 20 * row), pe.Button(text, align="left", width=120))
    world.spawn(pe.Transform(60, 20), pe.Label("Fresh!", background="navy", width=60, layer=1))

    def serve(news):
        clerk.log.append(news.entity[pe.Button].text)
        if clerk.log[-1] == "Sold out":
            news.entity.destroy()

    world.subscribe(pe.Activated, serve)
    world.subscribe(pe.Focused, lambda news: clerk.log.append("focus"))


if __name__ == "__main__":
    print(pe.run(setup, scale=1, seed=1).one(Clerk).log)
