"""The tutorial is followed as a reader would follow it, and its game is run after every step."""

import ast
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import pyengine as pe

ROOT = Path(__file__).resolve().parents[2]
STEPS = re.split(r"^## \d\. ", (ROOT / "docs/tutorial.md").read_text(encoding="utf-8"), flags=re.MULTILINE)[
    1:
]


def files_after(step):
    """Code goes above `setup`, and a new `setup` replaces the old."""
    files = {}
    for name, code in re.findall(r'```\w+ title="(.*?)"\n(.*?)```', "".join(STEPS[:step]), flags=re.DOTALL):
        if name in files:
            head, _, rest = files[name].partition("def setup(")
            code = f"{head}{code}\n\n{rest[rest.index('if __name__') :]}"
        files[name] = code
    return files


def follow(step, folder, *command):
    for name, code in files_after(step).items():
        (folder / name).write_text(code, encoding="utf-8")
    environment = {**os.environ, "PYTHONPATH": str(Path(pe.__file__).resolve().parent.parent)}
    result = subprocess.run(
        [sys.executable, "-m", *command],
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.mark.parametrize("step", [1, 2, 3, 4, 5])
def test_the_game_runs_after_each_step(step, tmp_path):
    (command,) = re.findall(r"^pyengine run .*", STEPS[5], flags=re.MULTILINE)
    output = follow(step, tmp_path, *shlex.split(command))
    assert pe.Image(tmp_path / "meteors.png").value.width == 320
    assert output.splitlines()[:1] == re.findall(r"It prints `(.*?)`", STEPS[step - 1])


def test_its_own_tests_pass(tmp_path):
    assert "2 passed" in follow(6, tmp_path, "pytest", "-q")


def test_the_finished_example_is_where_the_steps_lead():
    for name, code in files_after(len(STEPS)).items():
        example = (ROOT / "examples/meteors" / name).read_text(encoding="utf-8")
        if name.endswith(".py"):
            example, code = (sorted(map(ast.unparse, ast.parse(text).body)) for text in (example, code))
        assert example == code
