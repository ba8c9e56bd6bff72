"""Tune libraries from Debian's sources, unedited and file by file, with ranges from the host.

Each is profiled on some sounds, and then counted on soft-float ARM and checked on another.
"""

import argparse
import sys
from pathlib import Path

from counting import MANY, ROOT, Outcome, instructions, measure_all
from programs import ARM, ARM_LINK, CLANG, Program, run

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


def measure(program: Program, weftcc: str, plugin: Path) -> Outcome:
    executable, ranges = plugin.with_name("program"), plugin.with_name(f"{program.path.stem}.txt")
    build(program, weftcc, [f"-fprecision-profile-generate={ranges}"], executable)
    for sound in PROFILED:
        run(executable, str(MANY), sound)
    target = [*ARM, *ARM_LINK, "-flto"]
    build(program, CLANG, target, executable)
    before, wanted = instructions(plugin, executable, UNSEEN)
    build(program, weftcc, [*target, "-fprecision-tuning", f"-fprecision-profile-use={ranges}"],
          executable)
    after, found = instructions(plugin, executable, UNSEEN)
    return Outcome(before, after, program.error(wanted, found, TOLERANCE))


if __name__ == "__main__":
    sys.exit(measure_all(argparse.ArgumentParser(description=__doc__), "libraries", measure))
