"""A save opens after the game has been moved, and after its files have been renamed or lost."""

import shutil
import zlib
from pathlib import Path

import pytest
from forgery import put_together, seal, take_apart

import pyengine as pe
from pyengine.saves import folders

SVG = '<svg width="16" height="8"><rect width="16" height="8" fill="red"/></svg>'


class Door(pe.Component):
    to: object = None


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.setattr(folders, "_moves", {})
    (tmp_path / "game/art").mkdir(parents=True)
    (tmp_path / "game/art/bush.svg").write_text(SVG)
    return tmp_path / "game"


def test_paths_within_the_game_move_with_it_and_others_do_not(game, tmp_path):
    def places(folder):
        return [
            folder,
            folder / "art/bush.svg",
            {str(folder / "new.txt"): 1},
            tmp_path / "game-notes",
            Path("a"),
        ]

    world = pe.World(assets=game)
    world.add(Door(places(game)))
    world.save(tmp_path / "a.sav")
    assert zlib.decompress((tmp_path / "a.sav").read_bytes()[60:]).count(bytes(game) + b"/") == 0
    loaded = pe.World.load(tmp_path / "a.sav", assets=game.rename(tmp_path / "moved"))
    assert loaded.one(Door).to == places(tmp_path / "moved")
    assert loaded.digest() == world.digest()


def test_a_version_1_save_finds_its_paths_in_the_moved_game(game, tmp_path):
    saved = Path(__file__).with_name("absolute-path-v1.sav")  # by the first release; never write it again
    assert pe.World.load(saved, assets=game).one(Door).to == [
        game / "art/bush.svg",
        Path("/nowhere/else.txt"),
    ]


def saved_with_media(game, wav):
    shutil.copy(wav("hum.wav", 0.5), game / "art")
    world = pe.World(assets=game)
    world.spawn(pe.Transform(4, 4), pe.Sprite(pe.Sheet("art/bush.svg", 8), frame=1))
    world.add(Door([pe.Sound("art/hum.wav"), pe.Music("art/hum.wav"), game / "art/bush.svg"]))
    world.wait_for_resources()
    world.save(game / "a.sav")
    return world.digest()


def test_missing_pictures_and_sounds_are_reported_and_the_game_plays_on(game, wav):
    digest = saved_with_media(game, wav)
    shutil.rmtree(game / "art")
    with pytest.warns(RuntimeWarning, match=r"a\.sav.*(bush\.svg|hum\.wav).*moved_files") as reports:
        world = pe.World.load(game / "a.sav")
    sound, music, _ = world.one(Door).to
    assert (len(reports), world.digest()) == (3, digest)
    assert (world.one(pe.Sprite).image.frame_count, sound.value.duration, music.value.duration) == (
        2,
        0.5,
        0.5,
    )
    world.audio.play(sound)
    with pe.Game(world, headless=True) as shown:
        shown.run(ticks=3)


def test_a_stand_in_cannot_be_forged_huge(game, wav):
    saved_with_media(game, wav)
    shutil.rmtree(game / "art")
    document, blob = take_apart(game / "a.sav")
    for entry in document["values"]:
        if entry[0] == "resource" and len(entry[-1]) == 2:
            entry[-1] = [10**6, 10**6]
    with pytest.raises(pe.SaveError, match="256 MiB"):
        pe.World.load(put_together(game / "a.sav", document, blob))
    with pytest.raises(pe.SaveError, match="malformed"):
        pe.save_info(seal(game / "a.sav", b"\x08\0\0\0\4\0\0\0{{{{"))


def test_renamed_files_and_folders_can_be_declared(game, wav):
    saved_with_media(game, wav)
    (game / "art").rename(game / "media")
    (game / "media/bush.svg").rename(game / "media/shrub.svg")
    pe.moved_files({"art": "media", "media/bush.svg": "media/shrub.svg"})
    world = pe.World.load(game / "a.sav")
    sound, _, path = world.one(Door).to
    assert (world.one(pe.Sprite).image.path, path) == (game / "media/shrub.svg",) * 2
    assert sound.path == game / "media/hum.wav"


class Options(pe.Settings):
    volume: float = 1.0


def test_settings_and_the_users_folder_are_those_of_whoever_loads(tmp_path, monkeypatch):
    def become(user):
        for variable in ("XDG_DATA_HOME", "APPDATA", "HOME"):
            monkeypatch.setenv(variable, str(tmp_path / user))
        return [Options.open("Quest"), pe.user_folder("Quest") / "1.sav"]

    world = pe.World()
    world.add(Door(become("first")))
    world.save(tmp_path / "a.sav")
    digest = world.digest()
    options, slot = become("second")
    options.volume = 0.5
    loaded = pe.World.load(tmp_path / "a.sav")
    assert loaded.one(Door).to[0] is options
    assert (options.volume, loaded.one(Door).to[1], loaded.digest()) == (0.5, slot, digest)
