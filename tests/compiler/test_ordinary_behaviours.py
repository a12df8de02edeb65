"""The benchmark's ordinary game code gives the same results on the engine as on plain Python objects."""

import sys
from pathlib import Path

import pytest

import pyengine as pe

with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(Path(__file__).parents[2])
    from benchmarks.ordinary.compare import describe, first_difference, first_difference_from
    from benchmarks.ordinary.plain import stand_in
    from benchmarks.ordinary.pypy import PyPy, find_pypy
    from benchmarks.ordinary.rehearsal import Rehearsal
    from benchmarks.ordinary.session import TIMED_ROUNDS, WARM_ROUNDS, Session, Size, behaviours

BEHAVIOURS = behaviours()


def play(session, name, bursts):
    for _ in range(bursts):
        session.play(name, count=24, ticks=20)


@pytest.mark.parametrize("name", BEHAVIOURS)
def test_a_behaviour_gives_the_same_results_compiled_uncompiled_and_on_plain_objects(name):
    with (
        Session(stand_in(pe.Vec2, pe.Box)) as plain,
        Session(pe) as compiled,
        Session(pe, compile=False) as uncompiled,
    ):
        for session in (plain, compiled, uncompiled):
            session.load(BEHAVIOURS[name])
        for bursts in (2, 6):
            for session in (plain, compiled, uncompiled):
                play(session, name, bursts)
            assert first_difference(plain, uncompiled) is None
            assert first_difference(plain, compiled) is None
            compiled.world.wait_for_compiler()


@pytest.mark.parametrize("name", BEHAVIOURS)
def test_a_rehearsal_with_pure_python_values_leaves_no_trace_in_the_results(name):
    with Session(stand_in(pe.Vec2, pe.Box)) as plain, Rehearsal(BEHAVIOURS[name]) as rehearsal:
        plain.load(BEHAVIOURS[name])
        play(rehearsal, name, 4)
        rehearsal.restart()
        for session in (plain, rehearsal):
            play(session, name, 3)
        assert first_difference_from(plain, describe(rehearsal)) is None


def test_the_child_process_plays_the_same_game_and_is_checked():
    size = Size(20, bursts=1, ticks=5, rehearsals=2)
    program = find_pypy() or sys.executable
    with PyPy(program, "Bullet", "shooter", size) as child, Session(stand_in(pe.Vec2, pe.Box)) as plain:
        plain.load("shooter")
        for _ in range(WARM_ROUNDS + TIMED_ROUNDS):
            plain.play_round("Bullet", size)
        child.wait_until_warm()
        for _ in range(TIMED_ROUNDS):
            child.time_round()
        assert child.check(plain) is False
        child.time_round()
        with pytest.raises(SystemExit, match="Bullet, 20 entities, PyPy: "):
            child.check(plain)


def test_a_pypy_that_is_named_but_missing_is_an_error(monkeypatch, tmp_path):
    monkeypatch.setenv("PYENGINE_PYPY", str(tmp_path / "pypy3"))
    with pytest.raises(SystemExit, match=r"PYENGINE_PYPY is .* not a program"):
        find_pypy()


def first(session, name):
    return next(iter(session.world.query(session.find(name))))


@pytest.mark.parametrize(
    ("change", "place"),
    [
        (lambda session: first(session, "Invader").entity.destroy(), "the entities"),
        (
            lambda session: setattr(first(session, "Invader").transform, "rotation", 1e-9),
            "transform.rotation",
        ),
        (lambda session: first(session, "Invader").rect.move_ip(0, 1), "Invader.rect"),
        (lambda session: setattr(first(session, "Mothership"), "health", 100.0), "Mothership.health"),
        (lambda session: setattr(session.find("Invader"), "shots_fired", -1), "Invader.shots_fired"),
        (lambda session: setattr(session.genres["shooter"], "score", -1), "score"),
        (lambda session: session.world.random.random(), "world.random"),
    ],
)
def test_the_comparison_notices_a_change(change, place):
    with Session(stand_in(pe.Vec2, pe.Box)) as plain, Session(pe) as engine:
        for session in (plain, engine):
            session.load("shooter")
            play(session, "Invader", 1)
        change(engine)
        assert f"{place} is " in first_difference(plain, engine)
