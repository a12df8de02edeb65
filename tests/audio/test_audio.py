"""Sound as the model sees it, with no device."""

import gc
import math
import weakref
from pathlib import Path

import pytest

import pyengine as pe

MEDIA = Path(__file__).parents[1] / "media"


@pytest.fixture
def beep(world, wav):
    sound = pe.Sound(wav("beep.wav", 0.5))
    world.preload(sound)
    world.wait_for_resources()
    return sound


def test_a_sound_lasts_its_length_in_ticks_and_a_loop_until_stopped(world, beep):
    once, loop = world.audio.play(beep), world.audio.play(beep, loop=True)
    world.step(29)
    assert once.playing
    world.step()
    assert (once.playing, loop.playing) == (False, True)
    world.step(30)
    loop.stop()
    world.step()
    assert (loop.playing, once.seconds, loop.seconds) == (False, 0.5, 1)


def test_volumes_and_fades_multiply(world, beep):
    audio = world.audio
    audio.add_group("speech")
    audio.set_volume("master", 0.5)
    audio.set_volume("effects", 0)
    audio.set_volume("speech", 0, fade=2)
    voice = audio.play(beep, loop=True, group="speech", volume=0.8, fade=2, pan=0.25)
    world.step(60)
    assert (audio.volume("speech"), voice.volume) == (0.5, 0.8)
    assert voice.levels == pytest.approx((0.075, 0.1))


def test_stopping_fades_out_whatever_is_done_to_the_volume(world, beep):
    voice = world.audio.play(beep, loop=True)
    world.audio.stop("effects", fade=1)
    world.step(30)
    voice.volume = 1
    voice.stop(fade=10)
    assert voice.levels == (0.5, 0.5)
    world.step(30)
    assert not voice.playing


@pytest.mark.parametrize(
    ("x", "y", "levels"),
    [(0, 0, (1, 1)), (50, 0, (0.5, 1)), (-150, 0, (0.5, 0)), (0, 150, (0.5, 0.5)), (math.nan, 0, (0, 0))],
)
def test_a_position_pans_and_dims_a_sound_around_the_camera(world, beep, x, y, levels):
    world.spawn(pe.Transform(1000, 1000), pe.Camera())
    bee = world.spawn()
    voice = world.audio.play(beep, at=bee, reach=200)
    bee.transform.x, bee.transform.y = 1000 + x, 1000 + y
    assert voice.levels == pytest.approx(levels)


def test_a_listener_hears_in_place_of_the_camera(world, beep):
    world.audio.listener = world.spawn(pe.Transform(5000, 0))
    voice = world.audio.play(beep, at=(5000, 0))
    assert voice.levels == (1, 1)
    world.audio.listener.destroy()
    assert voice.levels == (0, 0)


def test_a_loop_ends_with_its_entity_and_a_last_cry_does_not(world, beep):
    rat = world.spawn(pe.Transform(160, 90))
    loop = world.audio.play(beep, at=rat, loop=True)
    rat.destroy()
    cry = world.audio.play(beep, at=rat)
    world.step(2)
    assert (loop.playing, cry.levels) == (False, (1, 1))


def test_a_speaker_follows_its_fields_and_fades_after_its_entity(world, beep):
    bee = world.spawn(pe.Transform(160, 90), pe.Speaker(fade=0.5))
    speaker = bee[pe.Speaker]
    assert not speaker.playing
    speaker.sound = beep
    world.step(60)
    speaker.volume = 0.5
    world.step()
    assert speaker.playing
    voice = speaker.voice
    bee.destroy()
    world.step(15)
    assert (speaker.playing, voice.levels) == (False, pytest.approx((0.25, 0.25)))


def test_a_pause_holds_sounds_but_not_music_or_what_begins_in_it(world, beep):
    before, music = world.audio.play(beep), world.audio.play_music(beep.path)
    world.paused = True
    during, placed = world.audio.play(beep), world.audio.play(beep, at=(0, 0))
    world.step(15)
    assert (before.seconds, placed.seconds, music.seconds, during.seconds) == (0, 0, 0.25, 0.25)


def test_a_paused_voice_waits_where_it_is(world, beep):
    voice = world.audio.play(beep)
    world.step(15)
    voice.paused = True
    world.step(100)
    voice.paused = False
    assert (voice.playing, voice.seconds) == (True, pytest.approx(0.25))


def test_new_music_waits_for_the_old_to_fade_and_the_same_goes_on(world, wav):
    path = wav("a.wav", 0.1)
    first = world.audio.play_music(path)
    assert world.audio.play_music(path) is first
    second = world.audio.play_music(wav("b.wav", 0.1), fade=1)
    assert world.audio.music is second
    heard = []
    for _ in range(4):
        world.step(30)
        heard.append((first.levels[0], second.levels[0]))
    assert heard == [(0.5, 0), (0, 0), (0, 0.5), (0, 1)]
    second.stop(fade=1)
    assert world.audio.music is None


def test_a_stack_of_worlds_shares_its_music_and_volumes(world, beep):
    music = world.audio.play_music(beep.path)
    world.step(60)
    world.audio.set_volume("music", 0, fade=2)
    options = world.scenes.push(lambda options: options.audio.set_volume("effects", 0.3))
    options.step(30)
    assert options.audio.music is music
    world.scenes.pop()
    world.step(30)
    assert (world.audio.volume("effects"), world.audio.volume("music"), music.seconds) == (0.3, 0.5, 2)


def test_a_pushed_world_brings_the_music_that_it_began(world, wav):
    old = world.audio.play_music(wav("a.wav", 0.1))
    level = pe.World()
    new = level.audio.play_music(wav("b.wav", 0.1))
    world.scenes.push(level).step(6)
    assert (old.playing, world.audio.music, new.seconds) == (False, new, 0.1)


def test_pitch_changes_how_long_a_sound_lasts(world, beep):
    voice = world.audio.play(beep, pitch=0.5)
    world.step(30)
    voice.pitch = 2.5
    world.step(5)
    assert voice.playing
    world.step()
    voice.pitch = 0.1
    assert (voice.playing, voice.seconds) == (False, pytest.approx(0.6))


def test_pitch_varies_alike_after_a_restore_and_leaves_the_games_random_numbers(world, beep):
    def pitches():
        found = []
        for _ in range(10):
            world.step()
            found += [world.audio.play(beep, pitch=2, pitch_variation=0.1).pitch for _ in range(3)]
        return found

    snapshot, state, first = world.snapshot(), world.random.getstate(), pitches()
    assert len(set(first)) == 30 and 1.8 <= min(first) < 1.9 < 2.1 < max(first) <= 2.2
    assert world.random.getstate() == state
    world.restore(snapshot)
    assert pitches() == first


def test_music_that_does_not_loop_lasts_its_intro_and_itself(world, wav):
    music = world.audio.play_music(wav("a.wav", 0.25), intro=wav("intro.wav", 0.5), loop=False)
    world.wait_for_resources()
    world.step(44)
    assert music.playing
    world.step()
    assert (music.playing, world.audio.music) == (False, None)


def test_every_camera_of_a_split_screen_hears(world, beep):
    world.spawn(pe.Transform(0, 0), pe.Camera(viewport=(0, 0, 0.5, 1)))
    world.spawn(pe.Transform(5000, 0), pe.Camera(viewport=(0.5, 0, 1, 1)))
    levels = [world.audio.play(beep, at=(x, 0), reach=200).levels for x in (0, 2500, 5050)]
    assert levels == [(1, 1), (0, 0), (0.5, 1)]


@pytest.mark.parametrize("change", ["replace", "clear"])
def test_the_voices_of_a_scene_that_has_left_come_to_an_end(world, beep, change):
    once, loop = world.audio.play(beep), world.audio.play(beep, loop=True)
    getattr(world.scenes, change)(lambda menu: None)
    world.scenes.step(29)
    assert (once.playing, loop.playing, loop.levels) == (True, False, (0, 0))
    world.scenes.step()
    assert not once.playing
    world.scenes.push(world)
    assert (once.playing, loop.playing) == (False, True)


def test_sounds_played_by_path_are_kept_only_while_recent(world, wav):
    samples = wav("first.wav", 0.01).read_bytes()[:40] + b"\xff" * 4 + bytes(4 << 20)
    loaded = []
    for line in range(6):
        (file := wav(f"{line}.wav", 0)).write_bytes(samples)  # 8 MiB when decoded
        voice = world.audio.play(file)
        world.wait_for_resources()
        loaded.append(weakref.ref(voice._source.value))
        voice.stop()
        world.step()
    gc.collect()
    assert [value() is not None for value in loaded] == [False, False, True, True, True, True]
    file.unlink()
    world.audio.play(file)
    world.wait_for_resources()


def test_a_file_that_the_game_has_loaded_is_not_read_again_by_path(world, beep):
    beep.path.unlink()
    voice = world.audio.play(beep.path)
    world.wait_for_resources()
    assert voice.playing


def test_a_save_does_not_depend_on_what_has_been_played(world, wav, tmp_path):
    world.step(60)
    world.save(tmp_path / "silent.sav")
    other = pe.World(seed=1, compile=world.compile, assets=world.assets)
    kept = other.audio.play(wav("a.wav", 0.1)), other.audio.play_music(wav("b.wav", 0.1), loop=False)
    other.audio.play(pe.Sound(wav("c.wav", 0.1)))
    other.wait_for_resources()
    other.step(60)
    other.save(tmp_path / "played.sav")
    assert not any(voice.playing for voice in kept)
    assert (tmp_path / "played.sav").read_bytes() == (tmp_path / "silent.sav").read_bytes()


def test_ended_sounds_do_not_pile_up(world, beep):
    for _ in range(2000):
        world.audio.play(beep.path)
        world.step()
    assert len(world.audio._voices) < 300


@pytest.mark.parametrize("suffix", ["ogg", "opus", "mp3", "flac"])
def test_music_is_kept_as_its_file_and_knows_its_length(suffix):
    file = MEDIA / f"tone.{suffix}"
    assert pe.Music(file).value.data == file.read_bytes()
    assert pe.Music(file).value.duration == pytest.approx(pe.Sound(file).value.duration, abs=0.08)


@pytest.mark.parametrize("play", ["play", "play_music"])
@pytest.mark.parametrize("name", ["missing.wav", "orange.bmp"])
def test_a_file_that_cannot_be_played_is_reported_once_and_ends(world, play, name):
    voice = getattr(world.audio, play)(MEDIA / name, loop=True)
    with pytest.raises(pe.ResourceError, match=name):
        world.wait_for_resources()
    world.step()
    assert not voice.playing


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda audio: audio.play("a.wav", group="efects"), "did you mean 'effects'"),
        (lambda audio: audio.play("a.wav", lop=True), "did you mean 'loop'"),
        (lambda audio: audio.play("a.wav", volume=100), "from 0 to 1"),
        (lambda audio: audio.play("a.wav", at=5), "an entity or an"),
        (lambda audio: audio.play(pe.Music("a.ogg")), r"play_music\(\)"),
        (lambda audio: audio.play_music("a.ogg", fade=-1), "0 or more"),
        (lambda audio: audio.play("a.wav", pitch=0), "from 0.1 to 10"),
        (lambda audio: audio.play("a.wav", limit=0), "1 or more"),
        (lambda audio: audio.play_music("a.ogg", fade=1, crossfade=1), "not both"),
        (lambda audio: audio.play_music("a.ogg", intro=3), "give a path"),
        (lambda audio: audio.set_volume("music", math.nan), "from 0 to 1"),
        (lambda audio: pe.Speaker("a.wav", volume=2), r"Speaker\.volume"),
    ],
)
def test_a_mistake_names_its_fix_and_plays_nothing(world, mistake, words):
    with pytest.raises(pe.EngineError, match=words):
        mistake(world.audio)
    world.wait_for_resources()
    assert world.audio.music is None
