"""What `pyengine package` takes, leaves and replaces. A plain copy stands in for PyInstaller's slow build."""

import json
import os
import shutil
import signal
import sys
from pathlib import Path

import pytest
from gltf_files import Gltf

from pyengine.tools import package
from pyengine.tools.cli import main
from pyengine.tools.shipping import files

COPY = Path("dist/game/_internal/game")
PEM = "-----BEGIN " + "PRIVATE KEY-----"
needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links or signals")


@pytest.fixture(autouse=True)
def orders(tmp_path, monkeypatch):
    def freeze(work, order):
        orders.append(order)
        for name in order["files"]:
            (copy := work / "dist" / order["name"] / "_internal/game" / name).parent.mkdir(
                parents=True, exist_ok=True
            )
            shutil.copy(Path(order["root"], name), copy)
        return {"faults": [], "notices": "", "unlicensed": [], "lacks_gpu": False}

    orders = []
    monkeypatch.setattr(package, "_freeze", freeze)
    monkeypatch.setattr(package, "find_spec", lambda name: name == "PyInstaller" or None)
    monkeypatch.chdir(tmp_path)
    write({"game/main.py": ""})
    return orders


def write(contents):
    for name, text in contents.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())


def shipped(*options):
    """The files of the game in its package, as paths from the test's folder."""
    assert main(["package", "game", *options]) == 0
    prefix = "game/" * (COPY / "main.py").exists()
    names = {prefix + path.relative_to(COPY).as_posix() for path in COPY.rglob("*") if path.is_file()}
    return names - {"game/main.py"}


def refusal(capsys, *options, game="game"):
    def everything():
        return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    before = everything()
    assert main(["package", game, *options]) == 1
    assert everything() == before
    return capsys.readouterr().err


def test_players_get_the_game_and_the_author_is_told_what_they_do_not(capsys):
    kept = ["maps/build/one.tmx", "art/hero.png", "LICENSE", "art/key.png", "art/sky.env.png", "keys.py"]
    left = [".env", "prod.env", "art/A.ENV", "id_rsa", "server.pem", "sign.key", "a.p12", "run.rec", "a.xcf"]
    folders = [
        ".git/config",
        "env/pyvenv.cfg",
        "build/a",
        "tests/a.png",
        "art/raw/a.png",
        "__pycache__/a.pyc",
    ]
    by_content = {"account.json": json.dumps({"private_key": PEM}), "bug": "PYEN.REC\1"}
    write({f"game/{name}": "" for name in [*kept, *left, *folders, f"old/{files.MANIFEST}"]})
    write({f"game/{name}": text for name, text in by_content.items()})
    assert shipped("--exclude", "*.xcf", "--exclude", "art\\raw\\") == {f"game/{name}" for name in kept}
    lines = [line for line in capsys.readouterr().out.splitlines() if line.startswith("Left out")]
    told = {name for line in lines for name in line.partition(": ")[2].split(", ")}
    assert told == {*left, *by_content, *(name.rpartition("/")[0] + "/" for name in folders), "old/"}


@needs_posix
def test_links_are_followed_but_not_to_a_key_or_in_a_circle(capsys):
    write({"art/a.png": "", "home/id_rsa": ""})
    for name, target in {"art": "../art", "loop": ".", "notes": "../home/id_rsa", "gone.png": "none"}.items():
        Path("game", name).symlink_to(target)
    assert shipped() == {"game/art/a.png"}
    said = capsys.readouterr().out
    assert "gone.png, loop/" in said and "secrets): notes" in said


def test_too_many_files_are_refused(capsys, monkeypatch):
    monkeypatch.setattr(files, "MOST_FILES", 2)
    write({"game/a": "", "game/b": ""})
    assert "over 2 files" in refusal(capsys)


def test_an_exclusion_may_be_a_path_from_the_working_folder_and_a_useless_one_is_reported(capsys):
    write({"game/plans [old].txt": ""})
    assert shipped("--exclude", "game/plans [old].txt", "--exclude", "*.pds") == set()
    assert capsys.readouterr().err == "warning: --exclude '*.pds' matches nothing that would be shipped\n"


def test_what_the_author_names_is_shipped(capsys):
    named = {"game/.art/a.png", "game/demo.rec", "game/build/a.png", "game/test_room.py", "game/runs/1.rec"}
    included = {"game/public.pem", "game/.notes/a.txt", "extra/a.txt"}
    write(dict.fromkeys([*named, *included, "game/build/b.png", "game/.notes/a.env", "extra/b.env"], ""))
    code = "import test_room\nuse('.art/a.png', 'demo.rec', 'build', 'build/a.png', f'runs/{n}.rec')"
    write({"game/main.py": code})
    assert shipped("--include", "*.pem", "--include", ".notes", "--include", "../extra/*") == named | included
    assert "the rest of build/" in capsys.readouterr().out
    assert "matches nothing" in refusal(capsys, "--include", "absent")
    assert "--root" in refusal(capsys, "--include", "..")


@pytest.mark.parametrize("name", [".env", "../prod.env", "api.key"])
def test_a_secret_that_the_code_names_needs_a_decision(capsys, name):
    write({"game/main.py": f"load({name!r})", (file := os.path.normpath(f"game/{name}")): ""})
    assert f"--include '{name}'" in refusal(capsys)
    assert shipped("--exclude", name) == set()
    assert shipped("--include", name) == {Path(file).as_posix()}


@pytest.mark.parametrize(
    "code",
    [
        "pe.Sprite('../art/dot.png')",
        r"pe.Sprite('..\\art\\dot.png')",
        "def show(name): pe.Sprite(f'../art/{name}.png')",
        "pe.Sprite('../art/%s.png' % name)",
        "pe.Sprite('../art/{}.png'.format(name))",
        "ART = '../art/'\npe.Sprite(ART + 'dot.png')",
        "pe.Sprite(Path(__file__).resolve().parent.parent / 'art' / 'dot.png')",
        "pe.Sprite(Path(__file__).parents[1].joinpath('art', name + '.png'))",
        "here = os.path.dirname(abspath(__file__))\npe.Sprite(os.path.join(here, '..', 'art', 'dot.png'))",
        "for file in Path('../art').glob('*.png'): pe.Sprite(file)",
        "pe.run(lambda world: pe.Sprite('art/dot.png'), assets='..')",
        "def find(name): return Path(__file__).parent.parent / name\npe.Sprite(find('art/dot.png'))",
        "from parts import places\npe.Sprite(places.ART / 'dot.png')",
        "class Hero(pe.Component):\n    image: str = '../art/dot.png'",
        b"\xef\xbb\xbf# saved by Notepad\r\npe.Sprite('../art/dot.png')\r\n",
    ],
)
def test_a_file_outside_the_folder_is_shipped_without_its_neighbours(capsys, code):
    write({"game/main.py": code, "art/dot.png": "", "art/invoice.txt": "", "diary.txt": ""})
    write({"game/parts/places.py": "ART = Path(__file__).parents[2] / 'art'"})
    write({"game/deploy.py": "open('../diary.txt')"})  # which the game does not import
    assert shipped() == {"art/dot.png", "game/parts/places.py", "game/deploy.py"}
    assert "From outside its folder: ../art/dot.png\n" in capsys.readouterr().out


def test_words_that_only_look_like_paths_add_nothing():
    code = "f('..', '/', '', 'build', f'/{a}/{b}.png', f'../{a}', f'{a}.rec', HERE.glob('*.*'), 'diary.txt')"
    write({"game/deep/main.py": "HERE = Path(__file__).parent\n" + code, "diary.txt": ""})
    write({"game/deep/build/a": "", "game/deep/a.rec": ""})
    assert main(["package", "game/deep", "--name", "game"]) == 0
    assert os.listdir(COPY) == ["main.py"]


def test_an_asset_folder_outside_is_shipped_whole():
    write(
        {"game/main.py": "pe.run(setup, assets='../art')", "art/a.png": "", "art/b.txt": "", "art/a.env": ""}
    )
    assert shipped() == {"art/a.png", "art/b.txt"}


@pytest.mark.parametrize(
    "code", ["os.listdir('../data')", "open(f'../data/{name}')", "open(f'../data/{n}.txt')"]
)
def test_any_other_folder_outside_needs_a_decision(capsys, code):
    write({"game/main.py": code, "data/a.txt": ""})
    assert "--include '../data" in refusal(capsys)
    assert shipped("--exclude", "../data") == set()
    assert shipped("--include", "../data") == {"data/a.txt"}


def test_a_sheet_that_names_the_artists_own_disk_is_shipped_with_the_image_beside_it():
    sheet = {"frames": [{"frame": dict.fromkeys("xywh", 1)}], "meta": {"image": "C:\\art\\pack.png"}}
    write(
        {
            "game/main.py": 'pe.Sheet("../art/hero.json")',
            "art/hero.json": json.dumps(sheet),
            "art/pack.png": "",
        }
    )
    assert shipped() == {"art/hero.json", "art/pack.png"}


def test_a_tiled_project_above_the_game_is_shipped_if_a_map_uses_it():
    sign = {"name": "Sign", "members": [{"name": "words", "type": "file", "value": "text/hello.txt"}]}
    level = '<map width="1" height="1" tilewidth="8" tileheight="8"><objectgroup>{}</objectgroup></map>'
    write({"all.tiled-project": json.dumps({"propertyTypes": [sign]}), "text/hello.txt": ""})
    write({"game/cave.tmx": level.format("")})
    assert shipped() == {"game/cave.tmx"}
    write({"game/cave.tmx": level.format('<object type="Sign"/>')})
    assert shipped() == {"game/cave.tmx", "all.tiled-project", "text/hello.txt"}


def test_maps_and_sheets_are_followed_to_the_files_that_they_name():
    talk = '<properties><property name="talk" type="file" value="../text/hello.txt"/></properties>'
    export = '<editorsettings><export target="../out.tmj"/></editorsettings>'
    objects = '<objectgroup><object template="../sets/lamp.tj"/></objectgroup>'
    wanted = {
        "game/cave.tmx": f'<map>{export}{talk}<tileset source="..\\Sets\\cave.tsx"/>{objects}</map>',
        "sets/cave.tsx": '<tileset><image source="../art/cave.png"/></tileset>',
        "sets/lamp.tj": json.dumps({"type": "template", "tileset": {"source": "lamps.json"}}),
        "sets/lamps.json": json.dumps({"image": "lamps.png"}),
        "game/hero.json": json.dumps({"meta": {"image": "../art/hero.png"}}).encode("utf-16"),
        "game/broken.json": "{",
        **dict.fromkeys(["art/cave.png", "art/hero.png", "sets/lamps.png", "text/hello.txt"], ""),
    }
    write({**wanted, "art/other.png": "", "out.tmj": ""})
    assert {name.lower() for name in shipped()} == set(wanted)


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("main.py", "pe.Sprite('FOLDER/dot.png')"),
        ("main.py", "pe.Sprite(f'FOLDER/{name}.png')"),
        ("main.py", "pe.run(setup, assets='FOLDER')"),
        ("a.tsx", '<tileset><image source="FOLDER/dot.png"/></tileset>'),
    ],
)
def test_a_full_path_is_refused(capsys, file, text):
    write({f"game/{file}": text.replace("FOLDER", Path("art").absolute().as_posix()), "art/dot.png": ""})
    assert "by its full path" in refusal(capsys)
    assert "art/dot.png" not in shipped("--exclude", str(Path("art").absolute()))


def test_a_sheet_may_give_the_full_path_of_an_image_beside_it():
    sheet = json.dumps({"meta": {"image": os.path.abspath("game/hero.png")}})
    write({"game/hero.json": sheet, "game/hero.png": ""})
    assert shipped() == {"game/hero.json", "game/hero.png"}


def test_modules_that_are_imported_by_name_are_searched_for_libraries(orders):
    write({"game/main.py": "import_module(f'rooms.{name}')\nimport_module('csv')", "game/tool.py": ""})
    write({"game/rooms/hall.py": "pe.Sprite('../a.png')", "game/rooms/1.py": "", "a.png": ""})
    assert "a.png" in shipped()
    assert orders[0]["late_imports"] == ["csv", "rooms.1", "rooms.hall"]


@pytest.mark.parametrize("name", ["_internal/game/scores.json", "_internal/game/new.sav", package._NOTICES])
def test_a_file_that_was_changed_or_added_stops_a_new_package(capsys, name):
    write({"game/scores.json": "0"})
    shipped()
    before = (COPY / "scores.json").stat()
    write({f"dist/game/{name}": "9"})
    os.utime(f"dist/game/{name}", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert name in refusal(capsys)
    os.remove(f"dist/game/{name}")
    assert shipped() == {"game/scores.json"}


def test_a_package_is_replaced_if_its_changes_are_also_in_the_game():
    write({"game/scores.json": "0", "game/dropped.txt": "", "game/story.txt": "old"})
    shipped()
    os.remove("game/dropped.txt")
    write(
        {"game/scores.json": "9", COPY / "scores.json": "9", "game/story.txt": "new", COPY / ".DS_Store": ""}
    )
    assert shipped() == {"game/scores.json", "game/story.txt"}
    assert (COPY / "story.txt").read_text() == "new"


def test_a_change_to_a_package_of_version_1_is_known_by_its_time(capsys):
    write({"dist/game/scores.json": "9", f"dist/game/{files.MANIFEST}": '["scores.json"]'})
    os.utime(f"dist/game/{files.MANIFEST}", (1000, 1000))
    assert "scores.json" in refusal(capsys)
    os.utime("dist/game/scores.json", (999, 999))
    shipped()


def test_a_package_is_not_replaced_by_one_made_from_it(capsys):
    shipped()
    assert "which it is made from" in refusal(capsys, game=str(COPY))


def test_a_change_during_the_build_is_kept_too(monkeypatch):
    shipped()
    freeze = package._freeze
    monkeypatch.setattr(package, "_freeze", lambda *order: write({COPY / "main.py": "9"}) or freeze(*order))
    assert main(["package", "game"]) == 1
    assert ((COPY / "main.py").read_text(), os.listdir("dist")) == ("9", ["game"])


@needs_posix
def test_a_build_that_is_terminated_leaves_only_the_old_package(monkeypatch):
    shipped()
    monkeypatch.setattr(package, "_freeze", lambda *order: signal.raise_signal(signal.SIGTERM))
    with pytest.raises(SystemExit, match="143"):
        main(["package", "game"])
    assert os.listdir("dist") == ["game"] and (COPY / "main.py").exists()


def test_a_model_brings_its_buffer_and_textures(capsys):
    gltf = Gltf()
    gltf.texture("Textures/OLD%20wood.png")
    gltf.texture("C:/Users/artist/bark.png")
    needed = {"kit/tree.gltf": gltf.text("tree.bin"), "kit/tree.bin": "", "kit/textures/old wood.png": ""}
    needed["kit/bark.png"] = ""
    write({"game/main.py": "pe.Mesh('../kit/tree.gltf')", "kit/other.bin": "", **needed})
    assert set(map(os.path.normcase, shipped())) == set(map(os.path.normcase, needed))
    write({"kit/tree.gltf": gltf.text(Path("elsewhere.bin").absolute().as_posix()), "elsewhere.bin": ""})
    assert "by its full path" in refusal(capsys)
