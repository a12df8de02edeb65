"""`python -m conformance`: run each module plainly and through the tier, and report the differences."""

import argparse
import platform
import shutil
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory

from conformance.modules import MODULES
from conformance.processes import WorkerError, run_module
from conformance.report import Report


def has_module(folder: Path, module: str) -> bool:
    return (folder / f"{module}.py").is_file() or (folder / module / "__init__.py").is_file()


def choose_modules(folder: Path, named: list[str], is_default_folder: bool) -> list[str]:
    """Exits with advice if they are not there. Some builds keep `test.support` and drop the tests."""
    present = [module for module in MODULES if has_module(folder, module)]
    if not has_module(folder, "support") or not (present or any(has_module(folder, name) for name in named)):
        version = sysconfig.get_python_version()
        lack = "this Python lacks its tests; they are" if is_default_folder else "the tests are"
        sys.exit(
            f"conformance: {lack} "
            f"not in {folder}. Give --tests the Lib/test folder of CPython {version}'s source, "
            f"or install them (on Debian: apt install libpython{version}-testsuite)"
        )
    for module in named:
        if not has_module(folder, module):
            sys.exit(f"conformance: there is no module {module!r} in {folder}; name one such as test_grammar")
    return named or present


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="dev.py conformance", description="Run CPython's own tests through the specialising tier."
    )
    parser.add_argument("modules", nargs="*", help="as in test_grammar (default: the language and its types)")
    parser.add_argument("--tests", type=Path, metavar="FOLDER", help="CPython's Lib/test (default: its own)")
    parser.add_argument("--verbose", action="store_true", help="name each test that is left to Python")
    options = parser.parse_args()
    folder = options.tests or Path(sysconfig.get_path("stdlib"), "test")
    modules = choose_modules(folder, options.modules, options.tests is None)
    print(f"CPython {platform.python_version()}, with the tests in {folder}", flush=True)
    report = Report()
    with TemporaryDirectory() as scratch:
        # A copy, so that it is imported as `test` whatever the folder's name, and nothing is written there.
        library = Path(scratch)
        shutil.copytree(folder, library / "test", ignore=shutil.ignore_patterns("__pycache__"))
        for module in modules:
            try:
                plain, forced = (run_module(module, use_tier, library) for use_tier in (False, True))
            except WorkerError as error:
                report.problems.append(f"{module} failed outside any test, with {error}")
            else:
                print(report.add(module, plain, forced), flush=True)
    print(*report.lines(options.verbose), sep="\n")
    return 1 if report.problems else 0


if __name__ == "__main__":
    sys.exit(main())
