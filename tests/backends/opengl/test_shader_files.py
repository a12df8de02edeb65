"""Shader files as people write them, and their errors."""

import pytest

import pyengine as pe
from pyengine.backends.opengl.linking import Stage, link

RED = "vec4 shade(vec2 uv) {\n    return vec4(amount, 0, 0, 1);\n}\n"


@pytest.fixture(params=[pe.Material, pe.PostEffect])
def run(request, world, shaded, tmp_path):
    def run(content):
        class Mine(request.param, shader="my.glsl"):
            amount: float = 1.0
            length: float = 2.0
            hue: str = "red"

        if content is not None:
            (tmp_path / "my.glsl").write_bytes(content if isinstance(content, bytes) else content.encode())
        world.spawn(pe.Shape(), Mine())
        return shaded(1, 1).rows[0]

    return run


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + RED.replace("\n", "\r\n"),
        "// caf\xe9 #include <x>\n/* uniform float gone; */".encode("cp1252") + RED.encode(),
        "#version 300 es\nprecision mediump float;\nuniform highp float amount;\n" + RED + "// the end",
        RED.replace("amount", "length(vec2(amount, 0)) * length / 2.0"),
    ],
    ids=["Notepad", "comments", "declarations", "a field named as a function"],
)
def test_a_file_as_people_write_it_works(run, content):
    assert run(content) == "R"


@pytest.mark.parametrize(
    ("content", "line", "words"),
    [
        ("/* one\ntwo */\n\n" + RED.replace("amount", "amuont"), 5, "amuont"),
        (RED.replace("1);", "1)"), 3, "syntax error"),
        (RED.replace("amount", "hue"), 2, r"annotate Mine\.hue as"),
        ("\nuniform float time;\n" + RED, 2, "nothing sets the uniform 'time'; make it a field of Mine"),
        ("uniform vec2 amount;\n" + RED, 1, r"Mine\.amount is a float, not a vec2"),
        ('\n\n#include "noise.glsl"\n' + RED, 3, "'#include' cannot be used"),
        (RED.replace("0, 0", "\u22120, 0"), 2, "'\u2212' cannot be used"),
        ("void main() {}\n", 1, r"write 'vec4 shade\(vec2 uv\)'"),
        ("", None, "it has no 'vec4 shade"),
        (None, None, "there is no"),
        (b" " * (2 << 20), None, "over the limit of 1 MiB"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_an_error_names_the_file_and_the_line(run, tmp_path, content, line, words):
    with pytest.raises(pe.ShaderError, match=words) as caught:
        run(content)
    assert (caught.value.path, caught.value.line) == (tmp_path / "my.glsl", line)
    assert (f"my.glsl:{line}: " if line else "my.glsl: ") in str(caught.value)


def test_an_error_is_traced_to_the_right_one_of_an_entitys_materials(world, shaded, glsl):
    class Broken(pe.Material, shader=glsl("source(uv) * nothing")):
        pass

    world.spawn(pe.Shape(), pe.Outline(), Broken(), pe.Flash())
    with pytest.raises(pe.ShaderError, match=r"my\.glsl:2: .*nothing.*\(the shader of Broken\)"):
        shaded()


@pytest.mark.parametrize(
    "log", ["0:{}(9): error: bad", "0({}) : error C1008: bad", "WARNING: 0:1: odd\nERROR: 0:{}: 'x' : bad"]
)
def test_the_logs_of_other_drivers_are_understood(tmp_path, log):
    linked = link((Stage(pe.Flash.__shading__, tmp_path / "my.glsl", RED),), "quads")
    error = linked.error("Fragment Shader Error\n\n" + log.format(linked.first_lines[0] + 1))
    assert error.line == 2 and "bad" in str(error)


def test_a_class_with_no_shader_says_so(world, shaded):
    class Bare(pe.Material):
        pass

    world.spawn(pe.Shape(), Bare())
    with pytest.raises(pe.ShaderError, match="Bare has no shader"):
        shaded()
