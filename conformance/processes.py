"""Running a module of tests in a child process, and going on after a test that kills it."""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from conformance.outcomes import Outcome, Status

_ROOT = Path(__file__).resolve().parent.parent
_TAIL = 3000  # characters of a dead worker's output


class WorkerError(Exception):
    """A worker failed outside any test, as when its module cannot be imported."""


def run_module(module: str, use_tier: bool, library: Path) -> dict[str, Outcome]:
    """`library` is the folder that has the `test` package."""
    inherited = [os.path.abspath(path) for path in os.environ.get("PYTHONPATH", "").split(os.pathsep) if path]
    path = os.pathsep.join([str(library), str(_ROOT), *inherited])
    environment = {**os.environ, "PYTHONPATH": path, "PYTHONHASHSEED": "0"}
    crashes: dict[str, Outcome] = {}
    with TemporaryDirectory() as logs, TemporaryDirectory() as work:
        log = Path(logs, "outcomes")
        log.touch()
        command = [sys.executable, "-m", "conformance.worker", module, "tier" if use_tier else "plain", log]
        while True:
            worker = subprocess.run(
                list(map(str, command)),
                cwd=work,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                check=False,
            )
            logged = [Outcome(**json.loads(line)) for line in log.read_text(encoding="utf-8").splitlines()]
            output = f"exit status {worker.returncode}\n{worker.stdout.decode(errors='replace')[-_TAIL:]}"
            if logged and logged[-1].status == Status.CRASHED and logged[-1].test not in crashes:
                logged[-1].detail = output
                crashes[logged[-1].test] = logged[-1]
            elif worker.returncode:
                raise WorkerError(output)
            else:
                return {outcome.test: outcome for outcome in logged} | crashes
