"""Compile the benchmarks and random nests for every x86-64 and AArch64 -march that clang knows.

Each processor gets nests of its own. They are also run, and compared with their -O0 build, where
this machine or qemu has the instructions. A failure is printed with the command that repeats it.
"""

import argparse
import os
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from processors import CLANG, all_processors, named_processors

ROOT = Path(__file__).resolve().parents[2]
sys.path += [str(ROOT / "tests/nests"), str(ROOT / "bench")]

from check import COMMON, INPUTS, SetupError, crash_summary, execute, require  # noqa: E402
from generate import MODES, generate  # noqa: E402
from nest import source_file  # noqa: E402
from suites import SUITES, suite_kernels  # noqa: E402

CPU_SECONDS = 120  # for one compilation or run, after which it counts as hung


def choose_benchmarks(options, processor):
    kernels = [kernel for suite in options.suites for kernel in suite_kernels(suite)]
    sources = sorted({source for kernel in kernels for source in kernel.sources})
    sources = [source for source in sources if source.suffix == ".c"]
    random.Random(f"{processor.name} {options.seed}").shuffle(sources)
    return sources[:options.benchmarks]


def choose_nests(options, processor):
    first = random.Random(f"{processor.name} {options.seed}").randrange(1_000_000)
    return [generate(MODES[k % len(MODES)], first + k) for k in range(options.nests)]


class Trial:
    """Counts what was done, in `totals`. Its steps yield what went wrong."""

    def __init__(self, options, folder):
        self.options, self.folder, self.totals = options, folder, Counter()

    def compile(self, processor, source, *flags):
        command = [self.options.weftcc, processor.target, *processor.flags, "-fopenmp-simd", *flags]
        command += ["-fverify-intermediate-code", "-fno-crash-diagnostics", "-Rpass=weft-vectorize"]
        done = execute([*command, "-c", source, "-o", self.folder / "subject.o"], CPU_SECONDS,
                       env={**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"})
        self.totals["loops vectorized by Weft"] += done.stderr.count("remark: vectorized")
        return [f"crash in {source.name}: {crash_summary(done.stderr)}"] * bool(done.returncode)

    def benchmarks(self, processor):
        for source in choose_benchmarks(self.options, processor):
            self.totals["benchmarks compiled"] += 1
            yield from self.compile(processor, source, "-O3", "-fno-math-errno", "-w")

    def nests(self, processor):
        nests, source = choose_nests(self.options, processor), self.folder / "nests.c"
        source.write_text(source_file(nests)[0])
        crashes = self.compile(processor, source, "-O2", "-fveclib=none", *COMMON)
        self.totals["nests compiled"] += len(nests)
        yield from crashes
        if crashes or (launcher := processor.launcher()) is None:
            return
        done = execute([*launcher, self.link(processor, source), "0", "1"], CPU_SECONDS)
        for nest, line in zip(nests, done.stdout.splitlines() + [done.stderr] * len(nests)):
            self.totals["nests run under qemu" if launcher else "nests run"] += 1
            if line != "ok":
                yield f"{nest.mode} nest {nest.number}: {line or f'status {done.returncode}'}"
                return

    def link(self, processor, source):
        clang = [CLANG, processor.target]
        harness, program = self.folder / f"harness{processor.target}.o", self.folder / "program"
        if not harness.exists():
            require([*clang, "-O2", "-c", INPUTS / "harness.c", "-o", harness])
        require([*clang, "-O0", *COMMON, "-DREFERENCE", source, harness, self.folder / "subject.o",
                 "-fuse-ld=lld", "-static", "-lm", "-o", program])
        return program

    def check(self, processor):
        options = self.options
        failures = [*self.benchmarks(processor), *(self.nests(processor) if options.nests else ())]
        self.totals.update(processors=1, failures=len(failures))
        print(", ".join([processor.name, *processor.aliases]) + ":", "FAILED" if failures else "ok")
        for failure in failures:
            print(f"  {failure}")
        if failures:
            print(f"  repeat: python3 tests/processors/run.py {processor.name}"
                  f" --seed {options.seed} --nests {options.nests}"
                  f" --benchmarks {options.benchmarks} --suites {' '.join(options.suites)}")
        sys.stdout.flush()


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="MARCH", help="such as znver4 or znver4/512; default: all")
    add("--benchmarks", type=int, default=1000, metavar="N", help="at most N for each processor")
    add("--suites", nargs="+", choices=SUITES, default=SUITES)
    add("--nests", type=int, default=9, metavar="N", help="for each processor (default 9)")
    add("--seed", type=int, default=0, help="chooses the benchmarks and the nests")
    add("--weftcc", default=ROOT / "build/bin/weftcc")
    add("--describer", default=ROOT / "build/unit/describe_processors", help=argparse.SUPPRESS)
    add("--list", action="store_true", help="name the processors and compile nothing")
    options = parser.parse_args()
    for name in options.names:
        if not named_processors(name):
            parser.error(f"clang knows no processor '{name}'")
    return options


def check_all(options):
    named = [processor for name in options.names for processor in named_processors(name)]
    processors = named or all_processors(options.describer)
    if options.list:
        print("\n".join(", ".join([each.name, *each.aliases]) for each in processors))
        return 0
    with tempfile.TemporaryDirectory(prefix="weft-processors-") as folder:
        trial = Trial(options, Path(folder))
        for processor in processors:
            trial.check(processor)
    print(", ".join(f"{count} {what}" for what, count in sorted(trial.totals.items())))
    return int(trial.totals["failures"] > 0)


def main():
    try:
        return check_all(parse_arguments())
    except (SetupError, OSError) as error:
        print(f"run.py: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
