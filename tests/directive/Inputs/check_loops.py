"""usage: check_loops.py COMPILER SOURCE OUTPUT [FLAG...]

Builds and runs a program. It must print what an unoptimized build that ignores the directives
prints, and each loop marked `// expect: vectorized` or `// expect: scalar` must be so.
"""

import re
import subprocess
import sys
from pathlib import Path

compiler, source, output, *flags = sys.argv[1:]
common = [source, "-ffp-contract=off", "-lm", "-o", output]
clang = "clang++" if source.endswith(".cpp") else "clang"
runner = ["qemu-aarch64"] if any("aarch64" in flag for flag in flags) else []

dialect = [flag for flag in flags if flag.startswith("-std=")]
subprocess.run([clang, "-w", *dialect, *common], check=True)
expected = subprocess.check_output([output], text=True).splitlines()

remarks = ["-Rpass=weft-vectorize|loop-vectorize", "-Rpass-missed=weft-vectorize"]
command = [compiler, "-fopenmp-simd", "-fno-caret-diagnostics", *remarks, *flags, *common]
build = subprocess.run(command, stderr=subprocess.PIPE, text=True, check=False)
if build.returncode:
    sys.exit(build.stderr)
run = subprocess.run([*runner, output], stdout=subprocess.PIPE, text=True, check=False)
got = run.stdout.splitlines()
problems = [f"wrong: {line}" for line in got if line not in expected]
if run.returncode or len(got) != len(expected):
    problems.append(f"exit status {run.returncode} after {len(got)} of {len(expected)} lines")

said = re.findall(re.escape(Path(source).name) + r":(\d+):[\d:]* (.*)", build.stderr)
lines = Path(source).read_text().splitlines()
for number, line in enumerate(lines, 1):
    if mark := re.search(r"// expect: (vectorized|scalar)", line):
        first = number
        while lines[first - 2].startswith("#pragma") or lines[first - 3].endswith("\\"):
            first -= 1
        about = [text for at, text in said if first <= int(at) <= number]
        is_vectorized = any(re.match("remark: (?!.*not vectorized).*vectorized", t) for t in about)
        is_warned_of = any(text.startswith("warning") for text in about)
        if not any("-march" in flag for flag in flags) and any("no faster" in t for t in about):
            continue  # Without masked accesses, the cost model may decline.
        if is_vectorized != (mark[1] == "vectorized") or (is_vectorized and is_warned_of):
            problems.append(f"{source}:{number}: expected {mark[1]}, but: {about}")
sys.exit("\n".join(problems) or None)
