import pytest

import pyengine as pe


@pytest.fixture(params=[True, False], ids=["native", "python"])
def world(request: pytest.FixtureRequest) -> pe.World:
    """An empty world, once for each way of running methods, since the two must behave alike."""
    return pe.World(seed=1, compile=request.param)
