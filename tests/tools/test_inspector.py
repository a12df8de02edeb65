"""The inspector, worked through SDL's event queue, and read from what it writes on the window."""

import threading
from dataclasses import dataclass

import pytest

import pyengine as pe
from pyengine.app.launch import Launch
from pyengine.backends.sdl.library import sdl2
from pyengine.backends.sdl.pen import Box, Pen
from pyengine.tools.cli import main
from pyengine.tools.inspector import history, scene, workspace
from pyengine.tools.inspector.tool import Inspector


@dataclass
class Lapped:
    lap: int


class Runner(pe.Component):
    pace: float = 1.0

    def update(self, dt):
        self.transform.x += self.pace


class Coach(pe.Component):
    heard: list = []

    def update(self, dt):
        self.heard.append(self.world.random.random())
        locals()  # which leaves the method to Python
        self.send(Lapped(self.world.tick))
        if self.world.input.held("go"):
            self.transform.y += 1


class Onlooker:
    """Presses keys, clicks, and keeps the text and the lines of the last frame."""

    def __init__(self, game, events, monkeypatch):
        self.game, self.events, self.texts, self.paths = game, events, [], []
        text, paths = Pen.text, Pen.paths
        monkeypatch.setattr(Pen, "text", lambda pen, *a: (self.texts.append(a[:3]), text(pen, *a)))
        monkeypatch.setattr(Pen, "paths", lambda pen, *a: (self.paths.extend(a[0]), paths(pen, *a)))

    def play(self, frames=1):
        for _ in range(frames):
            self.texts, self.paths = [], []
            self.game.frame()

    def press(self, *keys):
        for key in keys:
            self.events.key(key, True)
            self.events.key(key, False)
            self.play()

    def click(self, x, y):
        for kind in (sdl2.SDL_MOUSEBUTTONDOWN, sdl2.SDL_MOUSEBUTTONUP):
            self.events.send(kind, "button", button=sdl2.SDL_BUTTON_LEFT, x=round(x), y=round(y))
        self.play()

    def dot(self, x, y):
        """Where a pixel of the game is in the window."""
        frame = Pen.of(self.game._platform.window).frame
        return frame.x + x * frame.width / 64, frame.y + y * frame.height / 36

    def place(self, start):
        return next((x, y) for x, y, text in self.texts if text.strip().startswith(start))

    def row(self, start):
        """The words of the row that starts so."""
        left, top = self.place(start)
        return " ".join(text for x, y, text in self.texts if y == top and left <= x < left + 240).split()

    @property
    def words(self):
        return " ".join(text for _, _, text in self.texts)


@pytest.fixture
def inspector():
    return Inspector()


@pytest.fixture
def windowed(world, inspector, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_RENDER_VSYNC", "0")
    # So that nothing depends on how fast the machine is.
    monkeypatch.setattr(history, "_SHARES", (1e9, 1e9))
    monkeypatch.setattr(history, "_LONGEST", (1e9, 1e9))
    monkeypatch.setattr(history, "_LEAST_GAPS", (0.25, 0.0))
    monkeypatch.setattr(workspace, "_METER_INTERVAL", 0)
    monkeypatch.setattr(workspace, "_FIELDS_INTERVAL", 0)
    with Launch(tools=[inspector]), pe.Game(world, size=(64, 36), scale=1) as game:
        yield game


@pytest.fixture
def user(windowed, events, monkeypatch):
    populate(windowed.world)
    return Onlooker(windowed, events, monkeypatch)


def populate(world):
    world.input.bind("go", "space")
    world.input.bind("leak", "f1", "f2", "f3", "f4", "f5", "mouse_left")
    world.spawn(pe.Transform(30, 20), pe.Collider(8, 4, solid=True), Coach(), name="coach")
    world.spawn_many(20, pe.Transform(0, -100), Runner())


def test_it_lists_counts_times_and_how_each_class_runs(user):
    user.play()
    assert user.words == ""
    user.press("F1")
    user.play()
    assert user.row("Runner")[1::2] == ["20", "native"]
    assert user.row("Coach")[1::2] == ["1", "Python"]
    for cls in (Runner, Coach):
        assert str(user.game.world.explain(cls)).startswith(
            f"{cls.__name__}.update: {user.row(cls.__name__)[3]}"
        )
    assert float(user.row("Coach")[2]) > 0
    assert user.row("Transform") == ["Transform", "21", "data"]
    assert "21 entities" in user.words
    assert "2x Lapped(lap=2)" in user.words


def test_a_selected_entity_shows_the_tier_that_updates_each_component(user):
    class Diarist(pe.Component):
        def __init__(self):
            self.days = []

        def update(self, dt):
            self.days.append(dt)

    user.game.world.find("coach").add(Runner(0), Diarist())
    user.game.world.wait_for_compiler()
    user.press("F1")
    user.click(*user.place("Coach"))
    user.play()
    top = user.place("ENTITY")[1]
    user.texts = [text for text in user.texts if text[1] > top]
    assert [user.row(name) for name in ("Transform", "Coach", "Runner", "Diarist")] == [
        ["Transform"],
        ["Coach", "Python"],
        ["Runner", "blocks"],
        ["Diarist", "specialised"],
    ]


def test_a_small_window_grows_while_it_is_open(user):
    pen = Pen.of(user.game._platform.window)
    user.press("F1")
    assert (pen.width, pen.height) == (640, 360)
    user.press("F1")
    assert Pen.of(user.game._platform.window).frame == (0, 0, 64, 36)


def test_a_click_shows_the_fields_of_an_entity_or_of_each_of_a_class(user):
    user.press("F1", "F2")
    user.click(*user.dot(33, 21))
    assert user.row("ENTITY") == ["ENTITY", "coach", "#1"]
    assert user.row("width") == ["width", "8.0"]
    for id in (2, 3):
        user.click(*user.place("Runner"))
        assert (user.row("ENTITY")[1], user.row("pace")[1]) == (f"#{id}", "1.0")


def test_outlines_and_clicks_follow_the_camera(user, world):
    world.spawn(pe.Transform(30, 24, rotation=90), pe.Camera(zoom=2))
    user.press("F1")
    [path] = user.paths
    corners = [user.dot(*world.one(pe.Camera).world_to_screen(*at)) for at in ((26, 18), (34, 22))]
    assert [*path[0], *path[2]] == pytest.approx([*corners[0], *corners[1]], abs=1)
    user.press("F5")
    assert user.paths == []
    user.click(*user.dot(*world.one(pe.Camera).world_to_screen(27, 19)))
    assert user.row("ENTITY")[1] == "coach"


def test_a_click_in_3d_picks_the_mesh_under_it_and_then_what_is_near():
    world = pe.World()
    camera = world.spawn(pe.Transform3D(z=10), pe.Camera3D())[pe.Camera3D]
    wall = world.spawn(pe.Transform3D(z=-3), pe.Mesh(pe.Model.box(30, 8, 1)))
    crate = world.spawn(pe.Transform3D(x=-4), pe.Mesh(pe.Model.cube(3)))
    spark = world.spawn(pe.Transform3D(x=4), pe.Billboard())

    def picked(*point):
        x, y = camera.world_to_screen(point)
        return scene.pick(world, Box(10, 20, 1280, 720), 10 + 4 * x, 20 + 4 * y)

    assert (picked(-5, 1, 1.5), picked(4, 0, 0), picked(0, 5, 0)) == ([crate], [wall, spark], [])


def test_only_the_cells_in_view_are_outlined(user, world):
    world.spawn(pe.GridCollider(16, 16, {1: pe.CellShape(0, 0, 16, 16, shape="rising")}, [[1] * 100]))
    user.press("F1")
    assert sorted(map(len, user.paths)) == [4] * 5 + [5]


def test_looking_pausing_and_stepping_leave_the_game_as_it_would_have_been(user, world, tmp_path):
    user.play(20)
    user.press("F1", "F2", "F5")
    user.click(*user.dot(30, 20))
    user.play(3)
    assert world.tick == 21
    user.press("F4", "F3", "F3", "F4", "F4", "F4", "F2", "F1")
    twin = pe.World(seed=1, assets=tmp_path)
    populate(twin)
    twin.step(25)
    assert (world.tick, world.digest()) == (25, twin.digest())


def test_it_goes_back_to_before_it_was_opened_and_plays_on_from_there(user, world):
    digests = []
    for _ in range(40):
        digests.append(world.digest())
        user.play()
    user.press("F1", "F2")
    user.click(0, user.place("PAUSED")[1] + 16)
    assert (world.tick, world.digest()) == (1, digests[1])
    user.press("F4")
    assert (world.tick, world.digest(), "REWOUND" in user.words) == (16, digests[16], True)
    user.press("F2", "F2", "F4")
    assert (world.tick, world.digest(), "REWOUND" in user.words) == (18, digests[18], False)


def test_a_key_that_was_down_at_an_earlier_tick_does_not_stick(user, world):
    user.events.key("Space", True)
    user.press("F1")
    user.play(3)
    user.events.key("Space", False)
    user.press("F3", "F3")
    assert (world.tick, world.find("coach").transform.y) == (2, 22)
    user.press("F2")
    assert (world.tick, world.find("coach").transform.y) == (3, 22)


def test_history_keeps_within_its_memory(user, world, inspector, monkeypatch):
    monkeypatch.setattr(history, "MOST_BYTES", 100_000)
    user.press("F1")
    user.play(40)
    user.click(0, user.place("RUNNING")[1] + 16)
    assert 0 < inspector.history(user.game).nbytes <= 100_000
    assert 5 < world.tick < 41


@pytest.mark.parametrize("cause", ["large", "lock", "recording"])
def test_it_says_why_there_is_no_history(user, world, inspector, monkeypatch, cause):
    words = {"large": "too large", "lock": "Coach.lock", "recording": "--record"}[cause]
    if cause == "large":
        monkeypatch.setattr(history, "_MOST_ENTITIES", (5, 5))
    elif cause == "lock":
        world.one(Coach).lock = threading.Lock()
    else:
        inspector._no_rewind = "--record needs every tick to run once"
    user.press("F1", "F3", "F3")
    assert (world.tick, words in user.words) == (1, True)
    user.press("F4")
    assert world.tick == 2


def test_it_follows_the_top_scene(user, world):
    user.press("F1")
    world.scenes.push(lambda menu: menu.spawn(pe.Text("menu")))
    user.play(2)
    assert "1 entities" in user.words
    assert "Runner" not in user.words


def test_a_field_that_cannot_be_shown_harms_nothing(user, world):
    class Odd:
        def __repr__(self):
            raise RuntimeError

    coach = world.one(Coach)
    coach.odd, coach.text, coach.itself = Odd(), "a\nb" * 10_000, [coach, coach.entity]
    user.press("F1")
    user.click(*user.place("Coach"))
    assert user.row("itself") == ["itself", "[<Coach>,", "coach", "#1]"]


def test_a_floor_of_any_length_is_outlined_in_a_window_of_any_size(user, world):
    world.spawn(pe.Transform(0, 30), pe.Collider(1e9, 2, solid=True))
    user.press("F1")
    assert len(user.paths) == 2
    assert max(abs(x) for path in user.paths for x, _ in path) < 2000
    for size in ((1, 1), (250, 30), (30, 700)):
        sdl2.SDL_SetWindowSize(user.game._platform.window.handle, *size)
        user.click(0, 0)
        user.press("F3")
    assert world.tick == 1


RECORDED = """
import pyengine as pe
from pyengine.backends.sdl.library import sdl2

class Walker(pe.Component):
    def update(self, dt):
        self.transform.x += self.world.input.held("go")

with pe.Game(pe.World(1), size=(8, 8), scale=1) as game:
    game.world.input.bind("go", "space")
    walker = game.world.spawn(Walker())
    for key in ("F1", "A", "F3", "Space", "F3", "F4", "F2", "F1"):
        event = sdl2.SDL_Event(sdl2.SDL_KEYDOWN)
        event.key.keysym.scancode = sdl2.SDL_GetScancodeFromName(key.encode())
        sdl2.SDL_PushEvent(event)
        game.frame()
    print(game.world.tick, walker.transform.x)
"""


def test_a_recording_that_was_paused_and_stepped_replays(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_RENDER_VSYNC", "0")
    (tmp_path / "main.py").write_text(RECORDED)
    assert main(["run", str(tmp_path), "--record", str(tmp_path / "run.rec")]) == 0
    assert capsys.readouterr().out == "5 3.0\n"
    assert main(["run", str(tmp_path), "--headless", "--replay", str(tmp_path / "run.rec")]) == 0
    assert "5 of 5 ticks with no divergence" in capsys.readouterr().err
