"""A game with fades, an awaited scene and a full-screen switch replays checked."""

import runpy

from test_replay import key, tap

import pyengine as pe

GAME = """
class Hall(pe.Component):
    answers: list = []
    full: bool = False

    def update(self, dt):
        self.full = self.world.window.fullscreen
        if self.world.input.pressed("use"):
            self.world.start_script(self.visit())

    async def visit(self):
        self.answers.append(await self.world.scenes.push(shop, fade=0.1))
        print(self.answers, self.full)
        self.world.scenes.clear(fade=0.1)


class Shop(pe.Component):
    def update(self, dt):
        if self.world.input.pressed_keys:
            self.world.window.fullscreen = not self.world.window.fullscreen
            self.world.scenes.pop(self.world.tick, fade=0.1)


def shop(world):
    world.tween(world.add(pe.Shape()), 1, color="red")
    world.add(Shop())


def setup(world):
    world.input.bind("use", "space")
    world.add(Hall())


if __name__ == "__main__":
    pe.run(setup, fullscreen=True)
"""


def impatient_player():
    yield 1
    key("Right", True)
    for _ in range(40):
        tap("Space")
        tap("X")
        yield 1


def test_presses_during_fades_are_ignored_in_the_replay_too(run, file, tmp_path, capsys):
    status, printed, _ = run("--record", file, source=GAME, frames=impatient_player())
    assert (status, printed) == (0, ["[3] True"])
    status, replayed, errors = run("--replay", file, source=GAME)
    assert (status, replayed) == (0, printed) and "no divergence" in errors
    world = pe.replay(file, runpy.run_path(str(tmp_path / "main.py"))["setup"])
    assert (capsys.readouterr().out, len(world.scenes), world.window.fullscreen) == ("[3] True\n", 0, False)
