"""The tests that may pass in Python and fail in the tier, because they observe what it does not keep."""

from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    """All that the tier is exempt from. Any other difference is a bug."""

    RECURSION = "the depth at which recursion fails"
    LOCALS = "another frame's locals"
    REFERENCES = "reference counts"
    MOMENT = "the moment of a collection or a signal"
    IDENTITY = "the identity of equal numbers"
    LOST_FRAME = "a traceback entry that CPython 3.11 loses"


class Exemption(NamedTuple):
    kind: Kind
    why: str


EXEMPTIONS: dict[str, Exemption] = {
    "test_descr.ClassPropertiesAndMethods.test_slots": Exemption(
        Kind.REFERENCES, "it looks for a leak by counting all live objects, and so counts the compiler's"
    ),
    "test_exceptions.ExceptionTests.test_memory_error_cleanup": Exemption(
        Kind.LOCALS, "it expects a frame in a traceback to keep its locals alive"
    ),
    "test_exceptions.ExceptionTests.testSettingException": Exemption(
        Kind.LOST_FRAME,
        "when C code raises a class that cannot be instantiated, only 3.11 drops the caller's entry",
    ),
    **{
        f"test_sort.TestOptimizedCompares.{name}": Exemption(
            Kind.IDENTITY, "it passes one float twice to assertIs"
        )
        for name in ("test_safe_object_compare", "test_unsafe_float_compare")
    },
    **{
        f"test_weakref.WeakMethodTestCase.{name}": Exemption(
            Kind.REFERENCES,
            "it expects a deleted method to die, but the code that inlined it holds a reference",
        )
        for name in ("test_method_dead", "test_callback_when_method_dead")
    },
    **{
        name: Exemption(
            Kind.REFERENCES, "it expects a class to die, but the code that called it holds a reference"
        )
        for name in (
            "test_list.ListTest.test_free_after_iterating",
            "test_weakref.ReferencesTestCase.test_callback_in_cycle_resurrection",
        )
    },
    **{
        f"test_tuple.TupleTest.{name}": Exemption(
            Kind.MOMENT, "it asks whether the collector has stopped tracking a new tuple, which it does later"
        )
        for name in ("test_track_literals", "test_track_dynamic")
    },
    "test_patma.TestPatma.test_patma_144": Exemption(Kind.IDENTITY, "it passes one float twice to assertIs"),
}

# These skip themselves when the machine is quick, so either run may pass where the other is skipped.
TIMED = {
    f"test_int.{cls}.test_denial_of_service_prevented_{conversion}"
    for cls in ("IntStrDigitLimitsTests", "IntSubclassStrDigitLimitsTests")
    for conversion in ("int_to_str", "str_to_int")
}
