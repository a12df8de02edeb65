import pytest


@pytest.fixture(autouse=True)
def _in_blocks(blocks):
    pass
