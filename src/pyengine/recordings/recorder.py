"""Writing a recording while a game is played.

`--record` installs a `Recorder`. It logs what could differ between runs: the random seed, input events, the
player's files, and the tick at which each resource became ready. Input that arrives during a tick is deferred
until after it, where a replay would feed it. A background thread saves the file periodically.

The game hears every event, but a key is logged only if it reaches an action. `pressed_keys` and typed text
are logged at the moment when the game reads them, ahead of that tick's line.
"""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from weakref import WeakSet

from pyengine._core.support.errors import SaveError
from pyengine.ecs.determinism import Determinism, name_of
from pyengine.input.input import Event, Input
from pyengine.recordings import hash_seed
from pyengine.recordings.destination import Destination
from pyengine.recordings.file_hooks import hooked
from pyengine.recordings.file_log import FileLog
from pyengine.recordings.format import (
    CHECKSUM_DIGITS,
    CONTAINER,
    LONGEST_TEXT,
    MOST_FILES,
    Opening,
    encode,
    is_seed,
    platform,
)
from pyengine.resources.resource import Load
from pyengine.saves.routing import Access
from pyengine.saves.settings import files_in_use
from pyengine.world.world import World

_INTERVAL = 1.0  # least seconds between periodic saves
_SHARE = 0.05  # the share of the time that saving may take
_ENTITIES_A_TICK = 1000  # in a window, each further this many entities spaces checksums one more tick apart
_FATAL_SIGNALS = ("SIGTERM", "SIGHUP", "SIGBREAK")
_TICK_BYTES = len(encode(("tick", "0" * CHECKSUM_DIGITS)))
# Padded, so that the checksum can be written in later.
_TICK_WITHOUT_CHECKSUM = encode(("tick", None))[:-1].ljust(_TICK_BYTES - 1) + b"\n"


def checksum_of(world: World, version: int) -> str:
    """The prefix of a world's digest that a recording keeps as a checksum."""
    return world._snapshotter.digest(version)[:CHECKSUM_DIGITS]


class Recorder(Determinism):
    """Records games. `name` is the script's, so that replaying with another script can say so."""

    def __init__(self, path: str | os.PathLike[str], name: str, game_folder: str) -> None:
        super().__init__(os.urandom(16).hex(), CONTAINER.version)
        self._destination = Destination(path)
        self._content = bytearray(encode(("start", self.chance, name[:LONGEST_TEXT], platform())))
        if (seed := hash_seed.current()) is not None:
            self._content += encode(("hashes", seed))
        self._files = FileLog(game_folder, self._note_file)
        self._file_lines = bytearray()  # apart, since any thread may add to them
        self._file_count = 0
        self._tick_at: int | None = None  # where the running tick's line begins
        self._keys_unread = False  # whether a key has changed since the game last read `pressed_keys`
        self._text_unread = False
        self._headless: bool | None = None  # until there is a game
        self._stopped = False
        self._listener: Input | None = None
        self._deferred: list[tuple[Input, Event]] | None = None  # input deferred until this tick ends
        self._asked: set[str] = set()
        self._withheld: WeakSet[Load] = WeakSet()

    @contextmanager
    def installed(self) -> Iterator[None]:
        """The file is written however the block ends, and now and then before, in case the process dies."""
        for file in files_in_use():  # read before the recording began
            self._files.route(os.path.abspath(file), Access.READ)
        ended = threading.Event()
        saver = threading.Thread(
            target=self._save_periodically, args=(ended,), name="pyengine-recorder", daemon=True
        )
        with hooked(self._files), super().installed(), self._surviving_termination():
            with suppress(RuntimeError):  # a browser has no threads, so there it is written only at the end
                saver.start()
            try:
                yield
            finally:
                ended.set()
                if saver.is_alive():
                    saver.join()
                self._write()

    def open(self, world: World, size: tuple[int, int], headless: bool) -> None:
        """Record the start of a game."""
        seed = world._seed if is_seed(world._seed) else None
        if world.window.fullscreen:  # an options screen may read it
            self._note(("fullscreen",))
        self._note(("game", *Opening(seed, world.tick_rate, *size, headless)))
        self._headless = headless

    def tick(self, world: World, step: Callable[[], None]) -> None:
        """Run one tick by calling `step`, and record it."""
        for load in sorted((load for load in self._withheld if load.done), key=name_of):
            self._withheld.discard(load)
            self.admit_with_parts(load)
        self._tick_at = len(self._content)
        self._append(_TICK_WITHOUT_CHECKSUM)  # first, so that a tick that never ends is kept too
        self.begin_tick()
        self._deferred = []
        try:
            self.collect()
            if self._headless:
                world.wait_for_resources()
            step()
            spacing = 1 if self._headless else 1 + len(world) // _ENTITIES_A_TICK
            if not self._stopped and self.ticks % spacing == 0:
                line = encode(("tick", checksum_of(world, self.version)))
                self._content[self._tick_at : self._tick_at + _TICK_BYTES] = line
        finally:
            self._tick_at, self._keys_unread, self._text_unread = None, False, False
            late, self._deferred = self._deferred, None
            for actions, event in late:
                self.hear(actions, event)

    def hear(self, actions: Input, event: Event) -> None:
        if self._deferred is not None:
            self._deferred.append((actions, event))
            return
        if actions is not self._listener:
            self._listener, self._keys_unread, self._text_unread = actions, False, False
            self._note(("top",))
        if event[0] == "text":
            self._text_unread = True
        elif event[0] in ("key", "kept"):
            self._keys_unread = True
            self._text_unread |= actions._has_field  # the key may be an editing command
            if actions._reaches_an_action(*event[1:]):
                self._note(event)
        else:
            self._note(event)
        actions._feed(event)

    def read_keys(self, actions: Input) -> None:
        if self._keys_unread and actions is self._listener and not self.is_unrecorded:
            self._keys_unread = False
            for each in actions._everyone():
                tick, keys = each._new_keys  # with those that are consumed, which a replay consumes again
                self._note_before_tick(("pressed", each._player, " ".join(keys * (tick == each._world.tick))))

    def read_text(self, actions: Input) -> None:
        if self._text_unread and actions is self._listener and not self.is_unrecorded:
            self._text_unread = False
            text = actions._text[1] if actions._text[0] == actions._world.tick else ""
            for start in range(0, len(text), LONGEST_TEXT):
                self._note_before_tick(("typed", start, text[start : start + LONGEST_TEXT]))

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

    def _note_before_tick(self, line: Event) -> None:
        if self._tick_at is None:
            self._note(line)
        elif self._has_room(text := encode(line)):
            self._content[self._tick_at : self._tick_at] = text
            self._tick_at += len(text)

    def _note_file(self, line: Event) -> bool:
        self._file_count += line[0] != "data"
        if self._file_count > MOST_FILES:
            self._stop(f"{MOST_FILES:,} files")
        if self._has_room(text := encode(line)):
            self._file_lines += text
        return not self._stopped

    def _append(self, text: bytes) -> None:
        if self._has_room(text):
            self._content += text

    def _has_room(self, text: bytes) -> bool:
        if self._size() + len(text) > CONTAINER.limit:
            self._stop(f"{CONTAINER.limit:,} bytes")
        return not self._stopped

    def _size(self) -> int:
        return len(self._content) + len(self._file_lines)

    def _stop(self, limit: str) -> None:
        if not self._stopped:
            self._stopped = True
            why = f"it has reached the limit of {limit}"
            print(f"warning: the recording ends at tick {self.ticks:,}, since {why}", file=sys.stderr)

    @contextmanager
    def _surviving_termination(self) -> Iterator[None]:
        """A signal that would end the process at once still does, but after the file is written."""

        def write_and_die(number: int, frame: object) -> None:
            with self._destination.lock:
                try:
                    self._write()
                finally:
                    signal.signal(number, signal.SIG_DFL)
                    signal.raise_signal(number)

        is_main = threading.current_thread() is threading.main_thread()
        numbers = [getattr(signal, name) for name in _FATAL_SIGNALS if is_main and hasattr(signal, name)]
        for number in numbers:
            if signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, write_and_die)
        try:
            yield
        finally:
            for number in numbers:
                if signal.getsignal(number) is write_and_die:
                    signal.signal(number, signal.SIG_DFL)

    def _save_periodically(self, ended: threading.Event) -> None:
        written, took = 0, 0.0
        while not ended.wait(max(_INTERVAL, took / _SHARE)):
            if (size := self._size()) != written:
                began = time.thread_time()
                with suppress(SaveError):  # the final write reports the error
                    self._write()
                    written = size
                took = time.thread_time() - began

    def _write(self) -> None:
        if self._headless is not None:
            self._destination.write(lambda: bytes(self._content) + self._file_lines)
