"""The benchmark's ordinary game code gives the same results on the engine as on plain Python objects."""

from pathlib import Path

import pytest

import pyengine as pe

with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(Path(__file__).parents[2])
    from benchmarks.ordinary.compare import first_difference
    from benchmarks.ordinary.plain import stand_in
    from benchmarks.ordinary.session import Session, behaviours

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
