"""The sample as a player meets it: the title, the pause menu, rewinding and saves, by keys and by pad."""

import pytest

import pyengine as pe
from pyengine.samples import shooter
from pyengine.samples.shooter import media, rewind, saving
from pyengine.samples.shooter.referee import Referee, State


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for variable in ("XDG_DATA_HOME", "APPDATA", "HOME"):
        monkeypatch.setenv(variable, str(tmp_path))


def launch():
    world = pe.World(seed=1)
    shooter.setup(world)
    world.step()
    return world.scenes


@pytest.fixture
def scenes():
    """A new game, half a second old."""
    scenes = launch()
    choose(scenes, "New game")
    scenes.step(30)
    return scenes


def tap(scenes, key, ticks=1):
    world = scenes.top
    world.input.press_key(key)
    scenes.step(ticks)
    world.input.release_key(key)
    scenes.step()


def buttons(scenes):
    return [button.text for button in scenes.top.query(pe.Button)]


def choose(scenes, text, down="down", accept="enter"):
    for _ in range(buttons(scenes).index(text)):
        tap(scenes, down)
    tap(scenes, accept)


def visit(scenes, name):
    thing, hero = scenes.top.find(name), scenes.top.find("player")
    hero.transform.x, hero.transform.y = thing.transform.x, thing.transform.y
    scenes.step(2)


def rewind_for(scenes, ticks):
    """A window would hand the held key on to the new scene."""
    game = scenes.top
    game.input.press_key("c")
    scenes.step()
    game.input.release_key("c")
    tap(scenes, "c", ticks)
    assert scenes.top is game


def picture(game, file):
    game.screenshot(file)
    return file.read_bytes()


def test_the_title_has_music_and_the_controls_and_quits():
    scenes, heard = launch(), []
    assert (
        buttons(scenes) == ["New game", "Options", "Quit"] and shooter.summary(scenes.top) == "at the title"
    )
    assert scenes.top.audio.music.playing and "SPACE jump" in scenes.top.find("hint")[pe.Text].text
    scenes.top.subscribe(pe.Quit, heard.append)
    choose(scenes, "Quit")
    assert heard == [pe.Quit()]


def test_a_pause_freezes_the_game_until_it_is_resumed_either_way(scenes):
    game = scenes.top
    for resume in ("escape", "enter"):
        tap(scenes, "escape")
        tick = game.tick
        scenes.step(20)
        assert game.tick == tick and buttons(scenes)[0] == "Resume"
        tap(scenes, resume)
        assert scenes.top is game


def test_resuming_both_ways_in_one_tick_does_not_end_the_game(scenes):
    game = scenes.top
    tap(scenes, "escape")
    scenes.top.input.press_key("escape")
    tap(scenes, "enter")
    assert list(scenes) == [game]


def test_the_pause_menu_restarts_the_level_and_quits_to_the_title(scenes):
    visit(scenes, "gem")
    assert scenes.top.one(Referee).score == 25
    tap(scenes, "escape")
    choose(scenes, "Restart level")
    assert scenes.top.one(Referee).score == 0
    tap(scenes, "escape")
    choose(scenes, "Quit to title")
    assert len(scenes) == 1 and "New game" in buttons(scenes)


def test_a_pad_alone_starts_runs_jumps_shoots_and_pauses():
    scenes = launch()
    choose(scenes, "New game", "pad_down", "pad_a")
    hero = scenes.top.find("player")
    x, y = hero.transform.x, hero.transform.y
    for key in ("pad_left_stick_right", "pad_a", "pad_x"):
        tap(scenes, key, 8)
    assert hero.transform.x > x + 10 and hero.transform.y < y - 10 and scenes.top.find("bullet")
    tap(scenes, "pad_start")
    choose(scenes, "Quit to title", "pad_down", "pad_a")
    assert "New game" in buttons(scenes)


def test_the_ending_leads_back_to_the_title(scenes):
    referee = scenes.top.one(Referee)
    referee.level = 2
    referee.restart()
    visit(scenes, "rocket")
    tap(scenes, "space")
    assert shooter.finished(scenes.top)
    scenes.step(200)
    tap(scenes, "space")
    assert "New game" in buttons(scenes)


def test_rewinding_undoes_a_death_however_long_ago_and_a_score(scenes):
    game = scenes.top
    hero, gem, referee = game.find("player"), game.find("gem"), game.one(Referee)
    x = hero.transform.x
    visit(scenes, "gem")
    visit(scenes, "lava")
    scenes.step(rewind.KEPT * rewind.EVERY + 10)
    assert (referee.state, referee.score) == (State.DEAD, 25)
    rewind_for(scenes, 6)
    assert (referee.state, referee.score, referee.deaths) == (State.PLAYING, 0, 0)
    assert hero.alive and gem.alive and hero.transform.x == x
    tap(scenes, "right", 20)
    assert hero.transform.x > x + 20


def test_rewinding_stops_ten_seconds_back(scenes):
    scenes.step(700)
    now = scenes.top.time
    rewind_for(scenes, 400)
    assert now - scenes.top.time == pytest.approx(10, abs=0.1)


def test_rewinding_goes_back_through_a_portal(scenes):
    visit(scenes, "portal")
    scenes.step(150)
    assert scenes.top.one(pe.Level).path.name == "caves.tmx"
    rewind_for(scenes, 15)
    scenes.step(30)
    assert scenes.top.one(pe.Level).path.name == "marsh.tmx" and scenes.top.find("player")[pe.Body].grounded


def notice(scenes):
    return scenes.top.find("notice")[pe.Text].text


def test_a_checkpoint_saves_and_continue_returns_there_ready_to_rewind(scenes, tmp_path):
    visit(scenes, "gem")
    assert not saving.save_file().exists()
    visit(scenes, "checkpoint")
    x = scenes.top.find("player").transform.x
    visit(scenes, "gem")
    assert saving.save_file().is_relative_to(tmp_path)

    later = launch()
    assert buttons(later) == ["Continue", "New game", "Options", "Quit"]
    choose(later, "Continue")
    later.step(30)
    assert (later.top.one(Referee).score, later.top.find("player").transform.x) == (25, x)
    assert later.top.audio.music.playing
    visit(later, "lava")
    rewind_for(later, 5)
    assert later.top.find("player").transform.x == x


def test_a_new_level_saves(scenes):
    visit(scenes, "portal")
    scenes.step(140)
    later = launch()
    choose(later, "Continue")
    assert shooter.summary(later.top).startswith("playing: level 2, score 1000")


def test_the_pause_menu_saves_in_mid_fight_and_the_game_goes_on_alike(scenes):
    game, referee = scenes.top, scenes.top.one(Referee)
    referee.level = 2
    referee.restart()
    visit(scenes, "arena")
    tap(scenes, "x", 200)
    tap(scenes, "escape")
    choose(scenes, "Save")
    assert notice(scenes) == "Saved"
    loaded = pe.World.load(saving.save_file())
    for world in (game, loaded):
        world.input.release_key("escape")
        world.step(120)
    assert loaded.digest() == game.digest()


@pytest.mark.parametrize("fault", ["empty", "cut short", "a flipped bit", "another game's", "a folder"])
def test_a_broken_save_is_said_on_screen_and_left_alone_and_a_new_game_still_starts(scenes, fault, capsys):
    visit(scenes, "checkpoint")
    file = saving.save_file()
    whole = file.read_bytes()
    file.unlink()
    if fault == "a folder":
        file.mkdir()
    elif fault == "another game's":
        pe.World().save(file)
    else:
        flipped = whole[:-9] + bytes([whole[-9] ^ 1]) + whole[-8:]
        file.write_bytes(
            {"empty": b"", "cut short": whole[: len(whole) // 2], "a flipped bit": flipped}[fault]
        )
    before, later = file.stat().st_mtime_ns, launch()
    choose(later, "Continue")
    assert notice(later) == "The saved game cannot be read" and capsys.readouterr().err
    choose(later, "New game")
    assert later.top.find("player") and file.stat().st_mtime_ns == before


def test_a_save_that_cannot_be_written_is_said_on_screen_and_the_game_goes_on(scenes):
    saving.save_file().parent.parent.mkdir(parents=True, exist_ok=True)
    saving.save_file().parent.write_text("a file, where the folder should be")
    visit(scenes, "checkpoint")
    assert notice(scenes) == "The game could not be saved"
    tap(scenes, "escape")
    choose(scenes, "Save")
    assert notice(scenes) == "The game could not be saved"
    tap(scenes, "escape")
    assert shooter.summary(scenes.top).startswith("playing")


def test_the_bots_game_cannot_be_saved():
    world = pe.World()
    shooter.setup(world, autoplay=True)
    tap(world.scenes, "escape")
    assert buttons(world.scenes) == ["Resume", "Restart level", "Options", "Quit to title"]


def change_options(scenes):
    """Turn the music down, go full screen, and jump with the key that shot."""
    choose(scenes, "Options")
    for key in ["left", "left", "down", "down", "enter", "down", "down", "down", "enter", "x", "escape"]:
        tap(scenes, key)


def assert_has_the_options(scenes):
    world = scenes.top
    assert world.audio.volume("music") == pytest.approx(0.8) and world.audio.volume("effects") == 1
    assert world.window.fullscreen
    tap(scenes, "x", 5)
    assert world.find("player")[pe.Body].vy < 0 and not world.find("bullet")
    tap(scenes, "space")
    assert world.find("bullet")


def test_options_from_the_pause_menu_hold_at_once_and_in_an_older_save_in_the_next_run(scenes):
    visit(scenes, "checkpoint")
    scenes.step(30)
    tap(scenes, "escape")
    change_options(scenes)
    assert "X jump  SPACE shoot" in scenes.top.find("hint")[pe.Text].text
    tap(scenes, "escape")
    assert_has_the_options(scenes)
    later = launch()
    choose(later, "Continue")
    later.step(30)
    assert_has_the_options(later)


def test_options_from_the_title_hold_in_a_new_game_until_the_keys_are_reset():
    change_options(launch())
    scenes = launch()
    choose(scenes, "New game")
    scenes.step(30)
    assert_has_the_options(scenes)
    tap(scenes, "escape")
    choose(scenes, "Options")
    for key in ("up", "up", "enter"):
        tap(scenes, key)
    for world in (*scenes, launch().top):
        assert world.input.bindings["jump"][0] == "space" and world.input.bindings["shoot"][0] == "x"


def test_wrong_values_in_the_settings_file_do_not_stop_the_game():
    folder = saving.save_file().parent
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "settings.toml").write_text(
        'music = 7.0\neffects = -1.0\n[keys]\njump = ["spce"]\nshoot = []\n'
    )
    scenes = launch()
    assert [scenes.top.audio.volume(group) for group in ("music", "effects")] == [1, 0]
    assert "SPACE jump  ? shoot" in scenes.top.find("hint")[pe.Text].text
    choose(scenes, "Options")
    assert "Back" in buttons(scenes)


def test_the_screen_shows_the_past_after_a_rewind(scenes, tmp_path):
    file, level = tmp_path / "frame.bmp", scenes.top
    with pe.Game(level, size=media.SIZE, headless=True) as game:
        game.run(until=lambda world: world.tick % rewind.EVERY == 1)
        tick, before = level.tick, picture(game, file)
        visit(scenes, "gem")
        visit(scenes, "lava")
        game.run(ticks=5)
        assert picture(game, file) != before
        level.input.press_key("c")
        game.frame()
        scenes.top.input.press_key("c")
        game.run(ticks=20, until=lambda _: level.tick == tick)
        scenes.pop()
        assert picture(game, file) == before


def test_monsters_are_drawn_by_their_representation_alone(tmp_path):
    world, file = pe.World(seed=1), tmp_path / "frame.bmp"
    shooter.play(world)
    world.teleport(world.find("monster"), 120, 160)
    world.step(30)
    with pe.Game(world, size=media.SIZE, headless=True) as game:
        shown = picture(game, file)
        world.represent("monster", None)
        hidden = picture(game, file)
        world.find("monster").destroy()
        assert shown != hidden == picture(game, file)
