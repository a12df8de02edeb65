"""Packaged games, built by PyInstaller and then played. Each build takes a while, so there are only two."""

import json
import os
import shutil
import subprocess
import sys
from array import array
from importlib import metadata
from pathlib import Path

import pytest

import pyengine as pe
from pyengine.tools.cli import main
from pyengine.tools.shipping import files, replacing

ROOT = Path(__file__).resolve().parents[3]
EXE = ".exe" * (os.name == "nt")

# The template, with a component in a second module, and a formula in a third that knows no engine.
GAME = """
import importlib, pathlib, sys
import main, pyengine as pe
from pyengine._core.vm.runner import force_blocks
from things.drift import Drift

force_blocks(True)  # which need each function's source

def setup(world):
    main.setup(world)
    world.spawn(Drift(), Spin(), pe.Speaker(main.CHIME))
    world.wait_for_resources()

class Spin(pe.Component):
    def update(self, dt):
        self.transform.rotation += dt

world = pe.run(setup, seed=1)
print([world.explain(cls).tier == "blocks" for cls in (Spin, main.Gem, Drift, pe.Platformer)], world.tick)
print(sys.argv[1:])
print(*str(world.explain(Drift)).splitlines()[:-1], sep="\\n")  # the last names the back end
"""
DRIFT = """
import pyengine as pe
from things.formula import wind

class Drift(pe.Component):
    def update(self, dt):
        self.transform.x += wind(self.transform.y) * dt
"""
WHOLE_ENGINE = """
class Swap(pe.PostEffect, shader="swap.glsl"): pass
lit = pe.World()
lit.spawn(pe.Shape(), pe.Flash(color="red", optional=True), Swap(optional=True))
with sys.modules["pyengine.app.launch"].Launch(), pe.Game(lit, size=(1, 1), headless=True) as other:
    other._stage.draw(other.background, patient=True)
    print(other.backend, other._platform.screen.read())
pe.Text("שלום, 世界", wrap=40).measure()  # which imports the Unicode libraries
for name in pe.__all__:
    getattr(pe, name)
print(sys.modules["sdl2"].get_dll_file().startswith(getattr(sys, "_MEIPASS", "")))
print((pathlib.Path(__file__).parent / "levels [1]/été.txt").read_text(), importlib.import_module("late").X)
print(pe.Sheet("gem.json").frame_count, list(pathlib.Path(__file__).with_name("empty").iterdir()))
try:
    import cheats
except ImportError:
    pass
exit()
"""
OTHER_GAMES = """
import sys
if "--fail" in sys.argv:
    1 / 0
if "--other-games" in sys.argv:
    import lantern.main, native_share, shooter
    sys.exit(native_share.check(shooter, lantern.main))
"""
PHYSICS = """
world = pe.World()
crate = world.spawn(pe.Collider(4, 4), pe.RigidBody(vx=60))
world.step(10)
print(crate.transform.x > 5)
quit()
"""


def write(folder, contents):
    for name, text in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def listing(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def game(tmp_path):
    folder = tmp_path / "my game"
    assert main(["new", str(folder)]) == 0
    write(folder, {"things/drift.py": DRIFT, "things/formula.py": "def wind(y):\n    return 2 + y\n"})
    return folder


def output(*command, cwd, environment=None):
    result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=900)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def bare(**variables):
    """An environment with no Python in it."""
    return {name: os.environ[name] for name in ("SYSTEMROOT", "TEMP") if name in os.environ} | variables


def test_a_moved_package_plays_with_images_text_and_sound(game, tmp_path, capsys):
    write(game, {"gems.py": OTHER_GAMES + GAME + WHOLE_ENGINE})
    write(game, {"levels [1]/été.txt": "summer", "late.py": "import sched\nX = 7", "cheats.py": ""})
    write(game, {"swap.glsl": "vec4 shade(vec2 uv) { return source(uv).brga; }"})
    (game / "empty").mkdir()
    (tmp_path / "shared").mkdir()
    shutil.copy(game / "assets/gem.png", tmp_path / "shared")
    sheet = {"frames": [{"frame": {"x": 0, "y": 0, "w": 2, "h": 2}}], "meta": {"image": "../shared/gem.png"}}
    write(tmp_path, {"shared/diary.txt": "", "my game/gem.json": json.dumps(sheet)})
    # They ride along, to save a third build.
    shutil.copytree(Path(pe.__file__).parent / "samples/shooter", game / "shooter")
    shutil.copytree(ROOT / "examples/lantern", game / "lantern")
    shutil.copy(Path(__file__).with_name("native_share.py"), game)
    write(game, {".env": "secret", "assets/gem.psd": "layers"})
    earlier = {"stale.txt": "", files.MANIFEST: json.dumps(["stale.txt", files.MANIFEST])}
    write(game / "out/gems", earlier)
    excluded = ("--exclude", "*.psd", "--exclude", "cheats.py")
    assert main(["package", str(game / "gems.py"), "--out", str(game / "out"), *excluded]) == 0
    assert "copying files" in capsys.readouterr().out
    assert os.listdir(game / "out") == ["gems"]

    moved, elsewhere = tmp_path / "Jeux vidéo" / "Ünï çødé 日本", tmp_path / "elsewhere"
    write(elsewhere, {"gems.py": "", "main.py": "", "pyengine/components/locomotion.py": ""})
    moved.parent.mkdir()
    shutil.move(game / "out/gems", moved)
    options = ("--headless", "--ticks", "90", "--screenshot")
    run = (sys.executable, "-P", "-m", "pyengine", "run", game / "gems.py")
    expected = output(*run, *options, "expected.png", "--", "--easy", cwd=elsewhere)
    assert expected.startswith("[True, True, True, True] 90\n['--easy']")
    assert expected.endswith("True\nsummer 7\n1 []\n")
    shutil.rmtree(game)
    shutil.rmtree(tmp_path / "shared")

    program = moved / f"gems{EXE}"
    assert output(program, *options, "got.png", "--easy", cwd=elsewhere, environment=bare()) == expected
    assert pe.Image(elsewhere / "got.png").value.data == pe.Image(elsewhere / "expected.png").value.data
    heard = bare(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="disk", SDL_DISKAUDIOFILE="heard.raw")
    output(program, "--ticks", "90", cwd=elsewhere, environment=heard)
    assert max(array("h", (elsewhere / "heard.raw").read_bytes())) > 1000
    shares = output(program, "--other-games", cwd=elsewhere, environment=bare())
    assert [line.partition(":")[0] for line in shares.splitlines()] == ["shooter", "lantern.main"]

    failure = subprocess.run([program, "--fail"], env=bare(), capture_output=True, text=True, timeout=900)
    assert failure.returncode == 1 and "ZeroDivisionError" in failure.stderr
    if os.name == "nt":  # its header says that it needs no terminal
        header = program.read_bytes()
        assert header[int.from_bytes(header[60:64], "little") + 92] == 2

    shipped = listing(moved)
    unused = ("llvmlite", "numpy", "pymunk", "samples", "template", "inspector", "reload", "pip/")
    unwanted = (*unused, ".env", ".psd", "test_main", "stale", "diary", "cheats", "asound", "stdc++")
    assert [name for name in shipped if any(word in name for word in unwanted)] == []
    assert sum((moved / name).lstat().st_size for name in shipped) <= 70e6
    notices = (moved / "THIRD-PARTY-NOTICES.txt").read_text(encoding="utf-8")
    for words in (
        "the pyengine authors",
        "Python Software Foundation",
        "Marcus von Appen",
        "FreeType",
        "Xiph",
        "python-bidi, under the GNU LGPL",
        "unicode-segmentation-rs",
    ):
        assert words in notices
    assert any(name.endswith("bidi/wrapper.py") for name in shipped)  # its licence asks for separate files
    assert "pymunk" not in notices
    replacing.check_replaceable(moved, {})  # playing has changed nothing in it


def test_plain_pyinstaller_finds_the_hook_which_adds_the_extras_in_use(game, tmp_path):
    if not any("pyengine" in entry.value for entry in metadata.entry_points(group="pyinstaller40")):
        pytest.skip("needs pyengine to be installed")
    write(game, {"gems.py": GAME.replace("seed=1", "seed=1, headless=True, ticks=90") + PHYSICS})
    expected = output(sys.executable, game / "gems.py", cwd=tmp_path)
    assert expected.startswith("[True, True, True, True] 90") and expected.endswith("True\n")
    output(sys.executable, "-m", "PyInstaller", game / "gems.py", cwd=tmp_path)
    shutil.rmtree(game)
    write(tmp_path, {"gems.py": "", "pyengine/components/locomotion.py": ""})
    assert output(tmp_path / f"dist/gems/gems{EXE}", cwd=tmp_path, environment=bare()) == expected
    assert not (tmp_path / "dist/gems/_internal/numpy").exists()


@pytest.mark.parametrize(
    ("there", "arguments", "words"),
    [
        ({"out/my game/diary.txt": ""}, [], "is not an earlier package"),
        ({"out/my game": ""}, [], "is not an earlier package"),
        ({f"out/my game/{files.MANIFEST}": "{"}, [], "is not an earlier package"),
        ({f"out/my game/{files.MANIFEST}": f'["{files.MANIFEST}"]', "out/my game/a.sav": ""}, [], "a.sav"),
        ({"out": ""}, [], "is a file"),
        ({}, ["--out", "."], "is not an earlier package"),
        ({}, ["--name", "../up"], "--name"),
        ({}, ["--root", "my game/assets"], "does not hold main.py"),
        ({"my game/main.py": "def f(:"}, [], "syntax error"),
    ],
)
def test_a_refusal_names_its_cause_and_touches_nothing(game, monkeypatch, capsys, there, arguments, words):
    monkeypatch.chdir(game.parent)
    write(game.parent, there)
    before = listing(game.parent)
    assert main(["package", "my game", "--out", "out", *arguments]) == 1
    assert words in capsys.readouterr().err
    assert listing(game.parent) == before


def test_without_pyinstaller_the_error_names_it(game, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "PyInstaller", None)
    assert main(["package", str(game), "--out", str(game / "out")]) == 1
    assert "pip install pyinstaller" in capsys.readouterr().err


def test_a_home_folder_is_never_shipped(game, monkeypatch, capsys):
    monkeypatch.setenv("USERPROFILE" if os.name == "nt" else "HOME", str(game))
    assert main(["package", str(game), "--out", str(game / "out")]) == 1
    assert "a folder of its own" in capsys.readouterr().err


def test_games_carry_the_project_s_own_licence():
    carried = Path(files.__file__).parent / "licences/pyengine.txt"
    assert carried.read_text() == (ROOT / "LICENSE").read_text()
