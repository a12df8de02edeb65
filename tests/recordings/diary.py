"""A game that notes all that reaches it from outside. diary-v1.rec is of it, so it must not change."""

import random
import threading

import pyengine as pe

MAY_LOAD = threading.Event()  # cleared to make a load slow
MAY_LOAD.set()


class Page(pe.Resource):
    def load(self):
        assert MAY_LOAD.wait(60)
        return self.path.stem


COVER = Page("cover.txt")


class Reader(pe.Component):
    page: Page

    def start(self):
        self.world.one(Diary).note("started", self.page.value)


class Diary(pe.Component):
    notes: list[str] = []
    name: str = ""
    progress: float = 1.0

    def note(self, *words):
        self.notes.append(" ".join(map(str, (self.world.tick, *words))))

    def update(self, dt):
        world, actions = self.world, self.world.input
        self.transform.x += actions.axis("left", "right")
        self.name = actions.edit(self.name)
        if actions.pressed("roll"):
            self.note("rolled", world.random.getrandbits(32), random.getrandbits(32))
        if actions.pressed("click"):
            self.note("clicked", actions.mouse.position)
        if any(actions.mouse.wheel + actions.mouse.motion):
            self.note("mouse", actions.mouse.wheel, actions.mouse.motion)
        if actions.player(1).pressed("jump"):
            self.note("pad", actions.player(1).has_pad)
        if actions.pressed("type"):
            actions.typing = not actions.typing
        if actions.pressed("load"):
            world.spawn(Reader(COVER))
            world.spawn(Reader(Page("last.txt")))
        if world.load_progress != self.progress:
            self.progress = world.load_progress
            self.note("progress", self.progress, COVER.ready)
        if actions.pressed("menu"):
            menu = world.scenes.push(pe.World(), overlay=True)
            menu.input.bind("right", "right")
            menu.input.bind("back", "escape")
            menu.add(Menu())
        if actions.pressed("crash"):
            raise KeyError("crashed on purpose")


class Menu(pe.Component):
    held: int = 0

    def update(self, dt):
        self.held += self.world.input.held("right")
        if self.world.input.pressed("back"):
            self.world.scenes.pop()
            self.world.scenes.top.one(Diary).note("menu", self.held, self.world.random.getrandbits(32))


def setup(world):
    keys = {"roll": "r", "click": "mouse_left", "jump": "pad_a", "type": "enter", "load": "l"}
    for action, key in (keys | {"menu": "m", "crash": "c", "left": "left"}).items():
        world.input.bind(action, key)
    world.input.bind("right", "right", "pad_left_stick_right")
    world.spawn(Diary(), pe.Shape(4, 4, "red"))


def summary(world):
    diary = world.one(Diary)
    return [*diary.notes, f"{world.tick} ended {diary.name!r} {diary.transform.x:.3f}"]


if __name__ == "__main__":
    print(*summary(pe.run(setup, size=(64, 8), scale=1)), sep="\n")
