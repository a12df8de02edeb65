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
from pyengine.compiler.machine_code import refusal, use_machine_code
from pyengine.ecs import constants


def pytest_addoption(parser):
    parser.addoption(
        "--machine-code", action="store_true", help="compile every method to machine code before it runs"
    )


def pytest_configure(config):
    # Otherwise only tests that ask for it have machine code, so that none depends on when it arrives.
    eager = config.getoption("--machine-code")
    os.environ["PYENGINE_JIT"] = str(int(eager))
    use_machine_code(eager, eager=eager)
    if eager and refusal():
        raise pytest.UsageError(f"there is no machine code, because {refusal()}")
    # A shell's background job ignores Ctrl-C, and so would the games that tests start and interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def test_files(request):
    return {item.module.__name__ for item in request.session.items}


@pytest.fixture(autouse=True, scope="module")
def one_game(request, test_files):
    """A save searches its game's modules for constants. Other tests and their helpers are no part of it."""
    others = test_files - {request.module.__name__}
    root, folder = request.config.rootpath, os.path.dirname(request.module.__file__)
    elsewhere = str(root / "tests"), str(root / "benchmarks")

    def is_own(module):
        file = getattr(module, "__file__", None) or ""
        return module.__name__ not in others and (file.startswith(folder) or not file.startswith(elsewhere))

    all_modules = constants.game_modules

    @functools.lru_cache(maxsize=1)
    def own_names(imported):
        return [module.__name__ for module in all_modules() if is_own(module)]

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
def machine_code(no_hurry):
    """Every method is compiled to machine code before it next runs."""
    before = use_machine_code(True, eager=True)
    try:
        if refusal():
            pytest.skip(refusal())
        yield
    finally:
        use_machine_code(before, eager=before)


@pytest.fixture
def interpreter():
    """Nothing is compiled to machine code."""
    before = use_machine_code(False)
    yield
    use_machine_code(before, eager=before)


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
