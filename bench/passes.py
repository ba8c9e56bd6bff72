"""Print what each optional pass of the vectorizer gains.

A gain is a kernel's time with -fweft-skip-pass=NAME over its time without. Only kernels whose
assembly changes are timed, and only if their output matches that of clang -O0.
The exit status is 1 if a build by Weft failed, and 2 if the benchmark itself could not run.
"""

import argparse
import re
import shlex
import sys
import tempfile
from functools import cache
from pathlib import Path
from statistics import geometric_mean
from subprocess import CompletedProcess

from measure import Failure, measure, step
from suites import FLAG_SETS, HERE, SUITES, Compiler, Kernel, suite_kernels, weft
from tables import print_table

WORTHWHILE = 1.05
Gains = dict[str, dict[str, float]]  # By pass, then by kernel.


def skipping(name: str, flags: tuple[str, ...]) -> Compiler:
    return weft(name, (*flags, f"-fweft-skip-pass={name}"))


def optional_passes() -> list[str]:
    listing = step("no passes", *skipping("help", ()).command).stdout
    return [line.split()[0] for line in listing.splitlines()]


def assemble(compiler: Compiler, source: Path) -> CompletedProcess[str]:
    return step("crash", *compiler.command_for(source), "-S", source, "-o", "-")


def functions_in(assembly: str) -> dict[str, str]:
    pattern = r"-- Begin function (\S+)$(.*?)-- End function"
    return dict(re.findall(pattern, assembly, re.MULTILINE | re.DOTALL))


@cache
def compile_usually(source: Path, flags: tuple[str, ...]) -> tuple[dict[str, str], set[str]]:
    """Its functions, and the passes over a plan that changed none of its plans."""
    done = assemble(weft("weft", (*flags, "-fweft-print-plans")), source)
    rows = (HERE.parent / "src/options/passes.def").read_text()
    idle = set(re.findall(r'^OPTIONAL\(\w+, "(.*?)"', rows, re.MULTILINE))
    return functions_in(done.stdout), idle - set(re.findall(r" after (\S+) \*\*\*", done.stderr))


@cache
def changed_functions(source: Path, flags: tuple[str, ...], name: str) -> set[str]:
    usual, idle = compile_usually(source, flags)
    if name in idle:
        return set()
    other = functions_in(assemble(skipping(name, flags), source).stdout)
    return {function for function, _ in usual.items() ^ other.items()}


def is_changed(kernel: Kernel, flags: tuple[str, ...], name: str) -> bool:
    """Where a suite's kernels share their sources, each is the function of its name."""
    own = kernel.name.partition("/")[0]
    homes = [source for source in kernel.sources if own in compile_usually(source, flags)[0]]
    if kernel.arguments and homes:
        return own in changed_functions(homes[0], flags, name)
    return any(changed_functions(source, flags, name) for source in kernel.sources)


def print_gains(gains: Gains) -> None:
    lines = [["pass", "kernels changed", "gain 5%", "lose 5%", "geomean"]]
    for name, ratios in gains.items():
        winners = {kernel.partition("/")[0] for kernel in ratios if ratios[kernel] >= WORTHWHILE}
        losers = {kernel.partition("/")[0] for kernel in ratios if ratios[kernel] <= 1 / WORTHWHILE}
        changed = {kernel.partition("/")[0] for kernel in ratios}
        mean = f"{geometric_mean(ratios.values()):.2f}" if ratios else "-"
        lines.append([name, str(len(changed)), str(len(winners)), str(len(losers)), mean])
    print_table(lines)
    for name, ratios in gains.items():
        ranked = sorted(ratios, key=ratios.__getitem__, reverse=True)
        if ranked:
            print(f"{name}: {', '.join(f'{kernel} {ratios[kernel]:.2f}' for kernel in ranked)}")


def parse_arguments(passes: list[str]) -> tuple[argparse.Namespace, list[Kernel]]:
    parser = argparse.ArgumentParser(prog="./dev bench passes", description=__doc__)
    add = parser.add_argument
    add("passes", nargs="*", metavar="PASS", help="default: all that are optional")
    add("--suite", default="kernels,further", metavar="A,B",
        help=f"some of {', '.join(SUITES)}, or folders of kernels (default kernels,further)")
    add("--kernels", metavar="A,B", help="default: all of the suite")
    add("--flags", choices=FLAG_SETS, help="default: fast, or exact for the textbook suite")
    add("--weft-flags", default="", metavar="FLAGS", help="more flags for Weft")
    add("--rounds", type=int, default=15, help="runs of each build (default 15)")
    add("--seconds", type=float, default=0.003, help="CPU time of each run (default 0.003)")
    options = parser.parse_args()
    for name in set(options.passes) - set(passes):
        parser.error(f"unknown pass '{name}'; choose from {', '.join(passes)}")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    options.passes = options.passes or passes
    options.flags = options.flags or ("exact" if options.suite == "textbook" else "fast")
    kernels = [kernel for suite in options.suite.split(",") for kernel in suite_kernels(suite)]
    if options.kernels:
        wanted = set(options.kernels.split(","))
        kernels = [k for k in kernels if wanted & {k.name, k.name.partition("/")[0]}]
    if not kernels:
        parser.error(f"no such kernels in '{options.suite}'")
    return options, kernels


def run(scratch: Path) -> int:
    options, kernels = parse_arguments(optional_passes())
    flags = (*FLAG_SETS[options.flags], *shlex.split(options.weft_flags))
    gains: Gains = {name: {} for name in options.passes}
    failures = []
    for kernel in kernels:
        others = [skipping(name, flags) for name in gains if is_changed(kernel, flags, name)]
        if not others:
            continue
        compilers = [weft("no pass", flags), *others]
        usual, *builds = measure([kernel], compilers, options.rounds, options.seconds, scratch)
        failures += [build for build in (usual, *builds) if build.failure]
        for build in builds:
            if not build.failure and not usual.failure:
                gains[build.compiler.name][kernel.name] = build.seconds / usual.seconds
    print(f"Time without each pass over time with it, at {' '.join(flags)}\n")
    print_gains(gains)
    for build in failures:
        print(f"{build.kernel.name}, skipping {build.compiler.name}: {build.failure}")
    return int(bool(failures))


def main() -> int:
    try:
        with tempfile.TemporaryDirectory(prefix="weft-bench-") as scratch:
            return run(Path(scratch))
    except Failure as failure:
        print(f"bench: {failure.status}: {failure}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
