"""A recording, read and played to a game that uses all its input. Only the documented errors may come."""

import json
import os
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from random import Random
from unittest.mock import patch

import pyengine as pe
from fuzz import sealing
from fuzz.trees import mutate_json_text
from pyengine.input.keys import IMPULSES, PAD_AXES, PAD_BUTTONS
from pyengine.recordings.format import CONTAINER

SEEDS = [
    Path(__file__).parent.parent / "tests/recordings" / name for name in ("diary-v1.rec", "keeper-v2.rec")
]
WORDS = (
    *("start", "game", "tick", "load", "ready", "top", "key", "kept", "pad", "point", "motion", "wheel"),
    *("text", "action", "bound", "space", "enter", "escape", "down", "mouse_left", "\b\b", "cover.txt"),
    *("episode", "step", "action", "held"),
    *("hashes", "pressed", "folder", "file", "data", "k space", "iVBFU0FWRQo=", "c3BlZWQgPSBbMV0="),
    *("Keeper", "Keeper/settings.toml", "Keeper/slots", "Keeper/slots/a.sav", "<game>", "<game>/a.sav"),
    *(
        "..",
        "../escaped",
        "Keeper/../../../escaped",
        "/escaped",
        "Keeper/..\\escaped",
        "C:escaped",
        "Keeper/\ud800",
    ),
    *PAD_BUTTONS,
    *PAD_AXES,
    *IMPULSES[:2],
)


class Page(pe.Resource[str]):
    def load(self) -> str:
        return self.path.name


class Options(pe.Settings):
    speed: int = 1
    keys: dict[str, tuple[str, ...]] = {"go": ("g",)}


def use_files(world: pe.World) -> None:
    """Read all that the recording gives the game, and write over it."""
    folder = pe.user_folder("Keeper")
    with suppress(OSError), warnings.catch_warnings(action="ignore"):  # such as a file in place of a folder
        for file in folder.rglob("*"):
            if file.is_file() and file.stat().st_size < 1 << 16:
                file.read_bytes()
        Options.open("Keeper").save()
        world.save(folder / "slots/a.sav")


class Player(pe.Component):
    name: str = ""
    page: Page | None = None

    def update(self, dt: float) -> None:
        actions = self.world.input
        self.name = actions.edit(self.name, 20)
        actions.bind("any", *actions.pressed_keys)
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


def begin(world: pe.World) -> None:
    use_files(world)
    setup(world)


def seeds() -> list[bytes]:
    contents = [sealing.CONTENT + CONTAINER.read(seed)[1] for seed in SEEDS]
    return [*contents, sealing.WHOLE + SEEDS[0].read_bytes()]


def check(data: bytes, folder: Path) -> bool:
    file = folder / "input.rec"
    sealing.write(CONTAINER, data, file)
    home, scratch = folder / "home", folder / "scratch"
    scratch.mkdir(exist_ok=True)
    homes = dict.fromkeys(("XDG_DATA_HOME", "APPDATA", "HOME"), str(home))
    try:
        with patch.dict(os.environ, homes), patch("tempfile.tempdir", str(scratch)):
            # No other process can import a lambda, so none is started for the hash seed.
            pe.replay(file, lambda world: begin(world), check=False, ticks=200).digest()
    except (pe.SaveError, pe.DivergenceError) as error:
        assert str(file) in str(error), "the error names no file"
        return False
    finally:
        assert not home.exists() and not os.listdir(scratch), "it wrote outside its scratch folder"
    return True


def mutate(data: bytes, random: Random, mutate_bytes: Callable[[bytes], bytes]) -> bytes:
    if data.startswith(sealing.WHOLE) or not random.randrange(20):
        return sealing.mutate_envelope(CONTAINER, data, random, mutate_bytes)
    if random.randrange(6):
        changed = mutate_json_text(b"[" + b",".join(data[1:].splitlines()) + b"]", random, WORDS)
        if changed is not None:
            return sealing.CONTENT + "".join(f"{json.dumps(line)}\n" for line in json.loads(changed)).encode()
    return sealing.CONTENT + mutate_bytes(data[1:])
