"""Makes every model, image and sound of the planets sample: `python art/planets [FOLDER]`.

It needs numpy and pillow.
"""

import sys
from pathlib import Path

import maps
import models
import tones

ASSETS = Path(__file__).resolve().parents[2] / "src/pyengine/samples/planets/assets"

folder = Path(sys.argv[1]) if sys.argv[1:] else ASSETS
for module in (models, maps, tones):
    for name, content in module.files():
        (folder / name).write_bytes(content)
