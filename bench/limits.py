"""Compile very large inputs with clang and with Weft, and compare CPU time and peak memory.

Each input is compiled at its full size and at a tenth of it. `--print` shows one instead.
"""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from suites import CLANG, HERE
from tables import print_table

WEFTCC = os.environ.get("WEFTCC", str(HERE.parent / "build/bin/weftcc"))
SIMD = "#pragma omp simd\n"
FLAGS = ["-O2", "-fopenmp-simd", "--target=x86_64-linux-gnu", "-march=x86-64-v3", "-w", "-c"]
REPORT, MODEL = "-qopt-report=3", "-fprofile-ml-use"
SETTINGS: dict[str, list[str]] = {
    "weft": [], "report": [REPORT], "model": [MODEL], "both": [REPORT, MODEL]
}


def function(body: str) -> str:
    return (
        "void f(int n, int m, float *restrict a, const float *restrict b, const int *restrict c) "
        f"{{\n{body}}}\n"
    )


def each_element(pragma: str, body: str) -> str:
    """One loop, whose body updates `sum`."""
    return function(
        f"{pragma}for (int i = 0; i < n; i++) {{\n    float sum = a[i];\n"
        f"{body}    a[i] = sum;\n}}\n"
    )


def each_step(pragma: str, body: str) -> str:
    return each_element(pragma, f"    for (long j = 0; j < m; j++) {{\n{body}    }}\n")


def nests(count: int, pragma: str) -> str:
    """Sums down columns, each of which is worth vectorizing along its outer loop."""
    return function("".join(
        f"{pragma}for (long i = 0; i < c[{2 * k}]; i++) {{\n"
        "    float sum = a[i];\n"
        f"    for (long j = 0; j < c[{2 * k + 1}]; j++)\n"
        "        sum = sum * sum + b[j * 1024 + i];\n"
        "    a[i] = sum;\n"
        "}\n"
        for k in range(count)
    ))


def changing_nests(count: int, pragma: str) -> str:
    """Loops that LLVM inlines, unrolls and deletes one by one, for the report to follow."""
    helper = (
        "static inline float scaled(int m, const float *b, float sum) {\n"
        "    for (int j = 0; j < m; j++)\n        sum = sum * b[j] + 1;\n    return sum;\n}\n"
    )
    insides = [
        "a[i] = scaled(m, b, a[i - 1]);",
        "for (int j = 0; j < 3; j++) a[i] = a[i - 1] * a[i] + b[j];",
        "{ int t = 0; for (int j = 0; j < m; j++) t += i; a[i] = a[i - 1] + t; }",
    ]
    return helper + function("".join(
        f"{pragma}for (int i = 1; i < c[{k}]; i++)\n    {insides[k % len(insides)]}\n"
        for k in range(count)
    ))


def deep_nest(depth: int, pragma: str) -> str:
    opening = "".join(f"for (int j{k} = 0; j{k} < c[{k}]; j{k}++) {{\n" for k in range(1, depth))
    closing = "".join(f"sum = sum * b[j{k}] + 1;\n}}\n" for k in reversed(range(1, depth)))
    return function(
        f"{pragma}for (int i = 0; i < n; i++) {{\nfloat sum = a[i];\n"
        f"{opening}{closing}a[i] = sum;\n}}\n"
    )


def branches(count: int, pragma: str) -> str:
    """Each arm reads memory, so that LLVM cannot make a select of it."""
    arms = "".join(
        f"    if (sum > {k % 7}) sum = sum * b[(j + {k}) * 64 + i] - 1;\n" for k in range(count)
    )
    return each_step(pragma, arms)


def gathers(count: int, pragma: str) -> str:
    terms = "".join(f"        sum = sum * 0.5f + b[c[i + {k}] + j];\n" for k in range(count))
    return each_step(pragma, terms)


def math_calls(count: int, pragma: str) -> str:
    names = ["sinf", "expf", "logf", "cosf", "atanf", "tanhf"]
    terms = "".join(
        f"    sum += {names[k % len(names)]}(sum * {k + 1} + b[i]);\n" for k in range(count)
    )
    return "#include <math.h>\n" + each_element(pragma, terms)


def private_arrays(count: int, pragma: str) -> str:
    """Each is indexed by data, so that it stays in memory."""
    arrays = "".join(
        f"    float t{k}[16] = {{0}};\n    t{k}[c[i] & 15] = sum;\n"
        f"    sum += t{k}[(c[i] + {k}) & 15];\n"
        for k in range(count)
    )
    return each_element(pragma, arrays)


def states(count: int, pragma: str) -> str:
    """A state machine in each lane."""
    cases = "".join(
        f"        case {k}: sum = sum * b[j + {k}] + {k}; "
        f"state = sum > {k % 9} ? {(7 * k + 1) % count} : {(3 * k + 2) % count}; break;\n"
        for k in range(count)
    )
    machine = f"    for (long j = 0; j < m; j++)\n        switch (state) {{\n{cases}        }}\n"
    return each_element(pragma, f"    int state = c[i];\n{machine}")


def breaks(count: int, pragma: str) -> str:
    steps = "".join(
        f"        sum = sum * b[j + {k}] + 1;\n"
        f"        if (sum > {100 + k}) {{ sum -= {k + 1} * b[i]; break; }}\n"
        for k in range(count)
    )
    return each_step(pragma, steps)


def else_ifs(count: int, pragma: str) -> str:
    arms = "    else ".join(
        f"if (sum < {k}) sum = sum * b[(j + {k}) * 64 + i] - {k};\n" for k in range(count)
    )
    return each_step(pragma, f"    {arms}")


@dataclass
class Input:
    write: Callable[[int, str], str]
    size: int
    pragma: str

    def source(self, size: int) -> str:
        return self.write(size, self.pragma)


INPUTS = {
    "few-simd-nests": Input(nests, 200, SIMD),
    "simd-nests": Input(nests, 2000, SIMD),
    "nests": Input(nests, 2000, ""),
    "changing-nests": Input(changing_nests, 2000, ""),
    "simd-depth": Input(deep_nest, 60, SIMD),
    "depth": Input(deep_nest, 60, ""),
    "simd-branches": Input(branches, 5000, SIMD),
    "branches": Input(branches, 5000, ""),
    "simd-gathers": Input(gathers, 1000, SIMD),
    "gathers": Input(gathers, 1000, ""),
    "simd-math": Input(math_calls, 400, SIMD),
    "simd-arrays": Input(private_arrays, 200, SIMD),
    "simd-states": Input(states, 250, SIMD),
    "states": Input(states, 250, ""),
    "simd-breaks": Input(breaks, 50, SIMD),
    "breaks": Input(breaks, 50, ""),
    "simd-else-ifs": Input(else_ifs, 500, SIMD),
}


@dataclass
class Cost:
    seconds: float
    megabytes: float
    vectorized: int


def compile_once(command: list[str], source: Path) -> Cost:
    log = source.with_suffix(".log")
    arguments = [*command, *FLAGS, str(source), "-o", str(source.with_suffix(".o"))]
    to_log = (os.POSIX_SPAWN_OPEN, 2, log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644)
    child = os.posix_spawnp(arguments[0], arguments, os.environ, file_actions=[to_log])
    _, status, usage = os.wait4(child, 0)
    if status:
        sys.exit(f"limits.py: {' '.join(arguments)} failed:\n{log.read_text()}")
    vectorized = log.read_text().count("remark: vectorized")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, vectorized)


def measure(source: Path, settings: list[str], rounds: int) -> dict[str, Cost]:
    """Each compiler counts with its fastest round, and they take turns."""
    remarks = ["-Rpass=weft-vectorize", "-fno-caret-diagnostics"]
    commands = {"clang": [CLANG, *remarks]}
    for name in settings:
        commands[name] = [WEFTCC, *remarks, *SETTINGS[name]]
    costs: dict[str, list[Cost]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            costs[name].append(compile_once(command, source))
    return {name: min(each, key=lambda cost: cost.seconds) for name, each in costs.items()}


def row(name: str, size: int, costs: dict[str, Cost]) -> list[str]:
    clang, others = costs["clang"], list(costs.values())[1:]
    ratios = (
        f"{cost.seconds / clang.seconds:.2f}, {cost.megabytes / clang.megabytes:.2f}"
        for cost in others
    )
    absolute = f"{clang.seconds:.2f} s, {clang.megabytes:.0f} MB"
    return [name, str(size), str(others[0].vectorized), absolute, *ratios]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help=", ".join(INPUTS))
    parser.add_argument("--size", type=int, help="that size alone")
    parser.add_argument("--settings", nargs="+", choices=SETTINGS, default=["weft", "both"])
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--print", action="store_true", help="print the source and time nothing")
    options = parser.parse_args()
    for name in options.inputs:
        if name not in INPUTS:
            parser.error(f"there is no input '{name}'")
    chosen = {name: INPUTS[name] for name in options.inputs or INPUTS}
    if options.print:
        print(*(each.source(options.size or each.size) for each in chosen.values()), end="")
        return

    table = [["input", "size", "vectorized", "clang", *options.settings]]
    with tempfile.TemporaryDirectory(prefix="weft-limits-") as folder:
        source = Path(folder) / "large.c"
        for name, each in chosen.items():
            for size in [options.size] if options.size else [each.size // 10, each.size]:
                source.write_text(each.source(size))
                table.append(row(name, size, measure(source, options.settings, options.rounds)))
                print(*table[-1], sep="; ", file=sys.stderr)
    print_table(table)


if __name__ == "__main__":
    main()
