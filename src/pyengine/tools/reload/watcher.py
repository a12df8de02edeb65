"""Collecting the paths of saved files, with watchfiles running on a thread for each folder."""

import queue
import threading
from pathlib import Path

from pyengine._core.support.errors import EngineError

_QUIET = 80  # milliseconds without a change, after which a save is taken to be over
_LONGEST_SAVE = 800  # milliseconds; a constantly written log must not delay reloading for ever


class Watcher:
    """Watches folders until `close`."""

    def __init__(self) -> None:
        try:
            import watchfiles
        except ImportError:
            raise EngineError(
                "--reload needs watchfiles, which comes with the 'reload' extra; "
                "install pyengine-ecs[reload], or run: pip install watchfiles"
            ) from None
        self._watchfiles = watchfiles
        self._saved: queue.SimpleQueue[set[Path] | Exception] = queue.SimpleQueue()
        self._stop = threading.Event()
        self._threads: dict[tuple[Path, bool], threading.Thread] = {}

    def watch(self, folder: Path, *, deep: bool) -> None:
        """Watch a folder. Returns once the watch is active, so no later save is missed."""
        covered = any(whole and folder.is_relative_to(other) for other, whole in self._threads)
        if covered or (folder, deep) in self._threads or not folder.is_dir():
            return
        ready = threading.Event()
        thread = threading.Thread(
            target=self._run, args=(folder, deep, ready), name="pyengine-reload", daemon=True
        )
        self._threads[folder, deep] = thread
        thread.start()
        ready.wait()

    def saved(self, *, wait: float = 0.0) -> set[Path]:
        """The files changed since the last call. If there are none, wait up to `wait` seconds for one."""
        files: set[Path] = set()
        while files or wait or not self._saved.empty():
            try:
                batch = self._saved.get(timeout=0 if files else wait)
            except queue.Empty:
                break
            if isinstance(batch, Exception):
                raise EngineError(f"--reload cannot watch the game's files: {batch}")
            files |= batch
        return files

    def close(self) -> None:
        self._stop.set()
        for thread in self._threads.values():
            thread.join()

    def _run(self, folder: Path, deep: bool, ready: threading.Event) -> None:
        # No filter of watchfiles' own, which would hide a game that lives under a folder such as ".tox".
        batches = self._watchfiles.watch(
            folder,
            recursive=deep,
            watch_filter=None,
            debounce=_LONGEST_SAVE,
            step=_QUIET,
            stop_event=self._stop,
            rust_timeout=_QUIET,
            yield_on_timeout=True,
            raise_interrupt=False,
            ignore_permission_denied=True,
        )
        try:
            for batch in batches:
                ready.set()
                if files := {Path(name) for _, name in batch if "__pycache__" not in name}:
                    self._saved.put(files)
        except Exception as error:
            self._saved.put(error)
        finally:
            ready.set()
