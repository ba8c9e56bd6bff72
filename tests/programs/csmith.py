"""Compile Csmith's random programs with Weft, and compare their checksums with clang -O0's.

It needs the packages csmith and libcsmith-dev. A program that does not end soon at -O0 is skipped.
"""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Small programs, rich in loops over arrays, with nothing that rules out vectors from the start.
SHAPE = (
    "--no-volatiles --no-bitfields --no-packed-struct --no-argc --max-funcs 3 --max-block-depth 4 "
    "--max-expr-complexity 4 --max-array-dim 2 --max-array-len-per-dim 40"
)
CACHE = ROOT / "build/csmith"
COMMON = ["-w", "-I/usr/include/csmith", "-o", "program"]
LANES = (4, 0, 8, 2)  # 0 leaves it to the cost model.


def run(command, folder, seconds=300):
    """The finished process, or None if it ran out of time."""
    try:
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        return None


def reference(seed, folder):
    """The program's path and what it prints: nothing, if it does not end. Both are cached."""
    source, output = CACHE / f"{seed}.c", CACHE / f"{seed}.out"
    if not output.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        generate = ["csmith", *SHAPE.split(), "--seed", str(seed), "--output", source]
        for command in (generate, ["clang-22", "-O0", source, *COMMON]):
            subprocess.run(command, cwd=folder, check=True)
        done = run(["./program"], folder, 0.5)
        output.write_text(done.stdout if done and done.returncode == 0 else "")
    return source, output.read_text()


def check(seed, options, folder):
    source, expected = reference(seed, folder)
    if not expected:
        return "skipped"
    lanes = LANES[seed % len(LANES)]
    flags = [*options.flags.split(), *[f"-fweft-lanes={lanes}"] * bool(lanes)]
    checks = ["-Rpass=weft-vectorize", "-fverify-intermediate-code", "-fno-crash-diagnostics"]
    built = run([options.weftcc.resolve(), *flags, *checks, source, *COMMON], folder)
    compiled = built and built.returncode == 0
    done = compiled and run(["./program"], folder, 60)
    if done and done.returncode == 0 and done.stdout == expected:
        return "right, with vector loops" if "remark:" in built.stderr else "right"
    outcome = "wrong" if compiled else "crash"
    print(f"{outcome}: {source}, at {' '.join(flags)}", flush=True)
    return outcome


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=int, default=100, help="programs to compare (default 100)")
    parser.add_argument("--flags", default="-O2 -march=native")
    parser.add_argument("--weftcc", type=Path, default=ROOT / "build/bin/weftcc")
    options = parser.parse_args()
    outcomes = Counter()
    with tempfile.TemporaryDirectory(prefix="weft-csmith-") as folder:
        while outcomes.total() - outcomes["skipped"] < options.count:
            try:
                outcomes[check(options.first + outcomes.total(), options, folder)] += 1
            except (OSError, subprocess.CalledProcessError) as error:
                print(f"csmith.py: {error}; are csmith and libcsmith-dev there?", file=sys.stderr)
                return 2
    print("; ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common()))
    return int(outcomes["wrong"] + outcomes["crash"] > 0)


if __name__ == "__main__":
    sys.exit(main())
