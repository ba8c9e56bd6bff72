"""Run two programs, and compare each number that they print to a share of its own size."""

import math
import subprocess
import sys


def printed(program):
    text = subprocess.run(program.split(), check=True, capture_output=True, text=True).stdout
    lines = [line.split() for line in text.splitlines()]
    return [(name, float(number)) for name, *numbers in lines for number in numbers]


def main():
    tolerance, original, *others = sys.argv[1:]
    expected = printed(original)
    for other in others:
        found = printed(other)
        if not expected or len(found) != len(expected):
            sys.exit(f"{other} printed {len(found)} numbers, not {len(expected)}")
        for (name, wanted), (_, value) in zip(expected, found):
            both_nan = math.isnan(wanted) and math.isnan(value)
            if not both_nan and not math.isclose(value, wanted, rel_tol=float(tolerance)):
                sys.exit(f"{other}: {name} is {value}, not {wanted}")


if __name__ == "__main__":
    main()
