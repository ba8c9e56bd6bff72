"""Compile random loop nests with Weft, and compare what they compute with their -O0 build.

Nests are numbered, and go through the compiler in batches, each with its own target, lane count
and flags. A nest that fails is shrunk and saved, and a command that repeats it is printed.
"""

import argparse
import random
import shlex
import sys
import tempfile
from collections import Counter
from pathlib import Path

from check import TARGETS, Checker, Setting, SetupError, can_run
from generate import MODES, generate
from nest import source_file
from shrink import shrink
from syntax import indented

ROOT = Path(__file__).resolve().parents[2]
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
    flags = flags if options.flags is None else shlex.split(options.flags)
    flags += shlex.split(options.extra_flags)
    return Setting(target, lanes if options.lanes is None else options.lanes, tuple(flags))


def report_failure(options, checker, nest, setting, outcome, may_shrink):
    print(f"nest {nest.number}: {outcome.failure}")
    script = Path(__file__).resolve().relative_to(ROOT)
    choice = f"--mode {nest.mode} --first {nest.number} --count 1 {setting.arguments()}"
    choice += " --plain-pointers" * options.plain_pointers
    print(f"  repeat: python3 {script} {choice}{' --self-check' * options.self_check}", flush=True)
    if not may_shrink:
        return
    shrink(nest, lambda: checker.check([nest], setting)[0].kind == outcome.kind)
    path = options.failures / f"{nest.mode}-{nest.number}.c"
    path.parent.mkdir(parents=True, exist_ok=True)
    command = shlex.join(map(str, checker.subject_command(setting)))
    failure = checker.check([nest], setting)[0].failure or "it passes when compiled alone"
    path.write_text(f"// {failure}\n// {command} -c\n{indented(source_file([nest])[0])}")
    print(f"  shrunk to {path}:\n{indented(nest.function()[0])}", flush=True)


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


def run(options, folder):
    checker = Checker(None if options.self_check else options.weftcc, folder, options.refusal)
    totals = Totals()
    end = options.first + options.count
    for first in range(options.first, end, options.batch):
        setting = choose_setting(options, first)
        if options.self_check:
            setting = Setting("sse2", 0, ())
        numbers = range(first, min(first + options.batch, end))
        nests = [generate(options.mode, number, options.plain_pointers) for number in numbers]
        for nest, outcome in zip(nests, checker.check(nests, setting)):
            totals.add(nest, setting, outcome)
            if outcome.failure:
                may_shrink = totals.failures <= options.shrink
                report_failure(options, checker, nest, setting, outcome, may_shrink)
        if totals.nests % 1000 < options.batch and totals.nests >= 1000:
            print(f"{totals.nests} nests so far, {totals.failures} failed", flush=True)
        if totals.failures >= options.most_failures:
            break
    return totals


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--mode", choices=MODES, default="simd")
    add("--first", type=int, default=0, help="the number of the first nest")
    add("--count", type=int, default=200, help="how many nests (default 200)")
    add("--batch", type=int, default=50, help="nests in one file (default 50)")
    add("--target", choices=TARGETS, help="default: it varies")
    add("--lanes", type=int, help="0 leaves it to the cost model; default: it varies")
    add("--flags", help="the subject's flags, such as '-O2 -fopenmp-simd'; default: they vary")
    add("--extra-flags", default="", metavar="FLAGS", help="added to those of every batch")
    add("--plain-pointers", action="store_true", help="leave out every restrict parameter")
    add("--weftcc", default=ROOT / "build/bin/weftcc")
    add("--shrink", type=int, default=3, metavar="N", help="shrink the first N failures")
    add("--most-failures", type=int, default=20, metavar="N", help="stop after that many")
    add("--failures", type=Path, default=ROOT / "build/nests", help="where shrunk nests go")
    add("--least-vectorized", type=float, default=0, metavar="PERCENT", help="fail below that")
    add("--refusal", metavar="TEXT", help="run nothing, and take a refusal with TEXT as a failure")
    add("--print", action="store_true", help="print the nests and run nothing")
    add("--features", action="store_true", help="count what the nests hold and run nothing")
    add("--self-check", action="store_true", help="test the generator itself, under UBSan")
    options = parser.parse_args()
    if min(options.count, options.batch) < 1 or options.first < 0:
        parser.error("--count and --batch must be positive, and --first not negative")
    return options


def main():
    options = parse_arguments()
    numbers = range(options.first, options.first + options.count)
    nests = (generate(options.mode, number, options.plain_pointers) for number in numbers)
    if options.print:
        print(indented(source_file(list(nests))[0]), end="")
        return 0
    if options.features:
        for feature, count in sorted(Counter(f for n in nests for f in n.features).items()):
            print(f"{feature.replace('_', ' ')}: {count}")
        return 0
    try:
        with tempfile.TemporaryDirectory(prefix="weft-nests-") as folder:
            totals = run(options, folder)
    except (SetupError, OSError) as error:
        print(f"run.py: {error}", file=sys.stderr)
        return 2
    totals.print()
    return int(totals.failures > 0 or totals.percent_vectorized() < options.least_vectorized)


if __name__ == "__main__":
    sys.exit(main())
