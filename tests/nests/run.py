"""Compile random loop nests with Weft, and compare what they compute with their -O0 build.

Nests are numbered, and go through the compiler in batches, each with its own target, lane count
and flags. A nest that fails is shrunk and saved, and a command that repeats it is printed.
"""

import random
import shlex
import sys
from collections import Counter

from batches import argument_parser, parse_arguments, run
from check import Checker, Setting, can_run
from generate import MODES, generate

TARGET_SHARES = {"avx2": 10, "sse2": 4, "neon": 4, "avx512": 2}
# Wide plans take longest to compile, so they come up less often. 0 leaves it to the cost model.
LANE_SHARES = {0: 8, 2: 4, 3: 1, 4: 8, 6: 1, 8: 7, 12: 2, 16: 3, 24: 1, 32: 1}


def choose_setting(options, first):
    chooser = random.Random(f"{options.mode} batch {first}")

    def by_share(shares):
        return chooser.choices(list(shares), list(shares.values()))[0]

    target, lanes = by_share(TARGET_SHARES), by_share(LANE_SHARES)
    target = options.target or target
    small = 0.25 * (options.mode != "auto")
    flags = [by_share({"-O2": 6, "-O3": 2, "-O1": small, "-Os": small})]
    if options.mode != "auto":
        threads = options.mode == "clauses" and target != "neon" and chooser.random() < 0.25
        flags.append("-fopenmp" if threads else "-fopenmp-simd")
    flags += [flag for flag in ("-fno-math-errno", "-g") if chooser.random() < 0.15]
    flags += ["-fweft-always-compact"] * (target == "avx2" and chooser.random() < 0.33)
    if options.mode == "auto" and chooser.random() < 0.5:
        flags += ["-mllvm", "-inline-threshold=-50"]  # So small helpers are left as large ones are.
    flags = flags if options.flags is None else shlex.split(options.flags)
    flags += shlex.split(options.extra_flags)
    return Setting(target, lanes if options.lanes is None else options.lanes, tuple(flags))


class Totals:
    def __init__(self):
        self.verdicts, self.targets, self.lanes = Counter(), Counter(), Counter()
        self.examples = {}
        self.nests = self.failures = 0

    def add(self, nest, setting, outcome):
        self.nests += 1
        self.failures += bool(outcome.failure)
        self.targets[setting.target + " (compiled only)" * (not can_run(setting.target))] += 1
        self.lanes[setting.lanes] += 1
        if nest.vouched or nest.mode == "auto":
            self.verdicts[outcome.verdict] += 1
            self.examples.setdefault(outcome.verdict, nest.number)

    def percent_vectorized(self):
        count = sum(n for verdict, n in self.verdicts.items() if verdict.startswith("vectorized"))
        return 100 * count / max(self.verdicts.total(), 1)

    def percent_refused(self):
        """Those that Weft could not vectorize, rather than chose not to."""
        unprofitable = sum(n for verdict, n in self.verdicts.items() if "no faster" in verdict)
        return 100 - self.percent_vectorized() - 100 * unprofitable / max(self.verdicts.total(), 1)

    def print(self):
        print("targets:", ", ".join(f"{name} {n}" for name, n in self.targets.most_common()))
        lanes = sorted(self.lanes.items())
        print("lanes:", ", ".join(f"{count or 'by cost'}: {n}" for count, n in lanes))
        for verdict, count in self.verdicts.most_common():
            print(f"{count:7}  {verdict} (such as nest {self.examples[verdict]})")
        share = f"{self.percent_vectorized():.1f}% vectorized"
        share += f", {self.percent_refused():.1f}% refused for any reason but cost"
        print(f"{self.nests} nests, {self.failures} failed, {share}")


def main():
    parser = argument_parser(__doc__, "nests")
    add = parser.add_argument
    add("--mode", choices=MODES, default="simd")
    add("--plain-pointers", action="store_true", help="leave out every restrict parameter")
    add("--least-vectorized", type=float, default=0, metavar="PERCENT", help="fail below that")
    options = parse_arguments(parser)
    totals = Totals()
    status = run(
        options, Checker, totals,
        generate=lambda number: generate(options.mode, number, options.plain_pointers),
        choose_setting=choose_setting,
        command=f"tests/nests/run.py --mode {options.mode}"
        + " --plain-pointers" * options.plain_pointers,
    )
    return status or int(totals.percent_vectorized() < options.least_vectorized)


if __name__ == "__main__":
    sys.exit(main())
