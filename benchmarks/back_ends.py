"""Choosing the engine's back end. Its module is imported late, so that a cold start stays cold."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

INTERPRETER, MACHINE_CODE = "pyengine", "pyengine with the jit extra"


def refusal() -> str | None:
    """Why there is no machine code, or None."""
    from pyengine.compiler import machine_code

    with back_end(MACHINE_CODE):
        return machine_code.refusal()


def available_back_ends() -> list[str]:
    """The back ends to measure. Prints why, if machine code is not among them."""
    if reason := refusal():
        print(f"\n{MACHINE_CODE} is left out: {reason}")
        return [INTERPRETER]
    return [INTERPRETER, MACHINE_CODE]


def require_machine_code() -> None:
    """Exit if the engine has fallen back to the interpreter, whose times would pass for machine code's."""
    if reason := refusal():
        raise SystemExit(f"{MACHINE_CODE} stopped making machine code: {reason}")


@contextmanager
def back_end(side: str) -> Iterator[None]:
    """Within this, what gets hot is compiled to machine code only if that is the side."""
    from pyengine.compiler.machine_code import use_machine_code

    before = use_machine_code(side == MACHINE_CODE)
    try:
        yield
    finally:
        use_machine_code(before)
