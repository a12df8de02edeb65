"""Packaging a game, serving it on the loopback address, and playing it in Chromium."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from PIL import Image
from playwright.sync_api import Browser, Page, sync_playwright

PATIENCE = 180  # seconds
_FLAGS = (
    *("--use-angle=swiftshader", "--enable-unsafe-swiftshader"),  # WebGL with no GPU
    *("--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--autoplay-policy=document-user-activation-required",
)


def package(script: Path, out: Path, wheel: Path) -> Path:
    """As a user would. Returns the folder that has the page."""
    command = ["package", script, "--web", "--out", out, "--wheel", wheel]
    subprocess.run([sys.executable, "-m", "pyengine", *command], check=True, stdout=subprocess.DEVNULL)
    return next(out.rglob("index.html")).parent


class _Handler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        """Say nothing."""


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    """Python's own server, with no special headers. Gives its address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


@contextmanager
def chromium() -> Iterator[Browser]:
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if program is None:
        sys.exit("dev.py: there is no chromium; install it (on Debian: apt install chromium) or set CHROMIUM")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=_FLAGS) as browser,
    ):
        yield browser


class Tab:
    """A page, and the lines that its game prints."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.lines: list[str] = []
        self.problems: list[str] = []  # uncaught in JavaScript, or reported by WebGL
        self._read = 0
        page.set_default_timeout(1000 * PATIENCE)
        page.on("console", lambda message: self._hear(message.text))
        page.on("pageerror", lambda error: self.problems.append(str(error)))

    def hears(self, pattern: str, patience: float = PATIENCE) -> str:
        """Wait for the next printed line that starts so, and return the rest of it."""

        def find() -> str | None:
            while self._read < len(self.lines):
                self._read += 1
                if match := re.match(pattern, line := self.lines[self._read - 1]):
                    return line[match.end() :].strip()
            return None

        return str(self.until(find, f"a line like {pattern!r}", patience))

    def reports(self, name: str) -> Any:
        """The JSON that the game next prints after this word."""
        return json.loads(self.hears(name + " "))

    def until(self, look: Callable[[], Any], what: str, patience: float = PATIENCE) -> Any:
        """Wait until `look` gives something other than None or False."""
        end = time.monotonic() + patience
        while (found := look()) is None or found is False:
            if time.monotonic() > end or any(line.startswith("Traceback") for line in self.lines[-1:]):
                raise AssertionError("\n".join([f"waited for {what}", *self.lines[-30:], *self.problems]))
            self.page.wait_for_timeout(50)
        return found

    def frames(self, count: int) -> None:
        self.page.evaluate("async (n) => { while (n--) await new Promise(requestAnimationFrame); }", count)

    def started(self) -> None:
        """Wait for the game's first frame."""
        self.page.wait_for_selector("#panel[hidden], #again:not([hidden])", state="attached")
        assert self.page.is_hidden("#panel"), self.page.inner_text("#panel")

    def ending(self) -> str:
        """Wait for the game to end, and return what the page says."""
        self.page.wait_for_selector("#progress[hidden]", state="attached")
        return self.page.inner_text("#panel")

    def picture(self) -> Image.Image:
        return Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")

    def _hear(self, text: str) -> None:
        (self.problems if re.search("INVALID_[A-Z]+", text) else self.lines).append(text)
