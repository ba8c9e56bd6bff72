"""Time a product of doubles, in each of its six loop orders, against one thread of OpenBLAS.

It needs Debian's libopenblas0-serial. $WEFTCC names another build of Weft.
"""

import argparse
import os
import shlex
import sys
import tempfile
from pathlib import Path

from measure import Failure, step
from suites import AVX2, HERE, weft
from tables import print_table


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=1500, help="of the matrices (default 1500)")
    parser.add_argument("--rounds", type=int, default=5, help="runs of each (default 5)")
    parser.add_argument("--weft-flags", default="", metavar="FLAGS", help="more flags for Weft")
    options = parser.parse_args()
    flags = (*AVX2, *shlex.split(options.weft_flags))
    # Left to itself, OpenBLAS takes a wider kernel, or its slowest on a processor it does not know.
    os.environ.update(OPENBLAS_CORETYPE="Haswell", OPENBLAS_NUM_THREADS="1")
    try:
        with tempfile.TemporaryDirectory(prefix="weft-orders-") as scratch:
            program, sources = Path(scratch) / "orders", sorted(HERE.glob("orders/*.c"))
            command = weft("weft", flags).command
            step("no build", *command, *sources, "-l:libopenblas.so.0", "-lm", "-o", program)
            output = step("fault", program, str(options.side), str(options.rounds)).stdout
    except Failure as failure:
        print(f"orders: {failure.status}: {failure}", file=sys.stderr)
        return 1

    kernel, *lines = output.splitlines()
    rates = {name: 2e-9 * options.side**3 / float(time) for name, time in map(str.split, lines)}
    print(f"Side {options.side} at {' '.join(flags)}, against OpenBLAS's {kernel} kernel\n")
    print_table([
        ["", *rates],
        ["GFLOP/s", *(f"{rate:.1f}" for rate in rates.values())],
        ["share", *(f"{rate / rates['OpenBLAS']:.0%}" for rate in rates.values())],
    ])
    return 0


if __name__ == "__main__":
    sys.exit(main())
