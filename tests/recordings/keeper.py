"""A game that uses its saves and settings in many ways. keeper-v2.rec is of it, so it must not change."""

import os
import shutil
import tempfile
from os import listdir

import pyengine as pe

FOLDER = pe.user_folder("Keeper")


class Options(pe.Settings):
    speed: int = 1


OPTIONS = Options.open("Keeper")


class Keeper(pe.Component):
    notes: list[object] = []

    def update(self, dt):
        self.transform.x += OPTIONS.speed
        self.notes += self.world.input.pressed_keys
        if self.world.tick == 1:
            self.world.defer(self.read)
        elif self.world.tick == 2:
            self.world.defer(self.write)
        elif self.world.tick == 3:
            self.notes += [
                listdir(FOLDER),
                (FOLDER / "log.txt").read_text(),
                (FOLDER / "old.txt").read_text(),
            ]

    def read(self):
        slots = sorted(FOLDER.glob("slots/*.sav"), key=os.path.getmtime)
        self.notes += [[slot.name for slot in slots], (FOLDER / "auto.sav").exists()]
        self.notes += [pe.World.load(slot).tick for slot in slots[-1:]]

    def write(self):
        self.world.save(FOLDER / "auto.sav")
        OPTIONS.speed += 1
        OPTIONS.save()
        with open(FOLDER / "log.txt", "a") as log:
            log.write("more")
        (FOLDER / "scores.txt").rename(FOLDER / "old.txt")
        with tempfile.NamedTemporaryFile("w", dir=FOLDER, delete=False) as draft:
            draft.write("new")
        os.replace(draft.name, FOLDER / "scores.txt")
        shutil.copy2(FOLDER / "scores.txt", FOLDER / "copy.txt")
        shutil.rmtree(FOLDER / "slots")


def setup(world):
    world.add(Keeper())


if __name__ == "__main__":
    print(pe.run(setup, size=(8, 8), scale=1).one(Keeper).notes)
