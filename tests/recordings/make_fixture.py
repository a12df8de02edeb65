"""Makes keeper-v2.rec: `python tests/recordings/make_fixture.py`. Never run it once version 2 is released."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pyengine as pe

HERE = Path(__file__).parent
HOMES = ("XDG_DATA_HOME", "APPDATA", "HOME")
SECRET = b"never read by the game"

# The command line, with a key that goes down in the first frame.
_TAPPING = """
import sys
from pyengine.backends.sdl.input_devices import InputDevices
from pyengine.tools.cli import main

def poll(self, first=[True]):
    if first and first.pop():
        self._set_key("k", 0, 1.0)

InputDevices.poll = poll
sys.exit(main())
"""


def fill(folder: Path) -> None:
    """Give a player the files that keeper.py expects."""
    world = pe.World(1)
    for age, name in enumerate(("b.sav", "a.sav")):
        world.step(5)
        world.save(folder / "slots" / name)
        os.utime(folder / "slots" / name, (1e9 + age, 1e9 + age))
    files = {"settings.toml": b"speed = 7", "log.txt": b"some ", "scores.txt": b"12", "diary.txt": SECRET}
    for name, content in files.items():
        (folder / name).write_bytes(content)


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(dict.fromkeys(HOMES, home), SDL_VIDEODRIVER="dummy")
        fill(pe.user_folder("Keeper"))
        made = Path(home, "keeper.rec")
        command = ["run", HERE / "keeper.py", "--ticks", "6", "--record", made]
        subprocess.run([sys.executable, "-c", _TAPPING, *command], check=True)
        (HERE / "keeper-v2.rec").write_bytes(made.read_bytes())


if __name__ == "__main__":
    main()
