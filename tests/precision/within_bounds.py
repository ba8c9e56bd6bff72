"""Check what a tuned program prints against the original, by the ranges and bounds reported."""

import sys
from pathlib import Path

from check_random import REPORTED, compare, values_of

bounds, original, tuned = sys.argv[1:]
reported = {name: facts for name, *facts in REPORTED.findall(Path(bounds).read_text())}
expected = values_of(original, [0])
if {name for name, _ in expected} != set(reported):
    sys.exit("the program does not print just its targets")
compare(expected, values_of(tuned, [0]), reported)
