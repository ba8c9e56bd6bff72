"""Count the instructions that programs take on soft-float ARM, in floating and in fixed point."""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

from programs import ARM, ARM_LINK, CLANG, Mismatch, Program, run

HERE = Path(__file__).resolve().parent
FEW, MANY = 2, 6


def instructions(plugin: Path, executable: Path) -> tuple[int, str]:
    """For one repeat of the kernel, so that start-up and printing cancel; and the output."""
    (_, few), (output, many) = (
        run("qemu-arm", "-plugin", plugin, executable, str(repeats)) for repeats in (FEW, MANY)
    )
    return (int(many) - int(few)) // (MANY - FEW), output


def measure(program: Program, weftcc: str, plugin: Path) -> float:
    original, tuned = plugin.with_name("float"), plugin.with_name("fixed")
    program.build_float(original, ARM + ARM_LINK)
    program.build_tuned(weftcc, tuned, ARM + ARM_LINK)
    before, expected = instructions(plugin, original)
    after, printed = instructions(plugin, tuned)
    error = program.error(expected, printed)
    if min(before, after) < 100:
        raise Mismatch(f"the kernel of {program.path.name} was hoisted or folded")
    print(f"{program.path.stem:<18}{before:>12,}{after:>12,}{before / after:>8.1f}x{error:>10.1e}")
    return before / after


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench precision", description=__doc__)
    parser.add_argument("names", nargs="*", help="programs to run; all by default")
    parser.add_argument("--weftcc", default=str(HERE.parent.parent / "build/bin/weftcc"))
    arguments = parser.parse_args()
    paths = {path.stem: path for path in sorted(HERE.glob("programs/*.c"))}
    for name in set(arguments.names) - set(paths):
        parser.error(f"there is no program '{name}'; choose from {', '.join(paths)}")

    gains = []
    with tempfile.TemporaryDirectory() as folder:
        plugin = Path(folder) / "count.so"
        run(CLANG, "-O2", "-shared", "-fPIC", HERE / "count_instructions.c", "-o", plugin)
        print(f"{'program':<18}{'float':>12}{'fixed':>12}{'gain':>9}{'error':>10}")
        names = arguments.names or list(paths)
        for name in names:
            try:
                gains.append(measure(Program(paths[name]), arguments.weftcc, plugin))
            except Mismatch as problem:
                print(f"{name:<18}WRONG: {problem}")
    if gains:
        print(f"geometric mean {statistics.geometric_mean(gains):.1f}x, least {min(gains):.1f}x")
    return 0 if len(gains) == len(names) else 1


if __name__ == "__main__":
    sys.exit(main())
