"""Forty behaviours as pygame, Arcade and esper users write them, against the same source on plain objects."""


def run() -> bool:
    # Imported late, since PyPy imports this package and has no pyengine.
    from benchmarks.ordinary.report import record_speed, record_stall
    from benchmarks.ordinary.session import behaviours

    return all([record_speed(list(behaviours())), record_stall()])
