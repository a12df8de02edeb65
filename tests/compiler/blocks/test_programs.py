"""The core checks a program before running it, so a faulty compiler cannot make it stray."""

import pytest

import pyengine as pe
from pyengine._core.vm.blocks.guards import Source
from pyengine._core.vm.blocks.program import Program
from pyengine._core.vm.blocks.symbols import Symbols

SOUND = {
    "sources": (Source(pe.Transform.__layout__, Symbols()),),
    "registers": 3,
    "constants": [1.0],
    "loads": [(0, 0, 1)],
    "body": [("fadd", 2, (0, 1, 1), None)],
    "stores": [(0, 0, 2)],
}


def test_a_sound_program_is_accepted():
    assert Program(None, **SOUND).refusal is None


@pytest.mark.parametrize(
    "fault",
    [
        {"sources": ()},
        {"registers": 2},
        {"loads": [(1, 0, 1)]},
        {"loads": [(0, 5, 1)]},
        {"stores": [(0, -1, 2)]},
        {"stores": [(0, 0, 1)]},
        {"body": [("fadd", 1, (0, 0, 0), None)]},
        {"body": [("fadd", 2, (0, 3, 0), None)]},
        {"body": [("fadd", 2, (2, 0, 0), None)]},
        {"body": [("jump", 2, (0, 0, 0), None)]},
        {"body": [("call_one", 2, (0, 0, 0), print)]},
        {"prologue": [("fadd", 0, (1, 1, 1), None)]},
        {"loads": [(0, -2, 1)]},
        {"body": [("fetch", 2, (0, 0, 0), (0, 5))]},
        {"body": [("reach", 2, (0, 0, 0), (1, -1))]},
        {"exit_register": 3},
        {"dt_register": 1},
    ],
)
def test_a_faulty_program_is_refused(fault):
    with pytest.raises(ValueError, match="invalid"):
        Program(None, **(SOUND | fault))
