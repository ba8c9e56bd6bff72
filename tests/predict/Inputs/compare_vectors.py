"""Fail if a loop of the benchmarks is vectorized without -fprofile-ml-use, but not with it."""

import re
import subprocess
import sys
from pathlib import Path

weftcc, bench = sys.argv[1], Path(sys.argv[2])
SUITES = {
    "kernels": ["-fopenmp-simd", "-fno-math-errno", "-ffp-contract=fast"],
    "textbook": ["-ffp-contract=off"],
}


def vectorized(source, *flags):
    command = [weftcc, "-O3", "-march=x86-64-v3", f"-I{bench}", "-Rpass=(weft|loop)-vectorize",
               *flags, *sys.argv[3:], "-c", "-emit-llvm", source, "-o", "/dev/null"]
    remarks = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return set(re.findall(r"^(.*): remark: .*vectorized.*\[-Rpass=(.*)\]", remarks, re.MULTILINE))


loops, lost = set(), set()
for suite, flags in SUITES.items():
    for source in sorted((bench / suite).glob("*.c")):
        if not source.stem.endswith("main"):
            before = vectorized(source, *flags)
            loops |= before
            lost |= before - vectorized(source, *flags, "-fprofile-ml-use")
print(f"{len(lost)} of {len(loops)} loops are lost", *sorted(lost), sep="\n")
sys.exit(bool(lost) or not loops)
