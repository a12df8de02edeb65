"""Vec2 and Box give what pygame-ce's Vector2 and FRect give, on generated and awkward values."""

import json
import platform
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def report():
    program = Path(__file__).with_name("pygame_comparison.py")
    return json.loads(subprocess.check_output([sys.executable, program], text=True).splitlines()[-1])


def test_they_have_every_attribute_and_method(report):
    assert report["missing"] == []


@pytest.mark.skipif(
    platform.machine() not in ("x86_64", "AMD64"),
    reason="pygame's compiler may fuse multiplications and sums",
)
def test_vectors_give_the_same_bits_and_errors(report):
    assert report["vectors"] == []


def test_boxes_give_the_same_results_and_errors(report):
    assert report["boxes"] == []


def test_vec3_is_like_vector3():
    program = Path(__file__).with_name("pygame_comparison_3d.py")
    report = json.loads(subprocess.check_output([sys.executable, program], text=True).splitlines()[-1])
    assert report["missing"] == report["close"] == []
    assert report["exact"] == [] or platform.machine() not in ("x86_64", "AMD64")  # as above
