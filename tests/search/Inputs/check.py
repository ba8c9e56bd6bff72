"""check.py SOURCE OUTPUT CHECKED_BIN RELEASE_BIN FEATURE...

Runs a program as it is built for each instruction set, and compares it with its -O0 build: between
unmapped pages, under Valgrind, and with tagged memory. With AVX2, each function that has a line
which ends in `// vectorized` must hold a vector loop, and no other may.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

source, output, checked, release, *features = sys.argv[1:]
is_cxx = source.endswith(".cpp")
driver = "weftc++" if is_cxx else "weftcc"


def build(compiler, *flags):
    subprocess.run([compiler, source, "-fsigned-char", "-o", output, *flags], check=True)


def build_with_weft(folder, *flags):
    build(f"{folder}/{driver}", "-O2", "-gdwarf-4", "-fverify-intermediate-code", *flags)


def run(*runner, **environment):
    return subprocess.run([*runner, output], check=True, stdout=subprocess.PIPE, text=True,
                          env={**os.environ, **environment}).stdout.splitlines()


def run_under_valgrind():
    return run("valgrind", "-q", "--error-exitcode=9", EXACT="1")


def expect(name, lines):
    for wanted, got in zip(expected, lines, strict=True):
        assert wanted == got, f"{name}: {got} in place of {wanted}"


def check_choices():
    record = Path(f"{output}.yaml").read_text()
    vectorized = re.findall(r"Name: +Vectorized\n(?:DebugLoc:[^}]*}\n)?Function: +(\w+)", record)
    for name, body in re.findall(r"^SEARCH (\w+)(.*?)^}", Path(source).read_text(), re.M | re.S):
        is_vectorized = any(re.match(rf"{name}$|_Z{len(name)}{name}", f) for f in vectorized)
        assert is_vectorized == ("// vectorized\n" in body), f"{name}: vectorized: {is_vectorized}"


build("clang++" if is_cxx else "clang", "-O0")
expected = run()
build_with_weft(checked, "-fweft-lanes=16")
expect("the baseline", run())
if "several" in source:  # the only code that differs in kind without SSSE3
    build_with_weft(release, "-fweft-lanes=16")
    expect("the baseline under Valgrind", run_under_valgrind())
if "avx2" in features:
    build_with_weft(release, "-march=x86-64-v3", f"-foptimization-record-file={output}.yaml",
                    "-foptimization-record-passes=weft-vectorize")
    expect("AVX2", run())
    expect("Valgrind", run_under_valgrind())
    check_choices()
if "aarch64" in features and not is_cxx:
    build_with_weft(release, "--target=aarch64-linux-gnu", "-static", "-fuse-ld=lld",
                    "-fweft-lanes=16")
    expect("NEON", run("qemu-aarch64", "-cpu", "max", EXACT="1",
                       GLIBC_TUNABLES="glibc.mem.tagging=3"))
