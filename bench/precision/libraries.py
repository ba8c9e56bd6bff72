"""Tune libraries from Debian's sources, unedited and file by file, with ranges from the host.

Each is profiled on some sounds, and then counted on soft-float ARM and checked on another.
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

from programs import ARM, ARM_LINK, CLANG, Mismatch, Program, run
from run import FEW, HERE, MANY

ROOT = HERE.parents[1]
PROFILED, UNSEEN = ["1", "2", "4"], "7"
TOLERANCE = 1e-3


def build(program: Program, compiler: str, flags: list[str], output: Path) -> None:
    folder, _ = run(sys.executable, ROOT / "tools/debian_source.py", program.setting("package"))
    package = Path(folder.strip())
    own = [flag.replace("{}", str(package)) for flag in program.setting("flags").split()]
    own.append(f"-I{program.path.parent}")
    sources = [program.path, *(package / name for name in program.setting("sources").split())]
    objects = [output.with_name(f"{index}.o") for index in range(len(sources))]
    for source, object_file in zip(sources, objects):
        run(compiler, "-O2", "-w", *flags, *own, "-c", source, "-o", object_file)
    run(compiler, "-O2", "-w", *flags, *objects, "-lm", "-o", output)


def count(plugin: Path, executable: Path) -> tuple[int, list[float]]:
    """The instructions of one repeat, and what is printed."""
    (_, few), (output, many) = (
        run("qemu-arm", "-plugin", plugin, executable, str(times), UNSEEN) for times in (FEW, MANY)
    )
    return (int(many) - int(few)) // (MANY - FEW), [float(word) for word in output.split()]


def measure(program: Program, weftcc: str, plugin: Path) -> float:
    executable, ranges = plugin.with_name("program"), plugin.with_name(f"{program.path.stem}.txt")
    build(program, weftcc, [f"-fprecision-profile-generate={ranges}"], executable)
    for sound in PROFILED:
        run(executable, str(MANY), sound)
    target = [*ARM, *ARM_LINK, "-flto"]
    build(program, CLANG, target, executable)
    before, wanted = count(plugin, executable)
    build(program, weftcc, [*target, "-fprecision-tuning", f"-fprecision-profile-use={ranges}"],
          executable)
    after, found = count(plugin, executable)
    largest = max(abs(number) for number in wanted)
    errors = [abs(a - b) / largest for a, b in zip(wanted, found, strict=True)]
    if not all(error <= TOLERANCE for error in errors):
        raise Mismatch(f"it is off by {max(errors):.2g} of its largest value")
    gain = before / after
    print(f"{program.path.stem:<20}{before:>12,}{after:>12,}{gain:>8.1f}x{max(errors):>10.1e}")
    return gain


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="libraries to run; all by default")
    parser.add_argument("--weftcc", default=str(ROOT / "build/bin/weftcc"))
    arguments = parser.parse_args()
    paths = {path.stem: path for path in sorted(HERE.glob("libraries/*.c"))}
    for name in set(arguments.names) - set(paths):
        parser.error(f"there is no library '{name}'; choose from {', '.join(paths)}")

    gains = []
    names = arguments.names or list(paths)
    with tempfile.TemporaryDirectory() as folder:
        plugin = Path(folder) / "count.so"
        run(CLANG, "-O2", "-shared", "-fPIC", HERE / "count_instructions.c", "-o", plugin)
        print(f"{'library':<20}{'float':>12}{'fixed':>12}{'gain':>9}{'error':>10}")
        for name in names:
            try:
                gains.append(measure(Program(paths[name]), arguments.weftcc, plugin))
            except Mismatch as problem:
                print(f"{name:<20}WRONG: {problem}")
    if gains:
        print(f"geometric mean {statistics.geometric_mean(gains):.1f}x, least {min(gains):.1f}x")
    return 0 if len(gains) == len(names) else 1


if __name__ == "__main__":
    sys.exit(main())
