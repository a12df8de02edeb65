"""`dev.py conformance`, on a small stand-in for CPython's `test` package."""

import subprocess
import sys
from pathlib import Path

import pytest

from pyengine._core.vm.ir.method import BUILD_REFUSAL

ROOT = Path(__file__).parents[2]

pytestmark = pytest.mark.skipif(BUILD_REFUSAL is not None, reason="the tier does not know this Python")

AGREEING = '''
"""
>>> [item * 2 for item in range(3)]
[0, 2, 4]
"""
import doctest, unittest

class Cases(unittest.TestCase):
    def test_sum(self):
        self.assertEqual(sum(item for item in range(4)), 6)

    def test_eval(self):
        self.assertEqual(eval("1 + 1"), 2)

    def test_wrong(self):
        self.assertEqual(1, 2)

def load_tests(loader, tests, pattern):
    tests.addTest(doctest.DocTestSuite())
    return tests
'''

DIFFERING = """
import os, sys, unittest

def callers_locals():
    return sys._getframe(1).f_locals

class Cases(unittest.TestCase):
    def test_dies(self):
        if "self" not in callers_locals():
            os._exit(3)

    def test_locals(self):
        self.assertIn("self", callers_locals())

    def test_survivor(self):
        self.assertTrue(self)
"""


def conformance(folder, *arguments):
    """Its exit status, and its output with single spaces."""
    run = subprocess.run(
        [sys.executable, "-m", "conformance", "--tests", folder, *arguments],
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
    return run.returncode, " ".join((run.stdout + run.stderr).split())


@pytest.fixture
def folder(tmp_path):
    files = {"__init__": "", "support": "", "test_scope": AGREEING, "test_odd": DIFFERING}
    for name, text in files.items():
        (tmp_path / f"{name}.py").write_text(text)
    return tmp_path


def test_it_counts_what_ran_natively_and_says_why_the_rest_did_not(folder):
    status, output = conformance(folder)
    assert status == 0, output
    assert "test_scope 2 of 3 ran natively" in output
    assert "1 it uses eval()" in output
    assert "not counted: 1 failed in Python" in output


def test_a_difference_and_a_crash_are_problems_and_the_run_goes_on(folder):
    status, output = conformance(folder, "test_odd")
    assert status == 1
    assert "test_odd.Cases.test_dies passed in Python, and crashed in the tier exit status 3" in output
    assert "test_odd.Cases.test_locals passed in Python, and failed in the tier" in output
    assert "test_odd 2 of 2 ran natively" in output
    assert "Problems: 2." in output


def test_it_says_where_to_get_tests_that_are_not_there(folder):
    status, output = conformance(folder / "nowhere")
    assert status == 1 and "Give --tests the Lib/test folder" in output
    status, output = conformance(folder, "test_nothing")
    assert status == 1 and "there is no module 'test_nothing'" in output
