"""The public API is as it was pinned, all of it has types and docstrings, and the reference says so."""

import ast
import importlib
import inspect
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import pyengine as pe

ROOT = Path(__file__).resolve().parents[2]
PACKAGE = Path(pe.__file__).resolve().parent


def run_api(folder, *options):
    environment = {**os.environ, "PYTHONPATH": str(PACKAGE.parent)}
    command = [sys.executable, "-m", "api", *options]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


@pytest.fixture
def pinned(tmp_path):
    """The pins, in a copy of the checkout."""
    for folder in ("api", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    return tmp_path / "api/pinned.txt"


def test_the_pins_and_the_reference_are_current():
    result = run_api(ROOT, "--check")
    assert result.returncode == 0, result.stdout + result.stderr


def test_an_addition_fails_the_check_until_it_is_accepted(pinned, tmp_path):
    line = "World.step(n: int = 1) -> None\n"
    pinned.write_text(pinned.read_text().replace(line, ""))
    result = run_api(tmp_path, "--check")
    assert result.returncode == 1 and f"new: {line}" in result.stdout
    assert run_api(tmp_path).returncode == 0 and line in pinned.read_text()


def test_a_changed_signature_is_not_accepted_as_an_addition(pinned, tmp_path):
    before = pinned.read_text().replace("World.step(n:", "World.step(ticks:")
    pinned.write_text(before)
    result = run_api(tmp_path)
    assert result.returncode == 1 and "World.step(ticks:" in result.stderr
    assert pinned.read_text() == before


def test_nothing_is_public_at_run_time_that_is_not_pinned():
    pins = (ROOT / "api/pinned.txt").read_text(encoding="utf-8").splitlines()
    known = {line.partition("(")[0].partition(":")[0] for line in pins}
    assert [name for name in dir(pe) if not name.startswith("_")] == sorted(pe.__all__)
    world = pe.World()
    with pe.Game(world, headless=True) as game:
        game.frame()
        parts = [world, world.input, world.input.mouse, world.audio, world.scenes, game, game.renderer]
    classes = [value for name in pe.__all__ if isinstance(value := getattr(pe, name), type)]
    for thing in [*classes, *parts]:
        bases = (thing if isinstance(thing, type) else type(thing)).__mro__
        foreign = [base for base in bases if not base.__module__.startswith("pyengine.")]
        for name in dir(thing):
            if not name.startswith("_") and not any(hasattr(base, name) for base in foreign):
                assert any(f"{base.__name__}.{name}" in known for base in bases), (
                    f"{bases[0].__name__}.{name}"
                )


def test_editors_find_the_cores_docstrings_in_its_stubs():
    bases = {base for name in pe.__all__ for base in getattr(getattr(pe, name), "__mro__", ())}
    compared = 0
    for stub in PACKAGE.rglob("*.pyi"):
        module = importlib.import_module(".".join(stub.relative_to(PACKAGE.parent).with_suffix("").parts))
        for node in ast.parse(stub.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.ClassDef) and (cls := getattr(module, node.name, None)) in bases:
                methods = [method for method in node.body if isinstance(method, ast.FunctionDef)]
                for name, first in {method.name: method for method in reversed(methods)}.items():
                    if not name.startswith("_"):
                        assert (ast.get_docstring(first) or "").strip() == inspect.getdoc(
                            vars(cls)[name]
                        ).strip()
                        compared += 1
    assert compared > 30
