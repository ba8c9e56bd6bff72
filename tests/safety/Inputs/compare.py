"""compare.py WEFTCC SOURCE PROGRAM [FLAG...]: run Weft's builds against the -O0 one.

Each build is at -O2: as the cost model chooses, and with every loop forced that can be; on AVX2
too where the processor has it. What the forced baseline build vectorized goes to standard output,
as the names of functions.
"""

import re
import subprocess
import sys
from pathlib import Path

FORCED = ["-fweft-lanes=4"]
BUILDS = [FORCED, []]
if " avx2 " in Path("/proc/cpuinfo").read_text():
    BUILDS += [["-mavx2"], ["-mavx2", "-fweft-lanes=16"]]


def output_of(compiler, source, program, flags):
    command = [compiler, "-ffp-contract=off", source, *flags, "-lm", "-o", program]
    subprocess.run(command, check=True)
    return subprocess.check_output([program], text=True, timeout=120).splitlines()


def main():
    weftcc, source, program, *flags = sys.argv[1:]
    wanted = output_of("clang", source, program, [*flags, "-O0"])
    assert wanted, "the test prints nothing to compare"
    record = Path(program + ".yaml")
    remarks = [f"-foptimization-record-file={record}",
               "-foptimization-record-passes=weft-vectorize"]
    for build in BUILDS:
        got = output_of(weftcc, source, program,
                        ["-O2", "-fverify-intermediate-code", *flags, *build, *remarks])
        if got != wanted:
            wrong = [(a, b) for a, b in zip(got, wanted) if a != b]
            sys.exit(f"with {build}: {len(wrong)} lines differ; got and wanted: {wrong[:8]}")
        if build is FORCED:
            for name in re.findall(r"!Passed\n(?:.*\n){1,5}?Function: +(\w+)", record.read_text()):
                print("vectorized", name)


main()
