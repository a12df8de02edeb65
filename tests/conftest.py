import wave
from array import array

import pytest

import pyengine as pe


@pytest.fixture(params=[True, False], ids=["native", "python"])
def world(request: pytest.FixtureRequest) -> pe.World:
    """An empty world, once for each way of running methods, since the two must behave alike."""
    return pe.World(seed=1, compile=request.param)


@pytest.fixture
def wav(tmp_path):
    """Writes a sound that holds one level, or rises from 0 to it, so that what is heard can be measured."""

    def write(name, seconds, level=10_000, *, rising=False):
        count = round(seconds * 44100)
        samples = array("h", (1 + level * at // count if rising else level for at in range(count)))
        with wave.open(str(tmp_path / name), "wb") as file:
            file.setparams((1, 2, 44100, 0, "NONE", ""))
            file.writeframes(samples)
        return tmp_path / name

    return write
