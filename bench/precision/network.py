"""Tune a small neural network in words and to a tolerance, and count its instructions and bytes.

The weights are random, with the spread that Glorot's rule starts training from.
"""

import argparse
import random
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

from counting import HERE, ROOT, build_counter, instructions
from programs import ARM, ARM_LINK, CLANG, Program, run

SIZES = {"INPUTS": 64, "FIRST": 32, "SECOND": 16, "OUTPUTS": 10}


def weights_header() -> str:
    numbers = random.Random(1)
    lines = [f"#define {name} {size}" for name, size in SIZES.items()]
    for layer, (inputs, outputs) in zip(["first", "second", "last"], pairwise(SIZES.values())):
        limit = (6 / (inputs + outputs)) ** 0.5
        for part, count in ("weights", inputs * outputs), ("biases", outputs):
            values = ", ".join(f"{numbers.uniform(-limit, limit):.7f}F" for _ in range(count))
            lines.append(f"static const float {layer}_{part}[] = {{{values}}};")
    return "\n".join(lines) + "\n"


def bytes_of_weights(executable: Path) -> int:
    rows = [line.split() for line in run("llvm-nm-22", "-S", executable)[0].splitlines()]
    return sum(int(row[1], 16) for row in rows if row[-1].endswith(("_weights", "_biases")))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weftcc", default=str(ROOT / "build/bin/weftcc"))
    weftcc = parser.parse_args().weftcc
    program = Program(HERE / "network/network.c")
    tuning = [weftcc, "-fprecision-tuning", "-Werror=weft-precision"]
    builds = {"float": [CLANG], "words": tuning,
              "tolerance": [*tuning, f"-fprecision-tolerance={program.setting('tolerance')}"]}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        plugin, executable, expected = build_counter(folder), folder / "network", ""
        (folder / "weights.h").write_text(weights_header())
        print(f"{'build':<12}{'instructions':>14}{'bytes of weights':>18}{'error':>10}")
        for build, compiler in builds.items():
            run(*compiler, "-O2", *ARM, *ARM_LINK, f"-I{folder}", program.path, "-lm", "-o",
                executable)
            count, printed = instructions(plugin, executable)
            expected = expected or printed
            print(f"{build:<12}{count:>14,}{bytes_of_weights(executable):>18,}"
                  f"{program.error(expected, printed):>10.1e}", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
