"""The template's download, and the sample's CPU time a frame in Chromium against the desktop's.

Both times are those of the main thread, over the same frames, with sound on. The browser's includes all that
Chromium does on that thread. The desktop has a window that nobody sees and no machine code.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.contest import Target, record
from ports import web_wheel
from ports.browser import timed_sample
from ports.browser.tabs import Tab, chromium, package, serving
from ports.toolchains import ROOT
from pyengine.tools.shipping.web_folder import download_size

_MOST_MEGABYTES, _MOST_TIMES_SLOWER = 10.0, 2.5
_DRIVERS = {
    "sdl": {"SDL_VIDEODRIVER": "dummy"},
    "opengl": {"SDL_VIDEODRIVER": "offscreen", "GALLIUM_NOOP": "1"},  # neither side's drawing is counted
}


def on_the_desktop(script: Path, backend: str) -> float:
    variables = {**os.environ, **_DRIVERS[backend], "SDL_AUDIODRIVER": "dummy", "PYENGINE_JIT": "0"}
    words = subprocess.check_output([sys.executable, script], env=variables, text=True).split()
    return float(words[words.index("end") + 1]) - float(words[words.index("start") + 1])


def in_chromium(site: Path) -> float:
    with serving(site) as address, chromium() as browser:
        tab = Tab(browser.new_page(viewport={"width": 640, "height": 360}))
        session = tab.page.context.new_cdp_session(tab.page)
        session.send("Performance.enable")
        tab.page.goto(address)
        tab.started()
        tab.page.mouse.click(1, 1)  # for the sound

        def seconds_at(word: str) -> float:
            tab.hears(word, 900)
            metrics = session.send("Performance.getMetrics")["metrics"]
            return float(next(each["value"] for each in metrics if each["name"] == "ThreadTime"))

        start = seconds_at("start")
        return seconds_at("end") - start


def measure_frames(folder: Path, wheel: Path, backend: str) -> bool:
    script = folder / backend / "main.py"
    script.parent.mkdir()
    shutil.copy(timed_sample.__file__, script.parent)
    script.write_text(f"from timed_sample import play\n\nplay({backend!r})\n", encoding="utf-8")
    site = package(script, folder / f"{backend}-out", wheel)
    seconds = {"desktop": on_the_desktop(script, backend), "Chromium": in_chromium(site)}
    figures = {name: 1000 * each / timed_sample.FRAMES for name, each in seconds.items()}
    title = f'A frame of the sample with backend="{backend}"'
    return record(title, "ms", figures, [Target("Chromium", "desktop", 1 / _MOST_TIMES_SLOWER)])


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        wheel = web_wheel.build(folder)
        template = shutil.copytree(ROOT / "src/pyengine/tools/template", folder / "template")
        size = download_size(package(template / "main.py", folder / "out", wheel)) / 1e6
        met = [
            record(
                "The template, compressed", "MB", {"download": size}, [Target("download", _MOST_MEGABYTES)]
            )
        ]
        met += [measure_frames(folder, wheel, backend) for backend in _DRIVERS]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
