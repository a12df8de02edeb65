"""The Python in the README, the manual and examples/ runs, and prints what it says that it does."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import pyengine as pe

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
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
    environment |= dict.fromkeys(("XDG_DATA_HOME", "APPDATA"), str(folder))  # for what an example saves
    command = [sys.executable, "-c", DRIVER, script]
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stderr
    if promised := re.findall(r"^# Prints: (.*)", script.read_text(encoding="utf-8"), flags=re.MULTILINE):
        assert result.stdout.splitlines() == promised
    return result.stdout


def save_files_of(page, folder):
    """Save what the page tells its reader to: the assets that it links to, and its titled XML blocks."""
    for file, _ in links_in(page):
        if file.parent == ROOT / "docs/pictures/assets":
            shutil.copy(file, folder)
    for name, text in re.findall(r'```xml title="(.*?)"\n(.*?)```', page.read_text("utf-8"), flags=re.DOTALL):
        (folder / name).write_text(text, encoding="utf-8")


def name_of(path):
    return path.relative_to(ROOT).as_posix()


@pytest.mark.parametrize("path", [page for page in PAGES if python_in(page).strip()] + EXAMPLES, ids=name_of)
def test_the_code_runs(path, tmp_path):
    script = path
    if path.suffix == ".md":  # into a file, since blocks take a method only if it has source
        script = tmp_path / f"{path.stem}_md.py"
        script.write_text(python_in(path), encoding="utf-8")
        save_files_of(path, tmp_path)
    assert_runs(script, tmp_path)


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def links_in(page):
    """Each as the file that it leads to, and the heading there if it names one."""
    links = re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)", re.sub(r"`[^`]*`", "", prose_of(page)))
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in links]


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), flags=re.MULTILINE)
    return [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_to_files_and_headings(page):
    links = links_in(page)
    assert [file for file, _ in links if not file.exists()] == []
    assert [
        f"{file.name}#{anchor}" for file, anchor in links if anchor and anchor not in anchors_in(file)
    ] == []


def test_the_index_lists_every_page():
    index = ROOT / "docs/README.md"
    listed = {index, *(file for file, _ in links_in(index))}
    assert [name_of(page) for page in ROOT.glob("docs/*.md") if page not in listed] == []


def test_the_manual_names_only_what_is_public():
    for page in PAGES:
        names = re.findall(r"\bpe\.(\w+)", page.read_text(encoding="utf-8"))
        assert [name for name in names if name not in pe.__all__] == [], name_of(page)


def test_explain_prints_what_the_manual_shows(tmp_path):
    text = (ROOT / "docs/native.md").read_text(encoding="utf-8")
    examples = re.findall(r"```python\n([^`]*)```\s+```text\n([^`]*)```", text)
    assert len(examples) == 2
    for code, shown in examples:
        script = tmp_path / "game.py"
        # The compiler has all the time it wants, so that the counts do not depend on the clock.
        patient = "from pyengine._core.vm.budget import set_allowance; set_allowance(1e9); "
        script.write_text(patient + code, encoding="utf-8")
        # A share of the time is measured, so it may fall a little short of the whole.
        assert re.sub(r"(?m)^( +)9\d%", r"\g<1>100%", assert_runs(script, tmp_path)) == shown
