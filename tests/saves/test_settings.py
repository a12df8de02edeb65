"""Settings are a text file that a player may edit, and get wrong."""

import enum
import os
import tomllib
from dataclasses import field
from typing import ClassVar, Literal

import pytest

import pyengine as pe
from pyengine.saves.settings import game_of, settings_for


class Mode(enum.Enum):
    EASY = 1
    HARD = 2


class Aid(enum.Flag):
    AIM = 1
    MAP = 2


class Options(pe.Settings):
    volume: float = 0.8
    lives: int = 3
    fullscreen: bool = False
    name: str = "Ann"
    mode: Mode = Mode.EASY
    aids: Aid = Aid(0)
    size: tuple[int, int] = (320, 180)
    recent: list[str] = []
    seen: set[Mode] = field(default_factory=set)
    limit: "int | None" = 60
    scaling: Literal["whole", "fit"] = "whole"
    tint: pe.Color = "red"
    keys: dict[str, tuple[str, ...]] = {"jump": ("space",), "fire": ("x",)}
    best: dict[int, dict[Mode, float]] = {}
    VERSION: ClassVar[object] = object()
    dirty: bool = pe.transient(False)


@pytest.fixture(autouse=True)
def file(tmp_path, monkeypatch):
    for variable in ("XDG_DATA_HOME", "APPDATA", "HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    pe.user_folder("game").mkdir(parents=True)
    return pe.user_folder("game") / "settings.toml"


def opened_with_warning(cause):
    with pytest.warns(UserWarning, match=cause) as caught:
        options = Options.open("game")
    assert options.problems == tuple(str(warning.message) for warning in caught)
    assert str(options.path) in options.problems[0]
    return options


def test_with_no_file_every_field_has_a_default_of_its_own(file):
    Options.open("game").keys["jump"] = ()
    assert (Options.open("game").keys["jump"], file.exists()) == (("space",), False)


def test_every_kind_of_value_comes_back():
    values = {
        "volume": 1e-7,
        "lives": -(2**70),
        "fullscreen": True,
        "name": 'Zoë "語" #\\\n\x7f\0😀',
        "mode": Mode.HARD,
        "aids": Aid.AIM | Aid.MAP,
        "size": (1, 2),
        "recent": ["a"],
        "seen": set(Mode),
        "limit": None,
        "scaling": "fit",
        "tint": (1, 2, 3),
        "best": {1: {Mode.HARD: 2.5}},
        "keys": {"jump": ("k", "l"), "a.b = c": ()},
    }
    options = Options.open("game")
    for name, value in values.items():
        setattr(options, name, value)
    options.save()
    again = Options.open("game")
    assert {name: getattr(again, name) for name in values} == values


CLEAN = '# Mine\nvolume = 1  # loud\nname = "Zoë"\n\n[keys]\n# left hand\njump = ["k"]\n'


@pytest.mark.parametrize(
    "text", [CLEAN, "\ufeff" + CLEAN, CLEAN.replace("\n", "\r\n"), CLEAN.strip(), CLEAN.replace(" = ", "\t=")]
)
def test_a_file_is_read_however_an_editor_saved_it_and_keeps_its_comments(file, text):
    file.write_bytes(text.encode())
    options = Options.open("game")
    assert (repr(options.volume), options.name, options.lives) == ("1.0", "Zoë", 3)
    assert options.keys == {"jump": ("k",), "fire": ("x",)}
    options.volume = 0.5
    options.save()
    saved = file.read_text(encoding="utf-8")
    assert saved.startswith("# Mine\nvolume = 0.5  # loud\n") and '# left hand\njump = ["k"]' in saved


def test_unknown_keys_and_edits_made_during_play_survive_a_save(file):
    options = Options.open("game")
    text = "lives = 9\nborn = 1979-05-27\nmod.a = [{ b = inf }]\nnote = '''\n# x\n'''\n[[slot]]\nn = 1\n"
    file.write_text(text)
    options.volume = 0.1
    options.save()
    assert tomllib.loads(file.read_text()).items() >= (tomllib.loads(text) | {"volume": 0.1}).items()
    assert os.listdir(file.parent) == [file.name]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"lives = 5\nvolume = 0,5\n", "not valid TOML.*line 2"),
        ('\nname = "Zoë"'.encode("cp1252"), "line 2 is not UTF-8"),
        ("lives = 5".encode("utf-16"), "not UTF-8"),
        (b"\0" * 99, "not valid TOML"),
        (b"a = " + b"[" * 9999, "not valid TOML"),
        (b"#" * (2**20 + 1), "over the limit"),
    ],
    ids=range(6),
)
def test_a_damaged_file_gives_the_defaults_and_is_kept(file, content, cause):
    for number in (1, 2):
        file.write_bytes(content)
        options = opened_with_warning(cause)
        assert options.lives == 3
        options.save()
        assert file.with_name(f"settings.{number}.bak").read_bytes() == content
        assert Options.open("game").problems == ()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('volume = "loud"', "volume is wrong: 'loud' is not a number"),
        ("volume = nan", "not a number"),
        ("volume = true", "not a number"),
        ("fullscreen = 1", "not true or false"),
        ('mode = "hard"', "not one of 'EASY', 'HARD'"),
        ("size = [1]", "not a list of 2 values"),
        ("limit = 1.5", "not a whole number"),
        ('keys.jump = "k"', "keys.jump is wrong"),
        ("keys = 1", "not a table"),
    ],
)
def test_a_wrong_value_spoils_no_other_and_stays_in_the_file(file, line, cause):
    file.write_text(f"lives = 5\n{line}\n")
    options = opened_with_warning(cause)
    assert repr(options) == repr(Options(lives=5))
    options.save()
    opened_with_warning(cause)


def test_a_wrong_value_is_copied_before_the_game_replaces_it(file):
    file.write_text('volume = "loud"')
    options = opened_with_warning("volume")
    options.volume = 1
    options.save()
    assert (Options.open("game").volume, file.with_suffix(".1.bak").read_text()) == (1, 'volume = "loud"')


def test_a_file_that_cannot_be_read_locks_nobody_out(file):
    file.mkdir()
    with pytest.raises(pe.SaveError, match="folder"):
        opened_with_warning("folder").save()


@pytest.mark.parametrize(
    ("name", "value"),
    [("lives", "3"), ("name", "\ud800"), ("recent", [print]), ("name", "a" * 2**20)],
    ids=range(4),
)
def test_what_would_not_read_back_is_refused_before_the_file_is_touched(file, name, value):
    file.write_text("lives = 5")
    options = Options.open("game")
    setattr(options, name, value)
    with pytest.raises(pe.SaveError, match=r"settings\.toml"):
        options.save()
    assert file.read_text() == "lives = 5"


def test_mistakes_in_the_class_are_explained():
    with pytest.raises(pe.EngineError, match="needs a default"):
        type("Bad", (pe.Settings,), {"__annotations__": {"a": int}})
    with pytest.raises(pe.EngineError, match="redefines 'save'"):
        type("Bad", (pe.Settings,), {"__annotations__": {"save": bool}, "save": True})
    with pytest.raises(pe.EngineError, match="cannot be a setting"):
        type("Bad", (pe.Settings,), {"__annotations__": {"a": list[bytes]}, "a": []}).open("game")
    with pytest.raises(pe.EngineError, match="open"):
        Options().save()


class Holder(pe.Component):
    options: Options


def test_settings_are_no_part_of_a_worlds_state():
    world, options = pe.World(), Options.open("game")
    holder = world.add(Holder(options))
    snapshot, digest = world.snapshot(), world.digest()
    options.volume = 0.1
    assert world.digest() == digest
    world.restore(snapshot)
    assert (holder.options, options.volume) == (options, 0.1)
    assert settings_for(Options, game_of(options)) is options


def test_saving_one_entry_of_a_dict_keeps_the_players_edit_of_another():
    class Keys(pe.Settings):
        keys: dict[str, str] = {"jump": "a", "fire": "b"}

    options = Keys.open("two edits")
    options.save()
    options.path.write_text('[keys]\njump = "z"\nfire = "b"\n')
    options.keys["fire"] = "q"
    options.save()
    assert Keys.open("two edits").keys == {"jump": "z", "fire": "q"}
