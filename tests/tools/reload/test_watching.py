"""`pyengine run --reload` in a process of its own, with the real watcher."""

import codecs
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import pyengine as pe
from pyengine.tools.cli import main

GAME = """
import time
import pyengine as pe
import words

class Teller(pe.Component):
    told: str = ""
    count: int = 0

    def update(self, dt):
        time.sleep(0.02)
        if self.told != words.WORD + "!":
            self.told = words.WORD + "!"
            self.count += 1
            print(self.count, self.told, flush=True)

pe.run(lambda world: world.add(Teller()))
"""


@contextmanager
def running(folder):
    """Gives a function that reads the game's output up to some text."""
    command = [sys.executable, "-B", "-m", "pyengine", "run", folder, "--reload", "--headless"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as game:

        def until(text):
            said = ""
            while text not in said:
                said += (line := game.stdout.readline())
                assert line, said
            return said

        deadline = threading.Timer(120, game.kill)
        deadline.start()
        try:
            yield until
        finally:
            deadline.cancel()
            game.kill()


def test_a_game_follows_its_files_however_they_are_saved(tmp_path):
    script, words = tmp_path / "main.py", tmp_path / "words.py"
    script.write_text(GAME)
    words.write_text("WORD = undefined")
    with running(tmp_path) as until:
        assert "NameError" in until("could not start")
        words.write_text("WORD = 'written'")
        until("1 written!")

        (tmp_path / "words.tmp").write_text("WORD = 'renamed'")
        (tmp_path / "words.tmp").replace(words)
        until("2 renamed!")

        words.rename(tmp_path / "words.py~")
        words.write_bytes(codecs.BOM_UTF8 + b"# Notepad\r\nWORD = 'anew'\r\n")
        until("3 anew!")

        script.write_text(GAME.replace("self.count += 1", "self.count +="))
        assert 'main.py", line 14' in until("The game is paused")
        script.write_text(GAME.replace('"!"', '"?"'))
        until("4 anew?")


def test_a_failed_start_is_retried_for_data_and_outside_files_and_no_save_during_it_is_lost(tmp_path):
    (game := tmp_path / "game").mkdir()
    (tmp_path / "art").mkdir()
    (tmp_path / "words.py").write_text("WORD = 'early'")
    (game / "speed.cfg").write_text("fast")
    start = """
import pathlib
here = pathlib.Path(__file__).parent
(here / "log.txt").write_text("starting")
text = (here / "speed.cfg").read_text()
int(text)
pe.Image("../art/hero.gif").value
(here / "../words.py").write_text("WORD = 'late'")  # as an editor might, after the import
pe.run("""
    search = f"import sys\nsys.path.append({str(tmp_path)!r})"
    (game / "main.py").write_text(search + GAME.replace("pe.run(", start))
    with running(game) as until:
        assert "ValueError" in until("could not start")
        (game / "speed.cfg").write_text("3")
        assert "hero.gif" in until("could not start")
        shutil.copy(Path(pe.__file__).parent / "tools/template/assets/gem.png", tmp_path / "art/hero.gif")
        assert "could not start" not in until("late!")


def test_a_recording_is_refused_and_none_is_written(tmp_path, capsys):
    (tmp_path / "main.py").write_text(GAME)
    assert main(["run", str(tmp_path), "--reload", "--record", str(tmp_path / "run.rec")]) == 1
    assert "--reload cannot go with --record" in capsys.readouterr().err
    assert not (tmp_path / "run.rec").exists()
