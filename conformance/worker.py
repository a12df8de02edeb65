"""Runs one module of CPython's tests in this process, and writes a line of JSON before and after each test.

usage: python -m conformance.worker MODULE {plain,tier} LOG

Tests that the log already has are left out, so the command can start a worker again after a crash.
"""

import doctest
import faulthandler
import functools
import importlib
import json
import random
import re
import sys
import traceback
import unittest
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from types import MethodType
from typing import Any, TextIO

from conformance.doctests import examples_called_by
from conformance.forcing import Caller
from conformance.outcomes import Outcome, Status

SECONDS_A_TEST = 300
_ADDRESS = re.compile(r"0x[0-9a-fA-F]{6,}")


class Recorder(unittest.TestResult):
    """Makes the calls of the test that is running, and logs its outcome."""

    def __init__(self, names: dict[int, str], use_tier: bool, log: TextIO) -> None:
        super().__init__()
        self._names, self._use_tier, self._log = names, use_tier, log
        self._outcome: Outcome | None = None
        self._caller = Caller(use_tier)
        self._patches = ExitStack()

    def reroute(self, test: unittest.TestCase) -> None:
        """Not in `startTest`, since 3.12.1 has found the test's method by then."""
        method = getattr(test, test._testMethodName)
        call = (method.__func__, method.__self__) if type(method) is MethodType else (method,)

        @functools.wraps(method)  # for unittest's marks
        def rerouted() -> object:
            return self._caller.call(*call)

        setattr(test, test._testMethodName, rerouted)

    def startTest(self, test: unittest.TestCase) -> None:
        self._outcome, self._caller = Outcome(self._names[id(test)]), Caller(self._use_tier)
        write(self._log, Outcome(self._outcome.test, Status.CRASHED))  # unless a later line says otherwise
        if isinstance(test, doctest.DocTestCase):
            self._patches.enter_context(examples_called_by(self._caller))
        random.seed(0)
        faulthandler.dump_traceback_later(SECONDS_A_TEST, exit=True, file=2)

    def stopTest(self, test: unittest.TestCase) -> None:
        self._patches.close()
        if self._outcome is not None:  # 3.12.1 stops a skipped test without starting it
            self._outcome.tier, self._outcome.refusal = self._caller.tier, self._caller.refusal
            write(self._log, self._outcome)
        self._outcome = None

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        summary = "".join(traceback.format_exception_only(err[1]))
        self._record(test, Status.FAILED, summary, "".join(traceback.format_exception(*err)))

    addFailure = addExpectedFailure = addError

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err is not None:
            self.addError(test, err)

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        if id(test) in self._names or self._outcome is None:  # and so is not a subtest
            self._record(test, Status.SKIPPED, reason, "")

    def _record(self, test: unittest.TestCase, status: Status, summary: str, detail: str) -> None:
        outcome = self._outcome or Outcome(self._names.get(id(test), test.id()))
        outcome.status = Status.FAILED if outcome.status == Status.FAILED else status
        outcome.summary += _ADDRESS.sub("0x", summary)
        outcome.detail += detail
        if self._outcome is None:  # as for the fixture of a class
            write(self._log, outcome)


def write(log: TextIO, outcome: Outcome) -> None:
    print(json.dumps(asdict(outcome)), file=log, flush=True)


def cases(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from cases(test) if isinstance(test, unittest.TestSuite) else [test]


def main(module: str, mode: str, log_file: str) -> None:
    faulthandler.enable()
    support: Any = importlib.import_module("test.support")
    support.verbose, support.use_resources = 0, {}  # no test may use the network, or take minutes
    done = {json.loads(line)["test"] for line in Path(log_file).read_text(encoding="utf-8").splitlines()}
    loader = unittest.TestLoader()
    tests = list(cases(loader.loadTestsFromModule(importlib.import_module(f"test.{module}"))))
    if loader.errors:
        sys.exit("\n".join(map(str, loader.errors)))
    names: dict[int, str] = {}
    repeats: Counter[str] = Counter()
    for test in tests:
        name = test.id().removeprefix("test.")
        repeats[name] += 1
        names[id(test)] = name if repeats[name] == 1 else f"{name}#{repeats[name]}"
    with open(log_file, "a", encoding="utf-8") as log:
        suite = unittest.TestSuite(test for test in tests if names[id(test)] not in done)
        recorder = Recorder(names, mode == "tier", log)
        for test in tests:
            if not isinstance(test, doctest.DocTestCase):
                recorder.reroute(test)
        suite.run(recorder)


if __name__ == "__main__":
    main(*sys.argv[1:])
