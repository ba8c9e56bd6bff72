"""Count the instructions that programs take on soft-float ARM, in floating and in fixed point."""

import argparse
import sys
from pathlib import Path

from counting import Outcome, instructions, measure_all
from programs import ARM, ARM_LINK, Mismatch, Program


def measure(program: Program, weftcc: str, plugin: Path) -> Outcome:
    original, tuned = plugin.with_name("float"), plugin.with_name("fixed")
    program.build_float(original, ARM + ARM_LINK)
    program.build_tuned(weftcc, tuned, ARM + ARM_LINK)
    before, expected = instructions(plugin, original)
    after, printed = instructions(plugin, tuned)
    error = program.error(expected, printed)
    if min(before, after) < 100:
        raise Mismatch(f"the kernel of {program.path.name} was hoisted or folded")
    return Outcome(before, after, error)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="./dev bench precision", description=__doc__)
    sys.exit(measure_all(parser, "programs", measure))
