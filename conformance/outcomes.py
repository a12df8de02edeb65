"""What became of one test, as a worker writes it and the command reads it."""

from dataclasses import dataclass
from enum import StrEnum


class Status(StrEnum):
    PASSED = "passed"
    SKIPPED = "skipped"
    FAILED = "failed"
    CRASHED = "crashed"  # or hung


class Tier(StrEnum):
    """How the tier ran a test, from best to worst. Each completes 'the test ...'."""

    NATIVE = "ran natively"
    GENERIC = "began natively, and ended in generic frames"
    REFUSED = "was left to Python"


@dataclass
class Outcome:
    test: str
    status: str = Status.PASSED
    summary: str = ""  # the exceptions, in a form that two processes can compare
    detail: str = ""  # their tracebacks
    tier: str | None = None  # None if the tier was never called
    refusal: str | None = None

    def agrees_with(self, other: "Outcome") -> bool:
        return (self.status, self.summary) == (other.status, other.summary)
