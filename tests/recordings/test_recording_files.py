"""What is wrong with a recording is said before anything is played, and no other file is ever lost to one."""

import re
from dataclasses import replace
from pathlib import Path

import diary
import pytest

import pyengine as pe
from pyengine.recordings import recorder
from pyengine.recordings.format import CONTAINER

SOUND = Path(__file__).with_name("diary-v1.rec").read_bytes()
START = b'["start","0","main.py","here"]\n'
GAME = b'["game",1,60,64,8,false]\n'


def refusal(file):
    with pytest.raises(pe.SaveError) as raised:
        pe.replay(file, lambda world: pytest.fail("it began to play"))
    assert str(file) in str(raised.value)
    return str(raised.value)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (SOUND[:20], "truncated"),
        (SOUND[:-1], "truncated"),
        (SOUND + b"\n", "altered"),
        (SOUND[:99] + bytes([SOUND[99] ^ 1]) + SOUND[100:], "altered"),
        (b"import pyengine as pe\n" * 9, "not a pyengine recording"),
    ],
    ids=range(6),
)
def test_a_damaged_or_foreign_file_is_refused(file, content, cause):
    file.write_bytes(content)
    assert cause in refusal(file)


def test_a_missing_or_newer_or_larger_recording_is_refused(file):
    assert re.search("No such file|cannot find|not found", refusal(file))
    replace(CONTAINER, version=3).write(file, START + GAME)
    assert "version 3, newer" in refusal(file)
    CONTAINER.write(file, START + GAME)
    data = file.read_bytes()
    file.write_bytes(data[:20] + (CONTAINER.limit + 1).to_bytes(8, "little") + data[28:])
    assert "over the limit" in refusal(file)


@pytest.mark.parametrize(
    "line",
    [
        b"",
        b"\xff",
        b"[]",
        b"[[]]",
        b"[" * 5000,
        b'["jump"]',
        b'["tick"]',
        b'["tick","not hex!"]',
        b'["key","no_such_key",0,1.0]',
        b'["key","a",17,1.0]',
        b'["key","a",0,NaN]',
        b'["point",Infinity,0.0]',
        b'["text",5]',
        b'["text","' + b"a" * 20000 + b'"]',
        b'["action","jump",0,1.0]',
        b'["game",1,0,64,8,false]',
        b'["game",1,1e15,64,8,false]',
        rb'["game","\ud800",60,64,8,false]',
        START.strip(),
    ],
    ids=lambda line: ascii(line[:24]),
)
def test_a_bad_line_under_a_good_checksum_is_refused_by_its_number(file, line):
    CONTAINER.write(file, START + GAME + b'["tick",null]\n' + line + b"\n")
    assert "line 4 is" in refusal(file)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "no 'start'"), (GAME, "no 'start'"), (START, "no game"), (START + b'["tick",null]', "misplaced")],
)
def test_lines_out_of_order_are_refused(file, content, cause):
    CONTAINER.write(file, content)
    assert cause in refusal(file)


def test_a_seed_that_is_not_text_is_refused(file):
    CONTAINER.write(file, START.replace(b'"0"', rb'"\ud800"') + GAME)
    assert "line 1 is" in refusal(file)


def test_a_save_is_no_recording(file):
    pe.World().save(file)
    assert "not a pyengine recording" in refusal(file)


def test_the_command_refuses_in_one_line(run, file):
    file.write_bytes(SOUND[:-9])
    message = f"pyengine: cannot load the recording '{file}': it is truncated: 9 bytes are missing\n"
    assert run("--replay", file) == (1, [], message)


def test_recording_never_replaces_another_kind_of_file(run, file):
    file.write_text("my notes")
    for place in (file, file / "inside.rec", file.parent):
        status, printed, errors = run("--record", place, "--ticks", 1)
        assert (status, printed) == (1, [])
        assert errors.startswith(f"pyengine: cannot record to '{place}'")
    assert file.read_text() == "my notes"


def test_a_script_that_makes_no_game_leaves_the_last_recording(run, file):
    file.write_bytes(SOUND)
    assert run("--record", file, source="def broken(:")[0] == 1
    assert file.read_bytes() == SOUND


def test_at_the_limit_the_game_goes_on_and_the_recording_is_whole(run, file, monkeypatch):
    monkeypatch.setattr(recorder, "CONTAINER", replace(CONTAINER, limit=400))
    status, printed, errors = run("--record", file, "--ticks", 50)
    assert (status, printed) == (0, ["50 ended '' 0.000"])
    kept = pe.replay(file, diary.setup).tick
    assert (
        errors == f"warning: the recording ends at tick {kept}, since it has reached the limit of 400 bytes\n"
    )


def test_recording_keeps_the_recordings_that_were_there(run, file):
    file.write_bytes(SOUND)
    errors = [run("--record", file, "--ticks", ticks)[2] for ticks in (1, 2)]
    assert "play.1.rec" in errors[0] and file.with_name("play.1.rec").read_bytes() == SOUND
    assert [pe.replay(path, diary.setup).tick for path in (file.with_name("play.2.rec"), file)] == [1, 2]
