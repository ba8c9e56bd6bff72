"""Count instructions on soft-float ARM, in floating and in fixed point, and print the table."""

import argparse
import statistics
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from programs import CLANG, Mismatch, Program, run

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
FEW, MANY = 2, 6


@dataclass
class Outcome:
    before: int
    after: int
    error: float


def build_counter(folder: Path) -> Path:
    """The plugin for QEMU."""
    plugin = folder / "count.so"
    run(CLANG, "-O2", "-shared", "-fPIC", HERE / "count_instructions.c", "-o", plugin)
    return plugin


def instructions(plugin: Path, executable: Path, *arguments: str) -> tuple[int, str]:
    """For one repeat of the kernel, so that start-up and printing cancel; and the output."""
    (_, few), (output, many) = (
        run("qemu-arm", "-plugin", plugin, executable, str(repeats), *arguments)
        for repeats in (FEW, MANY)
    )
    return (int(many) - int(few)) // (MANY - FEW), output


def measure_all(parser: argparse.ArgumentParser, folder: str,
                measure: Callable[[Program, str, Path], Outcome]) -> int:
    """Runs the programs that the command line picks from a folder. Returns the exit status."""
    parser.add_argument("names", nargs="*", help="what to run; all by default")
    parser.add_argument("--weftcc", default=str(ROOT / "build/bin/weftcc"))
    arguments = parser.parse_args()
    paths = {path.stem: path for path in sorted((HERE / folder).glob("*.c"))}
    for name in set(arguments.names) - set(paths):
        parser.error(f"there is no '{name}'; choose from {', '.join(paths)}")

    gains = []
    names = arguments.names or list(paths)
    with tempfile.TemporaryDirectory() as scratch:
        plugin = build_counter(Path(scratch))
        print(f"{'program':<20}{'float':>12}{'fixed':>12}{'gain':>9}{'error':>10}")
        for name in names:
            try:
                found = measure(Program(paths[name]), arguments.weftcc, plugin)
            except Mismatch as problem:
                print(f"{name:<20}WRONG: {problem}")
                continue
            gains.append(found.before / found.after)
            print(f"{name:<20}{found.before:>12,}{found.after:>12,}{gains[-1]:>8.1f}x"
                  f"{found.error:>10.1e}", flush=True)
    if gains:
        print(f"geometric mean {statistics.geometric_mean(gains):.1f}x, least {min(gains):.1f}x")
    return 0 if len(gains) == len(names) else 1
