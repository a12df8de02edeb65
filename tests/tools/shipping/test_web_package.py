"""What `pyengine package --web` writes and reports. A small wheel in the real form needs no toolchain."""

import io
import json
import sys
import zipfile
from pathlib import Path

import pytest

from pyengine.tools.cli import main
from pyengine.tools.shipping import web_folder

SITE = Path("dist/web/game")
TAG = "cp313-cp313-pyemscripten_2025_0_wasm32"
LOCK = {"info": {"version": "0.29.5", "python": "3.13.2", "abi_version": "2025_0"}}
ENGINE = {
    "__init__.py": "",
    "_core/world.so": "",
    "_core/world.pyi": "",
    "backends/sdl/window.py": "",
    "backends/web/page/index.html": "<canvas>",
    "samples/__init__.py": "",
    "samples/shooter/__init__.py": "",
    "samples/shooter/ship.png": "",
    "samples/cubes/__init__.py": "",
    "tools/__init__.py": "",
    "tools/run.py": "def reload():\n    import pyengine.tools.developing",
    "tools/developing.py": "",
    "tools/shipping/web_player.py": "from pyengine.tools.run import play_script",
}


def wheel(name, files, tag=TAG, requires=()):
    about = f"{name}-1.0.dist-info"
    metadata = "\n".join([f"Name: {name}", "Version: 1.0", *(f"Requires-Dist: {each}" for each in requires)])
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        records = {"METADATA": metadata, "WHEEL": f"Tag: {tag}", "licenses/LICENSE": f"The terms of {name}"}
        for path, text in (files | {f"{about}/{path}": text for path, text in records.items()}).items():
            archive.writestr(path, text)
    return content.getvalue()


def write(contents):
    for name, text in contents.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())


def install(name, files, requires=()):
    with zipfile.ZipFile(io.BytesIO(wheel(name, files, requires=requires))) as archive:
        archive.extractall("installed")
        about, paths = f"{name}-1.0.dist-info", archive.namelist()
    write({f"installed/{about}/direct_url.json": "/home/me", f"bin/{name}": ""})
    write(
        {f"installed/{about}/RECORD": ",,\n".join([*paths, f"{about}/direct_url.json", f"../bin/{name}", ""])}
    )


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("installed").mkdir()
    # Only the standard library and the test's own, since listing what is really installed is slow.
    import packaging.requirements  # noqa: F401

    standard = [path for path in sys.path if "-packages" not in path]
    monkeypatch.setattr(sys, "path", [str(tmp_path / "installed"), *standard])
    data = {
        "pyodide/pyodide-lock.json": json.dumps(LOCK),
        "pyodide/pyodide.mjs": "export {}",
        "licences/Python.txt": "The terms of Python",
        "zengl.whl": wheel("zengl", {"zengl.cpython-313-wasm32-emscripten.so": ""}),
        "zstd.whl": wheel("backports.zstd", {"backports/zstd/__init__.py": ""}),
        "pymunk.whl": wheel(
            "pymunk", {"pymunk/a.so": ""}, requires=["cffi; platform_system == 'Emscripten'"]
        ),
        "cffi.whl": wheel("cffi", {"_cffi_backend.so": ""}),
    }
    files = {f"pyengine_ecs-1.0.data/data/share/pyengine/web/{path}": text for path, text in data.items()}
    files |= {f"pyengine/{path}": text for path, text in ENGINE.items()}
    write({"engine.whl": wheel("pyengine_ecs", files), "game/main.py": ""})


def package(*options):
    return main(["package", "game", "--web", "--wheel", "engine.whl", *options])


def names_in(archive):
    with zipfile.ZipFile(SITE / archive) as files:
        return {name for name in files.namelist() if ".dist-info/" not in name}


def libraries():
    return {name.partition("/")[0].partition(".")[0] for name in names_in("engine.zip")} - {
        "pyengine",
        "zengl",
    }


def refusal(capsys, *options):
    def everything():
        return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    before = everything()
    assert main(["package", "game", *options]) == 1
    assert everything() == before
    return capsys.readouterr().err


def test_the_folder_has_the_page_the_runtime_and_the_game_but_no_secrets(capsys):
    write(
        {
            "game/main.py": "open('../art/héros.png')",
            "art/héros.png": "",
            "art/raw.psd": "",
            "game/id_rsa": "",
        }
    )
    Path("game/scores").mkdir()
    assert package() == 0
    assert (SITE / "index.html").read_text() == "<canvas>"
    assert names_in("game.zip") == {"game/", "game/main.py", "game/scores/", "art/héros.png"}
    about = json.loads((SITE / "game.json").read_bytes())
    assert (about["name"], about["script"]) == ("game", "game/main.py")
    assert {"pyodide/pyodide.js", "engine.zip", "game.zip"} < about["sizes"].keys()
    assert all((SITE / path).stat().st_size == size for path, size in about["sizes"].items())
    notices = (SITE / "THIRD-PARTY-NOTICES.txt").read_text()
    assert all(words in notices for words in ("MIT", "Mozilla Public", "terms of Python", "terms of zengl"))
    output = capsys.readouterr()
    assert "Left out (possible secrets): id_rsa" in output.out
    assert "the wheel's engine, which differs from this one" in output.err


def test_of_the_tools_and_samples_only_what_is_imported_is_shipped():
    write({"game/main.py": "from pyengine.samples import shooter"})
    assert package() == 0
    shipped = {name.removeprefix("pyengine/") for name in names_in("engine.zip")}
    assert ENGINE.keys() - shipped == {
        *("_core/world.pyi", "backends/sdl/window.py", "backends/web/page/index.html"),
        *("samples/cubes/__init__.py", "tools/developing.py"),
    }


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"game/one.tmx": '<data compression="zlib"/>'}, set()),
        ({"game/one.tmx": '<data compression="zstd"/>'}, {"backports"}),
        ({"game/main.py": "import pyengine as pe\npe.RigidBody()"}, {"pymunk", "_cffi_backend"}),
        ({"game/tool.py": "import pymunk"}, set()),
    ],
)
def test_the_engines_libraries_are_shipped_only_to_a_game_that_needs_them(files, expected):
    write(files)
    assert package() == 0
    assert libraries() == expected


def test_a_pure_library_is_carried_with_what_it_requires_in_a_browser():
    wanted = ["helper[more]>=1", "colours; os_name == 'nt'", "lint; extra == 'dev'", "pyengine-ecs"]
    install("noise", {"noise/__init__.py": "", "noise/table.bin": ""}, wanted)
    install("helper", {"helper.py": ""}, ["bonus; extra == 'more'", "noise"])
    for name in ("bonus", "colours", "lint"):
        install(name, {f"{name}.py": ""})
    write({"game/main.py": "import level", "game/level.py": "from noise import perlin"})
    assert package() == 0
    assert libraries() == {"noise", "helper", "bonus"}
    assert "noise/table.bin" in names_in("engine.zip")
    with zipfile.ZipFile(SITE / "engine.zip") as files:
        assert not any(b"/home/me" in files.read(name) or ".." in name for name in files.namelist())
    assert "The terms of helper" in (SITE / "THIRD-PARTY-NOTICES.txt").read_text()


def test_a_library_that_is_only_on_the_path_is_chosen_from_as_the_game_is(capsys):
    install("helper", {"helper.py": ""})
    write(
        {
            "installed/mine/__init__.py": "import helper",
            "installed/mine/.env": "",
            "game/main.py": "import mine",
        }
    )
    assert package() == 0
    assert libraries() == {"mine", "helper"}
    assert "mine/.env" not in names_in("engine.zip")
    assert "found no licence for mine" in capsys.readouterr().err


def test_a_compiled_library_needs_a_wheel_for_the_browser(capsys):
    install("fast", {"fast/__init__.py": "", "fast/loop.so": "x86"})
    install("noise", {"noise.py": ""}, ["fast"])
    write({"game/main.py": "import noise"})
    options = "--web", "--wheel", "engine.whl"
    assert "main.py imports noise, which needs the compiled code of fast" in refusal(capsys, *options)
    write({"fast.whl": wheel("fast", {}, "cp313-cp313-linux_x86_64")})
    assert "give one for pyemscripten_2025_0_wasm32" in refusal(capsys, *options, "--wheel", "fast.whl")
    write({"fast.whl": wheel("fast", {"fast/loop.so": "wasm"}, "cp313-cp313-pyodide_2025_0_wasm32")})
    assert package("--wheel", "fast.whl") == 0
    with zipfile.ZipFile(SITE / "engine.zip") as files:
        assert files.read("fast/loop.so") == b"wasm"


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("import sqlite3", "level.py imports sqlite3, which Python in a browser lacks"),
        ("import nowhere.near", "level.py imports nowhere, which is not installed"),
        ("def broken(", "level.py has a syntax error in Python 3.13.2"),
    ],
)
def test_a_game_that_would_not_start_is_refused(capsys, code, words):
    write({"game/main.py": "import level", "game/level.py": code})
    assert words in refusal(capsys, "--web", "--wheel", "engine.whl")


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (
            "import threading as t\n\nt.Thread().start()",
            "line 3, uses threading.Thread, but a browser has no threads",
        ),
        ("from concurrent.futures import ThreadPoolExecutor as Pool\nPool()", "has no threads"),
        ("from subprocess import run\nrun('ls')", "uses subprocess.run, but a browser has no processes"),
        (
            "try:\n    import tkinter\nexcept ImportError:\n    pass",
            "tkinter, which Python in a browser lacks",
        ),
        ("def update(world):\n    world.arrays()", "uses arrays, and so needs numpy"),
        ("import threading, os.path, js\nthreading.Lock()", None),
        ("from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import numpy", None),
    ],
)
def test_what_may_fail_later_is_warned_of(capsys, monkeypatch, code, words):
    monkeypatch.setattr(web_folder, "is_stale", lambda wheels: False)
    write({"game/main.py": code})
    assert package() == 0
    warnings = capsys.readouterr().err
    assert words in warnings if words else not warnings


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--web"], "python3 dev.py wheel --web"),
        (["--web", "--wheel", "missing.whl"], "python3 dev.py wheel --web"),
        (["--web", "--wheel", "desktop.whl"], "is not the engine's wheel for browsers"),
        (["--web", "--wheel", "cut.whl"], "is not a wheel, or is damaged"),
        (["--web", "--wheel", "engine.whl", "--jit"], "cannot run machine code"),
        (["--wheel", "engine.whl"], "give --web too"),
    ],
)
def test_without_the_right_wheel_it_says_how_to_get_one(capsys, options, words):
    write({"desktop.whl": wheel("pyengine_ecs", {}, "cp313-cp313-linux_x86_64")})
    write({"cut.whl": Path("engine.whl").read_bytes()[:500]})
    assert words in refusal(capsys, *options)


def test_an_earlier_package_is_replaced_but_nothing_of_anyone_else(capsys):
    assert package() == 0
    write({"game/new.txt": ""})
    assert package() == 0
    assert "new.txt" in names_in("game.zip")
    assert "is a package for a browser" in refusal(capsys, "--out", "dist/web")
    options = "--web", "--wheel", "engine.whl"
    write({SITE / "index.html": "my own page", "www/game/index.html": ""})
    assert "added or changed since it was made: index.html" in refusal(capsys, *options)
    assert "is not an earlier package" in refusal(capsys, *options, "--out", "www")
