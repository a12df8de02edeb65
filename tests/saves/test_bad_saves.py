"""A bad file raises an error that names it and the cause, and changes nothing."""

import pickle
import struct
import sys
from functools import partial

import pytest
from forgery import put_together, seal, take_apart, try_mangled

import pyengine as pe


class Crate(pe.Component):
    value: object = None
    full: bool = False


@pytest.fixture
def saved(tmp_path):
    world = pe.World(1)
    world.spawn(Crate("marker"), name="top", parent=world.spawn(Crate(), name="bottom"))
    world.save(tmp_path / "slot.sav")
    return tmp_path / "slot.sav"


def refused(file, cause, error=pe.SaveError):
    world = pe.World()
    entity = world.spawn(Crate([1]))
    digest = world.digest()
    for load in (pe.World.load, world.restore):
        with pytest.raises(error, match=rf"{file.name}'.*{cause}"):
            load(file)
    assert entity.alive
    assert world.digest() == digest


def holding(file, *entries, definition=None):
    """With the first entry as a crate's value. In entries, `[-n]` is the nth and `-1` the definition."""
    document, blob = take_apart(file)
    first = len(document["values"])
    document["definitions"].append(definition or {})

    def resolved(part):
        if isinstance(part, list) and part and part[0] < 0:
            return [first - part[0] - 1]
        return len(document["definitions"]) - 1 if part == -1 else part

    document["values"] += [list(map(resolved, entry)) for entry in entries]
    document["pools"][1]["attributes"][0][1]["value"] = [first]
    return put_together(file, document, blob)


def test_a_truncated_file(saved):
    whole = saved.read_bytes()
    for length in (0, 3, 8, 40, 60, 61, len(whole) // 2, len(whole) - 1):
        saved.write_bytes(whole[:length])
        refused(saved, "truncated" if length else "empty")


def test_any_altered_byte(saved):
    whole = saved.read_bytes()
    for at in (*range(64), *range(64, len(whole), 97), len(whole) - 1):
        saved.write_bytes(whole[:at] + bytes([whole[at] ^ 16]) + whole[at + 1 :])
        refused(saved, "altered" if at >= 28 else "")
    saved.write_bytes(whole + b"\n")
    refused(saved, "altered")


@pytest.mark.parametrize("content", [b"\x89PNG\r\n\x1a\n" * 20, b'{"level": 1}', pickle.dumps(print)])
def test_a_foreign_file(saved, content):
    saved.write_bytes(content)
    refused(saved, "not a pyengine save")


def test_a_newer_file(saved):
    refused(seal(saved, b"whatever comes next", version=3), "version 3, newer.*upgrade")


def test_a_missing_file_and_a_folder(tmp_path):
    refused(tmp_path / "none.sav", "No such file|cannot find|not found", FileNotFoundError)
    refused(tmp_path, "folder")
    with pytest.raises(pe.SaveError, match="folder"):
        pe.World().save(tmp_path)


def test_sizes_and_nesting_have_limits(saved):
    whole = saved.read_bytes()

    def chain(*links):
        saved.write_bytes(whole)
        return holding(saved, *links, ["tuple"])

    refused(chain(*(["tuple", [-n - 2]] for n in range(5000))), "100 deep", pe.LimitError)
    inner_first = ["list", *([-n] for n in range(300, 1, -1))]
    refused(chain(inner_first, *(["tuple", [-n - 3]] for n in range(300))), "100 deep", pe.LimitError)
    doubling = (["tuple", [-n - 3], [-n - 3]] for n in range(80))
    refused(chain(["set", None, [-2]], *doubling), "key.*100,000", pe.LimitError)
    refused(chain(["list", *([-n - 2] for n in range(50))], *[["bytes", 0, 2000]] * 50), "over and over")
    refused(seal(saved, b"x", size=2**40), "limit", pe.LimitError)
    refused(seal(saved, struct.pack("<II", 0, 2**31)), "limit", pe.LimitError)
    refused(seal(saved, bytes(10**6), size=10), "stated size")
    refused(seal(saved, struct.pack("<II", 0, 400_000) + b"[" * 200_000 + b"]" * 200_000), "nests too deeply")


@pytest.mark.parametrize(
    ("module", "name"),
    [
        ("this", "s"),
        ("os", "getcwd"),
        ("builtins", "eval"),
        ("python", "eval"),
        ("subprocess", "Popen"),
        ("pytest", "console_main"),
        ("pyengine", "run"),
        ("pyengine", "World"),
        ("pyengine.tools.cli", "_parser"),
        (__name__, "pickle.loads"),
        (__name__, "partial"),
        (__name__, "Crate.__init__"),
    ],
)
def test_it_can_name_only_the_games_own_code_and_imports_nothing(saved, module, name):
    holding(saved, ["definition", -1], definition={"module": module, "name": name})
    refused(saved, "has not defined")
    assert "this" not in sys.modules


@pytest.mark.parametrize("name", ["save", "restore", "load", "__init__", "_successor"])
def test_it_cannot_name_the_worlds_dangerous_methods(saved, name):
    refused(holding(saved, ["method", [-2], name], ["part", "world"]), "not allowed")


def _set(*path, to):
    def change(document, blob):
        for key in path[:-1]:
            document = document[key]
        document[path[-1]] = to

    return change


def _overwrite(*path, code, numbers):
    def change(document, blob):
        for key in path:
            document = document[key]
        blob[document[0] : sum(document)] = struct.pack(f"<{len(numbers)}{code}", *numbers)

    return change


_rows = partial(_overwrite, "pools", 1, "rows", code="i")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (_rows(numbers=(0, 0)), "two Crate"),
        (_rows(numbers=(0, 2**30)), ""),
        (_overwrite("pools", 0, "rows", code="i", numbers=(1, 0)), "do not agree"),
        (_overwrite("entities", "ids", code="q", numbers=(2, 1)), "ids are out of order"),
        (_overwrite("entities", "kind_of", code="i", numbers=(0, -1)), "out of range"),
        (_overwrite("pools", 1, "columns", "full", 1, code="q", numbers=(0, 2)), "neither true nor false"),
        (_set("pools", 0, "columns", "x", 1, 1, to=8), "right size"),
        (_set("entities", "kinds", 0, to=[]), "do not agree"),
        (_set("entities", "kinds", 0, to=[1, 1]), "two components"),
        (_set("entities", "traits", 1, 5, to=[0]), "own ancestor"),
        (_set("entities", "traits", 1, 5, to=[1]), "two parents"),
        (_set("mail", "dying", to=[1, 1]), "dies twice"),
        (_set("next_id", to=2), "ids are out of order"),
        (_set("tick", to=-1), "out of range"),
        (_set("tick_rate", to=0), "tick rate"),
        (_set("input", to=None), "input"),
    ],
)
def test_a_wrong_layout_under_a_right_checksum(saved, change, cause):
    document, blob = take_apart(saved)
    assert len(pe.World.load(put_together(saved, document, blob))) == 2
    change(document, blob)
    refused(put_together(saved, document, blob), f"malformed.*{cause}")


@pytest.mark.parametrize("name", ["_later", "tweens", "scripts"])
def test_malformed_timers_are_found_late_and_still_change_nothing(saved, name):
    world = pe.World()
    world.after(1, print)
    world.save(saved)
    document, blob = take_apart(saved)
    document["managers"][0][1][name] = "text"
    refused(put_together(saved, document, blob), "malformed")


def test_mangled_saves_are_refused_or_played_without_a_crash(tmp_path):
    assert 20 < try_mangled(tmp_path, 60, "test") < 60
