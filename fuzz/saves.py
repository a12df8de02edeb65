"""A save: loaded, stepped, drawn and saved again, or else refused with nothing changed.

Content is a save's description, a null byte, and its binary data.
"""

import atexit
import collections
import contextlib
import enum
import re
import struct
import tempfile
import warnings
from array import array
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import pyengine as pe
from fuzz import maps, sealing
from fuzz.trees import NUMBERS, mutate_json_text
from pyengine._core.ecs.validation import validate
from pyengine.saves import names
from pyengine.saves.adapters import ADAPTERS
from pyengine.saves.document import LENGTH
from pyengine.saves.writer import SAVE

WORDS = (
    *ADAPTERS,
    *names.PRIVATE,
    *("bytes", "int", "float", "entity", "dead", "component", "spare", "manager", "part", "input", "member"),
    *("subscription", "resource", "definition", "method", "subtuple", "object", "container", "world", "nan"),
    *(
        "path",
        "flags",
        "constant",
        "view",
        "columns",
        "numbers",
        "tuples",
        "table",
        "<assets>",
        "b",
        "h",
        "i",
    ),
    *("pyengine", "python", "Transform", "Body", "Collider", "GridCollider", "Camera", "Sprite", "Recipe"),
    *("destroy", "unload", "spawn", "post", "__class__", "d", "q", "?"),
)


class Mood(enum.Enum):
    CALM = 1


class Power(enum.Flag):
    SWIM = 1
    FLY = 2


@dataclass(frozen=True)
class Key:
    name: str


MASTER_KEY, NOTHING = Key("master"), object()


class Spot(NamedTuple):
    x: int
    y: int


class Purse(dict[str, int]):
    pass


class Box(pe.Component):
    """It only holds its value, so that whatever a save puts there, any exception is the engine's."""

    value: Any = None
    count: int = 0
    open: bool = False

    def update(self, dt: float) -> None:
        self.transform.x += self.open

    @pe.on(Key)
    def unlock(self, *anything: object) -> None:
        self.open = True


class Keys(pe.Manager[Box]):
    def added(self, box: Box) -> None:
        self.latest = box


@pe.prefab
def chest(*contents: object) -> list[pe.Component]:
    return [Box(contents), pe.Shape(2, 2, "red")]


def _values(world: pe.World) -> None:
    gone = world.spawn(Box(), name=Mood.CALM)
    gone.destroy()
    world.step(2)
    loop: list[Any] = [Key("a"), Spot(1, 2), Purse(gold=1), {(1, 2): {3}}, 2**70, b"ab", gone, Box(), world]
    loop += [loop, collections.deque([1], 2), array("h", [1]), Fraction(1, 3), range(3), world.input, Box]
    holder = world.spawn(Box(loop), name="holder")
    world.spawn(Box(holder[Box]), parent=holder)


def _containers(world: pe.World) -> None:
    members = set(range(0, 80, 8))
    members -= {8, 16}
    cells = {(x, x % 3): "ab"[x % 2] for x in range(70)}
    held = [
        members,
        frozenset(members),
        cells,
        [Mood.CALM] * 130,
        MASTER_KEY,
        NOTHING,
        Power(3),
        world.assets / "a",
    ]
    with contextlib.suppress(ImportError):
        import numpy

        grid = numpy.zeros((2, 3), "u1")
        held += [grid, grid[:, 1]]
    box = Box(held)
    held.append({box})
    world.spawn(box)
    world.subscribe(Key, box.unlock)


def _structure(world: pe.World) -> None:
    world.input.bind("jump", "space")
    world.input.press_key("space")
    first = world.spawn(chest(1), pe.Lifetime(1), order=(pe.Lifetime, Box))
    world.spawn(chest(), parent=first).unload()
    world.after(0.03, first.destroy, entity=first)
    world.every(0.02, partial(world.post, Key("t")), times=3)
    world.tween(first.transform, 1, x=9, ease="out_quad")
    world.step()
    world.post(Key("now"), to=first)
    world.post(Key("later"), delay=0.03)
    world.spawn(Box()).destroy()
    world.start_script(_after(world.after(0.03, dict)), entity=first)


async def _after(task: pe.Task) -> None:
    await task


def _stock(world: pe.World) -> None:
    world.spawn(pe.Transform(2, 6), pe.GridCollider(4, 4, {1: pe.CellShape(0, 0, 4, 4)}, [[1, 1]]))
    hero = world.spawn(pe.Transform(4, 4), pe.Collider(2, 2), pe.Body(gravity=900), pe.Health(3))
    world.spawn(pe.Transform(4, 4), pe.Collider(3, 3), pe.Damage(1), pe.Sprite("picture.bmp"))
    world.spawn(pe.Camera(hero), pe.Text("hi"), pe.Particles(rate=60))
    world.spawn(pe.Button("go"), pe.Line([(0, 0), (4, 4)]), pe.DestroyOutsideCamera(), pe.Dice())
    world.wait_for_resources()
    world.step(3)


def _level(world: pe.World) -> None:
    world.load_map("level", [maps.slime])
    world.step(2)


@cache
def _assets() -> tempfile.TemporaryDirectory[str]:
    folder = tempfile.TemporaryDirectory()
    atexit.register(folder.cleanup)
    maps.check((maps.SEEDS / "map-json.txt").read_bytes(), Path(folder.name))
    return folder


@cache
def seeds() -> list[bytes]:
    found, file = [], Path(_assets().name, "seed.sav")
    for build in (_values, _containers, _structure, _stock, _level):
        world = pe.World(1, assets=_assets().name)
        build(world)
        world.save(file, exact=False)
        content = SAVE.read(file)[1][LENGTH.size :]  # after the length of its info, which is none
        end = LENGTH.size + LENGTH.unpack_from(content)[0]
        found.append(sealing.CONTENT + content[LENGTH.size : end] + b"\0" + content[end:])
    return found


def _framed(data: bytes) -> bytes:
    if data.startswith(sealing.WHOLE):
        return data
    text, _, blob = data[1:].partition(b"\0")
    return sealing.CONTENT + LENGTH.pack(0) + LENGTH.pack(len(text)) + text + blob


def check(data: bytes, folder: Path) -> bool:
    file = folder / "input.sav"
    sealing.write(SAVE, _framed(data), file)
    world = pe.World(2, assets=_assets().name)
    world.spawn(Box("before"))
    before = world.digest()
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*opens with a blank", RuntimeWarning)
            world.restore(file)
    except pe.SaveError as error:
        assert str(file) in str(error), "the error names no file"
        assert world.digest() == before, "a refused save changed the world"
        world.step()
        return False
    validate(world)
    try:
        with pe.Game(world, size=(24, 16), headless=True) as game:
            world.step(3)
            game.frame()
        world.restore(world.snapshot(exact=False))
        world.digest()
    except pe.EngineError:
        pass
    except Exception as error:
        # A game can give a timer any call, and a tween any attribute; what those raise is passed on.
        if not any(
            note.startswith(("in the timer", "in the tween")) for note in getattr(error, "__notes__", ())
        ):
            raise
    validate(world)
    return True


def mutate(data: bytes, random: Random, mutate_bytes: Callable[[bytes], bytes]) -> bytes:
    if data.startswith(sealing.WHOLE) or not random.randrange(40):
        return sealing.mutate_envelope(SAVE, _framed(data), random, mutate_bytes)
    text, _, blob = data[1:].partition(b"\0")
    spans = re.findall(rb"\[(\d{1,5}),([1-9]\d{0,4})\]", text)
    if spans and not random.randrange(3):
        blob = _with_number(blob, *map(int, random.choice(spans)), random)
    else:
        text = (random.randrange(10) and mutate_json_text(text, random, WORDS)) or mutate_bytes(text)
    return sealing.CONTENT + text + b"\0" + blob


def _with_number(blob: bytes, start: int, size: int, random: Random) -> bytes:
    """Change one cell of a span."""
    width = random.choice([width for width in (8, 8, 8, 4, 1) if size % width == 0])
    number = random.choice(NUMBERS) if random.randrange(2) else random.randrange(-1, 9)
    if isinstance(number, float):
        cell = struct.pack("<d", number)
    else:
        cell = (number % 2**64).to_bytes(8, "little")
    at = start + random.randrange(0, size, width)
    return blob[:at] + cell[:width] + blob[at + width :]
