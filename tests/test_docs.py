"""The Python in the README, the manual and examples/ runs, and prints what it says that it does."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLES = sorted(ROOT.glob("examples/*.py"))

# Runs a script as `python script.py` does, except that pe.run() opens no window and ends by itself.
DRIVER = """
import os, runpy, sys
import pyengine as pe

run = pe.run
pe.run = lambda setup, **options: run(setup, **{"ticks": 120, **options, "headless": True})
del sys.argv[0]
sys.path[0] = os.path.dirname(sys.argv[0])
runpy.run_path(sys.argv[0], run_name="__main__")
"""


def python_in(page):
    """The page's ```python blocks and blank lines, so that a traceback has the page's line numbers."""
    lines, margin = [], None
    for line in page.read_text(encoding="utf-8").splitlines():
        if margin is None:
            margin = line.index("`") if line.strip() == "```python" else None
            lines.append("")
        elif line.strip() == "```":
            margin = None
            lines.append("")
        else:
            lines.append(line[margin:])
    assert margin is None, f"{page.name} ends inside a block"
    return "\n".join(lines)


def assert_runs(script, folder):
    paths = [os.path.abspath(path) for path in os.environ.get("PYTHONPATH", "").split(os.pathsep) if path]
    environment = {**os.environ, "SDL_AUDIODRIVER": "dummy", "PYTHONPATH": os.pathsep.join(paths)}
    command = [sys.executable, "-c", DRIVER, script]
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stderr
    if promised := re.findall(r"^# Prints: (.*)", script.read_text(encoding="utf-8"), flags=re.MULTILINE):
        assert result.stdout.splitlines() == promised


def name_of(path):
    return path.relative_to(ROOT).as_posix()


@pytest.mark.parametrize("path", [page for page in PAGES if python_in(page).strip()] + EXAMPLES, ids=name_of)
def test_the_code_runs(path, tmp_path):
    script = path
    if path.suffix == ".md":  # into a file, since a method runs natively only if it has source
        script = tmp_path / f"{path.stem}_md.py"
        script.write_text(python_in(path), encoding="utf-8")
    assert_runs(script, tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!\w+:)([^)#\s]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
