"""The example in examples/ferry passes its own tests, run as its reader would run them."""

import os
import subprocess
import sys
from pathlib import Path

import pyengine as pe


def test_its_own_tests_pass():
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "test_main.py"],
        cwd=Path(__file__).resolve().parents[2] / "examples/ferry",
        env={**os.environ, "PYTHONPATH": str(Path(pe.__file__).resolve().parent.parent)},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert result.returncode == 0, result.stdout + result.stderr
