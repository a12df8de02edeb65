"""The bot finishes the sample, and does it by the input actions alone."""

import re

import pyengine as pe
from pyengine.compiler.jobs import compile_method
from pyengine.samples import shooter
from pyengine.samples.shooter import effects, movement, player
from pyengine.tools.cli import main


def state(world):
    return [(entity.id, entity.name, repr(entity.components)) for entity in world if entity.name != "referee"]


def test_the_headless_demo_plays_to_the_end_and_saves_nothing(capsys, tmp_path, monkeypatch):
    for variable in ("XDG_DATA_HOME", "APPDATA", "HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    assert main(["demo", "--headless", "--autoplay"]) == 0
    assert re.fullmatch(r"won: level 3, score \d+ in [\d.]+ s, deaths \d\n", capsys.readouterr().out)
    assert not list(tmp_path.iterdir())


def test_the_bots_presses_alone_win_the_same_game_without_it_and_without_native_code():
    watched, replayed = pe.World(1), pe.World(1, compile=False)
    shooter.setup(watched, autoplay=True)
    shooter.play(replayed)
    while not shooter.finished(watched) and watched.tick < 10_000:
        for action in ("left", "right", "jump", "shoot"):
            (replayed.input.press if watched.input.held(action) else replayed.input.release)(action)
        watched.step()
        replayed.step()
    assert shooter.finished(replayed) and shooter.summary(replayed) == shooter.summary(watched)
    assert state(replayed) == state(watched)
    for cls in (movement.Gravity, movement.Hover, effects.Blink, player.Gun, pe.Patrol, pe.Platformer):
        assert compile_method(cls, None, watched).refusal is None  # blocks can take it
