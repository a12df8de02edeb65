"""A library loses its debugging records only if that does it no harm."""

import ctypes
import os
import shutil
import subprocess
import sys

import pytest

from pyengine.tools.shipping.stripping import strip

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not (shutil.which("gcc") and shutil.which("strip")), reason="needs GNU's tools"
)


@pytest.fixture
def library(tmp_path):
    (tmp_path / "lib").mkdir()
    command = ["gcc", "-g3", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / "lib/libseven.so"]
    subprocess.run(command, input=b'const char *seven(void) { return "seven"; }', check=True)
    return tmp_path / "lib/libseven.so"


def test_an_ordinary_library_becomes_smaller_and_still_loads(library):
    size = library.stat().st_size
    strip(library)
    assert library.stat().st_size < size and os.listdir(library.parent) == [library.name]
    assert ctypes.string_at(ctypes.CFUNCTYPE(ctypes.c_void_p)(("seven", ctypes.CDLL(library)))()) == b"seven"


@pytest.mark.parametrize(
    "script", ['sed s/seven/SEVEN/ "$4" > "$3"', 'head -c 99 "$4" > "$3"', 'cp "$4" "$3"; exit 1', "exit 0"]
)
def test_a_library_that_strip_damages_is_kept_as_it_was(library, tmp_path, monkeypatch, script):
    (tmp_path / "strip").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "strip").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    before = library.read_bytes()
    strip(library)
    assert library.read_bytes() == before and os.listdir(library.parent) == [library.name]
