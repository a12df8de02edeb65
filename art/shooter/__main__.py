"""Makes the shooter's assets: `python art/shooter [FOLDER] [--silent]`.

The sounds need numpy and soundfile; `--silent` leaves them out. It overwrites edits made in Tiled.
"""

import argparse
from pathlib import Path

import maps
import scenery
import sprites
import tiles
from pixels import png

ASSETS = Path(__file__).parents[2] / "src/pyengine/samples/shooter/assets"

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", nargs="?", type=Path, default=ASSETS)
parser.add_argument("--silent", action="store_true")
options = parser.parse_args()

for name, picture in (*sprites.pictures(), *tiles.pictures(), *scenery.pictures()):
    (options.folder / f"{name}.png").write_bytes(png(picture))
for name, text in maps.files():
    (options.folder / name).write_text(text, encoding="utf-8", newline="\n")
if not options.silent:
    import music
    import sounds
    from synth import save

    for name, samples in sounds.effects():
        save(options.folder / f"{name}.wav", samples)
    for name, samples in music.pieces():
        save(options.folder / f"{name}.ogg", samples)
