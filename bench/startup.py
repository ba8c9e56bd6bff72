"""How much longer Weft takes than clang or flang over an empty file: the cost of the driver and of
loading the plugins. The two take turns, and each one's least CPU time counts."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ALLOWED_MILLISECONDS = 10
CASES = [
    ("weftcc", "clang-22", "empty.c", ""),
    ("weftcc", "clang-22", "empty.c", "-O2"),
    ("weftcc", "clang-22", "empty.c", "-O2 -fopenmp-simd"),
    ("weftc++", "clang++-22", "empty.cpp", "-O2 -fopenmp-simd"),
    ("weftfc", "flang-22", "empty.f90", "-O2 -fopenmp-simd"),
]


def milliseconds(command: list[str], folder: str) -> float:
    with subprocess.Popen(command, cwd=folder) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"startup: `{' '.join(command)}` failed")
    return 1000 * float(usage.ru_utime + usage.ru_stime)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=40, help="of each command (default 40)")
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin", help="holds weftcc")
    options = parser.parse_args()

    print("| Command | Weft, ms | Stock, ms | Difference |\n|---|--:|--:|--:|")
    worst = 0.0
    with tempfile.TemporaryDirectory() as folder:
        for weft, stock, source, flags in CASES:
            if not shutil.which(stock):
                continue
            Path(folder, source).touch()
            words = [*flags.split(), "-c", source]
            commands = [[str(options.bin.resolve() / weft), *words], [stock, *words]]
            runs = [[milliseconds(each, folder) for each in commands] for _ in range(options.runs)]
            ours, theirs = (min(run[side] for run in runs) for side in (0, 1))
            worst = max(worst, ours - theirs)
            cells = f"{ours:.1f} | {theirs:.1f} | {ours - theirs:.1f}"
            print(f"| `{' '.join([weft, *words])}` | {cells} |", flush=True)
    return int(worst > ALLOWED_MILLISECONDS)


if __name__ == "__main__":
    sys.exit(main())
