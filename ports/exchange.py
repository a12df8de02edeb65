"""One side of an exchange of saves between platforms: `python -m ports.exchange write|read FOLDER`.

The reader must get the very state that the writer had, and be able to play on from it.
"""

import json
import math
import sys
from pathlib import Path

import pyengine as pe
from pyengine.samples import shooter

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests/saves"))
import park_game

_DATA = {"name": "Zoë 世界\r\n", "best": [2**62, -(2**70), math.pi, -0.0], "level": Path("maps/cave.tmx")}
_ASSETS = {"park": park_game.FOLDER, "sample": None}


def write(folder: Path) -> None:
    worlds = {name: pe.World(1, assets=assets) for name, assets in _ASSETS.items()}
    for build in (park_game.build, park_game.add_navigation, park_game.add_widgets, park_game.add_looks):
        build(worlds["park"])
    worlds["park"].step(20)
    shooter.setup(worlds["sample"], autoplay=True)
    worlds["sample"].step(900)
    folder.mkdir()
    for name, world in worlds.items():
        world.save(folder / f"{name}.sav")
    pe.save_data(folder / "player.dat", _DATA)
    (folder / "digests.json").write_text(json.dumps({name: world.digest() for name, world in worlds.items()}))


def read(folder: Path) -> None:
    worlds = {name: pe.World.load(folder / f"{name}.sav", assets=assets) for name, assets in _ASSETS.items()}
    written = json.loads((folder / "digests.json").read_text())
    differing = [name for name, world in worlds.items() if world.digest() != written[name]]
    if differing or repr(pe.load_data(folder / "player.dat")) != repr(_DATA):
        sys.exit(f"what was loaded is not what was saved: {', '.join(differing) or 'the data'}")
    worlds["park"].step(60)
    sample = worlds["sample"]
    while not shooter.finished(sample) and sample.tick < 10_000:
        sample.step()
    print(f"On from the other platform's save, {shooter.summary(sample)}")
    sys.exit(not shooter.summary(sample).startswith("won"))


if __name__ == "__main__":
    {"write": write, "read": read}[sys.argv[1]](Path(sys.argv[2]))
