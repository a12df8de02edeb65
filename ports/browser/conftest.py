import json
import shutil
import textwrap
import zipfile

import pytest

from ports import web_wheel
from ports.browser.tabs import Tab, chromium, package, serving
from ports.toolchains import ROOT

PICTURES = ROOT / "build/browser"


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    return web_wheel.build(tmp_path_factory.mktemp("wheel"))


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def template(wheel, tmp_path_factory):
    """The folder of the packaged template."""
    source = tmp_path_factory.mktemp("template") / "gems"
    shutil.copytree(ROOT / "src/pyengine/tools/template", source)
    return package(source / "main.py", source.parent / "out", wheel)


@pytest.fixture
def visit(browser, tmp_path, request):
    """Opens a folder inside tmp_path, in a fresh profile. Its last picture is left in build/browser."""
    tabs, addresses = [], []

    def visit(folder, *, before="", **options):
        context = browser.new_context(**{"viewport": {"width": 960, "height": 540}, **options})
        context.on("request", lambda request: addresses.append(request.url))
        context.add_init_script(before)
        tabs.append(Tab(context.new_page()))
        tabs[-1].page.goto(f"{address}{folder.relative_to(tmp_path).as_posix()}/")
        return tabs[-1]

    with serving(tmp_path) as address:
        yield visit
        for tab in tabs:
            tab.page.screenshot(path=PICTURES / f"{request.node.name}.png")
            tab.page.context.close()
    assert [problem for tab in tabs for problem in tab.problems] == []
    assert [each for each in addresses if not each.removeprefix("blob:").startswith((address, "file:"))] == []


@pytest.fixture
def release(template, tmp_path):
    """Puts a script in the template's place, which is quicker than packaging it."""

    def release(source, files=None):
        folder = shutil.copytree(template, tmp_path / "site", dirs_exist_ok=True)
        with zipfile.ZipFile(folder / "game.zip", "w") as archive:
            script = json.loads((folder / "game.json").read_text())["script"]
            archive.writestr(script, "import json\nimport pyengine as pe\n" + textwrap.dedent(source))
            for name, content in (files or {}).items():
                archive.writestr(name, content)
        return folder

    return release


@pytest.fixture
def play(release, visit):
    """Opens a script that has `json` and `pe` imported."""
    return lambda source, files=None, **options: visit(release(source, files), **options)
