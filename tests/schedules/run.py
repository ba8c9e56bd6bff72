"""Compile random nests that invite reordering, and compare what they compute with their -O0 build.

Programs are numbered, and go through the compiler in batches, each with its own target, tile size
and flags. One that fails is shrunk and saved, and a command that repeats it is printed.
"""

import json
import random
import shlex
import sys
from collections import Counter
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "nests"))

import check  # noqa: E402
from batches import argument_parser, parse_arguments, run  # noqa: E402
from nest import source_file  # noqa: E402
from themes import generate  # noqa: E402

TARGET_SHARES = {"avx2": 12, "sse2": 5, "neon": 1, "avx512": 1}
RARE_FLAG_SHARES = {"": 14, "-g": 2, "-fno-math-errno": 2, "-fwrapv": 1, "-fno-strict-aliasing": 1}
FORCE_SHARES = {"-fweft-force-nests=2": 5, "-fweft-force-nests=3": 4, "": 1}
# Most of a compilation is LLVM's last passes, which most batches can do without.
QUICK = ("-fno-unroll-loops -fno-slp-vectorize"
         " -mllvm=-fast-isel -mllvm=-optimize-regalloc=0 -mllvm=-disable-lsr")
# By the number of the remark that tells of each.
TRANSFORMATIONS = {
    26200: "interchanged", 26201: "distributed", 26202: "tiled for the cache",
    26203: "tiled for registers", 26204: "fused", 26205: "skewed", 26206: "jammed",
    26207: "statements reordered", 26208: "range split", 26209: "time steps together",
    26210: "temporary shrunk", 26211: "steps blocked", 26213: "assigned directly",
    16033: "rows joined",
}
LEFT_ALONE = 26220


def findings(block):
    for remark in block["remarks"]:
        if remark["number"] in TRANSFORMATIONS:
            yield TRANSFORMATIONS[remark["number"]]
        elif remark["number"] == LEFT_ALONE:
            yield remark["text"]
    for loop in block["loops"]:
        yield from findings(loop)


class Checker(check.Checker):
    common = (*check.COMMON, f"-I{HERE / 'Inputs'}")
    harness_sources = (*check.Checker.harness_sources, HERE / "Inputs/shapes.c")
    self_check_level = "-O0"
    remark_flags = ("-qopt-report=1", "-qopt-report-format=json", "-qopt-report-file=stderr")

    def check(self, programs, setting):
        outcomes = super().check(programs, setting)
        for program, outcome in zip(programs, outcomes):
            outcome.was_reordered = f"reordered {program.number}" in self.said
        return outcomes

    @staticmethod
    def source_file(programs):
        return source_file(programs, "shapes.h")

    @staticmethod
    def read_verdicts(programs, places, stderr):
        return Checker.verdicts_of([f"subject_nest{p.number}" for p in programs], stderr)

    @staticmethod
    def verdicts_of(symbols, stderr):
        """A line for each transformation of a function, and for each reason against one."""
        reports = [json.loads(line) for line in stderr.splitlines() if line.startswith("{")]
        functions = {function["symbol"]: function for report in reports
                     for unit in report["units"] for function in unit["functions"]}
        for function in map(functions.get, symbols):
            yield "\n".join(sorted(set(findings(function)))) if function else ""


def choose_setting(options, first):
    chooser = random.Random(f"schedules batch {first}")

    def by_share(shares):
        return chooser.choices(list(shares), list(shares.values()))[0]

    target = by_share(TARGET_SHARES)
    flags = [by_share({"-O2": 3, "-O3": 1}), *by_share(RARE_FLAG_SHARES).split()]
    flags += by_share(FORCE_SHARES).split()
    flags += by_share({QUICK: 5, "": 1}).split()
    flags = flags if options.flags is None else shlex.split(options.flags)
    flags += shlex.split(options.extra_flags)
    flags += ["-qopt-report=2"] * bool(options.reasons or options.refusal)
    return check.Setting(options.target or target, options.lanes or 0, tuple(flags))


class Totals:
    def __init__(self):
        self.applied = Counter(dict.fromkeys(TRANSFORMATIONS.values(), 0))
        self.examples = {}
        self.nests = self.failures = self.not_run = self.reordered = 0

    def add(self, program, setting, outcome):
        self.nests += 1
        self.failures += bool(outcome.failure)
        self.not_run += not check.can_run(setting.target)
        self.reordered += outcome.was_reordered
        for finding in outcome.verdict.splitlines():
            # A new order that never got past its guard has not been tested.
            if outcome.was_reordered or finding not in TRANSFORMATIONS.values():
                self.applied[finding] += 1
                self.examples.setdefault(finding, f" (such as nest {program.number})")

    def print(self):
        for name, count in self.applied.items():
            print(f"{count:7}  {name}{self.examples.get(name, '')}")
        print(f"{self.reordered:7}  ran in a new order, with tiles forced")
        print(f"{self.nests} programs, {self.failures} failed, {self.not_run} compiled but not run")


def main():
    parser = argument_parser(__doc__, "schedules")
    parser.add_argument("--work", type=int, default=12000, metavar="N",
                        help="the most iterations in one run of a program (default 12000)")
    parser.add_argument("--reasons", action="store_true", help="count why nests were left alone")
    options = parse_arguments(parser)
    return run(options, Checker, Totals(), lambda number: generate(number, options.work),
               choose_setting, f"tests/schedules/run.py --work {options.work}")


if __name__ == "__main__":
    sys.exit(main())
