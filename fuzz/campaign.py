"""One target under atheris, within caps on time and memory.

A target is a module with `seeds()`, `mutate(data, random, mutate_bytes)` and `check(data, folder)`. `check`
returns whether the input was accepted; whatever it raises is a finding.
"""

import hashlib
import importlib
import os
import resource
import signal
import sys
import tempfile
import time
import traceback
import warnings
from collections import deque
from pathlib import Path
from random import Random
from types import ModuleType

import atheris

SECONDS_AN_INPUT = 10  # of CPU time, so that a busy machine raises no false alarm
MEMORY = 2 << 30
LONGEST_INPUT = 1 << 16
INSTRUMENTED = ("tilemap", "resources.gltf", "saves", "recordings", "input")


class TooSlow(BaseException):
    """An input took more than its share of time."""


class Campaign:
    def __init__(self, name: str, target: ModuleType, seconds: float, findings: Path) -> None:
        self.name, self.target, self.findings = name, target, findings
        self.folder = Path(tempfile.mkdtemp())
        self.seconds, self.began = seconds, time.process_time()
        self.executions = self.accepted = 0
        self.sound: deque[bytes] = deque(target.seeds(), maxlen=200)  # inputs that were accepted lately
        self.found: set[tuple[str, str, int | None]] = set()

    def execute(self, data: bytes) -> None:
        if time.process_time() - self.began > self.seconds:
            self.finish()
        self.executions += 1
        try:
            signal.setitimer(signal.ITIMER_PROF, SECONDS_AN_INPUT)
            try:
                if self.target.check(data, self.folder):
                    self.accepted += 1
                    self.sound.append(data)
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)
        except (Exception, TooSlow) as error:
            self.note(error, data)

    def mutate(self, data: bytes, longest: int, seed: int) -> bytes:
        def mutate_bytes(part: bytes) -> bytes:
            return atheris.Mutate(part, len(part) + 64)

        random = Random(seed)
        if random.randrange(3):  # the corpus is mostly of refused inputs, which never reach a world
            data = random.choice(self.sound if random.randrange(8) else self.target.seeds())
        return self.target.mutate(data, random, mutate_bytes)[:longest]

    def note(self, error: BaseException, data: bytes) -> None:
        """Keep the first input for each kind of exception at each line, and go on."""
        frames = traceback.extract_tb((error.__cause__ or error).__traceback__)
        last = frames[-2 if isinstance(error, TooSlow) else -1]
        if (kind := (type(error).__name__, last.filename, last.lineno)) not in self.found:
            self.found.add(kind)
            file = self.findings / f"{kind[0]}-{hashlib.sha1(data).hexdigest()[:10]}"
            file.write_bytes(data)
            print(f"finding: {file}", *traceback.format_exception(error, limit=-4), sep="\n", flush=True)

    def finish(self) -> None:
        print(
            f"{self.name}: {self.executions:,} executions in {self.seconds:g} s of CPU, "
            f"{self.accepted:,} accepted, {len(self.found)} findings",
            flush=True,
        )
        os._exit(bool(self.found))  # libFuzzer cannot be asked to return


def _too_slow(*_: object) -> None:
    raise TooSlow(f"more than {SECONDS_AN_INPUT} s")


def main(name: str, seconds: str, work: str) -> None:
    corpus, findings = Path(work, name, "corpus"), Path(work, name, "findings")
    for folder in (corpus, findings):
        folder.mkdir(parents=True, exist_ok=True)
    target = importlib.import_module(f"fuzz.{name}")
    for index, seed in enumerate(target.seeds()):
        (corpus / f"seed-{index}").write_bytes(seed)
        with tempfile.TemporaryDirectory() as folder:  # which also imports all that the target uses
            assert target.check(seed, Path(folder)), f"seed {index} is refused"
    _instrument()
    warnings.simplefilter("error")
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    signal.signal(signal.SIGPROF, _too_slow)
    campaign = Campaign(name, target, float(seconds), findings)
    flags = (
        f"-max_len={LONGEST_INPUT}",
        f"-artifact_prefix={findings}{os.sep}",
        "-timeout=600",  # for a loop in native code, which no Python signal handler can end
        "-report_slow_units=600",
        "-verbosity=0",
    )
    atheris.Setup([name, str(corpus), *flags], campaign.execute, custom_mutator=campaign.mutate)
    atheris.Fuzz()


def _instrument() -> None:
    """The readers alone, so that the fuzzer is drawn to their branches and not to the renderer's."""
    import gc
    from types import FunctionType

    prefixes = tuple(f"pyengine.{name}" for name in INSTRUMENTED)
    functions = [item for item in gc.get_objects() if isinstance(item, FunctionType)]
    for function in functions:
        if str(function.__globals__.get("__name__")).startswith(prefixes):
            atheris.instrument_func(function)


if __name__ == "__main__":
    main(*sys.argv[1:])
