"""Python's hash seed, which orders sets of strings and enums. Only a new process can have another."""

import os
import subprocess
import sys

USUAL = 0  # what a game is recorded with, unless the user has fixed another
LARGEST = 2**32 - 1

_VARIABLE = "PYTHONHASHSEED"


def current() -> int | None:
    """This process's, or None if it was picked at random."""
    if not sys.flags.hash_randomization:
        return 0
    text = "" if sys.flags.ignore_environment else os.environ.get(_VARIABLE, "")
    return int(text) if text.isdecimal() and 0 < int(text) <= LARGEST else None


def environment_with(seed: int) -> dict[str, str]:
    return {**os.environ, _VARIABLE: str(seed)}


def restart_with(seed: int) -> None:
    """Run this command again with that seed, in place of this process. Returns if it need not or cannot."""
    is_tried = os.environ.get(_VARIABLE) == str(seed)  # Python's options may make it ignore the variable
    is_our_command = sys.orig_argv[len(sys.orig_argv) - len(sys.argv) + 1 :] == sys.argv[1:]
    if current() == seed or is_tried or not is_our_command or not sys.executable:
        return
    command = [sys.executable, *sys.orig_argv[1:]]
    sys.stdout.flush()
    if sys.platform != "win32":
        os.execve(sys.executable, command, environment_with(seed))
    with subprocess.Popen(command, env=environment_with(seed)) as child:  # Windows has no true exec
        while True:
            try:
                raise SystemExit(child.wait())
            except KeyboardInterrupt:  # the child has had it too
                pass
