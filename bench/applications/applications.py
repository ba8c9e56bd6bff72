"""Time whole programs under Weft, clang or flang, and GCC, and print speed-ups over clang.

Sources come from Debian. A build is timed only if its output agrees with clang's. GCC is found on
PATH or through $GCC. Weft's builds stay in build/applications/NAME, with build.sh and run.sh.
The exit status is 1 if a build by Weft failed, and 2 if the benchmark itself could not run.
"""

import argparse
import math
import os
import sys
import sysconfig
from pathlib import Path
from statistics import geometric_mean, median

ROOT = Path(__file__).resolve().parents[2]
sys.path += [str(ROOT / "bench"), str(ROOT / "tools")]

from builds import (FLAGS, Build, Toolchain, compile_program, run_workload,  # noqa: E402
                    time_compilers)
from debian_source import SourceError  # noqa: E402
from measure import Failure  # noqa: E402
from outputs import compare  # noqa: E402
from programs import LANGUAGES, PROGRAMS, set_aside  # noqa: E402
from run import processor  # noqa: E402
from suites import CLANG, FLANG, Compiler, find_gcc, version  # noqa: E402
from tables import print_table  # noqa: E402

Row = dict[str, Build]  # By compiler.
LINE_TABLES = "-gline-tables-only"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench applications", description=__doc__)
    add, given = parser.add_argument, os.environ.get
    add("programs", nargs="*", metavar="PROGRAM", help="default: all but those set aside")
    add("--set-aside", action="store_true", help=f"also {', '.join(set_aside())}")
    add("--compilers", default="weft,gcc", metavar="A,B", help="of weft,gcc; clang always runs")
    add("--weftcc", type=Path, default=given("WEFTCC", ROOT / "build/bin/weftcc"),
        help="another build of Weft (or $WEFTCC)")
    add("--weft-flags", default="", metavar="FLAGS", help="more flags for Weft")
    add("--only", action="append", default=[], metavar="FILE",
        help="compile just this file again, and keep the rest of Weft's last build")
    add("--cache", type=Path, default=given("WEFT_PEER_CACHE", ROOT / "build/bench/applications"),
        metavar="FOLDER", help="for inputs and peers' builds (or $WEFT_PEER_CACHE)")
    add("--keep", type=Path, default=ROOT / "build/applications", metavar="FOLDER",
        help="for Weft's builds")
    add("--rounds", type=int, default=7, help="runs of each build (default 7)")
    add("--compile-time", action="store_true", help="also time Weft and clang, file by file")
    add("--slow-files", action="store_true", help="and list the files where Weft is slow")
    options = parser.parse_args()

    options.compilers = options.compilers.split(",")
    hidden = [] if options.set_aside else set_aside()
    for name in set(options.programs) - set(PROGRAMS):
        parser.error(f"unknown program '{name}'; choose from {', '.join(PROGRAMS)}")
    for name in set(options.programs) & set(hidden):
        parser.error(f"{name} is set aside, so that it steers no work; --set-aside runs it")
    for name in set(options.compilers) - {"weft", "clang", "gcc"}:
        parser.error(f"unknown compiler '{name}'; choose from weft, clang, gcc")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    options.programs = options.programs or [name for name in PROGRAMS if name not in hidden]
    return options


def gcc_toolchain(path: str) -> Toolchain:
    """A GCC from elsewhere gets the system's C library, as the others do, and its own runtimes."""
    gcc, machine = Path(path).resolve(), sysconfig.get_config_var("MULTIARCH")
    drivers = (gcc.with_name(gcc.name.replace("gcc", name)) for name in ("gcc", "g++", "gfortran"))
    system = f"--sysroot=/ -B/usr/lib/{machine} -idirafter /usr/include/{machine}"
    libraries = f"-Wl,-rpath,/usr/lib/{machine} -static-libstdc++ -static-libgfortran"
    return Toolchain("gcc", tuple(map(str, drivers)), system, libraries)


def choose_toolchains(options: argparse.Namespace) -> list[Toolchain]:
    found = [Toolchain("clang", (CLANG, CLANG.replace("clang", "clang++"), FLANG), LINE_TABLES)]
    if "weft" in options.compilers:
        folder = options.weftcc.absolute().parent
        drivers = tuple(str(folder / name) for name in ("weftcc", "weftc++", "weftfc"))
        found.append(Toolchain("weft", drivers, f"{LINE_TABLES} {options.weft_flags}"))
    if "gcc" in options.compilers and (gcc := find_gcc()):
        found.append(gcc_toolchain(gcc))
    return found


def measure(name: str, toolchains: list[Toolchain], options: argparse.Namespace) -> Row:
    """Rounds are interleaved, so that a noisy spell hits every compiler. The best time counts."""
    row = {toolchain.name: Build(PROGRAMS[name], toolchain) for toolchain in toolchains}
    expected = ""
    for round_number in range(options.rounds):
        for column, build in row.items():
            if build.failure:
                continue
            try:
                if round_number == 0:
                    kept = options.keep.resolve() if column == "weft" else None
                    compile_program(build, options.cache.resolve(), kept, options.only)
                seconds, output = run_workload(build)
                expected = expected or output
                build.is_exact = output == expected
                compare(expected, output, build.program.tolerance)
                build.seconds = min(build.seconds, seconds)
            except Failure as failure:
                if column == "clang":
                    raise Failure("no baseline", f"{name}: {failure}") from None
                build.failure, build.seconds = failure, math.inf
    if (options.compile_time or options.slow_files) and "weft" in row and row["weft"].code_bytes:
        time_compilers([row["clang"], row["weft"]])
    return row


def speedup(row: Row, column: str) -> float:
    """A failed build counts as clang's, its user's fallback."""
    return 1 if row[column].failure else row["clang"].seconds / row[column].seconds


def cost_cells(rows: list[Row]) -> list[str]:
    """Weft's compile time and code size over clang's."""
    built = [row for row in rows if row["weft"].code_bytes]
    if not built:
        return ["", ""]
    time: dict[str, float] = {}
    size: dict[str, float] = {}
    for column in ("weft", "clang"):
        time[column] = sum(sum(row[column].compile_seconds.values()) for row in built)
        size[column] = sum(row[column].code_bytes for row in built)
    return [f"{of['weft'] / of['clang']:.2f}" if of["clang"] else "" for of in (time, size)]


def print_rows(rows: dict[str, Row], columns: list[str]) -> None:
    has_weft = "weft" in columns
    more = ["same bytes", "compile time", "code size"] * has_weft
    lines = [["program", "language", "clang, s", *columns, *more]]
    for name, row in rows.items():
        cells = [name + "*" * (name in set_aside()), PROGRAMS[name].language]
        cells.append(f"{row['clang'].seconds:.3f}")
        for column in columns:
            failure = row[column].failure
            cells.append(failure.status if failure else f"{speedup(row, column):.2f}")
        if has_weft:
            cells += ["yes" if row["weft"].is_exact else "no", *cost_cells([row])]
        lines.append(cells)
    if has_weft:
        lines.append(["all", *[""] * (len(columns) + 3), *cost_cells(list(rows.values()))])
    print_table(lines)


def print_means(rows: dict[str, Row], column: str) -> None:
    ratios = {name: speedup(row, column) for name, row in rows.items()}
    worst = min(ratios, key=ratios.__getitem__)
    groups = {
        language: [name for name in rows if PROGRAMS[name].language == language]
        for language in LANGUAGES
    }
    groups["set aside (*)"] = [name for name in set_aside() if name in rows]
    means = [
        f"{group} {geometric_mean(ratios[name] for name in names):.2f}"
        for group, names in groups.items() if names
    ]
    print(f"{column} over clang: geomean {geometric_mean(ratios.values()):.2f},",
          f"median {median(ratios.values()):.2f}, lowest {ratios[worst]:.2f} ({worst});",
          ", ".join(means))


def print_slow_files(rows: dict[str, Row]) -> None:
    """Those that take over 1.3 times clang's time, and a twentieth of a second more."""
    lines = [["object", "clang, s", "weft, s", "ratio"]]
    for name, row in rows.items():
        for file, ours in row["weft"].compile_seconds.items():
            theirs = row["clang"].compile_seconds[file]
            if ours > max(1.3 * theirs, theirs + 0.05):
                figures = (theirs, ours, ours / theirs)
                lines.append([f"{name}/{file}", *(f"{figure:.2f}" for figure in figures)])
    print()
    print_table(lines)


def main() -> int:
    options = parse_arguments()
    toolchains = choose_toolchains(options)
    try:
        rows = {name: measure(name, toolchains, options) for name in options.programs}
    except (Failure, SourceError) as error:
        print(f"bench: {error}", file=sys.stderr)
        return 2

    peers = [Compiler(each.name, each.drivers) for each in toolchains if each.name != "weft"]
    print(f"Speed-up over clang at {FLAGS}\non {processor()},",
          f"with {', '.join(map(version, peers))}\n")
    columns = [toolchain.name for toolchain in toolchains[1:]]
    print_rows(rows, columns)
    for column in columns:
        print_means(rows, column)
    if options.slow_files and "weft" in columns:
        print_slow_files(rows)
    failed = [build for row in rows.values() for build in row.values() if build.failure]
    for build in failed:
        print(f"{build.program.name}, {build.toolchain.name}: {build.failure}")
    return int(any(build.toolchain.name == "weft" for build in failed))


if __name__ == "__main__":
    sys.exit(main())
