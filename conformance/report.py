"""Comparing the two outcomes of each test, and adding up how the tier ran them."""

import textwrap
from collections import Counter, defaultdict

from conformance.exemptions import EXEMPTIONS, TIMED
from conformance.outcomes import Outcome, Status, Tier
from pyengine.compiler.ir.compilation import FAULT

_ABSENT = "never ran"


class Report:
    def __init__(self) -> None:
        self.problems: list[str] = []
        self._tiers: Counter[str] = Counter()
        self._uncounted: Counter[str] = Counter()
        self._refusals: defaultdict[str, list[str]] = defaultdict(list)
        self._exempt: list[str] = []

    def add(self, module: str, plain: dict[str, Outcome], forced: dict[str, Outcome]) -> str:
        """Returns the module's line of the table."""
        tiers: Counter[str] = Counter()
        for test in plain | forced:
            expected, found = (side.get(test, Outcome(test, _ABSENT)) for side in (plain, forced))
            self._compare(expected, found)
            if expected.status != Status.PASSED:
                self._uncounted[f"{expected.status} in Python"] += 1
            elif found.tier is None:
                self._uncounted[f"{found.status} with no call of the tier"] += 1
            else:
                tiers[found.tier] += 1
                if found.refusal is not None:
                    self._refusals[found.refusal].append(test)
        self._tiers += tiers
        return f"{module:32}{tiers[Tier.NATIVE]:5} of {tiers.total():4} ran natively"

    def _compare(self, expected: Outcome, found: Outcome) -> None:
        if (found.refusal or "").startswith(FAULT):
            self.problems.append(f"{found.test} was left to Python because {found.refusal}")
        if found.agrees_with(expected):
            return
        if found.test in TIMED and {expected.status, found.status} == {Status.PASSED, Status.SKIPPED}:
            return
        if found.test in EXEMPTIONS and (expected.status, found.status) == (Status.PASSED, Status.FAILED):
            self._exempt.append(found.test)
            return
        details = "".join(side.detail or side.summary for side in (expected, found))
        self.problems.append(
            f"{found.test} {expected.status} in Python, and {found.status} in the tier\n"
            + textwrap.indent(details.rstrip(), "    ")
        )

    def lines(self, verbose: bool) -> list[str]:
        total = self._tiers.total()
        lines = ["", f"Of {total} tests that pass in Python:"]
        lines += [f"{self._tiers[tier]:6} {self._tiers[tier] / max(total, 1):6.1%}  {tier}" for tier in Tier]
        if self._uncounted:
            counts = ", ".join(f"{count} {status}" for status, count in sorted(self._uncounted.items()))
            lines.append(f"Compared, but not counted: {counts}")
        if self._refusals:
            lines += ["", "Left to Python because:"]
        for reason, tests in sorted(self._refusals.items(), key=lambda item: -len(item[1])):
            lines.append(f"{len(tests):6}  {reason}")
            lines += [f"            {test}" for test in tests if verbose]
        if self._exempt:
            lines += ["", "Exempt differences:"]
        lines += [f"  {test}\n      {EXEMPTIONS[test].kind}: {EXEMPTIONS[test].why}" for test in self._exempt]
        for problem in self.problems:
            lines += ["", f"PROBLEM: {problem}"]
        return [*lines, "", f"Exempt differences: {len(self._exempt)}. Problems: {len(self.problems)}."]
