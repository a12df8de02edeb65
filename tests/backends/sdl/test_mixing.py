"""Loops, pitch, limits, scenes and a lost device, measured in the mixer's real output."""

import math
import os
import struct
import time
import wave
from array import array
from contextlib import suppress
from itertools import groupby, pairwise
from pathlib import Path

import pytest
from listening import LEVEL

import pyengine as pe

MEDIA = Path(__file__).parents[2] / "media"


@pytest.fixture
def world():
    return pe.World(seed=1)


@pytest.fixture
def sine(tmp_path):
    def write(rate, frames, periods, peak=12_000):
        file = tmp_path / f"{rate}-{frames}-{periods}.wav"
        with wave.open(str(file), "wb") as sound:
            sound.setparams((1, 2, rate, 0, "NONE", ""))
            angles = (math.tau * periods * at / frames for at in range(frames))
            sound.writeframes(array("h", (round(peak * math.cos(angle)) for angle in angles)))
        return file

    return write


def sounding(samples):
    """Without the silence at each end."""
    loud = [at for at, sample in enumerate(samples) if abs(sample) > 500]
    return samples[loud[0] : loud[-1] + 1]


def runs(samples):
    return [(level, len(list(run))) for level, run in groupby(sounding(samples))]


def impurity(samples, hertz):
    """The most by which any sample strays from a sine wave of that frequency."""
    twice = 2 * math.cos(math.tau * hertz / 44100)
    return max(abs(a + c - twice * b) for a, b, c in zip(samples, samples[1:], samples[2:], strict=False))


@pytest.mark.parametrize("play", ["play", "play_music"])
@pytest.mark.parametrize(("rate", "frames"), [(8000, 401), (22050, 1111), (48000, 2401), (96000, 17_001)])
def test_a_loop_is_seamless_at_any_rate(world, ear, sine, play, rate, frames):
    getattr(world.audio, play)(sine(rate, frames, 30), loop=True)
    heard = sounding(ear.everything(20_000))[100:]
    assert max(heard) == pytest.approx(12_000, rel=0.01)
    assert impurity(heard, 30 * rate / frames) < 20


@pytest.mark.parametrize("play", ["play", "play_music"])
@pytest.mark.parametrize("suffix", ["ogg", "opus", "flac", "wav"])
@pytest.mark.parametrize("loop", [True, False])
def test_loop_tags_count_only_in_a_loop(world, ear, tmp_path, play, suffix, loop):
    file = MEDIA / f"steps.{suffix}"
    if suffix == "wav":
        samples = pe.Sound(MEDIA / "steps.flac").value.data
        layout = b"WAVEfmt " + struct.pack("<IHHIIHH", 16, 1, 2, 44100, 176400, 4, 16)
        sampler = b"smpl" + struct.pack("<I28xI12xII8x", 60, 1, 4410, 8819)
        body = layout + b"data" + struct.pack("<I", len(samples)) + samples + sampler
        (file := tmp_path / "steps.wav").write_bytes(b"RIFF" + struct.pack("<I", len(body)) + body)
    getattr(world.audio, play)(file, loop=loop)
    heard = ear.everything(25_000)
    start = next(at for at, sample in enumerate(heard) if sample)
    peaks = [max(heard[start + 4410 * step + 1000 :][:2000]) for step in range(5)]
    expected = [4000, 8000, 8000, 8000, 8000] if loop else [4000, 8000, 16000, 0, 0]
    assert peaks == pytest.approx(expected, rel=0.1)


def test_an_intro_leads_into_its_loop_with_no_gap(world, ear, wav):
    world.audio.play_music(wav("loop.wav", 0.05), intro=wav("intro.wav", 0.1, -LEVEL))
    intro, (level, length) = runs(ear.everything(12_000))
    assert (intro, level) == ((-LEVEL, 4410), LEVEL) and length > 3 * 2205


@pytest.mark.parametrize("rate", [22050, 48000])
def test_an_intro_joins_smoothly_at_any_rate(world, ear, sine, rate):
    world.audio.play_music(sine(rate, 2002, 20), intro=sine(rate, 1001, 10))
    assert impurity(sounding(ear.everything(12_000))[100:], 10 * rate / 1001) < 20


def test_music_loops_back_to_a_given_time(world, ear, wav):
    world.audio.play_music(wav("rise.wav", 0.1, rising=True), loop_start=0.075)
    heard = sounding(ear.everything(12_000))[4410:]
    assert (min(heard), max(heard)) == pytest.approx((0.75 * LEVEL, LEVEL), abs=5)


def test_long_music_loses_no_frame(world, ear, wav):
    file = wav("long.wav", 12, rising=True)  # longer than the ring buffer
    world.audio.play_music(file, loop=False)
    ear.frame()
    ear.record(12 * 44100 + 30_000, 0)
    heard = [left for left in ear.everything(0) if left]
    assert heard == list(array("h", pe.Sound(file).value.data)[::2])


@pytest.mark.parametrize("pitch", [0.5, 1.5])
def test_pitch_changes_frequency_and_length(world, ear, sine, pitch):
    world.audio.play(sine(44100, 4410, 40), pitch=pitch)
    heard = sounding(ear.everything(10_000))
    assert len(heard) == pytest.approx(4410 / pitch, abs=10)
    assert impurity(heard[50:-50], 400 * pitch) < 20


def test_a_tone_pitched_past_hearing_does_not_alias(world, ear, sine):
    world.audio.play(sine(44100, 4410, 1800), pitch=2, loop=True)  # 36 kHz would come back as 8.1
    assert max(ear.everything(4000)[-2000:]) < 120


def test_a_sound_has_a_limit_of_voices_and_the_nearest_loops_are_heard(world, ear, wav):
    quiet = wav("quiet.wav", 0.05, LEVEL // 10)
    voices = [world.audio.play(quiet, loop=True) for _ in range(50)]
    assert ear.level() == (0.6, 0.6)
    for voice in voices[:48]:
        voice.stop()
    assert ear.level() == (0.2, 0.2)
    world.audio.stop()
    for x in (2000, 32, 1000):
        world.audio.play(quiet, loop=True, at=(x, 4), limit=1)
    assert ear.level() == (0.1, 0.1)


def test_many_loud_sounds_do_not_clip_or_distort_and_the_volume_recovers(world, ear, sine, hum):
    loud = sine(44100, 8820, 80, peak=30_000)
    for _ in range(50):
        world.audio.play(loud, limit=50)
    heard = sounding(ear.everything(10_000))
    assert 25_000 < max(map(abs, heard)) < 32_000
    assert impurity(heard[600:-600], 400) < 100
    world.audio.play(hum, loop=True)
    ear.everything(70_000)
    assert ear.level() == (1, 1)


def test_one_sound_at_full_scale_is_untouched(world, ear, wav):
    world.audio.play(wav("full.wav", 0.1, 32767))
    assert runs(ear.everything(5000)) == [(32767, 4410)]


def test_stopping_pausing_and_changing_volume_do_not_click(world, ear, hum):
    voice = world.audio.play(hum, loop=True)
    ear.level()
    for name, value in ("paused", True), ("paused", False), ("volume", 0.2), ("volume", 1):
        setattr(voice, name, value)
        ear.level()
    voice.stop()
    assert max(abs(b - a) for a, b in pairwise(sounding(ear.everything(0)))) < LEVEL / 100


def test_two_tracks_are_heard_in_a_crossfade_across_scenes(world, ear, wav):
    world.audio.play_music(wav("a.wav", 0.05)).pan = -1
    assert ear.level() == (1, 0)
    tune = wav("b.wav", 0.05)
    menu = world.scenes.replace(lambda menu: menu.audio.play_music(tune, crossfade=3 / 60))
    menu.audio.music.pan = 1
    assert [ear.level() for _ in range(3)] == [(0.866, 0.5), (0.5, 0.866), (0, 1)]


def test_a_layer_of_music_goes_on_under_a_menu_and_a_pause(world, ear, hum):
    world.audio.play(hum, loop=True, group="music")
    world.paused = True
    assert ear.level() == (1, 1)
    menu = world.scenes.push(lambda menu: None)
    assert ear.level() == (1, 1)
    menu.audio.stop("music")
    assert ear.level() == (0, 0)


@pytest.mark.parametrize("group", ["effects", "music"])
@pytest.mark.parametrize("when", ["before", "after", "with the picture"])
def test_a_fade_outlasts_its_scene(world, ear, hum, group, when):
    voice = world.audio.play(hum, loop=True, group=group, at=(32, 4))
    ear.frame()
    if when == "before":
        voice.stop(fade=4 / 60)
    world.scenes.replace(lambda menu: None, fade=8 / 60 if when == "with the picture" else 0)
    if when == "after":
        voice.stop(fade=4 / 60)
    assert [ear.level() for _ in range(4)] == [(level, level) for level in (0.75, 0.5, 0.25, 0)]
    assert not voice.playing


def test_quitting_from_a_menu_does_not_resume_the_levels_sounds(world, ear, wav):
    world.audio.play(wav("speech.wav", 3))
    ear.frame()
    world.scenes.push(lambda menu: None)
    assert ear.level() == (0, 0)
    world.scenes.pop()
    world.scenes.replace(lambda title: None)
    assert ear.level() == (0, 0)


def test_a_sound_that_the_ticks_have_outrun_can_still_be_stopped(world, ear, wav):
    world.audio.play(wav("speech.wav", 5))
    ear.frame()
    world.step(400)
    ear.frame()
    world.audio.stop()
    assert ear.level() == (0, 0)


def test_two_games_each_have_their_music(world, ear, wav):
    world.audio.play_music(wav("a.wav", 0.05), volume=0.5)
    with pe.Game(pe.World(), size=(8, 8), scale=1) as other:
        other.world.audio.play_music(wav("b.wav", 0.05))
        other.world.wait_for_resources()
        other.frame()
        assert ear.level() == (1.5, 1.5)


def frames_until(game, condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        game.frame()
        time.sleep(0.005)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_a_device_that_is_unplugged_and_comes_back_plays_the_loops_and_the_music(world, ear, wav, hum):
    """The device is a named pipe, whose reader leaves."""
    os.mkfifo(ear.file)
    world.audio.play(hum, loop=True)
    world.audio.play_music(wav("tune.wav", 0.05), volume=0.5)
    world.wait_for_resources()
    both = array("h", [LEVEL * 3 // 2] * 100).tobytes()

    def is_heard():
        with suppress(BlockingIOError):
            return both in os.read(pipe, 1 << 20)

    for _ in range(2):
        pipe = os.open(ear.file, os.O_RDONLY | os.O_NONBLOCK)
        try:
            frames_until(ear.game, is_heard)
        finally:
            os.close(pipe)
        frames_until(ear.game, lambda: not ear.game._platform._speakers._channels)
    pipe = os.open(ear.file, os.O_RDONLY | os.O_NONBLOCK)  # so that the last attempt ends
    ear.game.close()
    os.close(pipe)


def test_a_device_that_is_plugged_in_late_is_used(world, ear, hum, tmp_path, monkeypatch):
    ear.file = tmp_path / "later" / "heard.raw"
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(ear.file))
    world.audio.play(hum, loop=True)
    with pytest.warns(RuntimeWarning, match="no audio device"):
        ear.frame()
    ear.file.parent.mkdir()
    frames_until(ear.game, lambda: ear.size() and any(ear.file.read_bytes()))
    assert ear.level() == (1, 1)
