"""A recording does not depend on the process that made it: its hash seed, its collector, or how it ended."""

import os
import signal
import subprocess
import sys

import pytest

from pyengine.recordings.format import Recording

SETS = """
import enum, pyengine as pe

Suit = enum.Enum("Suit", "A B C D E F G H")
STEP = 1

class Dealer(pe.Component):
    dealt: list[str] = []

    def update(self, dt):
        self.transform.x += STEP
        self.dealt = [*{"ash", "elm", "fir", "oak", "yew", "bay"}, *(suit.name for suit in set(Suit))]

def setup(world):
    world.add(Dealer())

if __name__ == "__main__":
    print(pe.run(setup).one(Dealer).dealt)
"""
RUN = ("-m", "pyengine", "run", "game.py", "--headless")


@pytest.fixture
def python(tmp_path):
    (tmp_path / "game.py").write_text(SETS)

    def python(seed, *arguments):
        environment = {**os.environ, "PYTHONHASHSEED": str(seed)}
        command = [sys.executable, *arguments]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        return done.stdout if done.returncode == 0 else done.stderr

    return python


@pytest.mark.parametrize("seed", ["random", 5])
def test_a_replay_has_the_recordings_order_of_sets(python, tmp_path, seed):
    dealt = python(seed, *RUN, "--ticks", "3", "--record", "a.rec")
    assert dealt.startswith("['")
    assert python(77, *RUN, "--replay", "a.rec") == dealt
    for check in (True, False):
        test = f"import game, pyengine as pe; print(pe.replay('a.rec', game.setup, check={check})"
        assert python(77, "-c", f"{test}.one(game.Dealer).dealt)") == dealt
    (tmp_path / "both.py").write_text(SETS.replace("pe.run(setup)", "pe.replay('a.rec', setup)"))
    assert python(77, "both.py") == dealt


def test_a_tests_own_change_to_the_game_is_not_taken_for_the_hash_seed(python, tmp_path):
    (tmp_path / "game.py").write_text(SETS.replace("self.dealt =", "_ ="))
    python(5, *RUN, "--ticks", "3", "--record", "a.rec")
    test = "import game, pyengine as pe; game.STEP = 2; pe.replay('a.rec', game.setup)"
    assert "diverges at tick 1" in python(77, "-c", test)


def test_the_demo_fixes_its_hash_seed_too(python, tmp_path):
    python("random", "-m", "pyengine", "demo", "--headless", "--ticks", "1", "--record", "a.rec")
    assert Recording(tmp_path / "a.rec").hash_seed == 0


GARBAGE = """
import weakref
ALIVE = weakref.WeakSet()

class Knot:
    def __init__(self):
        self.loop = self
        ALIVE.add(self)

class Counter(pe.Component):
    held: list[Knot] = pe.transient(default_factory=list)

    def update(self, dt):
        self.held = [*self.held[-3:], Knot()]
        Knot()
        self.transform.x = len(ALIVE)
        [[] for _ in range({})]

print(pe.run(lambda world: world.add(Counter()), size=(8, 8), scale=1).one(Counter).transform.x)
"""


def test_garbage_is_collected_at_the_same_ticks_however_much_is_allocated(run, file):
    status, printed, _ = run(
        "--record", file, "--ticks", 320, source=GARBAGE.format(0), frames=iter([5] * 99)
    )
    assert status == 0 and float(printed[0]) < 40
    assert run("--replay", file, source=GARBAGE.format(3000))[:2] == (0, printed)


@pytest.mark.skipif(sys.platform == "win32", reason="has no such signal")
def test_a_terminated_game_leaves_every_tick(tmp_path, file):
    script = "self.world.tick == 30 and __import__('os').kill(__import__('os').getpid(), 15)"
    (tmp_path / "game.py").write_text(SETS.replace("self.transform.x += STEP", script))
    done = subprocess.run([sys.executable, *RUN, "--record", file], cwd=tmp_path, timeout=90)
    assert (done.returncode, Recording(file).ticks) == (-signal.SIGTERM, 31)
