"""`pyengine model`."""

import json
import math
from pathlib import Path

import pytest
from gltf_files import Gltf, plain_png
from screens import Frame

from pyengine.tools.cli import main


@pytest.fixture(autouse=True)
def gltf(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    gltf = Gltf([0, 0, 0, 1, 0, 0, 0, 1, 0])
    gltf.root["nodes"].append({"mesh": 0, "rotation": [0, 0, math.sin(math.pi / 8), math.cos(math.pi / 8)]})
    gltf.node["name"] = "Sail"
    gltf.root["scenes"][0]["nodes"].append(1)
    gltf.clip("translation", "VEC3", [0, 0, 0, 0, 0, 8], times=(0, 2), name="Go")
    Path("a.glb").write_bytes(gltf.glb())
    return gltf


@pytest.mark.parametrize(
    ("options", "depth"),
    [
        ([], 0),
        (["--clip", "Go"], 0),
        (["--clip", "Go", "--time", ".5"], 2),
        (["--clip", "Go", "--time", "9"], 8),
    ],
)
def test_json_has_each_instance_and_the_bounds_of_the_posed_vertices(capsys, options, depth):
    assert main(["model", "a.glb", "--json", *options]) == 0
    facts = json.loads(capsys.readouterr().out)
    assert (facts["triangles"], facts["clips"], facts["nodes"]) == (2, ["Go"], ["Sail"])
    assert facts["bounds"] == [pytest.approx([-(0.5**0.5), 0, 0]), pytest.approx([1, 1, depth])]


def test_a_description(capsys):
    assert main(["model", "a.glb"]) == 0
    assert capsys.readouterr().out == (
        "a.glb: 2 triangles, 2 nodes, 1 material\n"
        "size: 1.707 x 1 x 0, from (-0.7071, 0, 0) to (1, 1, 0)\n"
        "nodes with a mesh: 'Sail'\n"
        "clip 'Go': 2 s\n"
    )


@pytest.mark.parametrize(
    ("words", "problem"),
    [
        (["b.glb"], "did you mean 'a.glb'"),
        (["a.glb", "--clip", "Stop"], "no clip called 'Stop'; it has 'Go'"),
        (["a.glb", "--time", "1"], "give --clip too"),
        (["a.glb", "--clip", "Go", "--time", "nan"], "number of seconds"),
        (["a.glb", "--png", "a.glb"], "name a .png file"),
    ],
)
def test_a_mistake_is_one_line(capsys, words, problem):
    assert main(["model", *words]) == 1
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert problem in err


def test_the_picture_never_replaces_a_texture(gltf, capsys):
    Path("a.png").write_bytes(red := plain_png((255, 0, 0)))
    gltf.texture("a.png")
    Path("a.glb").write_bytes(gltf.glb())
    assert main(["model", "a.glb", "--png", "a.png"]) == 1
    assert "which the model uses" in capsys.readouterr().err
    assert Path("a.png").read_bytes() == red


@pytest.mark.parametrize("size", [1e-6, 1e9])
def test_the_picture_shows_all_of_a_posed_model_of_any_size(shaded, size):
    shaded()  # which skips this without OpenGL
    gltf = Gltf([0] * 9)
    gltf.primitive["targets"] = [
        {"POSITION": gltf.accessor("VEC3", "f", [-size, 0, 0, size, 0, 0, 0, size, 0])}
    ]
    gltf.texture(plain_png((255, 0, 0)))["extensions"] = {"KHR_materials_unlit": {}}
    gltf.node["translation"] = [5 * size, 0, 0]
    gltf.clip("weights", "SCALAR", [0, 1], name="Grow")
    Path("a.glb").write_bytes(gltf.glb())
    assert main(["model", "a.glb", "--png", "a.png", "--clip", "Grow", "--time", "1"]) == 0
    frame = Frame(Path("a.png").absolute())
    assert frame[256, 256] == (255, 0, 0)
    edges = {frame[at] for along in range(512) for side in (0, 511) for at in ((along, side), (side, along))}
    assert edges == {(0x39, 0x40, 0x4D)}
