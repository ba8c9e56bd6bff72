"""Tune random programs. No value may overflow, and no target may leave its reported range or bound.
On data that breaks its ranges, none may overflow, hang or turn non-finite.

Each batch is built by clang, and tuned with a trap on every overflow. Every fifth batch is also
tuned as a user would, at -O2, which takes longer than all the rest.
"""

import argparse
import math
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from random_program import EXCESSES, TRUE_SETS, source_of

REPORTED = re.compile(
    r"target '(\w+)': range \[(\S+), (\S+)\], (type|floating).*?(?:at most (\S+))?$", re.M)


class Failure(Exception):
    pass


def run(*command):
    environment = {**os.environ, "OMP_NUM_THREADS": "3", "KMP_BLOCKTIME": "0"}
    try:
        done = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=600)
    except subprocess.TimeoutExpired:
        raise Failure(f"{Path(command[0]).name} does not end") from None
    if done.returncode != 0 or "too large" in done.stderr:
        raise Failure(f"{Path(command[0]).name} ended with {done.returncode}: {done.stderr[:600]}")
    return done.stdout


def values_of(program, sets=range(TRUE_SETS)):
    lines = "".join(run(program, str(data)) for data in sets).splitlines()
    return [(name, float(value)) for name, value in map(str.split, lines)]


def compare(expected, found, reported):
    if [name for name, _ in expected] != [name for name, _ in found]:
        raise Failure("the programs print different targets")
    for (name, wanted), (_, value) in zip(expected, found):
        if math.isfinite(wanted) and not math.isfinite(value):
            raise Failure(f"{name} is {value}, not {wanted}")
        if name not in reported:
            limit = {"exact": 0, "close": abs(wanted) / 100, "drift": 1e-4}[name[:5]]
            if not abs(value - wanted) <= limit:
                raise Failure(f"{name} is {value}, not {wanted}")
            continue
        low, high, kind, bound = reported[name]
        # Ranges are printed to six digits.
        slack = 1e-5 * max(abs(float(low)), abs(float(high)))
        if value < float(low) - slack or value > float(high) + slack:
            raise Failure(f"{name} is {value}, outside [{low}, {high}]")
        if bound and not abs(value - wanted) <= float(bound):
            raise Failure(f"{name} is {value}, not {wanted}: the bound is {bound}")


def compare_past_ranges(expected, found):
    for (name, wanted), (_, value) in zip(expected, found, strict=True):
        if math.isfinite(wanted) and not math.isfinite(value):
            raise Failure(f"past its inputs' ranges {name} is {value}, not {wanted}")


def check(weftcc, seeds, optimizes, extra_flags, folder):
    source, program, errors = folder / "random.c", str(folder / "program"), folder / "errors"
    source.write_text(source_of(seeds))
    common = ["-w", "-fopenmp", str(source), "-lm", "-o", program]
    run("clang-22", "-O0", *common)
    false_sets = range(TRUE_SETS, TRUE_SETS + len(EXCESSES))
    expected, expected_past = values_of(program), values_of(program, false_sets)
    for flags in [["-O0", "-fweft-precision-traps"]] + [["-O2"]] * optimizes:
        run(weftcc, "-fprecision-tuning", f"-fprecision-errors={errors}", *flags,
            "-fverify-intermediate-code", *extra_flags, *common)
        reported = {name: facts for name, *facts in REPORTED.findall(errors.read_text())}
        compare(expected, values_of(program), reported)
        compare_past_ranges(expected_past, values_of(program, false_sets))
    bounds = [bound for _, _, kind, bound in reported.values() if kind == "type"]
    return Counter(targets=len(reported), values=len(expected), fixed=len(bounds),
                   bounded=sum(map(bool, bounds)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weftcc", default=str(Path(__file__).parents[2] / "build/bin/weftcc"))
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--batch", type=int, default=20)
    parser.add_argument("--extra-flags", default="", help="such as -fprecision-tolerance=0.01")
    parser.add_argument("--print", action="store_true", help="print the programs instead")
    arguments = parser.parse_args()
    seeds = range(arguments.first, arguments.first + arguments.count)
    if arguments.print:
        print(source_of(seeds))
        return 0

    totals, failures = Counter(), 0
    with tempfile.TemporaryDirectory() as folder:
        for start in range(0, len(seeds), arguments.batch):
            batch = seeds[start:][:arguments.batch]
            optimizes = start // arguments.batch % 5 == 0
            try:
                totals += check(arguments.weftcc, batch, optimizes, arguments.extra_flags.split(),
                                Path(folder))
            except Failure as failure:
                failures += 1
                print(f"--first {batch[0]} --count {len(batch)}: {failure}", flush=True)
    print(f"{len(seeds)} programs, {failures} batches failed; {totals['targets']} targets, "
          f"{totals['fixed']} in fixed point, {totals['bounded']} of those with an error bound; "
          f"{totals['values']} values compared")
    return 1 if failures or 2 * totals["bounded"] < totals["targets"] else 0


if __name__ == "__main__":
    sys.exit(main())
