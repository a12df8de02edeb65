"""Games are recorded from SDL's real event queue, and replayed in every way."""

import itertools
import platform
import random
import signal
import subprocess
import sys
import time
from ctypes import byref
from pathlib import Path

import diary
import pytest

import pyengine as pe
from pyengine.backends.sdl.library import sdl2
from pyengine.recordings.format import Recording
from pyengine.resources.workers import workers
from pyengine.tools.cli import main

HERE = Path(__file__).parent


def send(kind, part, **fields):
    event = sdl2.SDL_Event(kind)
    for name, value in fields.items():
        setattr(getattr(event, part), name, value)
    assert sdl2.SDL_PushEvent(byref(event)) == 1


def key(name, down):
    symbol = sdl2.SDL_Keysym(sdl2.SDL_GetScancodeFromName(name.encode()))
    send(sdl2.SDL_KEYDOWN if down else sdl2.SDL_KEYUP, "key", keysym=symbol)


def tap(name):
    key(name, True)
    key(name, False)


def session():
    """Uses every device, with frames of uneven length."""
    yield 1
    tap("R")
    key("Right", True)
    yield from (0.3, 3, 1)
    tap("M")  # with Right still down
    yield from (4, 1)
    tap("Escape")
    yield 2
    key("Right", False)
    send(sdl2.SDL_MOUSEMOTION, "motion", x=9, y=3, xrel=2, yrel=-1)
    send(sdl2.SDL_MOUSEBUTTONDOWN, "button", x=10, y=4, button=1)
    send(sdl2.SDL_MOUSEWHEEL, "wheel", y=-2)
    yield 1
    tap("Return")
    yield from (1, 1)
    send(sdl2.SDL_TEXTINPUT, "text", text='Zoë "語"!'.encode())
    tap("Backspace")
    tap("Return")
    yield from (1, 1)
    pad = sdl2.SDL_JoystickOpen(
        sdl2.SDL_JoystickAttachVirtual(sdl2.SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0)
    )
    yield 1
    sdl2.SDL_JoystickSetVirtualAxis(pad, 0, 20000)
    sdl2.SDL_JoystickSetVirtualButton(pad, sdl2.SDL_CONTROLLER_BUTTON_A, True)
    yield from (1, 2)
    sdl2.SDL_JoystickDetachVirtual(0)
    sdl2.SDL_JoystickClose(pad)
    may_load = sys.modules["__main__"].MAY_LOAD
    may_load.clear()
    tap("L")
    yield from (1, 5, 2)
    may_load.set()
    assert workers.wait(lambda: not workers._active and not workers._queue, 60)
    yield from (1, 2)


def pressing(*names):
    for name in names:
        yield 2
        tap(name)
    yield 2


def test_all_input_and_chance_and_loads_are_replayed_in_every_way(run, file):
    status, notes, errors = run("--record", file, frames=session())
    assert (status, errors) == (0, "")
    kinds = " ".join(note.split()[1] for note in notes)
    assert kinds == "rolled menu clicked mouse pad progress started started progress ended"
    assert int(notes[6].split()[0]) - int(notes[5].split()[0]) == 8  # ticks of loading
    assert "'Zoë \"語\"'" in notes[-1]

    replayed = (0, notes, "replayed 33 of 33 ticks with no divergence\n")
    assert run("--replay", file) == replayed
    meddling = (tap("C") or ticks for ticks in itertools.cycle((0.5, 5)))
    assert run("--replay", file, frames=meddling) == replayed
    for compile in (True, False):  # the second time, the game's global resource is loaded already
        assert diary.summary(pe.replay(file, diary.setup, compile=compile)) == notes


def test_the_version_1_recording_still_plays():
    notes = (HERE / "diary-v1.txt").read_text(encoding="utf-8").splitlines()
    check = (platform.system(), platform.machine()) == ("Linux", "x86_64")  # where its digests were made
    assert diary.summary(pe.replay(HERE / "diary-v1.rec", diary.setup, check=check)) == notes


def test_each_recording_of_an_unseeded_game_has_its_own_chance(run, file):
    assert run("--record", file, frames=pressing("R"))[1] != run("--record", file, frames=pressing("R"))[1]


def test_a_replay_leaves_the_process_as_it_was():
    assert diary.COVER.value == "cover"
    state = random.getstate()
    assert pe.replay(HERE / "diary-v1.rec", diary.setup, check=False, ticks=3).tick == 3
    assert random.getstate() == state
    assert diary.COVER.ready
    assert pe.World().random.random() != pe.World().random.random()


DRIFT = """
class Drift(pe.Component):
    def update(self, dt):
        if self.world.tick == 4:
            {}

print(pe.run(lambda world: world.add(Drift()), seed={}, ticks=9).tick)
"""


@pytest.mark.parametrize(
    ("change", "seed", "words"),
    [
        ("self.transform.x = 1e-300", 1, "at tick 5 of 9: the world is not as it was; the game has changed"),
        ("self.world.scenes.pop()", 1, "at tick 6 of 9: the game has ended"),
        ("pass", 2, "at tick 1 of 9: the world is not as it was; the world's seed was 1, and is now 2"),
    ],
)
def test_a_divergence_is_reported_with_its_first_tick(run, file, change, seed, words):
    assert run("--record", file, source=DRIFT.format("pass", 1)) == (0, ["9"], "")
    status, _, errors = run("--replay", file, source=DRIFT.format(change, seed))
    assert status == 1
    assert errors.startswith(f"pyengine: the replay of '{file}' diverges {words}")
    status, _, errors = run("--replay", file, "--no-check", source=DRIFT.format(change, seed))
    assert status == 0
    assert errors.endswith("of 9 ticks, unchecked\n")


def test_a_test_is_told_the_tick_and_can_waive_the_check():
    def changed(world):
        diary.setup(world)
        world.one(diary.Diary).transform.y = 1

    with pytest.raises(pe.DivergenceError, match=r"diary-v1\.rec' diverges at tick 1 of") as raised:
        pe.replay(HERE / "diary-v1.rec", changed, assets=HERE)
    assert raised.value.tick == 1
    assert "Zoë" in pe.replay(HERE / "diary-v1.rec", changed, check=False).one(diary.Diary).name


def test_a_load_that_is_new_to_the_game_is_not_waited_for():
    def changed(world):
        diary.setup(world)
        world.spawn(diary.Reader(diary.Page("new.txt")))

    assert diary.summary(pe.replay(HERE / "diary-v1.rec", changed, check=False))[0] == "0 started new"


def test_closing_the_window_on_a_replay_is_no_divergence(run, file):
    run("--record", file, "--ticks", 50)

    def closing():
        yield 2
        send(sdl2.SDL_QUIT, "quit")
        yield from (1, 1)

    assert run("--replay", file, frames=closing())[::2] == (0, "replayed 3 of 50 ticks with no divergence\n")


def test_a_crash_is_recorded_and_happens_again(run, file):
    status, _, errors = run("--record", file, frames=pressing("R", "C"))
    assert status == 1
    assert "crashed on purpose" in errors
    status, _, errors = run("--replay", file)
    assert status == 1
    assert "crashed on purpose" in errors
    with pytest.raises(KeyError, match="crashed on purpose"):
        pe.replay(file, diary.setup)


def test_a_game_that_hangs_and_is_killed_leaves_every_tick(tmp_path, file):
    script = tmp_path / "main.py"
    script.write_text("import time, pyengine as pe" + DRIFT.format("time.sleep(600)", 1))
    command = [sys.executable, "-m", "pyengine", "run", script, "--headless", "--record", file]
    with subprocess.Popen(command) as game:
        deadline = time.monotonic() + 90
        while not (file.exists() and Recording(file).ticks == 5) and time.monotonic() < deadline:
            time.sleep(0.1)
        game.kill()
    assert Recording(file).ticks == 5


def test_drawing_may_load_and_draw_lots_as_often_as_it_likes(run, file, tmp_path):
    (tmp_path / "dot.svg").write_text('<svg width="2" height="2"></svg>')
    source = """
import random
DOT = pe.Image("dot.svg")

class Look(pe.Representation):
    def update(self, dt):
        random.random(), pe.World(), DOT.value

class Chance(pe.Component):
    def update(self, dt):
        self.transform.x = random.random() + pe.World().random.random()
        self.world.spawn(pe.Sprite(DOT), pe.Lifetime(0.05))

def setup(world):
    world.represent("it", Look)
    world.spawn(Chance(), name="it")
"""
    assert run("--record", file, source=source, frames=iter((0.2, 0.2, 5, 0.5, 3)))[0] == 0
    assert run("--replay", file, source=source)[::2] == (0, "replayed 9 of 9 ticks with no divergence\n")


def test_a_load_fails_at_the_tick_at_which_it_did(run, file):
    source = """
import threading
MAY_FAIL = threading.Event()

class Bad(pe.Resource):
    def load(self):
        MAY_FAIL.wait({})
        raise OSError

world = pe.World()
world.preload(Bad("bad.txt"))
try:
    pe.Game(world, size=(8, 8), scale=1).run()
except pe.ResourceError:
    print(world.tick)
"""

    def failing():
        yield 4
        sys.modules["__main__"].MAY_FAIL.set()
        assert workers.wait(lambda: not workers._active and not workers._queue, 60)
        yield from (1, 1)

    assert run("--record", file, source=source.format(60), frames=failing()) == (0, ["6"], "")
    assert run("--replay", file, source=source.format(0))[:2] == (0, ["6"])


def test_several_games_and_one_that_closes_itself_with_a_key_down_are_one_recording(run, file):
    source = """
class Leave(pe.Component):
    def update(self, dt):
        if self.world.input.held("leave"):
            game.close()

for _ in range(2):
    game = pe.Game(pe.World(), size=(8, 8), scale=1)
    game.world.input.bind("leave", "escape")
    game.world.add(Leave())
    game.run()
    print(game.world.tick, game.world.random.random())
"""

    def leaving():
        for wait in (2, 4):
            yield wait
            key("Escape", True)
            yield 1

    status, printed, _ = run("--record", file, source=source, frames=leaving())
    assert (status, [line.split()[0] for line in printed]) == (0, ["4", "6"])
    assert run("--replay", file, source=source) == (
        0,
        printed,
        "replayed 10 of 10 ticks with no divergence\n",
    )


def test_a_world_that_could_not_be_saved_is_recorded_and_checked(run, file):
    source = "import threading" + DRIFT.format("self.lock = threading.Lock()", 1)
    assert run("--record", file, source=source) == (0, ["9"], "")
    assert run("--replay", file, source=source) == (0, ["9"], "replayed 9 of 9 ticks with no divergence\n")
    assert "diverges at tick 5" in run("--replay", file, source=DRIFT.format("pass", 1))[2]


def test_a_large_world_in_a_window_is_checked_less_often(run, file):
    source = "def setup(world):\n    world.spawn_many(2000, pe.Transform(x={}))\n"
    run("--record", file, "--ticks", 9, source=source.format(1), frames=iter([1] * 20))
    assert run("--replay", file, source=source.format(1))[0] == 0
    status, _, errors = run("--replay", file, source=source.format(2))
    assert status == 1 and "diverges at tick 3 of 9" in errors


def test_the_demo_replays_and_names_a_forgotten_option(file, tmp_path, capsys):
    def demo(*options):
        picture = tmp_path / "end.png"
        status = main(
            ["demo", "--headless", "--ticks", "40", "--screenshot", str(picture), *map(str, options)]
        )
        return status, capsys.readouterr(), picture.read_bytes()

    _, plain, picture = demo("--autoplay")
    assert demo("--autoplay", "--record", file) == (0, plain, picture)
    status, printed, replayed = demo("--autoplay", "--replay", file)
    assert (status, printed.out, replayed) == (0, plain.out, picture)
    status, printed, _ = demo("--replay", file)
    assert status == 1
    assert "recorded from 'demo shooter --autoplay', and this is 'demo shooter'" in printed.err


def test_real_keys_are_replayed(display, run, file):
    command = [sys.executable, "-m", "pyengine", "run", HERE / "diary.py", "--record", file]
    with subprocess.Popen(command, env=display.environment, stdout=subprocess.PIPE, text=True) as game:
        try:
            display.do("mousemove", 400, 240)  # with no window manager, the keys go to what it points at
            deadline = time.monotonic() + 90
            while time.monotonic() < deadline and not (file.exists() and has_rolled(file)):
                display.do("keydown", "Right", "key", "r", "sleep", 0.2, "keyup", "Right")
            game.send_signal(signal.SIGINT)
            notes = game.communicate(timeout=60)[0].splitlines()
        finally:
            game.kill()
    assert " rolled " in notes[0]
    status, replayed, _ = run("--replay", file)
    assert (status, replayed[0]) == (0, notes[0])  # Ctrl-C may have cut the last tick short


def has_rolled(file):
    return bool(pe.replay(file, diary.setup).one(diary.Diary).notes)


LISTENER = """
class Listener(pe.Component):
    heard: list[object] = []

    def update(self, dt):
        actions, tick = self.world.input, self.world.tick
        actions.typing = tick in (3, 4)
        if tick == 2:
            actions.bind("go", *actions.pressed_keys)
        if tick == 5:
            self.heard.append(actions.text)
        if actions.pressed("go"):
            self.heard.append(tick)

def setup(world):
    world.input.bind("go", "g")
    world.add(Listener())

print(pe.run(setup, size=(8, 8), scale=1).one(Listener).heard)
"""


def test_only_keys_and_text_that_the_game_read_are_recorded(run, file):
    def typing():
        tap("X"), tap("G")
        yield 1
        tap("K")  # the game asks which key to bind
        yield 1
        key("Y", True), tap("G")
        yield 1
        tap("K"), send(sdl2.SDL_TEXTINPUT, "text", text=b"password")
        yield 1
        send(sdl2.SDL_TEXTINPUT, "text", text=b"Ann")
        yield 1
        tap("K")
        yield from (1, 1)

    printed = ["[1, 'Ann', 6]"]
    assert run("--record", file, source=LISTENER, frames=typing()) == (0, printed, "")
    assert run("--replay", file, source=LISTENER)[:2] == (0, printed)
    kept = [line[1:3] for line in Recording(file).lines() if line[0] in ("key", "kept", "typed", "pressed")]
    assert kept == [("g", 0), ("g", 0), (0, "k"), (1, "k"), (0, "Ann"), ("k", 0), ("k", 0)]


def test_a_version_1_recording_has_the_bindings_of_its_day():
    def setup(world):
        snapshot = world.snapshot()
        world.input.bind("go", "g")
        world.restore(snapshot)

    assert pe.replay(HERE / "diary-v1.rec", setup, ticks=0).input.bindings == {}
