import sys
from textwrap import dedent

import pytest

import pyengine as pe
from pyengine.app.launch import Launch, Tool
from pyengine.tools.cli import main

SETUP = """
import sys
import pyengine as pe

def setup(world):
    world.spawn(pe.Transform(160, 90), pe.Shape(width=400, height=400, color="red"))
"""


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    """Runs a script headless from another folder, and gives its status and what it printed."""
    (tmp_path / "my game").mkdir()
    monkeypatch.chdir(tmp_path)

    def run(source, *options):
        (tmp_path / "my game/main.py").write_text(SETUP + dedent(source), encoding="utf-8")
        status = main(["run", "my game/main.py", "--headless", *options])
        return status, *capsys.readouterr()

    return run


def is_red(file):
    return bytes(pe.Image(file).value.data[:3]) == b"\xff\0\0"


def test_the_options_reach_a_script_that_calls_run(run, tmp_path):
    script = """
    if __name__ == "__main__":
        print(pe.run(setup).tick, sys.argv[1:])
    """
    before = sys.modules["__main__"], sys.argv[:], sys.path[:]
    result = run(script, "--ticks", "7", "--screenshot", "end.png", "--", "--level", "3")
    assert result == (0, "7 ['--level', '3']\n", "")
    assert is_red(tmp_path / "end.png")
    assert before == (sys.modules["__main__"], sys.argv, sys.path)


def test_modules_and_assets_beside_the_script_are_found_and_it_runs_natively(run, tmp_path, wav):
    wav("my game/beep.wav", 0.1)
    (tmp_path / "my game/beside_main.py").write_text("SPEED = 2.0\n")
    script = """
    from beside_main import SPEED

    class Move(pe.Component):
        sound: pe.Sound

        def update(self, dt):
            self.transform.x += SPEED

    world = pe.run(lambda world: world.spawn(Move(pe.Sound("beep.wav"))))
    print(world.one(Move).transform.x, world.explain(Move).compiled)
    """
    assert run(script, "--ticks", "5") == (0, "10.0 True\n", "")


@pytest.mark.parametrize("loop", ["while game.running", "while True"])
def test_a_script_that_drives_its_own_game_stops_too(run, tmp_path, loop):
    script = f"""
    game = pe.Game(pe.World())
    setup(game.world)
    {loop}:
        game.frame()
        print(game.world.tick)
    """
    assert run(script, "--ticks", "3", "--screenshot", "end.png") == (0, "1\n2\n3\n", "")
    assert is_red(tmp_path / "end.png")


def test_ticks_count_across_games(run):
    assert run("while True: print(pe.run(setup, ticks=4).tick)", "--ticks", "10") == (0, "4\n4\n2\n", "")


def test_a_setup_alone_is_played_and_a_folder_stands_for_its_main(run, tmp_path):
    assert run("", "--ticks", "0") == (0, "", "")
    assert main(["run", "my game", "--headless", "--ticks", "1", "--screenshot", "end.png"]) == 0
    assert is_red(tmp_path / "end.png")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("del setup", ["pyengine: 'main.py' ended without making a game"]),
        ("def broken(:", ['main.py", line 7', "SyntaxError"]),
        ("pe.run(lambda world: world.one(pe.Body))", ['main.py", line 7', "MissingComponentError"]),
        ("def setup(world): 1 / 0", ['main.py", line 7', "ZeroDivisionError"]),
    ],
)
def test_a_mistake_in_the_script_is_shown_where_it_is(run, tmp_path, source, words):
    status, _, error = run(source, "--screenshot", "end.png")
    assert status == 1
    assert all(word in error for word in words), error
    assert "run.py" not in error
    assert not (tmp_path / "end.png").exists()


def test_the_scripts_own_exit_status_is_passed_on(run):
    with pytest.raises(SystemExit) as stopped:
        run("pe.run(lambda world: sys.exit(3))")
    assert stopped.value.code == 3


def test_a_missing_script_is_named_with_its_near_miss(run, capsys):
    run("", "--ticks", "0")
    assert main(["run", "my game/mian.py"]) == 1
    assert "did you mean 'main.py'?" in capsys.readouterr().err


def test_a_tool_can_hold_ticks_back():
    class EveryOther(Tool):
        frames = 0

        def frame(self, game):
            self.frames += 1

        def tick(self, game, step):
            if self.frames % 2 == 0:
                step()

    tool = EveryOther()
    with Launch(headless=True, ticks=3, tools=[tool]):
        assert pe.run(lambda world: None).tick == 3
    assert tool.frames == 6
