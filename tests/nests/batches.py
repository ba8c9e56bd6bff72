"""Check numbered nests in batches, and shrink those that fail: the command line of a generator."""

import argparse
import shlex
from collections import Counter
from pathlib import Path

from check import TARGETS, Setting
from processes import scratch_folder
from shrink import shrink
from syntax import indented

ROOT = Path(__file__).resolve().parents[2]


def argument_parser(description, failures_folder):
    parser = argparse.ArgumentParser(description=description)
    add = parser.add_argument
    add("--first", type=int, default=0, help="the number of the first nest")
    add("--count", type=int, default=200, help="how many nests (default 200)")
    add("--batch", type=int, default=50, help="nests in one file (default 50)")
    add("--target", choices=TARGETS, help="default: it varies")
    add("--lanes", type=int, help="0 leaves it to the cost model; default: it varies")
    add("--flags", help="the subject's flags, such as '-O2 -fopenmp-simd'; default: they vary")
    add("--extra-flags", default="", metavar="FLAGS", help="added to those of every batch")
    add("--weftcc", default=ROOT / "build/bin/weftcc")
    add("--shrink", type=int, default=3, metavar="N", help="shrink the first N failures")
    add("--most-failures", type=int, default=20, metavar="N", help="stop after that many")
    add("--failures", type=Path, default=ROOT / "build" / failures_folder,
        help="where shrunk nests go")
    add("--refusal", metavar="TEXT", help="run nothing, and take a refusal with TEXT as a failure")
    add("--print", action="store_true", help="print the nests and run nothing")
    add("--features", action="store_true", help="count what the nests hold and run nothing")
    add("--self-check", action="store_true", help="test the generator itself, under UBSan")
    return parser


def parse_arguments(parser):
    options = parser.parse_args()
    if min(options.count, options.batch) < 1 or options.first < 0:
        parser.error("--count and --batch must be positive, and --first not negative")
    return options


def save_shrunk(options, checker, nest, setting, outcome):
    shrink(nest, lambda: checker.check([nest], setting)[0].kind == outcome.kind)
    path = options.failures / f"{nest.mode}-{nest.number}.c"
    path.parent.mkdir(parents=True, exist_ok=True)
    command = shlex.join(map(str, checker.subject_command(setting)))
    failure = checker.check([nest], setting)[0].failure or "it passes when compiled alone"
    path.write_text(f"// {failure}\n// {command} -c\n{indented(checker.source_file([nest])[0])}")
    print(f"  shrunk to {path}:\n{indented(nest.function()[0])}", flush=True)


def check_batches(options, checker, totals, generate, choose_setting, command):
    end = options.first + options.count
    for first in range(options.first, end, options.batch):
        setting = Setting("sse2", 0, ()) if options.self_check else choose_setting(options, first)
        nests = list(map(generate, range(first, min(first + options.batch, end))))
        for nest, outcome in zip(nests, checker.check(nests, setting)):
            totals.add(nest, setting, outcome)
            if not outcome.failure:
                continue
            print(f"nest {nest.number}: {outcome.failure}")
            choice = f"--first {nest.number} --count 1 {setting.arguments()}"
            choice += " --self-check" * options.self_check
            print(f"  repeat: python3 {command} {choice}", flush=True)
            if totals.failures <= options.shrink:
                save_shrunk(options, checker, nest, setting, outcome)
        if totals.nests % 1000 < options.batch and totals.nests >= 1000:
            print(f"{totals.nests} nests so far, {totals.failures} failed", flush=True)
        if totals.failures >= options.most_failures:
            break


def run(options, checker_class, totals, generate, choose_setting, command):
    """Does what the options ask, and returns the exit status. `command` starts the generator."""
    nests = map(generate, range(options.first, options.first + options.count))
    if options.print:
        print(indented(checker_class.source_file(list(nests))[0]), end="")
        return 0
    if options.features:
        for feature, count in sorted(Counter(f for n in nests for f in n.features).items()):
            print(f"{feature.replace('_', ' ')}: {count}")
        return 0
    with scratch_folder() as folder:
        weftcc = None if options.self_check else options.weftcc
        checker = checker_class(weftcc, folder, options.refusal)
        check_batches(options, checker, totals, generate, choose_setting, command)
    totals.print()
    return int(totals.failures > 0)
