import pytest

import pyengine as pe
from pyengine.backends.sdl.library import sdl2


class Slide(pe.Component):
    def update(self, dt):
        self.transform.x += 8


def lit(game):
    """The lit pixels of the top row as last presented; a screenshot would draw the present instead."""
    row = game._platform.screen.read()[: 3 * game.size[0] : 3]
    return [x for x, red in enumerate(row) if red]


def test_a_frame_is_one_tick(world):
    with pe.Game(world, headless=True) as game:
        game.frame()
        game.frame()
    assert world.tick == 2


def test_run_sets_up_plays_and_returns_the_world(tmp_path, png):
    def setup(world):
        world.spawn(Slide(), pe.Sprite(png("dot.png", "W")), name="dot")

    world = pe.run(setup, headless=True, ticks=5, tick_rate=30, assets=tmp_path)
    assert (world.find("dot").transform.x, world.tick_rate) == (40, 30)


def test_posting_quit_ends_the_game_after_that_tick():
    assert pe.run(lambda world: world.post(pe.Quit(), delay=0.5), headless=True, ticks=99).tick == 30


def test_run_stops_when_asked(world):
    with pe.Game(world, headless=True) as game:
        game.run(ticks=3)
        game.run(ticks=50, until=lambda world: world.tick == 7)
        assert (world.tick, game.running) == (7, True)


def test_a_games_own_exception_reaches_the_caller():
    class Broken(pe.Component):
        def update(self, dt):
            raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        pe.run(lambda world: world.spawn(Broken()), headless=True)


def test_a_closed_game_refuses_frames_and_its_world_goes_on(world, tmp_path):
    game = pe.Game(world, headless=True)
    game.close()
    game.close()
    for call in (game.frame, game.run, lambda: game.screenshot(tmp_path / "a.png")):
        with pytest.raises(pe.EngineError, match="was closed"):
            call()
    with pe.Game(world, headless=True) as game:
        game.frame()
    assert world.tick == 1


def test_game_code_may_close_the_game(world, windowed):
    world.subscribe(str, lambda _: windowed.close())
    world.post("bye")
    windowed.run()
    assert world.tick == 1


def test_closing_the_window_ends_the_run(world, windowed, events):
    events.window(sdl2.SDL_WINDOWEVENT_CLOSE)
    windowed.run(ticks=99)
    assert (world.tick, windowed.running) == (0, False)


@pytest.mark.parametrize("frame_rate", [15, 60, 240])
def test_ticks_keep_to_the_clock_at_any_frame_rate(world, play, frame_rate):
    play(iter([1 / frame_rate] * frame_rate))
    assert world.tick in (60, 61)


def test_a_stall_is_not_made_up(world, play):
    play(iter([5.0, 1 / 60, 1 / 60]))
    assert 3 < world.tick <= 9


def test_it_sleeps_when_nothing_else_slows_it(play):
    assert min(play(iter([0.001] * 3))) > 0.01


def test_frames_between_ticks_are_interpolated(world, windowed, play):
    world.spawn(Slide(), pe.Shape(1, 1))
    shown = []

    def frames():
        for _ in range(6):
            shown.extend(lit(windowed))
            yield 1.001 / 240

    play(frames())
    assert shown == [0, 2, 4, 6, 8, 10]


def test_the_camera_is_interpolated_with_its_target(world, windowed, play):
    world.spawn(pe.Camera(world.spawn(Slide(), pe.Shape(1, 20))))
    world.spawn(pe.Transform(-9.75, 0), pe.Shape(1, 20))
    shown = []

    def frames():
        for _ in range(3):
            shown.append(lit(windowed))
            yield 1.001 / 240

    play(frames())
    assert shown == [[22, 32], [20, 32], [18, 32]]


def test_a_new_entity_does_not_smear_from_the_one_whose_place_it_took(world, windowed, play):
    class Respawn(pe.Component):
        def update(self, dt):
            self.entity.destroy()
            self.world.spawn(pe.Transform(self.transform.x + 10, 0), pe.Shape(1, 1), Respawn())

    world.spawn(Respawn())
    shown = set()

    def frames():
        for _ in range(16):
            shown.update(lit(windowed))
            yield 1.001 / 240

    play(frames())
    assert shown == {10, 20, 30, 40}


@pytest.mark.parametrize(
    ("name", "start"), [("a.png", b"\x89PNG"), ("é b.BMP", b"BM"), ("a.jpg", b"\xff\xd8")]
)
def test_a_screenshot_has_the_format_of_its_name_and_the_games_size(world, tmp_path, name, start):
    with pe.Game(world, size=(7, 5), headless=True) as game:
        game.screenshot(tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)
    pixels = pe.Image(tmp_path / name).value
    assert (pixels.width, pixels.height) == (7, 5)


@pytest.mark.parametrize(
    ("name", "words"), [("a.txt", r"\.png"), ("no/a.png", "make that folder"), ("folder.png", "cannot save")]
)
def test_a_screenshot_that_cannot_be_saved_says_why(world, tmp_path, name, words):
    (tmp_path / "folder.png").mkdir()
    with pe.Game(world, headless=True) as game, pytest.raises(pe.EngineError, match=words):
        game.screenshot(tmp_path / name)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"size": (0, 10)}, "size is"),
        ({"size": (1.5, 10)}, "size is"),
        ({"scale": 0}, "scale is"),
        ({"ticks": -1}, "ticks is"),
        ({"background": "blak"}, "did you mean 'black'"),
        ({"titel": "x"}, "did you mean 'title'"),
    ],
)
def test_a_bad_option_is_named_with_its_fix(options, words):
    with pytest.raises(pe.EngineError, match=words):
        pe.run(lambda world: None, headless=True, **options)


@pytest.mark.parametrize("camera", [False, True])
@pytest.mark.parametrize("distance", [20, 1000])
def test_a_teleport_does_not_smear(world, windowed, play, png, distance, camera):
    class Jump(pe.Component):
        def update(self, dt):
            if self.world.tick == 1 and distance < 64:
                self.world.teleport(self.entity, 10, 0)
            elif self.world.tick == 1:
                self.transform.x = 10

    hero = world.spawn(pe.Transform(10 + distance, 0), Jump(), pe.Sprite(png("dot.png", *"W" * 20)))
    world.spawn(pe.Transform(2, 0), pe.Shape(1, 20)).parent = hero
    if camera:
        world.spawn(pe.Camera(hero))
    world.wait_for_resources()
    shown = set()

    def frames():
        for _ in range(10):
            shown.add(tuple(lit(windowed)))
            yield 1.001 / 240

    play(frames())
    assert shown == ({(32, 34)} if camera else {(10, 12), (30, 32) if distance < 64 else ()})


def test_what_comes_into_view_is_interpolated_from_the_start(world, windowed, play, png):
    world.spawn(pe.Transform(-200, 0), Slide(), pe.Sprite(png("dot.png", "W")))
    world.wait_for_resources()
    shown = []

    def frames():
        while len(shown) < 6:
            shown.extend(lit(windowed))
            yield 1.0001 / 240

    play(frames())
    assert shown == [0, 2, 4, 6, 8, 10]


def test_the_full_screen_can_be_switched(windowed):
    def covers():
        windowed.frame()
        return bool(sdl2.SDL_GetWindowFlags(windowed._platform.window.handle) & sdl2.SDL_WINDOW_FULLSCREEN)

    windowed.fullscreen = True
    assert (windowed.fullscreen, covers()) == (True, True)
    windowed.fullscreen = False
    assert (windowed.fullscreen, covers()) == (False, False)


def test_ticks_that_cannot_keep_up_still_leave_room_for_frames(world, windowed, monkeypatch):
    now, frames = [0.0], []

    class Slow(pe.Component):
        def update(self, dt):
            now[0] += 0.1

    monkeypatch.setattr("time.perf_counter", lambda: now[0])
    monkeypatch.setattr("time.sleep", lambda _: frames.append(world.tick))
    world.add(Slow())
    world.time_scale = 100
    windowed.run(ticks=12)
    assert frames == [1, 5, 9]
