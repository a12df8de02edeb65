"""A recording, read and played to a game that uses all its input. Only the documented errors may come."""

import json
from collections.abc import Callable
from pathlib import Path
from random import Random

import pyengine as pe
from fuzz import sealing
from fuzz.trees import mutate_json_text
from pyengine.input.keys import IMPULSES, PAD_AXES, PAD_BUTTONS
from pyengine.recordings.format import CONTAINER

SEED = Path(__file__).parent.parent / "tests/recordings/diary-v1.rec"
WORDS = (
    *("start", "game", "tick", "load", "ready", "top", "key", "kept", "pad", "point", "motion", "wheel"),
    *("text", "action", "bound", "space", "enter", "escape", "down", "mouse_left", "\b\b", "cover.txt"),
    *PAD_BUTTONS,
    *PAD_AXES,
    *IMPULSES[:2],
)


class Page(pe.Resource[str]):
    def load(self) -> str:
        return self.path.name


class Player(pe.Component):
    name: str = ""
    page: Page | None = None

    def update(self, dt: float) -> None:
        actions = self.world.input
        self.name = actions.edit(self.name, 20)
        self.transform.x, self.transform.y = actions.mouse.world_position
        self.transform.rotation = actions.player(2).axis("left", "right") + sum(actions.mouse.wheel)
        actions.typing ^= actions.pressed("type")
        if actions.pressed("load"):
            self.world.spawn(Player(page=Page("cover.txt")), pe.Lifetime(0.1))
        if actions.pressed("menu") and len(self.world.scenes) < 3:
            self.world.scenes.push(setup)
        elif actions.pressed("back") and len(self.world.scenes):
            self.world.scenes.pop()


def setup(world: pe.World) -> None:
    keys = {"type": "enter", "load": "l", "menu": "m", "back": "escape", "left": "motion_left"}
    for action, key in (keys | {"right": "pad_left_stick_right"}).items():
        world.input.bind(action, key)
    world.spawn(Player(), pe.Collider(4, 4), pe.Body())
    world.spawn(pe.Camera(), pe.MouseLook())
    world.spawn(pe.Transform(10, 4), pe.Button("Go"))


def seeds() -> list[bytes]:
    return [sealing.CONTENT + CONTAINER.read(SEED)[1], sealing.WHOLE + SEED.read_bytes()]


def check(data: bytes, folder: Path) -> bool:
    file = folder / "input.rec"
    sealing.write(CONTAINER, data, file)
    try:
        pe.replay(file, setup, check=False, ticks=200).digest()
    except (pe.SaveError, pe.DivergenceError) as error:
        assert str(file) in str(error), "the error names no file"
        return False
    return True


def mutate(data: bytes, random: Random, mutate_bytes: Callable[[bytes], bytes]) -> bytes:
    if data.startswith(sealing.WHOLE) or not random.randrange(20):
        return sealing.mutate_envelope(CONTAINER, data, random, mutate_bytes)
    if random.randrange(6):
        changed = mutate_json_text(b"[" + b",".join(data[1:].splitlines()) + b"]", random, WORDS)
        if changed is not None:
            return sealing.CONTENT + "".join(f"{json.dumps(line)}\n" for line in json.loads(changed)).encode()
    return sealing.CONTENT + mutate_bytes(data[1:])
