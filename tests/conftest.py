import functools
import gc
import math
import os
import shutil
import signal
import subprocess
import sys
import wave
from array import array

import pytest

import pyengine as pe
from pyengine._core.vm.budget import set_allowance
from pyengine._core.vm.runner import force_blocks
from pyengine.ecs import constants


def pytest_configure():
    # A shell's background job ignores Ctrl-C, and so would the games that tests start and interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def test_files(request):
    return {item.module.__name__ for item in request.session.items}


@pytest.fixture(autouse=True, scope="module")
def one_game(request, test_files):
    """A save searches its game's modules for constants. Other test files are no part of this one."""
    others = test_files - {request.module.__name__}
    all_modules = constants.game_modules

    @functools.lru_cache(maxsize=1)
    def own_names(imported):
        return [module.__name__ for module in all_modules() if module.__name__ not in others]

    def own_modules():
        return [sys.modules[name] for name in own_names(tuple(sys.modules))]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(constants, "game_modules", own_modules)
        constants._modules_seen = 0
        yield


@pytest.fixture
def small_heap():
    """For a test that collects often. The collector passes over all that earlier tests have left."""
    gc.freeze()
    yield
    gc.unfreeze()


@pytest.fixture
def blocks():
    """Every world compiles at once and runs in blocks whatever they can take, however little that pays."""
    force_blocks(True)
    yield
    force_blocks(False)


@pytest.fixture
def no_hurry():
    """The compilers have all the time they want, so that counts do not depend on the clock."""
    before = set_allowance(math.inf)
    yield
    set_allowance(before)


@pytest.fixture(params=[True, False], ids=["native", "python"])
def world(request: pytest.FixtureRequest, blocks: None) -> pe.World:
    """An empty world, once for each way of running methods, since the two must behave alike."""
    return pe.World(seed=1, compile=request.param)


@pytest.fixture
def wav(tmp_path):
    """Writes a sound that holds one level, or rises from 0 to it, so that what is heard can be measured."""

    def write(name, seconds, level=10_000, *, rising=False):
        count = round(seconds * 44100)
        samples = array("h", (1 + level * at // count if rising else level for at in range(count)))
        with wave.open(str(tmp_path / name), "wb") as file:
            file.setparams((1, 2, 44100, 0, "NONE", ""))
            file.writeframes(samples)
        return tmp_path / name

    return write


class Display:
    """A virtual X display of 800 x 480, whose pixels are in the file `screen`."""

    def __init__(self, number, folder):
        self.screen = folder / "Xvfb_screen0"
        self.environment = {**os.environ, "DISPLAY": f":{number}", "SDL_VIDEODRIVER": "x11"}

    def do(self, *words):
        """Run xdotool on it."""
        subprocess.run(["xdotool", *map(str, words)], env=self.environment, check=True, timeout=90)


@pytest.fixture
def display(tmp_path):
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    options = ("-displayfd", "1", "-screen", "0", "800x480x24", "-nolisten", "tcp", "-noreset")
    command = ["Xvfb", *options, "-fbdir", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield Display(int(server.stdout.readline()), tmp_path)
        finally:
            server.terminate()
