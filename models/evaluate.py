"""Judge -fprofile-ml-use on the programs that training leaves out. Prints tables in Markdown."""

import argparse
import csv
import math
import re
import resource
import shutil
import statistics
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from corpus import BIN, Program, programs, run

WEFT = BIN / "weftcc"
FLAG = "-fprofile-ml-use"


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_header(*cells: str) -> None:
    print_row(*cells)
    print("|---" + "|--:" * (len(cells) - 1) + "|")


def miss_rates(dump: Path) -> tuple[float, float]:
    """Of the compiler's final beliefs, and of the best fixed guess. A 50/50 is half missed."""
    runs = missed = least = 0.0
    with dump.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if row["cases"] == "0":
                count, taken = int(row["count"]), float(row["probability"])
                guess = float(row["llvm_probability"])
                runs += count
                missed += count * (0.5 if guess == 0.5 else 1 - taken if guess > 0.5 else taken)
                least += count * min(taken, 1 - taken)
    return missed / runs, least / runs


def show_misses(chosen: list[Program], flags: list[str]) -> None:
    print_header("Program", "LLVM", "Model", "Best", "Model / LLVM")
    rows = []
    for program in chosen:
        llvm, best = miss_rates(program.final_dump("heuristics", "clang-22"))
        program.forget("model")
        model, _ = miss_rates(program.final_dump("model", WEFT, FLAG, *flags))
        rows.append((llvm, model, best, model / llvm))
        print_row(program.name, *(f"{rate:.1%}" for rate in rows[-1][:3]), f"{model / llvm:.2f}")
    *means, ratio = map(statistics.mean, zip(*rows))
    print_row("mean", *(f"{rate:.1%}" for rate in means), f"{ratio:.3f}")


def cpu_seconds(job: Callable[[], object]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    job()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def best_times(jobs: list[Callable[[], object]], rounds: int) -> list[float]:
    """The jobs take turns, so that a busy moment falls on all alike."""
    return [min(times) for times in zip(*([*map(cpu_seconds, jobs)] for _ in range(rounds)))]


def build(program: Program, name: str, *flags: str) -> Path:
    executable = program.folder / f"{name}.timed"
    run(BIN / "weftc++", "-O2", *flags, *program.bitcode(), *program.words("libraries"),
        "-o", executable)
    return executable


def check_outputs(program: Program, executables: list[Path]) -> None:
    outputs = set()
    for executable in executables:
        # Some programs print their own name, and one how long it took.
        program.execute(Path(shutil.copy(executable, program.folder / "checked")))
        lines = (program.folder / "output").read_bytes().splitlines()
        outputs.add(tuple(line for line in lines if not re.search(rb"milli-sec|time=", line)))
    if len(outputs) > 1:
        sys.exit(f"{program.name}: the builds give different output")


def show_speed(chosen: list[Program], flags: list[str], rounds: int) -> None:
    print_header("Program", "`-O2`, ms", "`-O2` again", "Model", "Real PGO")
    rows = []
    for program in chosen:
        plain = build(program, "plain")
        builds = [plain, plain, build(program, "model", FLAG, *flags),
                  build(program, "pgo", f"-fprofile-use={program.profile()}")]
        check_outputs(program, builds)
        base, *others = best_times([partial(program.execute, each) for each in builds], rounds)
        rows.append([time / base for time in others])
        print_row(program.name, f"{1000 * base:.0f}", *(f"{ratio:.3f}" for ratio in rows[-1]))
    print_row("geomean", "", *(f"{statistics.geometric_mean(c):.3f}" for c in zip(*rows)))


def show_compile_time(chosen: list[Program], flags: list[str], rounds: int) -> None:
    files = [file for program in chosen for file in program.bitcode()][::3]
    times = []
    for file in files:
        command = [WEFT, "-O2", "-c", file, "-o", file.parent.parent / "timed.o"]
        jobs: list[Callable[[], object]] = [
            partial(run, *command), partial(run, *command, FLAG, *flags)]
        plain, predicted = best_times(jobs, rounds)
        times.append((1000 * plain, 1000 * (predicted - plain)))
    print_header(f"Over {len(files)} files", "`-O2`, ms", "Added by the flag, ms")
    for name, share in [("median", 0.5), ("upper quartile", 0.75), ("90th percentile", 0.9)]:
        rank = math.ceil(share * len(times)) - 1
        print_row(name, *(f"{sorted(column)[rank]:.0f}" for column in zip(*times)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["misses", "speed", "compile-time"])
    parser.add_argument("--flags", default="", help="more flags for the builds with the model")
    parser.add_argument("--rounds", type=int, default=9, help="of timing; the best counts")
    options = parser.parse_args()
    chosen = [program for program in programs() if program.is_left_out]
    flags = options.flags.split()
    if options.measure == "misses":
        show_misses(chosen, flags)
    elif options.measure == "speed":
        show_speed(chosen, flags, options.rounds)
    else:
        show_compile_time(chosen, flags, options.rounds)


if __name__ == "__main__":
    main()
