"""Replaying in another process, for when `pe.replay` is called under the wrong hash seed.

The other process imports `setup` by name, plays the recording, and hands its worlds back as saves. The
pickles here pass only between the two processes, in a private folder; none comes from a recording.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from pyengine._core.support.errors import SaveError
from pyengine.recordings import hash_seed
from pyengine.recordings.format import Recording
from pyengine.recordings.scratch import scratch_files
from pyengine.world.world import World

_SERVE = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    "from pyengine.recordings.player import serve; serve()"
)
_CONTROLS = 10  # other seeds to try; a set of two comes out in the same order under half of them

is_serving = False


class Request(NamedTuple):
    """The arguments of a checked replay."""

    path: str
    setup: Callable[[World], object]
    ticks: int
    compile: bool
    assets: str
    game_folder: str


def replay_with_seed(request: Request, seed: int, *, tick: int, here: object) -> World | None:
    """The world as it ends under that seed; or None unless the seed is why this process went wrong at `tick`.

    `here` is what this process gave or raised. An exception that the game raises only there is raised here.
    """
    with tempfile.TemporaryDirectory(prefix="pyengine-replay-") as folder:
        kind, *result = _ask(request, seed, folder) or ("diverged",)
        if kind == "diverged" or (kind == "raised" and repr(result[0]) == repr(here)):
            return None
        # If every seed will do there, the cause is in this process, such as a test's change to the game.
        control = request._replace(ticks=min(tick, request.ticks))
        expected = kind if tick >= request.ticks else "ended"
        answers = (_ask(control, number, None) for number in range(1, _CONTROLS + 1) if number != seed)
        if all(answer is None or answer[0] == expected for answer in answers):
            return None
        if kind == "raised":
            raise result[0]
        try:
            return _load(Path(folder), result[0], request)
        except SaveError:
            return None


def _ask(request: Request, seed: int, folder: str | None) -> tuple[Any, ...] | None:
    try:
        setup = pickle.dumps(request.setup)
    except Exception:  # such as a lambda, which no other process can import
        return None
    script = getattr(sys.modules["__main__"], "__file__", None) if b"__main__" in setup else None
    with tempfile.TemporaryDirectory(prefix="pyengine-replay-") as private:
        answer = Path(private, "answer")
        order = tuple(request._replace(setup=print)), setup, script, folder, str(answer)
        subprocess.run(
            [sys.executable, "-c", _SERVE],
            input=pickle.dumps(sys.path) + pickle.dumps(order),
            env=hash_seed.environment_with(seed),
            capture_output=True,
            check=False,
        )
        try:
            return tuple(pickle.loads(answer.read_bytes()))
        except Exception:  # it wrote none, or raised an exception that cannot be rebuilt
            return None


def _load(folder: Path, stack: list[tuple[int, bool]], request: Request) -> World:
    numbers = sorted({0, *(number for number, _ in stack)})
    worlds = {
        n: World.load(folder / f"{n}.sav", compile=request.compile, assets=request.assets) for n in numbers
    }
    scenes = worlds[0].scenes
    scenes.pop()
    for number, overlay in stack:
        scenes.push(worlds[number], overlay=overlay)
    return worlds[0]


def answer(play: Callable[[Request], World | None]) -> None:
    """The other process's half. `play` gives None if the replay diverges."""
    global is_serving
    is_serving = True
    arguments, setup, script, folder, file = pickle.load(sys.stdin.buffer)
    request = Request(*arguments)
    with scratch_files(Recording(request.path), request.game_folder):  # importing a game may write files
        if script is not None:
            _import_as_main(script)
        request = request._replace(setup=pickle.loads(setup))
    outcome: tuple[Any, ...]
    try:
        world = play(request)
    except Exception as error:
        outcome = "raised", error
    else:
        outcome = ("diverged",) if world is None else ("ended", _save(world, folder))
    Path(file).write_bytes(pickle.dumps(outcome))


def _import_as_main(script: str) -> None:
    """As `multiprocessing` does: the script is `__main__`, but `__name__` does not say so."""
    main = ModuleType("__replay_main__")
    main.__file__ = script
    sys.modules["__main__"] = sys.modules[main.__name__] = main
    exec(compile(Path(script).read_bytes(), script, "exec"), vars(main))


def _save(first: World, folder: str | None) -> list[tuple[int, bool]]:
    """Gives the stack of scenes, as the number of each world's file and whether it is an overlay."""
    worlds = list(dict.fromkeys([first, *first.scenes]))
    for number, world in enumerate(worlds if folder else ()):
        world.save(os.path.join(folder or "", f"{number}.sav"), exact=False)
    shown = first.scenes._shown()
    return [(worlds.index(world), world in shown[1:]) for world in first.scenes]
