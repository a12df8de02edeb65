"""Forty behaviours as pygame, Arcade and esper users write them, against the same source on plain objects."""

from benchmarks.ordinary.report import record_speed, record_stall
from benchmarks.ordinary.session import behaviours


def run() -> bool:
    return all([record_speed(list(behaviours())), record_stall()])
