"""The third style: construct, set fields, attach, wait for resources, start, run, stop."""

import tempfile
from pathlib import Path

import pyengine as pe


class Lines(pe.Resource[list[str]]):
    """A kind of resource of the game's own. `load` runs on a worker thread."""

    def load(self) -> list[str]:
        return Path(self.path).read_text(encoding="utf-8").splitlines()


class Narrator(pe.Component):
    script: Lines | None = None
    spoken: int = 0

    def start(self) -> None:
        assert self.script is not None
        self.lines = self.script.value  # ready by now
        print("start")

    def update(self, dt: float) -> None:
        print(self.lines[self.spoken])
        self.spoken += 1
        if self.spoken == len(self.lines):
            self.entity.destroy()

    def stop(self) -> None:
        print("stop")


with tempfile.TemporaryDirectory() as folder:
    Path(folder, "story.txt").write_text("Once upon a time\nThe end\n", encoding="utf-8")
    world = pe.World(assets=folder)
    narrator = Narrator()
    narrator.script = Lines("story.txt")
    world.add(narrator)
    world.wait_for_resources()  # a game would go on stepping, and show world.load_progress
    world.step(5)
# Prints: start
# Prints: Once upon a time
# Prints: The end
# Prints: stop
