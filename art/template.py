"""Makes the images and the sound of `pyengine new`. Run `python art/template.py` to write them again."""

import math
import struct
import sys
import wave
from pathlib import Path

from space import png

ASSETS = Path(__file__).parent.parent / "src/pyengine/tools/template/assets"
RATE = 11025
PALETTE = {
    ".": (0, 0, 0, 0),
    "k": (16, 12, 36, 255),
    "w": (255, 246, 230, 255),
    "o": (245, 138, 52, 255),
    "O": (184, 80, 42, 255),
    "y": (255, 217, 90, 255),
    "p": (255, 138, 196, 255),
    "P": (214, 62, 140, 255),
}
# Left halves, which are mirrored.
PICTURES = {
    "player": """
        ........ .kk..... .kok.... .kookkkk .koooooo koowwooo koowkooo koowkooo
        kooooook .kowwwww ..kkkkkk .kokoyyy .kOkoyyy ..kkOooo ...kOOkk ...kkkk.
    """,
    "gem": "....k ...kw ..kwp .kwpp kwppp kpppP .kpPP ..kPP ...kP ....k",
}


def chime(time: float) -> float:
    pitch, age = (988, time) if time < 0.06 else (1319, time - 0.06)
    return 0.3 * math.exp(-18 * age) * math.sin(math.tau * pitch * age)


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else ASSETS
    for name, half in PICTURES.items():
        picture = [[PALETTE[letter] for letter in row + row[::-1]] for row in half.split()]
        (folder / f"{name}.png").write_bytes(png(picture))
    with wave.open(str(folder / "chime.wav"), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        levels = (round(32767 * chime(at / RATE)) for at in range(RATE // 3))
        file.writeframes(b"".join(struct.pack("=h", level) for level in levels))
