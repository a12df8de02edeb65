"""dev.py says what is wrong before it changes anything. CI runs its commands for real."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

DEV = Path(__file__).resolve().parents[2] / "dev.py"


def failure_of(*arguments, venv, **variables):
    environment = {**os.environ, "PYENGINE_VENV": str(venv), **variables}
    result = subprocess.run(
        [sys.executable, DEV, *arguments], env=environment, capture_output=True, text=True
    )
    assert result.returncode != 0 and "Traceback" not in result.stderr
    return result.stderr


def test_an_unknown_command_lists_the_real_ones(tmp_path):
    commands = "play, test, sanitize, fuzz, conformance, cluster, lint, api, wheel, bench"
    assert commands in failure_of("tset", venv=tmp_path)


@pytest.mark.skipif(os.name == "nt", reason="on Windows, setuptools looks for the compiler")
def test_a_missing_compiler_is_named_before_anything_is_installed(tmp_path):
    assert "C compiler" in failure_of("play", venv=tmp_path, CC="no-such-compiler")
    assert list(tmp_path.iterdir()) == []


def test_a_folder_with_other_things_in_it_is_not_made_an_environment(tmp_path):
    (tmp_path / "notes.txt").touch()  # Python stands in for a compiler, which is looked for but never run
    assert "not a virtual environment" in failure_of("test", venv=tmp_path, CC=shlex.quote(sys.executable))
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


@pytest.mark.parametrize("code", ["import pyengine", "runpy.run_path('setup.py', run_name='__main__')"])
def test_a_free_threaded_python_is_refused(code):
    pretend = "sys.version += ' free-threading build'; sysconfig.get_config_vars()['Py_GIL_DISABLED'] = 1"
    if "setup.py" in code:
        pytest.importorskip("Cython")
    command = [sys.executable, "-c", f"import runpy, sys, sysconfig; {pretend}; {code}"]
    result = subprocess.run(command, cwd=DEV.parent, capture_output=True, text=True)
    assert result.returncode == 1 and "this is a free-threaded build of Python" in result.stderr
