"""The LLVM back end. `dev.py test --machine-code` runs the other tests on it too."""

import gc
import importlib.util
import math
import os
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest

import pyengine as pe
from pyengine.compiler.machine_code import use_machine_code

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("llvmlite"), reason="needs the jit extra")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses what only Linux has")

GAME = """
import math, os, pathlib, sys, time
import pyengine as pe

class Moth(pe.Component):
    def __init__(self, number):
        self.phase, self.laps, self.trail = number / 7, 0, [0.0]

    def update(self, dt):
        self.phase += dt * self.world.random.uniform(1, 90)
        if self.phase > math.tau:
            self.phase %= math.tau
            self.laps += 1
            self.trail = [*self.trail[-2:], self.transform.x]
        self.transform.x += math.sin(self.phase) ** 2 * self.laps

class Stone(pe.Component):
    speed: float = 0.0

    def update(self, dt):
        self.speed += 9.8 * dt
        self.transform.y += self.speed * dt

def setup(world):
    for number in range(300):
        world.spawn(Moth(number), Stone(number))

def played(ticks, **options):
    world = pe.World(seed=1, **options)
    setup(world)
    world.step(ticks)
    return world

def until_queued(world):
    while "being compiled" not in str(world.explain(Moth)):
        world.step()

def children():
    files = pathlib.Path("/proc/self/task").glob("*/children")
    return [int(pid) for file in files for pid in file.read_text().split()]
"""


@pytest.fixture
def run(tmp_path):
    """Runs a script after GAME in a new process, and gives the lines that it prints."""

    def run(script, *options, before="", jit="1", says=""):
        (tmp_path / "game.py").write_text(textwrap.dedent(before) + GAME + textwrap.dedent(script))
        program = ["-m", "pyengine", "run", "game.py", *options] if options else ["game.py"]
        command = [sys.executable, "-W", "error", "-W", "ignore:This process", *program]
        environment = os.environ | {"PYENGINE_JIT": jit}
        result = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=300
        )
        assert (result.returncode, result.stderr) == (0, says)
        return result.stdout.splitlines()

    return run


@pytest.fixture
def when_hot(no_hurry):
    """As in a game."""
    was_eager = use_machine_code(True)
    yield
    use_machine_code(was_eager, eager=was_eager)


def tiering(cls, name="update"):
    return cls.__layout__.methods[name].routine.tiering


def twins(make, count=100):
    worlds = pe.World(seed=1), pe.World(seed=1, compile=False)
    for world in worlds:
        for number in range(count):
            world.spawn(make(number))
    return worlds


def step_alike(worlds, ticks=1):
    for world in worlds:
        world.step(ticks)
    assert worlds[0].digest() == worlds[1].digest()


@on_linux
def test_llvm_starts_only_for_hot_code_which_then_gets_machine_code_unasked(run):
    assert run("""
        world = pe.World()
        world.spawn(Moth(1))
        world.step(100)
        world.wait_for_compiler()
        print(children(), str(world.explain(Moth)).splitlines()[-1])
        world = played(1)
        while not (world.explain(Moth).machine_code and world.explain(Stone).machine_code):
            world.step()
            time.sleep(0.005)
        world.step(50)
        print(len(children()), "llvmlite" in sys.modules, str(world.explain(Moth)).splitlines()[-1])
        print(world.digest() == played(world.tick, compile=False).digest())
    """) == [
        "[]   back end: the interpreter, because it is not hot yet",
        "1 False   back end: machine code",
        "True",
    ]


FALLING_BACK = """
    world = played(40)
    world.wait_for_compiler()
    world.step(20)
    print(world.explain(Moth).tier, world.digest() == played(60, compile=False).digest())
    print(str(world.explain(Moth)).rpartition("because ")[2])
"""
NO_EXECUTABLE_MEMORY = """
    import ctypes
    if ctypes.CDLL(None).prctl(65, 3, 0, 0, 0):  # PR_SET_MDWE, which the compiler's process does not inherit
        raise SystemExit(print("an old kernel"))
"""


@pytest.mark.parametrize(
    ("before", "jit", "reason"),
    [
        ("import sys; sys.modules['llvmlite'] = None", "1", "the jit extra is not installed"),
        ("", "0", "PYENGINE_JIT=0"),
        ("open('llvmlite.py', 'x').close()", "1", "llvmlite did not load"),
        pytest.param(
            "open('selectors.py', 'x').close()", "1", "a module that it needs did not load", marks=on_linux
        ),
        ("import sys; sys.executable = '/no/python'", "1", "the compiler's process failed"),
        ("import sys; sys.frozen = True", "1", "this game was not packaged by"),
        pytest.param(NO_EXECUTABLE_MEMORY, "1", "the system refuses executable memory", marks=on_linux),
    ],
)
def test_without_machine_code_the_interpreter_runs_and_explain_says_why(run, before, jit, reason):
    lines = run(FALLING_BACK, before=before, jit=jit)
    if lines == ["an old kernel"]:
        pytest.skip("this kernel cannot refuse executable memory")
    assert lines[0] == "specialised True" and lines[1].startswith(reason)


@on_linux
def test_both_sides_of_a_fork_in_mid_compile_get_their_machine_code(run):
    assert (
        run("""
        world = played(1)
        until_queued(world)
        child = os.fork()
        world.step(20)
        world.wait_for_compiler()
        world.step(20)
        same = world.digest() == played(world.tick, compile=False).digest()
        if child:
            assert os.waitpid(child, 0)[1] == 0
        print(world.explain(Moth).machine_code, same, len(children()))
    """)
        == ["True True 1"] * 2
    )


@on_linux
@pytest.mark.parametrize("ending", ["sys.exit()", "os._exit(0)"])
def test_exiting_in_mid_compile_is_quiet_and_leaves_no_process(run, ending):
    (child,) = run(f"""
        until_queued(played(1))
        while not children():
            time.sleep(0.001)
        print(*children(), flush=True)
        {ending}
    """)
    for _ in range(6000):
        try:
            if Path(f"/proc/{child}/stat").read_text().rpartition(")")[2].split()[0] == "Z":
                return
        except OSError:
            return
        time.sleep(0.01)
    pytest.fail("the compiler's process is still running")


@on_linux
def test_a_compiler_that_is_killed_is_started_again(run):
    assert run("""
        world = played(1)
        until_queued(world)
        while not children():
            time.sleep(0.001)
        os.kill(children()[0], 9)
        for _ in range(2):
            world.wait_for_compiler()
            world.step(2)
        print(world.explain(Moth).machine_code, world.digest() == played(world.tick, compile=False).digest())
    """) == ["True True"]


def test_a_recording_replays_checked_on_the_other_back_end(run):
    script = """
        def prepared(world):
            setup(world)
            world.after(0.2, world.wait_for_compiler)

        print(pe.run(prepared).explain(Moth).machine_code)
    """
    checked = "replayed 60 of 60 ticks with no divergence\n"
    for recorder, player in ("10", "01"):
        file = f"moths{recorder}.rec"
        recorded = run(script, "--headless", "--ticks", "60", "--record", file, jit=recorder)
        replayed = run(script, "--headless", "--replay", file, jit=player, says=checked)
        assert str(recorder == "1") in recorded and str(player == "1") in replayed


def test_code_that_is_replaced_in_mid_compile_is_never_run(when_hot):
    class Counter(pe.Component):
        def __init__(self):
            self.count = 0

        def update(self, dt):
            self.count += 1

    def downwards(self, dt):
        self.count -= 3

    worlds = twins(lambda _: Counter())
    while not (worlds[0].tick and tiering(Counter).compilations):
        step_alike(worlds)
    Counter.update.__code__ = downwards.__code__
    for _ in range(2):
        step_alike(worlds, 5)
        worlds[0].wait_for_compiler()
    assert worlds[0].explain(Counter).machine_code


def test_a_new_path_or_a_new_kind_of_value_is_compiled_in_so_that_runs_stop_leaving(when_hot):
    class Miner(pe.Component):
        def __init__(self):
            self.gold = 0

        def update(self, dt):
            self.gold += 1 if self.world.tick < 10 else 1 << 40

    worlds = twins(lambda _: Miner())
    for _ in range(5):
        step_alike(worlds, 8)
        worlds[0].wait_for_compiler()
    step_alike(worlds, 8)
    assert tiering(Miner).compilations > 1 and tiering(Miner).heat == 0


def test_one_long_loop_is_hot_too(when_hot):
    class Sieve(pe.Component):
        def update(self, dt):
            self.total = sum(number % 7 for number in range(20_000))

    worlds = twins(lambda _: Sieve(), 1)
    step_alike(worlds, 2)
    worlds[0].wait_for_compiler()
    step_alike(worlds, 50)
    assert worlds[0].explain(Sieve).machine_code


@on_linux
def test_replaced_machine_code_gives_its_memory_back(machine_code):
    def executable_bytes():
        gc.collect()
        rows = [line.split() for line in Path("/proc/self/maps").read_text().splitlines()]
        spans = [row[0].split("-") for row in rows if "x" in row[1] and len(row) == 5]
        return sum(int(end, 16) - int(start, 16) for start, end in spans)

    def play(step):
        class Walker(pe.Component):
            def update(self, dt):
                self.transform.x += step

        world = pe.World()
        world.spawn(Walker())
        world.step(2)
        assert world.explain(Walker).machine_code
        Walker.__layout__.methods.clear()

    before = executable_bytes()
    for step in range(20):
        play(step)
    assert executable_bytes() <= before


@pytest.mark.parametrize("count", [8, 23, 600])
def test_a_kernel_stops_for_exits_and_reports_only_real_writes(machine_code, blocks, count):
    class Fuse(pe.Component):
        left: float = 1.0
        sparks: int = 0

        def update(self, dt):
            self.left -= dt
            self.sparks += 3
            if self.left < 0.5:
                self.transform.x = math.floor(self.left * 100)
            if self.left < 0:
                self.entity.destroy()

    worlds = twins(lambda number: Fuse(0.6 + number * 7919 % 101 / 100), count)
    for world in worlds:
        for fuse in world.query(Fuse):
            fuse.entity.add(pe.Collider(1, 1))
    for tick in range(70):
        step_alike(worlds)
        if tick % 8 == 0:
            found = [[entity.id for entity in world.space.at_point(0, 0)] for world in worlds]
            assert found[0] == found[1]
    assert worlds[0].explain(Fuse).machine_code and worlds[0].explain(Fuse).tier == "blocks"
