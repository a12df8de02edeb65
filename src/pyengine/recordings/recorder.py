"""Writing a recording while a game is played.

`--record` installs a `Recorder`. It logs what could differ between runs: the random seed, input events, and
the tick at which each resource became ready. Input that arrives during a tick is deferred until after it,
where a replay would feed it. A background thread saves the file periodically.
"""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from weakref import WeakSet

from pyengine._core.support.errors import SaveError
from pyengine.ecs.determinism import Determinism, name_of
from pyengine.input.input import Event, Input
from pyengine.recordings.format import (
    CHECKSUM_DIGITS,
    CONTAINER,
    LONGEST_TEXT,
    Opening,
    encode,
    is_seed,
    platform,
)
from pyengine.resources.resource import Load
from pyengine.saves.container import as_path
from pyengine.world.world import World

_INTERVAL = 1.0  # least seconds between periodic saves
_SHARE = 0.05  # the share of the time that saving may take
_ENTITIES_A_TICK = 1000  # in a window, each further this many entities spaces checksums one more tick apart
_TICK_BYTES = len(encode(("tick", "0" * CHECKSUM_DIGITS)))
# Padded, so that the checksum can be written in later.
_TICK_WITHOUT_CHECKSUM = encode(("tick", None))[:-1].ljust(_TICK_BYTES - 1) + b"\n"


def checksum_of(world: World) -> str:
    """The prefix of a world's digest that a recording keeps as a checksum."""
    return world.digest()[:CHECKSUM_DIGITS]


class Recorder(Determinism):
    """Records games. `name` is the script's, so that replaying with another script can say so."""

    def __init__(self, path: str | os.PathLike[str], name: str) -> None:
        super().__init__(os.urandom(16).hex())
        self._file = _check_destination(path)
        self._content = bytearray(encode(("start", self.chance, name[:LONGEST_TEXT], platform())))
        self._headless: bool | None = None  # until there is a game
        self._stopped = False
        self._listener: Input | None = None
        self._deferred: list[tuple[Input, Event]] | None = None  # input deferred until this tick ends
        self._asked: set[str] = set()
        self._withheld: WeakSet[Load] = WeakSet()

    @contextmanager
    def installed(self) -> Iterator[None]:
        """The file is written however the block ends, and now and then before, in case the process dies."""
        ended = threading.Event()
        saver = threading.Thread(
            target=self._save_periodically, args=(ended,), name="pyengine-recorder", daemon=True
        )
        with super().installed():
            saver.start()
            try:
                yield
            finally:
                ended.set()
                saver.join()
                self._write()

    def open(self, world: World, size: tuple[int, int], headless: bool) -> None:
        """Record the start of a game."""
        seed = world._seed if is_seed(world._seed) else None
        self._note(("game", *Opening(seed, world.tick_rate, *size, headless)))
        self._headless = headless

    def tick(self, world: World, step: Callable[[], None]) -> None:
        """Run one tick by calling `step`, and record it."""
        for load in sorted((load for load in self._withheld if load.done), key=name_of):
            self._withheld.discard(load)
            self.admit_with_parts(load)
        place = len(self._content)
        self._append(_TICK_WITHOUT_CHECKSUM)  # first, so that a tick that never ends is kept too
        self.begin_tick()
        self._deferred = []
        try:
            if self._headless:
                world.wait_for_resources()
            step()
            spacing = 1 if self._headless else 1 + len(world) // _ENTITIES_A_TICK
            if not self._stopped and self.ticks % spacing == 0:
                self._content[place : place + _TICK_BYTES] = encode(("tick", checksum_of(world)))
        finally:
            late, self._deferred = self._deferred, None
            for actions, event in late:
                self.hear(actions, event)

    def hear(self, actions: Input, event: Event) -> None:
        if self._deferred is not None:
            self._deferred.append((actions, event))
            return
        if actions is not self._listener:
            self._listener = actions
            self._note(("top",))
        if event[0] == "text":
            for start in range(0, len(event[1]), LONGEST_TEXT):
                self._note(("text", event[1][start : start + LONGEST_TEXT]))
        else:
            self._note(event)
        actions._feed(event)

    def withholds(self, load: Load, name: str) -> bool:
        self._withheld.add(load)
        if name not in self._asked:
            self._asked.add(name)
            self._note(("load", name))
        return True

    def admit(self, name: str) -> None:
        if name not in self._admitted:
            self._note(("ready", name))
        super().admit(name)

    def _note(self, line: Event) -> None:
        self._append(encode(line))

    def _append(self, text: bytes) -> None:
        if self._stopped:
            return
        if len(self._content) + len(text) <= CONTAINER.limit:
            self._content += text
        else:
            self._stopped = True
            why = f"it has reached the limit of {CONTAINER.limit:,} bytes"
            print(f"warning: the recording ends at tick {self.ticks:,}, since {why}", file=sys.stderr)

    def _save_periodically(self, ended: threading.Event) -> None:
        written, took = 0, 0.0
        while not ended.wait(max(_INTERVAL, took / _SHARE)):
            if (size := len(self._content)) != written:
                began = time.thread_time()
                with suppress(SaveError):  # the final write reports the error
                    self._write()
                    written = size
                took = time.thread_time() - began

    def _write(self) -> None:
        if self._headless is not None:
            CONTAINER.write(self._file, bytes(self._content))


def _check_destination(path: str | os.PathLike[str]) -> Path:
    """Check the path before play starts, and refuse to overwrite anything but a recording."""
    file = as_path(path).absolute()  # the game may change folder
    folder = next(parent for parent in file.parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise SaveError(f"cannot record to '{file}': '{folder}' is not a folder that can be written to")
    if file.exists():
        if file.is_file():
            with file.open("rb") as stream:
                if CONTAINER.magic.startswith(stream.read(len(CONTAINER.magic))):
                    return file
        raise SaveError(f"cannot record to '{file}': it exists, and is not a recording; name another file")
    return file
