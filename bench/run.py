"""Time kernels under Weft and its peers, and print each one's speed-up over clang.

A build is timed only if its output matches that of clang -O0. Peers are used where installed:
they are found on PATH, or through $GCC and $ISPC. $WEFTCC names another build of Weft.
The exit status is 1 if a build by Weft failed, and 2 if the benchmark itself could not run.
"""

import argparse
import re
import shlex
import sys
import tempfile
from pathlib import Path

import tables
from measure import Failure, measure
from suites import (FLAG_SETS, SUITES, Compiler, Kernel, peers, suite_kernels, textbook_kernels,
                    version, weft)
from vectorized import print_vectorized

COMPILERS = ("weft", "clang", "gcc", "ispc", "polly")
FORCED_LANES = "4,8,12,16,24,32,40,64"
USUAL_FLAGS = {"textbook": "exact", "everyday": "plain"}


def parse_arguments() -> tuple[argparse.Namespace, list[Kernel]]:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add("kernels", nargs="*", metavar="KERNEL", help="default: all of the suite")
    add("--suite", default="kernels", metavar="A,B",
        help=f"some of {', '.join(SUITES)}, or folders of kernels")
    add("--flags", choices=FLAG_SETS, help="default: fast; exact for textbook, plain for everyday")
    add("--compilers", metavar="A,B", help=f"some of {','.join(COMPILERS)}; clang always runs")
    add("--weft-flags", default="", metavar="FLAGS", help="more flags for Weft")
    add("--also", action="append", default=[], metavar="FLAGS", help="a column of Weft with these")
    add("--no-pragmas", action="store_true", help="add a column of Weft with pragmas ignored")
    add("--before", type=Path, metavar="WEFTCC", help="add the columns of an earlier build of Weft")
    add("--lanes", nargs="?", const=FORCED_LANES, metavar="N,M",
        help=f"compare the cost model's choice with forced lane counts ({FORCED_LANES})")
    add("--tiny", action="store_true", help="the textbook nests at sizes from 2 up, against clang")
    add("--rounds", type=int, default=30, help="runs of each build (default 30)")
    add("--seconds", type=float, default=0.003, help="CPU time of each run (default 0.003)")
    add("--remarks", action="store_true", help="print what Weft says of each kernel")
    add("--vectorized", action="store_true", help="also say who vectorized each kernel, if anyone")
    add("--chart", type=Path, metavar="FILE", help="also draw the table, as SVG")
    options = parser.parse_args()

    kernels = [kernel for suite in options.suite.split(",") for kernel in suite_kernels(suite)]
    if options.tiny:
        options.suite, options.compilers, kernels = "textbook", "weft", textbook_kernels(tiny=True)
    if not kernels:
        parser.error(f"no kernels in '{options.suite}'; the suites are {', '.join(SUITES)}")
    stems = {kernel.name.partition("/")[0]: None for kernel in kernels}
    for name in set(options.kernels) - {*stems, *(kernel.name for kernel in kernels)}:
        parser.error(f"unknown kernel '{name}'; choose from {', '.join(stems)}")
    for name in set(options.compilers.split(",") if options.compilers else []) - set(COMPILERS):
        parser.error(f"unknown compiler '{name}'; choose from {', '.join(COMPILERS)}")
    if options.lanes and not re.fullmatch(r"\d+(,\d+)*", options.lanes):
        parser.error(f"--lanes takes numbers, such as 8,16, and not '{options.lanes}'")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    options.flags = options.flags or USUAL_FLAGS.get(options.suite, "fast")
    wanted = set(options.kernels or stems)
    return options, [k for k in kernels if wanted & {k.name, k.name.partition("/")[0]}]


def choose_compilers(options: argparse.Namespace, kernels: list[Kernel]) -> list[Compiler]:
    names = ["weft"] if options.lanes else ["weft", "gcc", "ispc"]
    names += ["polly"] * (options.suite == "textbook" and not options.lanes)
    names = options.compilers.split(",") if options.compilers else names
    if options.flags == "baseline" or not all(kernel.twin.exists() for kernel in kernels):
        names = [name for name in names if name != "ispc"]

    flags = FLAG_SETS[options.flags]
    own = (*flags, *shlex.split(options.weft_flags))
    compilers = [weft("weft", own)] if "weft" in names or options.lanes else []
    compilers += [weft(more, (*own, *shlex.split(more))) for more in options.also]
    unasked = tuple(flag for flag in own if flag != "-fopenmp-simd")
    if options.no_pragmas:
        compilers.append(weft("no pragmas", unasked))
    if options.before:
        compilers.append(weft("before", own, options.before))
    if options.before and options.no_pragmas:
        compilers.append(weft("before, no pragmas", unasked, options.before))
    for lanes in options.lanes.split(",") if options.lanes else []:
        compilers.append(weft(lanes, (*own, f"-fweft-lanes={lanes}")))
    compilers += peers(names, flags)
    for name in set(names) - {compiler.name.split()[0] for compiler in compilers}:
        print(f"{name} is not installed; docs/benchmarks.md says how to get it")
    return compilers


def processor() -> str:
    name = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return name[1] if name else "an unnamed processor"


def main() -> int:
    options, kernels = parse_arguments()
    compilers = choose_compilers(options, kernels)
    try:
        with tempfile.TemporaryDirectory(prefix="weft-bench-") as scratch:
            builds = measure(kernels, compilers, options.rounds, options.seconds, Path(scratch))
        for build in builds:
            if build.compiler.name == "clang" and build.failure:
                raise Failure("no baseline", f"{build.kernel.name}: {build.failure}")
    except Failure as failure:
        print(f"bench: {failure.status}: {failure}", file=sys.stderr)
        return 2

    title = f"Speed-up over clang at {' '.join(FLAG_SETS[options.flags])}"
    versions = dict.fromkeys(version(compiler) for compiler in compilers if not compiler.is_weft)
    print(f"{title}\non {processor()}, with {', '.join(versions)}\n")
    rows = tables.make_rows(builds)
    if options.tiny:
        tables.print_tiny(rows)
    elif options.lanes:
        tables.print_lanes(rows)
    else:
        tables.print_speedups(rows)
    if options.chart:
        options.chart.write_text(tables.chart(rows, title), encoding="utf-8")
    if options.remarks:
        print(*dict.fromkeys(b.remarks for b in builds if b.compiler.name == "weft"), sep="")
    if options.vectorized and compilers[0].is_weft:
        built = [b.kernel for b in builds if b.compiler == compilers[0] and not b.failure]
        print()
        print_vectorized(built, compilers[0])
    failed = [build for build in builds if build.failure]
    for build in failed:
        print(f"{build.kernel.name}, {build.compiler.name}: {build.failure}")
    return int(any(build.compiler.is_weft for build in failed))


if __name__ == "__main__":
    sys.exit(main())
