"""Compile an example with clang and with Weft, check that they agree, and compare their times."""

import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCE = "examples/mandelbrot.c"
# With no fused multiply-adds, the two pictures must match to the last bit.
FLAGS = ["-O2", "-march=native", "-fopenmp-simd", "-ffp-contract=off"]
COMPILERS = {
    "clang": ["clang-22", "-Wno-pass-failed"],
    "Weft": ["build/bin/weftcc", "-Rpass=weft-vectorize"],
}


def build_and_run(compiler: list[str], program: Path) -> tuple[bytes, float]:
    command = [*compiler, *FLAGS, SOURCE]
    print("$", *command, flush=True)
    subprocess.run([*command, "-o", program], cwd=ROOT, stderr=subprocess.STDOUT, check=True)
    done = subprocess.run([program], capture_output=True, check=True)
    return done.stdout, float(done.stderr)


def main() -> int:
    pictures, seconds = {}, {}
    with tempfile.TemporaryDirectory(prefix="weft-demo-") as folder:
        for name, compiler in COMPILERS.items():
            try:
                pictures[name], seconds[name] = build_and_run(compiler, Path(folder, name))
            except (OSError, subprocess.CalledProcessError) as error:
                print(f"demo: {error}", file=sys.stderr)
                return 1
    if pictures["Weft"] != pictures["clang"]:
        print("demo: the two programs drew different pictures", file=sys.stderr)
        return 1
    print("\nBoth programs drew the same picture.")
    for name, time in seconds.items():
        print(f"{name:>5}: {time * 1e3:6.1f} ms")
    print(f"Weft's runs at {seconds['clang'] / seconds['Weft']:.1f} times the speed of clang's.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
