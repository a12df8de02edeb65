"""What reaches the audio device, measured in the file that SDL's disk driver writes."""

import os
import subprocess
import sys
from array import array
from itertools import groupby
from pathlib import Path

import pytest
from listening import LEVEL

import pyengine as pe


def test_a_sound_is_heard_once_and_whole_though_the_ticks_outrun_it(world, ear, wav):
    world.audio.play(wav("beep.wav", 0.5))
    for _ in range(60):
        ear.frame()
    runs = [(level, len(list(run))) for level, run in groupby(ear.everything(30_000)) if level]
    assert runs == [(LEVEL, 22050)]


def test_a_loop_has_no_gaps_and_obeys_its_volumes_pan_and_fade(world, ear, hum):
    voice = world.audio.play(hum, loop=True)
    assert ear.level() == (1, 1)
    assert set(ear.record(5000, ear.size())) == {(LEVEL, LEVEL)}
    voice.pan = -0.5
    assert ear.level() == (1, 0.5)
    voice.pan = 0
    world.audio.set_volume("effects", 0.5)
    world.audio.set_volume("master", 0.8)
    assert ear.level() == (0.4, 0.4)
    voice.stop(fade=2 / 60)
    assert ear.level() == (0.2, 0.2)
    assert ear.level() == (0, 0)


def test_a_speaker_is_heard_from_where_it_is(world, ear, hum):
    world.add(pe.Camera())
    bee = world.spawn(pe.Transform(x=50), pe.Speaker(hum, reach=200))
    assert ear.level() == (0.5, 1)
    bee.transform.x = -150
    assert ear.level() == (0.5, 0)


@pytest.mark.parametrize("same_tick", [True, False])
def test_a_turrets_looping_sound_ends_with_its_ship(world, ear, hum, same_tick):
    """Scenario 9."""
    stops = []

    class Part(pe.Component):
        def stop(self):
            stops.append(self.entity.name)

    class Shipyard(pe.Component):
        def update(self, dt):
            if world.tick == 0:
                self.ship = world.spawn(Part(), name="ship")
                turret = world.spawn(Part(), name="turret", parent=self.ship)
                speaker = pe.Speaker(hum, reach=1e9)
                world.spawn(Part(), speaker, name="hum", parent=turret)
                assert speaker.playing
            if same_tick or world.tick:
                self.ship.destroy()

    world.add(Shipyard())
    assert ear.level() == ((0, 0) if same_tick else (1, 1))
    assert ear.level() == (0, 0)
    assert stops == ["hum", "turret", "ship"]


def test_music_loops_pauses_and_gives_way_to_the_next(world, ear, wav):
    first = world.audio.play_music(wav("a.wav", 0.05))
    assert ear.level() == (1, 1)
    first.paused = True
    assert ear.level() == (0, 0)
    first.paused = False
    world.audio.play_music(wav("b.wav", 0.05, -LEVEL), fade=2 / 60)
    assert [ear.level() for _ in range(4)] == [(0.5, 0.5), (0, 0), (-0.5, -0.5), (-1, -1)]
    world.audio.set_volume("music", 0.25)
    assert ear.level() == (-0.25, -0.25)
    world.audio.stop("music")
    assert ear.level() == (0, 0)


@pytest.mark.parametrize("suffix", ["ogg", "opus", "mp3", "flac"])
def test_streamed_music_sounds_as_it_does_decoded_whole(world, ear, suffix):
    file = Path(__file__).parents[2] / "media" / f"tone.{suffix}"
    whole = array("h", pe.Sound(file).value.data)[::2]
    world.audio.play_music(file, loop=False)
    heard = ear.everything(2 * len(whole))
    assert sum(map(abs, heard)) == pytest.approx(sum(map(abs, whole)), rel=0.02)
    assert max(heard) > 1000


def test_a_frozen_world_is_silent_under_the_music_and_the_menus_sounds(world, ear, wav, hum):
    world.audio.play(hum, loop=True, volume=0.5)
    world.audio.play_music(wav("tune.wav", 0.05), volume=0.25)
    assert ear.level() == (0.75, 0.75)
    world.paused = True
    assert ear.level() == (0.25, 0.25)
    world.paused = False
    world.scenes.push(lambda menu: menu.audio.play(hum, loop=True))
    assert ear.level() == (1.25, 1.25)
    world.scenes.pop()
    assert ear.level() == (0.75, 0.75)


def test_a_pause_loses_nothing_of_a_long_sound(world, ear, wav):
    world.audio.play(wav("speech.wav", 1.5))
    ear.frame()
    world.paused = True
    assert ear.level() == (0, 0)
    world.paused = False
    assert ear.everything(70_000).count(LEVEL) == 66150


@pytest.mark.parametrize("change", ["pause", "push", "replace"])
def test_the_click_that_leaves_a_world_is_heard(world, ear, hum, change):
    def click(_):
        world.audio.play(hum)
        if change == "pause":
            world.paused = True
        else:
            getattr(world.scenes, change)(lambda menu: None)

    ear.frame()
    world.subscribe(str, click)
    world.post("click")
    assert ear.everything(3000).count(LEVEL) == 2205


def test_a_sound_that_began_before_the_game_is_joined_part_way(world, ear, wav):
    world.audio.play(wav("rise.wav", 1, rising=True))
    world.wait_for_resources()
    world.step(29)
    assert next(filter(None, ear.everything(0))) == pytest.approx(LEVEL / 2, abs=2)


def test_of_too_many_sounds_the_loudest_are_heard(world, ear, wav, hum):
    hush = pe.Sound(wav("hush.wav", 0.05, 0))
    for _ in range(100):
        world.audio.play(hush, loop=True, volume=0.1)
    assert ear.level() == (0, 0)
    world.audio.play(hum, loop=True)
    assert ear.level() == (1, 1)


def test_closing_one_game_leaves_anothers_sound(world, ear, hum):
    world.audio.play(hum, loop=True, volume=0.5)
    ear.frame()
    with pe.Game(pe.World(), size=(8, 8), scale=1) as other:
        other.world.audio.play(hum, loop=True)
        other.frame()
        assert ear.level() == (1.5, 1.5)
    assert ear.level() == (0.5, 0.5)


def test_with_no_audio_device_there_is_one_warning_and_the_game_plays(world, windowed, wav, monkeypatch):
    """Scenario 17."""
    monkeypatch.setenv("SDL_AUDIODRIVER", "none at all")
    speaker = world.add(pe.Speaker(wav("hum.wav", 0.5), loop=False))
    world.audio.play_music(wav("tune.wav", 0.1))
    world.wait_for_resources()
    playing = []
    with pytest.warns(RuntimeWarning, match="no audio device") as caught:
        for _ in range(40):
            playing.append(speaker.playing)
            windowed.frame()
    assert len(caught) == 1
    assert playing == [True] * 30 + [False] * 10


def test_a_program_may_end_with_its_game_open_and_sounding(wav):
    program = (
        "import sys, pyengine as pe\n"
        "game = pe.Game(pe.World(), scale=1)\n"
        "game.world.audio.play(sys.argv[1], loop=True)\n"
        "game.world.audio.play_music(sys.argv[1])\n"
        "game.world.wait_for_resources()\n"
        "game.run(ticks=3)\n"
    )
    environment = {**os.environ, "SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    command = [sys.executable, "-W", "error", "-c", program, wav("hum.wav", 2)]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stderr) == (0, "")


def test_on_a_machine_with_no_sound_card_one_line_is_printed(tmp_path):
    """Scenario 17, with ALSA, which has its own way of complaining."""
    (tmp_path / "alsa.conf").write_text("")
    drivers = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "alsa"}
    environment = {**os.environ, **drivers, "ALSA_CONFIG_PATH": str(tmp_path / "alsa.conf")}
    command = [sys.executable, "-m", "pyengine", "demo", "space", "--ticks", "5"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0
    (line,) = result.stderr.splitlines()
    assert "no audio device" in line
