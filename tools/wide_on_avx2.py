#!/usr/bin/env python3
"""wide_on_avx2.py DRIVER ARGUMENT...: builds a program as for AVX-512, to run it on AVX2.

The driver optimizes each source for Sapphire Rapids, or for the processor that WIDE_MARCH names.
Only the back end is then told of AVX2, and it splits the vectors. So all of Weft's choices and its
IR are tested, though not the instructions that LLVM would pick for them.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCES = (".c", ".cpp")
# The arguments of Weft's own, and of the optimizer, that the last step has no use for.
FIRST_STEP_ONLY = ("-fweft", "-fno-weft", "-R", "-O", "-march", "-mavx", "-W", "-fopt", "-qopt")


def pair_permutation(name: str, lanes: int, element: str) -> str:
    """vpermi2: the low bits of each index pick from the two vectors, laid end to end."""
    vector, both = f"<{lanes} x {element}>", f"<{2 * lanes} x {element}>"
    order = ", ".join(f"i32 {i}" for i in range(2 * lanes))
    index = element.replace("float", "i32")
    lines = [f"define internal {vector} @{name}({vector} %a, <{lanes} x {index}> %at, {vector} %b) "
             '"target-cpu"="x86-64-v3" {',
             f"%both = shufflevector {vector} %a, {vector} %b, <{2 * lanes} x i32> <{order}>",
             f"%r0 = freeze {vector} poison"]
    for i in range(lanes):
        lines += [f"%i{i} = extractelement <{lanes} x {index}> %at, i32 {i}",
                  f"%j{i} = and {index} %i{i}, {2 * lanes - 1}",
                  f"%e{i} = extractelement {both} %both, {index} %j{i}",
                  f"%r{i + 1} = insertelement {vector} %r{i}, {element} %e{i}, i32 {i}"]
    return "\n".join([*lines, f"ret {vector} %r{lanes}", "}"])


def for_avx2(text: str) -> str:
    """Any other intrinsic of AVX-512 makes the back end fail."""
    text = re.sub(r'"(target-features|target-cpu|tune-cpu)"="[^"]*"', "", text)
    text = re.sub(r"^(attributes #\d+ = \{)", r'\1 "target-cpu"="x86-64-v3"', text, flags=re.M)
    text = text.replace("llvm.x86.avx512.vpermi2var", "permuted")
    return re.sub(r"^declare <(\d+) x (\w+)> @(permuted[\w.]+)\(.*$",
                  lambda m: pair_permutation(m[3], int(m[1]), m[2]), text, flags=re.M)


def main() -> int:
    driver, *arguments = sys.argv[1:]
    output = arguments.index("-o")
    flags = [a for a in arguments[:output] + arguments[output + 2:]
             if a not in ("-c", "-shared") and not a.startswith("-l")
             and not a.endswith((*SOURCES, ".o"))]
    march = os.environ.get("WIDE_MARCH", "sapphirerapids")
    with tempfile.TemporaryDirectory() as folder:
        for i, source in enumerate(arguments):
            if not source.endswith(SOURCES):
                continue
            ir = Path(folder, f"{i}.ll")
            if subprocess.call([driver, *flags, f"-march={march}", "-S", "-emit-llvm", source,
                                "-o", ir]):
                return 1
            ir.write_text(for_avx2(ir.read_text()))
            arguments[i] = str(ir)
        compiler = "clang++-22" if driver.endswith("++") else "clang-22"
        return subprocess.call([compiler, "-O1", "-Xclang", "-disable-llvm-passes", "-w",
                                "-march=x86-64-v3",
                                *(a for a in arguments if not a.startswith(FIRST_STEP_ONLY))])


if __name__ == "__main__":
    sys.exit(main())
