"""Takes the manual's screenshots: `python art/manual_pictures.py [NAME ...]` writes them to docs/pictures.

A page's picture shows its first Python block, played headless with a fixed seed and scripted keys. The
pictures named crates, inspector, shooter, sweep and tutorial, and the files in assets/, are not made here.
"""

import re
import runpy
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pyengine as pe

ROOT = Path(__file__).resolve().parent.parent
PICTURES = ROOT / "docs/pictures"
WIDTH = 640  # A smaller screenshot is enlarged by a whole multiple, up to this width.

Moves = list[tuple[str, int]]  # The keys to hold, and for how many ticks.

PAGES: dict[str, Moves] = {
    "animation": [("right", 22)],
    "camera": [("right", 230)],
    "collision": [("", 78)],
    "drawing": [("", 1)],
    "game": [("", 50)],
    "gameplay": [("", 10), ("right", 14), ("right space", 16)],
    "input": [("right space", 30), ("up right space", 45), ("down right space", 55), ("right", 15)],
    "light": [("", 1)],
    "navigation": [("", 220)],
    "particles": [("", 135)],
    "physics": [("", 88)],
    "recipe-dialogue": [("", 1), ("space", 150)],
    "recipe-doors": [("right", 150)],
    "recipe-options": [("", 2), ("escape", 2)],
    "rendering": [("", 100)],
    "representations": [("", 1)],
    "shaders": [("", 10)],
    "text": [("", 1)],
    "tiled": [("", 20)],
    "ui": [("", 2)],
}
DEMOS = {"planets": 50, "space": 350, "swarm": 110}  # How many ticks the demo's bot plays.


def play(script: Path, moves: Moves, shot: Path, *arguments: str) -> None:
    """Run a script that calls `pe.run`, hold the keys in turn, and save the last frame."""

    def run(setup: Callable[[pe.World], object], **options: Any) -> pe.World:
        world = pe.World(seed=1, assets=script.parent)
        with pe.Game(world, headless=True, **options) as game:
            setup(world)
            if not world.input.mouse.relative:
                world.input.mouse.move_to(270, 40)
            for keys, ticks in moves:
                for key in keys.split():
                    game.world.input.press_key(key)
                game.run(ticks=ticks)
                for key in keys.split():
                    game.world.input.release_key(key)
            game.screenshot(shot)
        return world

    with patch.object(pe, "run", run), patch.object(sys, "argv", [str(script), *arguments]):
        runpy.run_path(str(script), run_name="__main__")


def save_example(page: str, folder: Path) -> Path:
    """Save a page's first example and the files that it needs, as a reader would."""
    text = (ROOT / f"docs/{page}.md").read_text(encoding="utf-8")
    shutil.copytree(PICTURES / "assets", folder, dirs_exist_ok=True)
    for name, content in re.findall(r'```xml title="(.*?)"\n(.*?)```', text, flags=re.DOTALL):
        (folder / name).write_text(content, encoding="utf-8")
    script = folder / "main.py"
    script.write_text(re.findall(r"```python\n(.*?)```", text, flags=re.DOTALL)[0], encoding="utf-8")
    return script


def pyengine(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "pyengine", *map(str, arguments)], check=True)


def publish(shot: Path, name: str, crop_top: int = 0) -> None:
    """Enlarge a screenshot without smoothing, and save it in docs/pictures."""
    image = pe.Image(shot)
    scale = max(1, WIDTH // image.value.width)
    world = pe.World()
    place = pe.Transform(0, -crop_top * scale, scale_x=scale, scale_y=scale)
    world.spawn(place, pe.Sprite(image, origin_x=0, origin_y=0))
    size = image.value.width * scale, (image.value.height - crop_top) * scale
    with pe.Game(world, size=size, headless=True) as game:
        game.screenshot(PICTURES / f"{name}.{'jpg' if name == 'planets' else 'png'}")  # half the size


def take(name: str, folder: Path) -> None:
    shot = folder / "shot.png"
    if name in DEMOS:
        pyengine("demo", name, "--autoplay", "--headless", "--ticks", DEMOS[name], "--screenshot", shot)
    elif name == "lantern":
        play(ROOT / "examples/lantern/main.py", [("", 3600)], shot, "--autoplay")
    elif name == "ferry":
        begin = [("", 2), ("enter", 2), ("", 2), ("enter", 60)]
        with patch.object(sys, "path", [str(ROOT / "examples/ferry"), *sys.path]):
            play(ROOT / "examples/ferry/main.py", [*begin, ("down", 62), ("space", 200)], shot)
    elif name == "3d-tutorial":
        text = (ROOT / f"docs/{name}.md").read_text(encoding="utf-8")
        first, ending, *steps, _ = re.findall(r"```py\w*\n(.*?)```", text, flags=re.DOTALL)
        (script := save_example(name, folder)).write_text("".join([first, *steps, ending]), encoding="utf-8")
        play(script, [("", 10), ("w", 45)], shot)
    elif name == "shipping":
        pyengine("new", folder)
        play(folder / "main.py", [("right", 30), ("right space", 12)], shot)
    else:
        play(save_example(name, folder), PAGES[name], shot)
    publish(shot, name, crop_top=32 if name == "swarm" else 0)  # Its top bar shows timings, which vary.


if __name__ == "__main__":
    for name in sys.argv[1:] or [*PAGES, *DEMOS, "lantern", "ferry", "shipping", "3d-tutorial"]:
        with tempfile.TemporaryDirectory() as folder:
            take(name, Path(folder))
