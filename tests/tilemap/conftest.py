import json

import pytest
from mapmaker import Maker

import pyengine as pe
from pyengine._core.ecs.validation import validate
from pyengine.tools.cli import main


@pytest.fixture
def make(tmp_path):
    return Maker(tmp_path)


@pytest.fixture
def world(tmp_path):
    return pe.World(seed=1, assets=tmp_path)


@pytest.fixture
def read(capsys):
    """What `pyengine map FILE --json` prints."""

    def read(file):
        status = main(["map", str(file), "--json"])
        printed = capsys.readouterr()
        assert status == 0, printed.err
        return json.loads(printed.out)

    return read


@pytest.fixture
def reopen(tmp_path):
    """Save a world, run a patch, and load the save. What is loaded must itself save and load exactly."""

    def reopen(world, patch=lambda: None):
        file = tmp_path / "slot.sav"
        world.save(file)
        patch()
        later = pe.World.load(file, assets=tmp_path)
        validate(later)
        later.save(file)
        assert pe.World.load(file, assets=tmp_path).digest() == later.digest()
        return later

    return reopen
