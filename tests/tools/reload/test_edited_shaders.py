"""Shader files and material classes that are edited while the game runs."""

import pytest
from screens import GPU_DRIVER

import pyengine as pe

GAME = """
class Paint(pe.Material, shader="paint.glsl"):
    color: pe.Color = "red"

def setup(world):
    world.spawn(pe.Shape(), Paint())
"""


def shader(result):
    return f"vec4 shade(vec2 uv) {{\n    return {result};\n}}\n".encode()


@pytest.fixture(autouse=True)
def opengl(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", GPU_DRIVER)
    try:
        pe.Game(pe.World(), headless=True, backend="opengl").close()
    except pe.DisplayError as error:
        pytest.skip(str(error))


@pytest.mark.parametrize("headless", [True, False])
def test_a_saved_shader_takes_effect_and_a_broken_one_leaves_the_last_good(session, capsys, headless):
    (session.folder / "paint.glsl").write_bytes(shader("color"))
    session.start(GAME, headless=headless)
    assert session.pixel(0, 0) == (255, 0, 0)
    assert "Reloaded paint.glsl" in session.save("paint.glsl", shader("color.brga"))
    assert session.pixel(0, 0) == (0, 255, 0)
    session.save("paint.glsl", shader("colour"))
    tick = session.world.tick
    assert session.pixel(0, 0) == session.pixel(0, 0) == (0, 255, 0)
    assert capsys.readouterr().err.count("paint.glsl:2: ") == 1
    assert not session.problem and session.world.tick == tick + 2
    session.save("paint.glsl", shader("color.bgra"))
    assert session.pixel(0, 0) == (0, 0, 255)


def test_a_shader_may_be_saved_before_the_field_that_it_needs(session):
    (session.folder / "paint.glsl").write_bytes(shader("color"))
    session.start(GAME)
    session.save("paint.glsl", shader("color + extra"))
    assert session.pixel(0, 0) == (255, 0, 0)
    session.edit('"red"\n', '"red"\n    extra: pe.Color = "blue"\n')
    assert session.pixel(0, 0) == (255, 0, 255)


def test_a_shader_that_was_never_good_pauses_the_game_until_it_is_mended(session):
    (session.folder / "paint.glsl").write_bytes(shader("colour"))
    session.start(GAME)
    assert "paint.glsl:2: " in session.problem
    session.save("paint.glsl", shader("color"))
    assert session.pixel(0, 0) == (255, 0, 0) and not session.problem
