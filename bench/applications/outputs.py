"""Compare what two builds of an application print."""

import math

from measure import Failure


def is_close(expected: str, actual: str, tolerance: float) -> bool:
    try:
        return math.isclose(float(expected), float(actual), rel_tol=tolerance, abs_tol=tolerance)
    except ValueError:
        return False


def compare(expected: str, actual: str, tolerance: float) -> None:
    """Raise unless the words are the same, and the numbers are within the tolerance."""
    ours, theirs = actual.split(), expected.split()
    if not ours or len(ours) != len(theirs):
        raise Failure("wrong", f"{len(ours)} words of output, where clang has {len(theirs)}")
    misses = [(a, b) for a, b in zip(theirs, ours) if a != b and not is_close(a, b, tolerance)]
    if misses:
        first = f"the first is {misses[0][1]}, where clang has {misses[0][0]}"
        raise Failure("wrong", f"{len(misses)} of {len(ours)} words differ; {first}")
