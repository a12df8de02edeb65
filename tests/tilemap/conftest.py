import json

import pytest
from mapmaker import Maker

import pyengine as pe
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
