"""Hand-written C, compiled when a benchmark runs, to show the limit."""

import ctypes
import functools
import os
import shlex
import subprocess
import tempfile
from pathlib import Path

# No fused multiply-add, so that its results are Python's.
FLAGS = ("-O3", "-march=native", "-ffp-contract=off", "-fno-trapping-math", "-shared", "-fPIC")


@functools.cache
def library(source: str) -> ctypes.CDLL | None:
    """A C file of this folder, compiled and loaded; None, with a note, if that cannot be done here."""
    compiler = shlex.split(os.environ.get("CC") or "cc")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        built = Path(folder, "limit.so")
        try:
            subprocess.run([*compiler, *FLAGS, Path(__file__).with_name(source), "-o", built], check=True)
            return ctypes.CDLL(str(built))
        except (OSError, subprocess.CalledProcessError) as error:
            print(f"\nLeaving out hand-written C, as {compiler[0]} did not compile {source}: {error}")
            return None
